using System;
using System.Threading;
using System.Threading.Tasks;
using Propsmith.Interop;
using static Propsmith.Interop.Marshalling;

namespace Propsmith
{
    /// <summary>Makes props. Any number of threads may share one. Disposing it cancels its jobs and joins its threads.</summary>
    public sealed class Context : IDisposable
    {
        internal readonly Watcher Watcher;
        private readonly Handle handle;

        /// <summary>Starts a context; by default, the built-in pack on the CPU.</summary>
        public unsafe Context(ContextOptions? options = null)
        {
            using var pins = new Pins();
            var native = (options ?? new ContextOptions()).ToNative(pins);
            PropsmithContext* context;
            Marshalling.Check(Native.propsmith_context_create(&native, &context));
            handle = new Handle(context);
            Watcher = new Watcher(hasThread: native.threads != 0);
            if (options?.LowpolyPack == null) return;
            try
            {
                Marshalling.Check(Native.propsmith_context_use_lowpoly_pack(context, pins.Hold<PropsmithPack>(options.LowpolyPack.Handle)));
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        /// <summary>The native library's release, such as "1.2.3".</summary>
        public static unsafe string Version => Text(Native.propsmith_version())!;

        /// <summary>The name of the GPU in use, or null on the CPU.</summary>
        public unsafe string? Adapter
        {
            get
            {
                using var context = handle.Borrow();
                return Text(Info(context).adapter);
            }
        }

        /// <summary>How many jobs are queued or at work.</summary>
        public int Pending
        {
            get
            {
                using var context = handle.Borrow();
                return (int)Info(context).pending;
            }
        }

        /// <summary>A new reference to the pack that it generates from.</summary>
        public unsafe Pack GetPack()
        {
            using var context = handle.Borrow();
            PropsmithPack* pack;
            Marshalling.Check(Native.propsmith_context_pack(context.As<PropsmithContext>(), &pack));
            return new Pack(pack);
        }

        /// <summary>A new reference to the pack for low-poly props. This loads the built-in one, if no job has yet.</summary>
        public unsafe Pack GetLowpolyPack()
        {
            using var context = handle.Borrow();
            PropsmithPack* pack;
            Marshalling.Check(Native.propsmith_context_lowpoly_pack(context.As<PropsmithContext>(), &pack));
            return new Pack(pack);
        }

        /// <summary>Throws unless a request suits the pack and has its settings in range. It makes nothing.</summary>
        public unsafe void Check(Request request)
        {
            using var pins = new Pins();
            var native = Hold(request, pins, out var settings);
            Marshalling.Check(Native.propsmith_check(pins.Hold<PropsmithContext>(handle), native, &settings));
        }

        /// <summary>Makes one prop, and blocks until it is done.</summary>
        public unsafe Prop Generate(Request request)
        {
            using var pins = new Pins();
            var native = Hold(request, pins, out var settings);
            PropsmithProp* prop;
            Marshalling.Check(Native.propsmith_generate(pins.Hold<PropsmithContext>(handle), native, &settings, &prop));
            return new Prop(prop);
        }

        /// <summary>Starts a prop in the background, and never blocks. Higher priorities run first.</summary>
        public unsafe Job Submit(Request request, int priority = 0)
        {
            using var pins = new Pins();
            var native = Hold(request, pins, out var settings);
            PropsmithJob* job;
            Marshalling.Check(Native.propsmith_submit(pins.Hold<PropsmithContext>(handle), native, &settings, priority, &job));
            return new Job(this, job);
        }

        /// <summary>Makes one prop in the background. The request may be changed or disposed as soon as this returns.</summary>
        public async Task<Prop> GenerateAsync(Request request, CancellationToken cancellation = default, int priority = 0)
        {
            using var job = Submit(request, priority);
            return await job.WaitAsync(cancellation).ConfigureAwait(false);
        }

        /// <summary>In a context without threads, works on this thread for about that long, and completes tasks.</summary>
        /// <returns><see cref="Pending"/>.</returns>
        public unsafe int Pump(TimeSpan budget)
        {
            using var context = handle.Borrow();
            var microseconds = (uint)Math.Clamp(budget.Ticks / 10, 0, uint.MaxValue);
            Marshalling.Check(Native.propsmith_context_pump(context.As<PropsmithContext>(), microseconds));
            Watcher.Deliver();
            return (int)Info(context).pending;
        }

        /// <inheritdoc/>
        public void Dispose()
        {
            handle.Dispose();
            Watcher.Close();
        }

        private static unsafe PropsmithRequest* Hold(Request request, Pins pins, out PropsmithSettings settings)
        {
            settings = Given(request, nameof(request)).ToNative(pins);
            return pins.Hold<PropsmithRequest>(request.Handle);
        }

        private static unsafe PropsmithContextInfo Info(Lease context)
        {
            PropsmithContextInfo info;
            Marshalling.Check(Native.propsmith_context_info(context.As<PropsmithContext>(), &info, SizeOf<PropsmithContextInfo>()));
            return info;
        }
    }
}
