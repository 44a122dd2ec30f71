using System;
using System.Collections.Generic;
using System.Numerics;
using Propsmith.Interop;
using static Propsmith.Interop.Marshalling;

namespace Propsmith
{
    /// <summary>Changes to the <see cref="Prop.ControlPoints"/> of a prop, in its own frame and units.</summary>
    public sealed unsafe class Edit
    {
        private readonly List<PropsmithShift> shifts = new List<PropsmithShift>();
        private Vector3 stretch = Vector3.One;
        private uint[] stretched = Array.Empty<uint>();

        /// <summary>Which features to draw anew. By default all are kept.</summary>
        public Regenerate Regenerate { get; set; }

        /// <summary>Whether a point's mirror image follows it, in a symmetric class. It does by default.</summary>
        public bool Mirror { get; set; } = true;

        /// <summary>Moves a point by at most the prop's longest side. Moves of one point add up.</summary>
        public Edit Shift(int point, Vector3 by)
        {
            var shift = new PropsmithShift { point = Unsigned(point, nameof(point)) };
            *(Vector3*)shift.by = by;
            shifts.Add(shift);
            return this;
        }

        /// <summary>
        /// Multiplies the prop's sides by factors from 0.2 to 5, after any moves. If points are listed, only those are
        /// spread, about their own middle.
        /// </summary>
        public Edit Stretch(Vector3 factors, IEnumerable<int>? points = null)
        {
            (stretch, stretched) = (factors, points == null ? Array.Empty<uint>() : PointList(points));
            return this;
        }

        internal PropsmithEdit ToNative(Pins pins)
        {
            var native = new PropsmithEdit
            {
                struct_size = SizeOf<PropsmithEdit>(),
                stretched_points = pins.Hold<uint>(stretched),
                stretched_point_count = (nuint)stretched.Length,
                shifts = pins.Hold<PropsmithShift>(shifts.ToArray()),
                shift_count = (nuint)shifts.Count,
                regenerate = (uint)Regenerate,
                mirror = Mirror ? 1u : 0,
            };
            *(Vector3*)native.stretch = stretch;
            return native;
        }
    }

    /// <summary>The control points that one prop gives to a combination.</summary>
    public sealed unsafe class Part
    {
        private readonly Prop prop;
        private readonly uint[] points = Array.Empty<uint>();
        private readonly PropsmithPart slab;

        /// <summary>The listed points, with their mirror images in a symmetric class.</summary>
        public Part(Prop prop, IEnumerable<int> points) => (this.prop, this.points) = (prop, PointList(points));

        /// <summary>The points between two planes across axis 0, 1 or 2, placed as fractions of the prop's own box.</summary>
        public Part(Prop prop, int axis, float from, float to) =>
            (this.prop, slab) = (prop, new PropsmithPart { axis = Unsigned(axis, nameof(axis)), from = from, to = to });

        internal PropsmithPart ToNative(Pins pins)
        {
            var native = slab;
            native.prop = Prop.Hold(prop, pins);
            native.points = pins.Hold<uint>(points);
            native.point_count = (nuint)points.Length;
            return native;
        }
    }
}
