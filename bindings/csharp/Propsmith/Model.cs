using System.Collections.Generic;
using System.Numerics;
using System.Runtime.InteropServices;
using Propsmith.Interop;
using static Propsmith.Interop.Marshalling;

namespace Propsmith
{
    /// <summary>A prop's geometry in managed arrays, which need no disposal.</summary>
    public sealed class Model
    {
        internal unsafe Model(PropsmithProp* prop, Frame frame)
        {
            PropsmithModel model;
            Check(Native.propsmith_prop_model(prop, (uint)frame, &model, SizeOf<PropsmithModel>()));
            var (levels, hulls) = (new Level[(int)model.level_count], new Hull[(int)model.hull_count]);
            for (var index = 0; index < levels.Length; index++) levels[index] = new Level(new MeshSpans(prop, frame, index));
            for (var index = 0; index < hulls.Length; index++) hulls[index] = new Hull(prop, frame, index);
            (Levels, Hulls, Palette) = (levels, hulls, Span<Srgb>(model.palette, model.palette_count).ToArray());
            (BoundsMin, BoundsMax) = (Vector(model.bounds_min), Vector(model.bounds_max));
            (CentreOfMass, Volume) = (Vector(model.centre_of_mass), model.volume);
        }

        /// <summary>The levels of detail, finest first. There is always one.</summary>
        public IReadOnlyList<Level> Levels { get; }

        /// <summary>The collider.</summary>
        public IReadOnlyList<Hull> Hulls { get; }

        /// <summary>One row of a 24-bit sRGB texture, to sample without filtering.</summary>
        public Srgb[] Palette { get; }

        /// <summary>The lowest corner of the first level.</summary>
        public Vector3 BoundsMin { get; }

        /// <summary>Its highest corner.</summary>
        public Vector3 BoundsMax { get; }

        /// <summary>The centre of its volume.</summary>
        public Vector3 CentreOfMass { get; }

        /// <summary>Its volume.</summary>
        public float Volume { get; }
    }

    /// <summary>One level of detail.</summary>
    public sealed class Level
    {
        internal Level(MeshSpans mesh)
        {
            (Positions, Normals, Colours) = (mesh.Positions.ToArray(), mesh.Normals.ToArray(), mesh.Colours.ToArray());
            (Uvs, Tangents, LightmapUvs) = (mesh.Uvs.ToArray(), mesh.Tangents.ToArray(), mesh.LightmapUvs.ToArray());
            (Indices, Error, ScreenHeight) = (mesh.Indices.ToArray(), mesh.Error, mesh.ScreenHeight);
            (PolygonSizes, PolygonCorners) = (mesh.PolygonSizes.ToArray(), mesh.PolygonCorners.ToArray());
        }

        /// <inheritdoc cref="MeshSpans.Positions"/>
        public Vector3[] Positions { get; }

        /// <inheritdoc cref="MeshSpans.Normals"/>
        public Vector3[] Normals { get; }

        /// <inheritdoc cref="MeshSpans.Colours"/>
        public Vector3[] Colours { get; }

        /// <inheritdoc cref="MeshSpans.Uvs"/>
        public Vector2[] Uvs { get; }

        /// <inheritdoc cref="MeshSpans.Tangents"/>
        public Vector4[] Tangents { get; }

        /// <inheritdoc cref="MeshSpans.LightmapUvs"/>
        public Vector2[] LightmapUvs { get; }

        /// <inheritdoc cref="MeshSpans.Indices"/>
        public int[] Indices { get; }

        /// <inheritdoc cref="MeshSpans.PolygonSizes"/>
        public int[] PolygonSizes { get; }

        /// <inheritdoc cref="MeshSpans.PolygonCorners"/>
        public int[] PolygonCorners { get; }

        /// <inheritdoc cref="MeshSpans.Error"/>
        public float Error { get; }

        /// <inheritdoc cref="MeshSpans.ScreenHeight"/>
        public float ScreenHeight { get; }
    }

    /// <summary>A closed, convex mesh of at most 255 triangles.</summary>
    public sealed class Hull
    {
        internal unsafe Hull(PropsmithProp* prop, Frame frame, int index)
        {
            PropsmithHull hull;
            Check(Native.propsmith_prop_hull(prop, (uint)frame, (nuint)index, &hull, SizeOf<PropsmithHull>()));
            Positions = Span<Vector3>(hull.positions, hull.vertex_count).ToArray();
            Indices = Span<int>(hull.indices, hull.index_count).ToArray();
        }

        /// <inheritdoc cref="MeshSpans.Positions"/>
        public Vector3[] Positions { get; }

        /// <inheritdoc cref="MeshSpans.Indices"/>
        public int[] Indices { get; }
    }

    /// <summary>A colour of three bytes.</summary>
    [StructLayout(LayoutKind.Sequential, Pack = 1)]
    public readonly struct Srgb
    {
        /// <summary>A channel.</summary>
        public readonly byte R, G, B;

        /// <summary>A colour from its channels.</summary>
        public Srgb(byte r, byte g, byte b) => (R, G, B) = (r, g, b);
    }
}
