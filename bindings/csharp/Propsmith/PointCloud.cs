using System;
using System.Numerics;
using Propsmith.Interop;
using static Propsmith.Interop.Marshalling;

namespace Propsmith
{
    /// <summary>Points on a surface, to reconstruct.</summary>
    public sealed unsafe class PointCloud : IDisposable
    {
        internal readonly Handle Handle;

        private PointCloud(PropsmithPointCloud* cloud) => Handle = new Handle(cloud);

        /// <summary>Copies at least 32 points, with a normal for each or for none, and a colour for each or for none.</summary>
        public static PointCloud FromArrays(
            ReadOnlySpan<Vector3> positions, ReadOnlySpan<Vector3> normals = default, ReadOnlySpan<Srgb> colours = default, UpAxis up = UpAxis.Y)
        {
            CheckOptional(normals.Length, positions.Length, nameof(normals));
            CheckOptional(colours.Length, positions.Length, nameof(colours));
            PropsmithPointCloud* cloud;
            fixed (void* points = positions, directions = normals, paints = colours)
            {
                Check(Native.propsmith_cloud_from_arrays(
                    (float*)points, (float*)directions, (byte*)paints, (nuint)positions.Length, (uint)up, &cloud));
            }
            return new PointCloud(cloud);
        }

        /// <summary>Reads a PLY or XYZ file from memory; the extension of its name picks the format.</summary>
        public static PointCloud FromFile(string name, ReadOnlyMemory<byte> bytes, UpAxis up = UpAxis.Y)
        {
            using var pins = new Pins();
            PropsmithPointCloud* cloud;
            Check(Native.propsmith_cloud_from_file(SourceMesh.File(name, bytes, pins), (uint)up, &cloud));
            return new PointCloud(cloud);
        }

        /// <summary>Reads a PLY or XYZ file.</summary>
        public static PointCloud Read(string path, UpAxis up = UpAxis.Y)
        {
            PropsmithPointCloud* cloud;
            fixed (byte* text = Utf8(path, nameof(path))) Check(Native.propsmith_cloud_read(text, (uint)up, &cloud));
            return new PointCloud(cloud);
        }

        /// <inheritdoc/>
        public void Dispose() => Handle.Dispose();
    }
}
