#nullable enable
using System.Runtime.InteropServices;
using UnityEngine;
using UnityEngine.Rendering;

namespace Propsmith.Unity
{
    /// <summary>Turns a model in <see cref="Frame.Unity"/> into Unity's objects, which the caller must destroy.</summary>
    public static class UnityMeshes
    {
        /// <summary>One level of detail.</summary>
        public static Mesh ToMesh(this Level level) => new Mesh
        {
            indexFormat = level.Positions.Length > ushort.MaxValue ? IndexFormat.UInt32 : IndexFormat.UInt16,
            vertices = As<System.Numerics.Vector3, Vector3>(level.Positions),
            normals = As<System.Numerics.Vector3, Vector3>(level.Normals),
            tangents = As<System.Numerics.Vector4, Vector4>(level.Tangents),
            uv = As<System.Numerics.Vector2, Vector2>(level.Uvs),
            uv2 = As<System.Numerics.Vector2, Vector2>(level.LightmapUvs),
            triangles = level.Indices,
        };

        /// <summary>A mesh for a convex <see cref="MeshCollider"/>.</summary>
        public static Mesh ToMesh(this Hull hull) =>
            new Mesh { vertices = As<System.Numerics.Vector3, Vector3>(hull.Positions), triangles = hull.Indices };

        /// <summary>The palette. Unity's lit shaders ignore vertex colours, so colour comes from this.</summary>
        public static Texture2D ToTexture(this Model model)
        {
            var texture = new Texture2D(model.Palette.Length, 1, TextureFormat.RGB24, false) { filterMode = FilterMode.Point };
            texture.SetPixelData(model.Palette, 0);
            texture.Apply();
            return texture;
        }

        private static TTo[] As<TFrom, TTo>(TFrom[] values) where TFrom : struct where TTo : struct =>
            MemoryMarshal.Cast<TFrom, TTo>(values).ToArray();
    }
}
