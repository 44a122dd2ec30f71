using System;
using System.Threading;
using System.Threading.Tasks;
using Propsmith.Interop;
using static Propsmith.Interop.Marshalling;

namespace Propsmith
{
    /// <summary>A submitted request. Disposing it cancels it. Each call that gives its prop gives a new reference.</summary>
    public sealed class Job : IDisposable
    {
        // Mono cannot unload a domain while one of its threads is in native code, so long waits come up for air.
        private const uint LongestNativeWait = 20;

        // Also keeps the context from the finalizer, which would cancel the job.
        private readonly Context context;
        private readonly Handle handle;

        internal unsafe Job(Context context, PropsmithJob* job) => (this.context, handle) = (context, new Handle(job));

        /// <summary>Where it stands.</summary>
        public JobState State => (JobState)Info().state;

        /// <summary>From 0 to 1. It never falls, and is 1 only once the job has ended.</summary>
        public float Progress => Info().progress;

        /// <summary>The prop, or null if the job has not ended. It throws the job's error, and never blocks.</summary>
        public Prop? Poll() => Result(0);

        /// <summary>Blocks until the job has ended. In a context without threads, this thread does the work.</summary>
        public Prop Wait()
        {
            while (true)
            {
                if (Result(LongestNativeWait) is Prop prop) return prop;
            }
        }

        /// <summary>
        /// Completes when the job has ended; in a context without threads, during <see cref="Context.Pump"/>.
        /// The token cancels the job.
        /// </summary>
        public async Task<Prop> WaitAsync(CancellationToken cancellation = default)
        {
            var task = context.Watcher.Watch(this);
            using var registration = cancellation.Register(Cancel);
            try
            {
                return await task.ConfigureAwait(false);
            }
            catch (OperationCanceledException) when (cancellation.IsCancellationRequested)
            {
                throw new OperationCanceledException(cancellation);
            }
        }

        /// <summary>Higher priorities run first, and overtake running jobs. Equal ones run in the order of submission.</summary>
        public unsafe void SetPriority(int priority)
        {
            using var job = handle.Borrow();
            Check(Native.propsmith_job_set_priority(job.As<PropsmithJob>(), priority));
        }

        /// <summary>Ends the job at once, unless it has ended or is disposed.</summary>
        public unsafe void Cancel()
        {
            // Handles are never reused, so a freed one is harmless here and needs no lease.
            Native.propsmith_job_cancel((PropsmithJob*)handle.DangerousGetHandle());
            context.Watcher.Deliver(this);
        }

        /// <inheritdoc/>
        public void Dispose()
        {
            Cancel();
            handle.Dispose();
        }

        internal unsafe Prop? Result(uint milliseconds)
        {
            using var job = handle.Borrow();
            PropsmithProp* prop;
            var status = Native.propsmith_job_result(job.As<PropsmithJob>(), milliseconds, &prop);
            if (status == Native.PROPSMITH_PENDING) return null;
            Check(status);
            return new Prop(prop);
        }

        private unsafe PropsmithJobInfo Info()
        {
            using var job = handle.Borrow();
            PropsmithJobInfo info;
            Check(Native.propsmith_job_info(job.As<PropsmithJob>(), &info, SizeOf<PropsmithJobInfo>()));
            return info;
        }
    }
}
