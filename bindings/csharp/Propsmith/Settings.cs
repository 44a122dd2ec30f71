using System.Numerics;
using Propsmith.Interop;
using static Propsmith.Interop.Marshalling;

namespace Propsmith
{
    /// <summary>The options of a request, which its prop remembers.</summary>
    public class Settings
    {
        internal unsafe Settings(PropsmithSettings native)
        {
            Class = Text(native.class_name)!;
            Seed = native.seed;
            Triangles = (int)native.triangles;
            Size = native.metres == 0 ? null : native.metres;
            Fit = Vector(native.fit) == Vector3.Zero ? null : Vector(native.fit);
            Points = native.points == null ? null : Span<Vector3>(native.points, native.point_count).ToArray();
            LowestFit = native.lowest_fit;
            Sampler = (Sampler)native.sampler;
            Steps = native.steps == 0 ? null : (int)native.steps;
            Quality = (Quality)native.quality;
            Lods = (int)native.lods;
            Collider = (ColliderKind)native.collider;
            Tangents = native.tangents != 0;
            LightmapUvs = native.lightmap_uvs != 0;
        }

        /// <summary>The class. When encoding, an empty one is guessed.</summary>
        public string Class { get; set; }

        /// <summary>Picks the prop.</summary>
        public ulong Seed { get; set; }

        /// <summary>The most triangles that the prop may have, from 12 to 1,000,000.</summary>
        public int Triangles { get; set; }

        /// <summary>The longest side in metres, from 0.001 to 10,000. Null or 0 is the class's or the source's own.</summary>
        public float? Size { get; set; }

        /// <summary>The sides of a box that a new prop must fill.</summary>
        public Vector3? Fit { get; set; }

        /// <summary>Control points to generate on or to encode at. With fewer than a prop has, the rest are filled in.</summary>
        public Vector3[]? Points { get; set; }

        /// <summary>The lowest fit score at which an encoded mesh is accepted, from 0 to 1.</summary>
        public float LowestFit { get; set; }

        /// <summary>The sampler.</summary>
        public Sampler Sampler { get; set; }

        /// <summary>Denoising steps for each model, up to 1,000. Null or 0 is the sampler's own number.</summary>
        public int? Steps { get; set; }

        /// <summary>How finely the surface is extracted.</summary>
        public Quality Quality { get; set; }

        /// <summary>The most levels of detail, the full mesh included, from 1 to 8.</summary>
        public int Lods { get; set; }

        /// <summary>The collider.</summary>
        public ColliderKind Collider { get; set; }

        /// <summary>Whether to add tangents.</summary>
        public bool Tangents { get; set; }

        /// <summary>Whether to add a second UV set in which no triangles overlap.</summary>
        public bool LightmapUvs { get; set; }

        internal unsafe PropsmithSettings ToNative(Pins pins)
        {
            var native = new PropsmithSettings
            {
                struct_size = SizeOf<PropsmithSettings>(),
                class_name = pins.Hold(Class, nameof(Class)),
                seed = Seed,
                triangles = Unsigned(Triangles, nameof(Triangles)),
                metres = Size ?? 0,
                points = (float*)pins.Hold<Vector3>(Points),
                point_count = (nuint)(Points?.Length ?? 0),
                lowest_fit = LowestFit,
                sampler = (uint)Sampler,
                steps = Unsigned(Steps ?? 0, nameof(Steps)),
                quality = (uint)Quality,
                lods = Unsigned(Lods, nameof(Lods)),
                collider = (uint)Collider,
                tangents = Tangents ? 1u : 0,
                lightmap_uvs = LightmapUvs ? 1u : 0,
            };
            *(Vector3*)native.fit = Fit ?? Vector3.Zero;
            return native;
        }
    }
}
