// Under Mono, unloads domains whose jobs are in flight and were never disposed, as Unity's script reload does.
// The argument is the CLI's GLB of the request below.
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using System.Threading.Tasks;
using Propsmith;

internal static class Program
{
    private const int Reloads = 100;
    private static Context? abandoned;

    private static int Main(string[] arguments)
    {
        if (!AppDomain.CurrentDomain.IsDefaultAppDomain()) return Work(arguments[0], int.Parse(arguments[1]));
        var baseline = 0;
        for (var round = 0; round <= Reloads; round++)
        {
            // Mono's pool monitor inherits the name of the thread that starts it, which must not be one of ours.
            Task.Run(() => Thread.Sleep(1)).Wait();
            var domain = AppDomain.CreateDomain("scripts");
            if (domain.ExecuteAssembly(Assembly.GetExecutingAssembly().Location, new[] { arguments[0], $"{round}" }) != 0)
                throw new Exception("Mono got other bytes than the CLI");
            AppDomain.Unload(domain);
            if (!SpinWait.SpinUntil(() => !ThreadNames().Any(IsOurs), 5000))
                throw new Exception($"round {round} left threads: {string.Join(", ", ThreadNames())}");
            if (round == 0) baseline = ThreadNames().Length;
        }
        Console.WriteLine($"ok {Reloads} reloads; {baseline} threads after the first and {ThreadNames().Length} after the last");
        return 0;
    }

    private static int Work(string expected, int round)
    {
        abandoned = new Context(new ContextOptions { Threads = 2 });
        var request = new Request("chair") { Seed = 7, Lods = 3, Collider = ColliderKind.Hulls };
        var tasks = Enumerable.Range(0, 20).Select(_ => abandoned.GenerateAsync(request)).ToArray();
        var job = abandoned.Submit(request);
        new Thread(() => job.Wait()) { IsBackground = true, Name = "Propsmith test" }.Start();
        if (!SpinWait.SpinUntil(() => ThreadNames().Count(IsOurs) >= 4, 5000)) throw new Exception("our threads are not seen");
        Thread.Sleep(round % 40);
        return round > 0 || tasks[0].Result.Export().SequenceEqual(File.ReadAllBytes(expected)) ? 0 : 1;
    }

    private static bool IsOurs(string name) => name.StartsWith("propsmith", StringComparison.OrdinalIgnoreCase);

    private static string[] ThreadNames() => Directory.GetDirectories("/proc/self/task").Select(NameOf).ToArray();

    private static string NameOf(string thread)
    {
        try
        {
            return File.ReadAllText(thread + "/comm").Trim();
        }
        catch (IOException)
        {
            return "one that has just ended";
        }
    }
}
