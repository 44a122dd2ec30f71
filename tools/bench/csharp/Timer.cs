// The `time` command of `src/timer.rs`, through tasks and managed copies: the dearest way that C# offers.
using System.Diagnostics;
using Propsmith;

using var context = new Context(new ContextOptions { Threads = int.Parse(args[0]) });
while (Console.ReadLine()?.Split('\t') is ["time", var name, var seed, var count])
{
    var clock = Stopwatch.StartNew();
    using var request = new Request(name) { Seed = ulong.Parse(seed) };
    var tasks = new List<Task<Prop>>();
    for (; tasks.Count < int.Parse(count); request.Seed++) tasks.Add(context.GenerateAsync(request));
    foreach (var task in tasks)
    {
        using var prop = await task;
        prop.GetModel();
    }
    Console.WriteLine(clock.Elapsed.TotalSeconds);
}
