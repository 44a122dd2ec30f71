using System;
using System.Collections.Generic;
using Propsmith.Interop;
using static Propsmith.Interop.Marshalling;

namespace Propsmith
{
    /// <summary>
    /// What to make. It may be used many times with different settings. One that starts from a prop inherits that
    /// prop's settings, answers in its frame and units, and stays valid when the prop is disposed.
    /// </summary>
    public sealed unsafe class Request : Settings, IDisposable
    {
        internal readonly Handle Handle;

        /// <summary>A new prop of one of the pack's classes.</summary>
        public Request(string className) : this(OfClass(className))
        {
        }

        private Request(PropsmithRequest* request) : base(SettingsOf(request)) => Handle = new Handle(request);

        /// <summary>
        /// A low-poly prop of flat n-gons, of one of the low-poly pack's classes or, with an empty name, of any. A
        /// temperature (from 0.05 to 2) or a nucleus (up to 1) of 0 is the pack's own.
        /// </summary>
        public static Request Lowpoly(string className = "", Guide? guide = null, float temperature = 0, float nucleus = 0)
        {
            using var pins = new Pins();
            var native = guide == null ? null : pins.Hold<PropsmithGuide>(guide.Handle);
            PropsmithRequest* request;
            Check(Native.propsmith_request_lowpoly(pins.Hold(className, nameof(className)), native, temperature, nucleus, &request));
            return new Request(request);
        }

        /// <summary>A prop with its control points changed.</summary>
        public static Request Edit(Prop prop, Edit edit)
        {
            using var pins = new Pins();
            var native = Given(edit, nameof(edit)).ToNative(pins);
            PropsmithRequest* request;
            Check(Native.propsmith_request_edit(Prop.Hold(prop, pins), &native, &request));
            return new Request(request);
        }

        /// <summary>
        /// A prop between two others: exactly the first at 0, and the second at 1. If points of the first are listed,
        /// only those are blended.
        /// </summary>
        public static Request Blend(Prop from, Prop to, float at, IEnumerable<int>? points = null)
        {
            using var pins = new Pins();
            var list = points == null ? Array.Empty<uint>() : PointList(points);
            PropsmithRequest* request;
            Check(Native.propsmith_request_blend(
                Prop.Hold(from, pins), Prop.Hold(to, pins), at, pins.Hold<uint>(list), (nuint)list.Length, &request));
            return new Request(request);
        }

        /// <summary>Parts of 2 to 16 props, each fitted to the first one's box, with the seams healed.</summary>
        public static Request Combine(params Part[] parts)
        {
            using var pins = new Pins();
            var native = Array.ConvertAll(parts, part => Given(part, nameof(parts)).ToNative(pins));
            PropsmithRequest* request;
            Check(Native.propsmith_request_combine(pins.Hold<PropsmithPart>(native), (nuint)native.Length, &request));
            return new Request(request);
        }

        /// <summary>The pack's closest likeness of a mesh, in that mesh's frame, ready to edit or vary.</summary>
        public static Request Encode(SourceMesh mesh)
        {
            using var lease = Given(mesh, nameof(mesh)).Handle.Borrow();
            PropsmithRequest* request;
            Check(Native.propsmith_request_encode(lease.As<PropsmithSourceMesh>(), &request));
            return new Request(request);
        }

        /// <summary>A variation of a prop, of its size and in its place: a copy at strength 0, and a new prop at 1.</summary>
        public static Request Vary(Prop prop, float strength)
        {
            using var pins = new Pins();
            PropsmithRequest* request;
            Check(Native.propsmith_request_vary(Prop.Hold(prop, pins), strength, &request));
            return new Request(request);
        }

        /// <summary>The surface through a point cloud, in that cloud's frame, on a grid of 64, 128 or 256 nodes a side.</summary>
        public static Request Reconstruct(PointCloud cloud, int resolution = 128)
        {
            using var lease = Given(cloud, nameof(cloud)).Handle.Borrow();
            PropsmithRequest* request;
            Check(Native.propsmith_request_reconstruct(
                lease.As<PropsmithPointCloud>(), Unsigned(resolution, nameof(resolution)), &request));
            return new Request(request);
        }

        /// <summary>The prop in a GLB or glTF file that Propsmith wrote. Another pack encodes it anew from its mesh.</summary>
        public static Request Open(ReadOnlySpan<byte> file)
        {
            PropsmithRequest* request;
            fixed (byte* start = file) Check(Native.propsmith_request_open(start, (nuint)file.Length, &request));
            return new Request(request);
        }

        /// <summary>The prop of <see cref="Prop.GetLatent"/>. Another pack refuses it.</summary>
        public static Request FromLatent(ReadOnlySpan<byte> latent)
        {
            PropsmithRequest* request;
            fixed (byte* start = latent) Check(Native.propsmith_request_latent(start, (nuint)latent.Length, &request));
            return new Request(request);
        }

        /// <inheritdoc/>
        public void Dispose() => Handle.Dispose();

        private static PropsmithRequest* OfClass(string className)
        {
            PropsmithRequest* request;
            fixed (byte* name = Utf8(className, nameof(className))) Check(Native.propsmith_request_class(name, &request));
            return request;
        }

        private static PropsmithSettings SettingsOf(PropsmithRequest* request)
        {
            PropsmithSettings settings;
            Check(Native.propsmith_request_settings(request, &settings, SizeOf<PropsmithSettings>()));
            return settings;
        }
    }
}
