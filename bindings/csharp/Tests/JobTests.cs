using System;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Propsmith;
using static Program;

internal static class JobTests
{
    private static Request Slow() => new Request("tree") { Sampler = Sampler.Ancestral };

    private static Context Pumped(int? queue = null) => new Context(new ContextOptions { Threads = 0, Queue = queue });

    public static async Task TasksGiveTheSameBytes()
    {
        using var context = new Context();
        var props = await Task.WhenAll(Enumerable.Range(0, 6).Select(_ => context.GenerateAsync(Reference())));
        Assert(props.All(prop => prop.Export().SequenceEqual(Expected)));
    }

    public static async Task ATaskKeepsItsContextAlive()
    {
        var task = new Context().GenerateAsync(Reference());
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Assert((await task).Export().SequenceEqual(Expected));
    }

    public static void ATokenCancelsTheTaskAndItsJob()
    {
        foreach (var context in new[] { new Context(), Pumped() })
        {
            using var source = new CancellationTokenSource();
            var task = context.GenerateAsync(Slow(), source.Token);
            source.Cancel();
            var error = Throws<OperationCanceledException>(() => task.GetAwaiter().GetResult());
            Assert(task.IsCanceled && error.CancellationToken == source.Token);
            Assert(SpinWait.SpinUntil(() => context.Pending == 0, 10_000));
            context.Dispose();
        }
    }

    public static void DisposingAContextCancelsItsTasks()
    {
        foreach (var context in new[] { new Context(), Pumped() })
        {
            var tasks = Enumerable.Range(0, 200).Select(_ => context.GenerateAsync(Slow())).ToArray();
            context.Dispose();
            Throws<AggregateException>(() => Task.WaitAll(tasks));
            Assert(tasks.All(task => task.IsCanceled));
            Throws<ObjectDisposedException>(() => context.Submit(Reference()));
        }
    }

    public static async Task APumpedContextFollowsPrioritiesAndBoundsItsQueue()
    {
        using var context = Pumped(queue: 2);
        using Job slow = context.Submit(Slow(), 1), urgent = context.Submit(Reference());
        Assert(Throws<PropsmithException>(() => context.Submit(Reference())).Kind == ErrorKind.QueueFull);
        Assert(urgent.Poll() == null && urgent is { State: JobState.Queued, Progress: 0 });
        urgent.SetPriority(2);
        var task = urgent.WaitAsync();
        while (context.Pump(TimeSpan.FromMilliseconds(2)) == 2) { }
        Assert((await task).Export().SequenceEqual(Expected) && urgent is { State: JobState.Done, Progress: 1 });
        slow.Cancel();
        Throws<OperationCanceledException>(() => slow.Wait());
    }

    public static void TheCacheKeepsProps()
    {
        var folder = Directory.CreateTempSubdirectory();
        for (var run = 0; run < 2; run++)
        {
            using var context = new Context(new ContextOptions { CacheFolder = folder.FullName });
            Assert(context.Submit(Reference()).Wait().Export().SequenceEqual(Expected) && folder.GetFiles().Length == 1);
        }
        folder.Delete(true);
    }
}
