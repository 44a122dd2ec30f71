// `src/timer/features.rs`, through tasks and managed copies: the dearest way that C# offers.
using System.Diagnostics;
using System.Numerics;
using Propsmith;

using var context = new Context(new ContextOptions { Threads = int.Parse(args[0]) });
while (Console.ReadLine()?.Split('\t') is [var feature, var name, var seed, var count, var file])
{
    Prop? Parent(ulong offset, bool isNeeded)
    {
        using var plain = new Request(name) { Seed = ulong.Parse(seed) + offset };
        return isNeeded ? context.Generate(plain) : null;
    }
    using var first = Parent(0, feature is "edit" or "preview" or "vary" or "finish" or "blend");
    using var second = Parent(1, feature is "blend");

    var clock = Stopwatch.StartNew();
    using var mesh = feature is "encode" ? SourceMesh.Read(file) : null;
    using var cloud = feature is "reconstruct" ? PointCloud.Read(file) : null;
    using var request = feature switch
    {
        "lowpoly" => Request.Lowpoly(name),
        "edit" or "preview" => Request.Edit(first!, new Edit().Shift(0, new Vector3(0, 0.02f, 0))),
        "finish" => Request.Edit(first!, new Edit()),
        "blend" => Request.Blend(first!, second!, 0.5f),
        "vary" => Request.Vary(first!, 0.5f),
        "encode" => Request.Encode(mesh!),
        "reconstruct" => Request.Reconstruct(cloud!),
        _ => new Request(name),
    };
    if (feature is "draft" or "preview") request.Quality = Quality.Draft;
    if (feature is "high") request.Quality = Quality.High;
    if (feature is "finish") (request.Lods, request.Collider) = (4, ColliderKind.Hulls);
    if (feature is "encode") (request.Class, request.LowestFit) = (name, 0);

    var tasks = new List<Task<Prop>>();
    for (request.Seed = ulong.Parse(seed); tasks.Count < int.Parse(count); request.Seed++) tasks.Add(context.GenerateAsync(request));
    foreach (var task in tasks)
    {
        using var prop = await task;
        prop.GetModel();
    }
    Console.WriteLine(clock.Elapsed.TotalSeconds);
}
