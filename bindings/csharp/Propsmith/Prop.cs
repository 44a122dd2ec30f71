using System;
using System.Collections.Generic;
using System.Numerics;
using Propsmith.Interop;
using static Propsmith.Interop.Marshalling;

namespace Propsmith
{
    /// <summary>A finished prop. It outlives its context.</summary>
    public sealed unsafe class Prop : IDisposable
    {
        private readonly Handle handle;

        internal Prop(PropsmithProp* prop)
        {
            handle = new Handle(prop);
            using var lease = handle.Borrow();
            PropsmithPropInfo info;
            PropsmithSettings settings;
            Check(Native.propsmith_prop_info(prop, &info, SizeOf<PropsmithPropInfo>()));
            Check(Native.propsmith_prop_settings(prop, &settings, SizeOf<PropsmithSettings>()));
            Settings = new Settings(settings);
            ControlPoints = Span<Vector3>(info.control_points, info.control_point_count).ToArray();
            Origin = (info.origin[0], info.origin[1], info.origin[2]);
            FitScore = info.fit_score < 0 ? null : info.fit_score;
            Reencoded = info.reencoded != 0;
            Redraws = (int)info.redraws;
            FinishingTime = TimeSpan.FromSeconds(info.finishing_seconds);
        }

        /// <summary>A copy of its class, seed and options.</summary>
        public Settings Settings { get; }

        /// <summary>In <see cref="Frame.Gltf"/>. In a symmetric prop, point i mirrors point i + count / 2.</summary>
        public IReadOnlyList<Vector3> ControlPoints { get; }

        /// <summary>Where its arrays are measured from: zero, unless it comes from geometry far from the origin.</summary>
        public (double X, double Y, double Z) Origin { get; }

        /// <summary>For an encoded mesh, how much of it the prop captures, from 0 to 1.</summary>
        public float? FitScore { get; }

        /// <summary>Whether it was opened from a file of another pack, and so was encoded anew from that file's mesh.</summary>
        public bool Reencoded { get; }

        /// <summary>How many broken draws were thrown away before this one.</summary>
        public int Redraws { get; }

        /// <summary>How long simplifying, levels of detail, attributes and the collider took.</summary>
        public TimeSpan FinishingTime { get; }

        /// <summary>Copies every level, the palette, the collider and the mass properties into managed arrays.</summary>
        public Model GetModel(Frame frame = Frame.Gltf)
        {
            using var prop = handle.Borrow();
            return new Model(prop.As<PropsmithProp>(), frame);
        }

        /// <summary>Lends the arrays of one level, with no copy, while the reader runs. Level 0 is the finest.</summary>
        public void ReadMesh(MeshReader reader, Frame frame = Frame.Gltf, int level = 0)
        {
            using var prop = handle.Borrow();
            Given(reader, nameof(reader))(new MeshSpans(prop.As<PropsmithProp>(), frame, level));
        }

        /// <summary>The prop as a file in memory.</summary>
        public byte[] Export(FileFormat format = FileFormat.Glb, ExportFlags flags = ExportFlags.None)
        {
            using var prop = handle.Borrow();
            PropsmithBytes* bytes;
            Check(Native.propsmith_prop_export(prop.As<PropsmithProp>(), (uint)format, (uint)flags, &bytes));
            return Take(bytes);
        }

        /// <summary>Writes a file in the format that its extension names. If that fails, any file there stays as it was.</summary>
        public void Save(string path, ExportFlags flags = ExportFlags.None)
        {
            using var pins = new Pins();
            Check(Native.propsmith_prop_save(Hold(this, pins), pins.Hold(path, nameof(path)), (uint)flags));
        }

        /// <summary>A few kilobytes from which <see cref="Request.FromLatent"/> makes this prop again, given the same pack.</summary>
        public byte[] GetLatent()
        {
            using var prop = handle.Borrow();
            PropsmithBytes* bytes;
            Check(Native.propsmith_prop_latent(prop.As<PropsmithProp>(), &bytes));
            return Take(bytes);
        }

        /// <inheritdoc/>
        public void Dispose() => handle.Dispose();

        internal static PropsmithProp* Hold(Prop prop, Pins pins) => pins.Hold<PropsmithProp>(Given(prop, nameof(prop)).handle);

        private static byte[] Take(PropsmithBytes* bytes)
        {
            using var owner = new Handle(bytes);
            byte* data;
            nuint length;
            Check(Native.propsmith_bytes_view(bytes, &data, &length));
            return Span<byte>(data, length).ToArray();
        }
    }
}
