using System;
using System.Collections.Generic;
using Propsmith.Interop;
using static Propsmith.Interop.Marshalling;

namespace Propsmith
{
    /// <summary>A checked set of trained networks. A context keeps its own reference to it.</summary>
    public sealed unsafe class Pack : IDisposable
    {
        internal readonly Handle Handle;

        internal Pack(PropsmithPack* pack)
        {
            Handle = new Handle(pack);
            using var lease = Handle.Borrow();
            PropsmithPackInfo info;
            Check(Native.propsmith_pack_info(pack, &info, SizeOf<PropsmithPackInfo>()));
            var classes = new PropClass[(int)info.class_count];
            for (var index = 0; index < classes.Length; index++)
            {
                PropsmithClass entry;
                Check(Native.propsmith_pack_class(pack, (nuint)index, &entry, SizeOf<PropsmithClass>()));
                classes[index] = new PropClass(entry);
            }
            (Id, Credits, Classes) = (Text(info.id)!, Text(info.credits)!, classes);
        }

        /// <summary>A hash of its content.</summary>
        public string Id { get; }

        /// <summary>The credits to ship with it.</summary>
        public string Credits { get; }

        /// <summary>The kinds of prop that it generates.</summary>
        public IReadOnlyList<PropClass> Classes { get; }

        /// <summary>The pack that ships with this release.</summary>
        public static Pack Builtin()
        {
            PropsmithPack* pack;
            Check(Native.propsmith_pack_builtin(&pack));
            return new Pack(pack);
        }

        /// <summary>Reads a pack from memory, and checks all of it.</summary>
        public static Pack Load(ReadOnlySpan<byte> bytes)
        {
            PropsmithPack* pack;
            fixed (byte* start = bytes) Check(Native.propsmith_pack_load(start, (nuint)bytes.Length, &pack));
            return new Pack(pack);
        }

        /// <inheritdoc/>
        public void Dispose() => Handle.Dispose();
    }

    /// <summary>A kind of prop.</summary>
    public sealed class PropClass
    {
        internal unsafe PropClass(PropsmithClass entry) =>
            (Name, Metres, Symmetric) = (Text(entry.name)!, entry.metres, entry.symmetric != 0);

        /// <summary>What requests call it.</summary>
        public string Name { get; }

        /// <summary>Its typical longest side.</summary>
        public float Metres { get; }

        /// <summary>Whether its props mirror exactly across x = 0.</summary>
        public bool Symmetric { get; }
    }
}
