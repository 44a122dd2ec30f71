using Propsmith.Interop;
using static Propsmith.Interop.Marshalling;

namespace Propsmith
{
    /// <summary>How a context runs.</summary>
    public sealed class ContextOptions
    {
        /// <summary>The CPU by default.</summary>
        public Backend Backend { get; set; }

        /// <summary>
        /// Up to 256; by default, one for each core. With 0, work is done in <see cref="Context.Pump"/> and in calls
        /// that wait.
        /// </summary>
        public int? Threads { get; set; }

        /// <summary>The most unfinished jobs, up to 1,048,576. The default is 4,096.</summary>
        public int? Queue { get; set; }

        /// <summary>The built-in one by default.</summary>
        public Pack? Pack { get; set; }

        /// <summary>The pack for low-poly props. The built-in one by default.</summary>
        public Pack? LowpolyPack { get; set; }

        /// <summary>A folder that keeps finished props and answers equal requests. By default there is none.</summary>
        public string? CacheFolder { get; set; }

        /// <summary>The most that the cache may hold. The default is 256 MiB.</summary>
        public ulong? CacheBytes { get; set; }

        internal unsafe PropsmithContextOptions ToNative(Pins pins)
        {
            PropsmithContextOptions options;
            Check(Native.propsmith_context_defaults(&options, SizeOf<PropsmithContextOptions>()));
            options.backend = (uint)Backend;
            if (Threads is int threads) options.threads = (int)Unsigned(threads, nameof(Threads));
            if (Queue is int queue) options.queue = Unsigned(queue, nameof(Queue));
            if (Pack != null) options.pack = pins.Hold<PropsmithPack>(Pack.Handle);
            if (CacheFolder != null) options.cache_folder = pins.Hold(CacheFolder, nameof(CacheFolder));
            options.cache_bytes = CacheBytes ?? options.cache_bytes;
            return options;
        }
    }
}
