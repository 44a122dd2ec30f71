using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Propsmith
{
    /// <summary>
    /// Completes the tasks of one context's jobs. Native threads never call managed code, because that hangs Mono's
    /// domain reload, so a managed thread polls for as long as a task is waiting, and a moment more.
    /// </summary>
    internal sealed class Watcher
    {
        // The thread looks at every job on each round, so it naps a millisecond longer for each so many.
        private const int JobsAMillisecond = 64;
        // A host that awaits one prop after another would otherwise start a thread for each.
        private const int LingeringMilliseconds = 250;

        private readonly Dictionary<Job, List<TaskCompletionSource<Prop>>> waiting = new();
        private readonly bool hasThread;
        private Thread? thread;
        private bool closed;

        public Watcher(bool hasThread) => this.hasThread = hasThread;

        public Task<Prop> Watch(Job job)
        {
            // Otherwise a caller's continuation would run under the lock, or in the middle of a pump.
            var source = new TaskCompletionSource<Prop>(TaskCreationOptions.RunContinuationsAsynchronously);
            lock (waiting)
            {
                if (TryComplete(job, source)) return source.Task;
                if (!waiting.ContainsKey(job)) waiting[job] = new List<TaskCompletionSource<Prop>>();
                waiting[job].Add(source);
                Monitor.Pulse(waiting);
                if (hasThread && thread == null)
                {
                    thread = new Thread(Run) { IsBackground = true, Name = "Propsmith tasks" };
                    thread.Start();
                }
            }
            return source.Task;
        }

        /// <summary>Completes the tasks of a job, if it has ended.</summary>
        public void Deliver(Job job)
        {
            lock (waiting)
            {
                if (!waiting.TryGetValue(job, out var sources)) return;
                sources.RemoveAll(source => TryComplete(job, source));
                if (sources.Count == 0) waiting.Remove(job);
            }
        }

        public void Deliver()
        {
            lock (waiting)
            {
                if (waiting.Count > 0) waiting.Keys.Where(job => job.State > JobState.Running).ToList().ForEach(Deliver);
            }
        }

        /// <summary>Cancels what is still awaited, and joins the thread.</summary>
        public void Close()
        {
            Thread? running;
            lock (waiting)
            {
                waiting.Keys.ToList().ForEach(job => job.Cancel());
                (running, closed) = (thread, true);
                Monitor.Pulse(waiting);
            }
            running?.Join();
        }

        private static bool TryComplete(Job job, TaskCompletionSource<Prop> source)
        {
            try
            {
                if (job.Poll() is not Prop prop) return false;
                source.SetResult(prop);
            }
            catch (Exception error) when (IsOutcome(error))
            {
                source.SetException(error);
            }
            return true;
        }

        private static bool IsOutcome(Exception error) =>
            error is PropsmithException or OperationCanceledException or ObjectDisposedException;

        private void Run()
        {
            while (Next(out var milliseconds) is Job job)
            {
                try
                {
                    // This wakes the moment that the job ends.
                    job.Result(milliseconds)?.Dispose();
                }
                catch (Exception error) when (IsOutcome(error))
                {
                    // The next round hands it to the task.
                }
            }
        }

        /// <summary>The job that is nearest its end, or null, after which the thread must stop.</summary>
        private Job? Next(out uint milliseconds)
        {
            lock (waiting)
            {
                Deliver();
                if (waiting.Count == 0 && !closed) Monitor.Wait(waiting, LingeringMilliseconds);
                milliseconds = 10 + (uint)(waiting.Count / JobsAMillisecond);
                if (waiting.Count > 0) return waiting.Keys.Aggregate((best, job) => job.Progress > best.Progress ? job : best);
                thread = null;
                return null;
            }
        }
    }
}
