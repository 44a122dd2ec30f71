using System;
using System.Numerics;
using Propsmith.Interop;
using static Propsmith.Interop.Marshalling;

namespace Propsmith
{
    /// <summary>Reads borrowed arrays. The compiler keeps the spans from outliving the call.</summary>
    public delegate void MeshReader(MeshSpans mesh);

    /// <summary>One level of detail, in the native library's own memory.</summary>
    public readonly unsafe ref struct MeshSpans
    {
        private readonly PropsmithMesh mesh;
        private readonly PropsmithPolygons polygons;

        internal MeshSpans(PropsmithProp* prop, Frame frame, int level)
        {
            PropsmithMesh native;
            Check(Native.propsmith_prop_mesh(prop, (uint)frame, Unsigned(level, nameof(level)), &native, SizeOf<PropsmithMesh>()));
            PropsmithPolygons faces;
            Check(Native.propsmith_prop_polygons(prop, (uint)frame, (nuint)level, &faces, SizeOf<PropsmithPolygons>()));
            (mesh, polygons) = (native, faces);
        }

        /// <summary>Where each vertex is.</summary>
        public ReadOnlySpan<Vector3> Positions => Span<Vector3>(mesh.positions, mesh.vertex_count);

        /// <summary>Each vertex's unit normal.</summary>
        public ReadOnlySpan<Vector3> Normals => Span<Vector3>(mesh.normals, mesh.vertex_count);

        /// <summary>Each vertex's linear RGB colour.</summary>
        public ReadOnlySpan<Vector3> Colours => Span<Vector3>(mesh.colours, mesh.vertex_count);

        /// <summary>Each vertex's place in a texture of one row of the palette.</summary>
        public ReadOnlySpan<Vector2> Uvs => Span<Vector2>(mesh.uvs, mesh.vertex_count);

        /// <summary>If requested, each vertex's unit tangent and the sign of its bitangent.</summary>
        public ReadOnlySpan<Vector4> Tangents => Span<Vector4>(mesh.tangents, mesh.vertex_count);

        /// <summary>If requested, each vertex's place in a square where no two triangles overlap.</summary>
        public ReadOnlySpan<Vector2> LightmapUvs => Span<Vector2>(mesh.lightmap_uvs, mesh.vertex_count);

        /// <summary>Three vertices for each triangle.</summary>
        public ReadOnlySpan<int> Indices => Span<int>(mesh.indices, mesh.index_count);

        /// <summary>For a low-poly prop, how many corners each n-gon has.</summary>
        public ReadOnlySpan<int> PolygonSizes => Span<int>(polygons.sizes, polygons.polygon_count);

        /// <summary>The vertices of each n-gon in turn, wound as the triangles are.</summary>
        public ReadOnlySpan<int> PolygonCorners => Span<int>(polygons.corners, polygons.corner_count);

        /// <summary>The farthest that this level's surface and the first one's lie from each other.</summary>
        public float Error => mesh.error;

        /// <summary>The share of the screen's height below which the prop should give way to the next level, or 0.</summary>
        public float ScreenHeight => mesh.screen_height;
    }
}
