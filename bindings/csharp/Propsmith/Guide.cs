using System;
using System.Numerics;
using Propsmith.Interop;
using static Propsmith.Interop.Marshalling;

namespace Propsmith
{
    /// <summary>A picture, voxels, vertices or a partial mesh, for <see cref="Request.Lowpoly"/> to follow.</summary>
    public sealed unsafe class Guide : IDisposable
    {
        internal readonly Handle Handle;

        private Guide(PropsmithGuide* guide) => Handle = new Handle(guide);

        /// <summary>One object on a plain or transparent background: four sRGB bytes a pixel with alpha last, from the top.</summary>
        public static Guide FromPixels(ReadOnlySpan<byte> rgba, int width, int height)
        {
            CheckLength(rgba.Length, 4.0 * width * height, nameof(rgba));
            PropsmithGuide* guide;
            fixed (byte* start = rgba)
                Check(Native.propsmith_guide_from_pixels(start, Unsigned(width, nameof(width)), Unsigned(height, nameof(height)), &guide));
            return new Guide(guide);
        }

        /// <summary>The same from a PNG or JPEG file in memory.</summary>
        public static Guide FromPicture(ReadOnlySpan<byte> file)
        {
            PropsmithGuide* guide;
            fixed (byte* start = file) Check(Native.propsmith_guide_from_picture(start, (nuint)file.Length, &guide));
            return new Guide(guide);
        }

        /// <summary>
        /// A byte for each cell, with x fastest and z slowest, +Y up and the front at +Z. Zero is empty. If there is a
        /// palette, any other value is an index into it.
        /// </summary>
        public static Guide FromVoxels(ReadOnlySpan<byte> cells, int width, int height, int depth, ReadOnlySpan<Srgb> palette = default)
        {
            CheckLength(cells.Length, (double)width * height * depth, nameof(cells));
            PropsmithGuide* guide;
            fixed (void* start = cells, colours = palette)
            {
                Check(Native.propsmith_guide_from_voxels(
                    (byte*)start, Unsigned(width, nameof(width)), Unsigned(height, nameof(height)), Unsigned(depth, nameof(depth)),
                    (byte*)colours, (nuint)palette.Length, &guide));
            }
            return new Guide(guide);
        }

        /// <summary>Voxels from a MagicaVoxel file in memory.</summary>
        public static Guide FromVox(ReadOnlySpan<byte> file)
        {
            PropsmithGuide* guide;
            fixed (byte* start = file) Check(Native.propsmith_guide_from_vox(start, (nuint)file.Length, &guide));
            return new Guide(guide);
        }

        /// <summary>The voxels of a mesh to rebuild. The prop takes its size and place.</summary>
        public static Guide FromMesh(SourceMesh mesh)
        {
            using var lease = Given(mesh, nameof(mesh)).Handle.Borrow();
            PropsmithGuide* guide;
            Check(Native.propsmith_guide_from_mesh(lease.As<PropsmithSourceMesh>(), &guide));
            return new Guide(guide);
        }

        /// <summary>Vertices to give faces to: from 4 to 256, in any order, not counting repeats.</summary>
        public static Guide FromVertices(ReadOnlySpan<Vector3> positions, UpAxis up = UpAxis.Y)
        {
            PropsmithGuide* guide;
            fixed (void* start = positions)
                Check(Native.propsmith_guide_from_vertices((float*)start, (nuint)positions.Length, (uint)up, &guide));
            return new Guide(guide);
        }

        /// <summary>
        /// Some parts of a prop to complete. They must stand where they would in the finished prop, whose floor has its
        /// middle at the origin.
        /// </summary>
        public static Guide FromParts(SourceMesh mesh)
        {
            using var lease = Given(mesh, nameof(mesh)).Handle.Borrow();
            PropsmithGuide* guide;
            Check(Native.propsmith_guide_from_parts(lease.As<PropsmithSourceMesh>(), &guide));
            return new Guide(guide);
        }

        /// <inheritdoc/>
        public void Dispose() => Handle.Dispose();

        private static void CheckLength(int length, double expected, string name)
        {
            if (length != expected) throw new ArgumentException($"There are {length} bytes, not {expected}.", name);
        }
    }
}
