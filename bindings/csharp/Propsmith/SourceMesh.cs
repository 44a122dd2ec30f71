using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Propsmith.Interop;
using static Propsmith.Interop.Marshalling;

namespace Propsmith
{
    /// <summary>A mesh to encode. It may be open, inside out or full of hidden faces.</summary>
    public sealed unsafe class SourceMesh : IDisposable
    {
        internal readonly Handle Handle;

        private SourceMesh(PropsmithSourceMesh* mesh)
        {
            var origin = stackalloc double[3];
            Check(Native.propsmith_mesh_origin(mesh, origin));
            (Handle, Origin) = (new Handle(mesh), (origin[0], origin[1], origin[2]));
        }

        /// <summary>
        /// Zero, unless the mesh lies far from the origin. It is then its centre, from which points that go with it,
        /// and props made from it, are measured.
        /// </summary>
        public (double X, double Y, double Z) Origin { get; }

        /// <summary>Copies three indices for each triangle, and a colour for each triangle or for none.</summary>
        public static SourceMesh FromArrays(
            ReadOnlySpan<Vector3> positions, ReadOnlySpan<int> indices, ReadOnlySpan<Srgb> colours = default, UpAxis up = UpAxis.Y)
        {
            if (indices.Length % 3 != 0)
                throw new ArgumentException($"There are {indices.Length} indices, which is no multiple of 3.", nameof(indices));
            CheckOptional(colours.Length, indices.Length / 3, nameof(colours));
            PropsmithSourceMesh* mesh;
            fixed (void* vertices = positions, corners = indices, paints = colours)
            {
                Check(Native.propsmith_mesh_from_arrays(
                    (float*)vertices, (nuint)positions.Length, (uint*)corners, (byte*)paints, (nuint)(indices.Length / 3), (uint)up, &mesh));
            }
            return new SourceMesh(mesh);
        }

        /// <summary>
        /// Reads a file from memory; the extension of its name picks the format. The buffers, MTLs and textures that it
        /// names are looked for among the companions, and nowhere else.
        /// </summary>
        public static SourceMesh FromFile(
            string name, ReadOnlyMemory<byte> bytes, IReadOnlyDictionary<string, byte[]>? companions = null, UpAxis up = UpAxis.Y)
        {
            using var pins = new Pins();
            var others = companions?.Select(file => File(file.Key, file.Value, pins)).ToArray() ?? Array.Empty<PropsmithFile>();
            PropsmithSourceMesh* mesh;
            Check(Native.propsmith_mesh_from_file(
                File(name, bytes, pins), pins.Hold<PropsmithFile>(others), (nuint)others.Length, (uint)up, &mesh));
            return new SourceMesh(mesh);
        }

        /// <summary>Reads a GLB, glTF, OBJ, PLY or STL file, and the files that it names by relative path.</summary>
        public static SourceMesh Read(string path, UpAxis up = UpAxis.Y)
        {
            PropsmithSourceMesh* mesh;
            fixed (byte* text = Utf8(path, nameof(path))) Check(Native.propsmith_mesh_read(text, (uint)up, &mesh));
            return new SourceMesh(mesh);
        }

        /// <inheritdoc/>
        public void Dispose() => Handle.Dispose();

        internal static PropsmithFile File(string name, ReadOnlyMemory<byte> bytes, Pins pins) =>
            new PropsmithFile { name = pins.Hold(name, nameof(name)), bytes = pins.Hold(bytes), length = (nuint)bytes.Length };
    }
}
