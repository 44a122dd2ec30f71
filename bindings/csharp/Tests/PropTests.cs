using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Text;
using Propsmith;
using static Program;

internal static class PropTests
{
    private static readonly Context Shared = new Context();

    public static void BytesEqualTheClis()
    {
        using var prop = Shared.Generate(Reference());
        Assert(prop.Export().SequenceEqual(Expected));
        var path = Path.Combine(Path.GetTempPath(), $"стул-{Guid.NewGuid()}.glb");
        prop.Save(path);
        Assert(File.ReadAllBytes(path).SequenceEqual(Expected));
        File.Delete(path);
    }

    public static void EverySettingReachesTheProp()
    {
        using var prop = Shared.Generate(new Request("table")
        {
            Seed = ulong.MaxValue, Triangles = 900, Fit = new Vector3(2, 1, 1.5f), Steps = 9, Quality = Quality.High, Lods = 2,
            Collider = ColliderKind.Box, Tangents = true, LightmapUvs = true, Sampler = Sampler.Ancestral, LowestFit = 0.5f,
        });
        Assert(prop.Settings is
        {
            Class: "table", Seed: ulong.MaxValue, Triangles: 900, Steps: 9, Quality: Quality.High, Lods: 2, Size: null,
            Collider: ColliderKind.Box, Tangents: true, LightmapUvs: true, Sampler: Sampler.Ancestral, LowestFit: 0.5f,
        });
        var model = prop.GetModel();
        var level = model.Levels[0];
        Assert(Vector3.Distance(model.BoundsMax - model.BoundsMin, new Vector3(2, 1, 1.5f)) < 0.02);
        Assert(level.Tangents.Length == level.Positions.Length && level.LightmapUvs.Length == level.Positions.Length);
        Assert(model.Hulls.Single().Indices.Length == 36 && model.Palette.Length == 8 && model.Volume > 0);
    }

    public static void SpansStayValidWhileThePropIsDisposed()
    {
        var prop = Shared.Generate(Reference());
        var (copy, gltf) = (prop.GetModel(Frame.Unity).Levels[1], prop.GetModel().Levels[1]);
        Assert(copy.Positions[0] == gltf.Positions[0] * new Vector3(-1, 1, 1));
        prop.ReadMesh(mesh =>
        {
            prop.Dispose();
            Shared.Generate(new Request("rock")).Dispose();
            Assert(mesh.Positions.SequenceEqual(copy.Positions) && mesh.Indices.SequenceEqual(copy.Indices) && mesh.Tangents.IsEmpty);
        }, Frame.Unity, 1);
        Throws<ObjectDisposedException>(() => prop.Export());
    }

    public static void PropsReopenEditBlendAndCombine()
    {
        using Prop first = Shared.Generate(Reference()), second = Shared.Generate(new Request("chair") { Seed = 8 });
        bool IsFirst(Request request) =>
            Shared.Generate(request).GetModel().Levels[0].Positions.SequenceEqual(first.GetModel().Levels[0].Positions);
        Assert(IsFirst(Request.Open(Expected)) && IsFirst(Request.FromLatent(first.GetLatent())));
        Assert(IsFirst(Request.Edit(first, new Edit())) && IsFirst(Request.Blend(second, first, 1)) && IsFirst(Request.Vary(first, 0)));
        Assert(!IsFirst(Request.Blend(first, second, 0.5f, Enumerable.Range(0, 12))));
        Assert(!IsFirst(Request.Combine(new Part(first, 1, 0, 0.5f), new Part(second, Enumerable.Range(0, 8)))));
        var by = new Vector3(0.01f, 0.02f, 0.03f);
        var edited = Shared.Generate(Request.Edit(first, new Edit { Mirror = false }.Shift(3, by)));
        Assert(Vector3.Distance(edited.ControlPoints[3], first.ControlPoints[3] + by) < 1e-5);
        var tall = Shared.Generate(Request.Edit(first, new Edit().Stretch(new Vector3(1, 2, 1))));
        Assert(Math.Abs(tall.GetModel().BoundsMax.Y / first.GetModel().BoundsMax.Y - 2) < 0.02);
        var rebuilt = Shared.Generate(new Request("chair") { Points = first.ControlPoints.ToArray() });
        Assert(rebuilt.Settings.Points!.SequenceEqual(first.ControlPoints));
    }

    public static void MeshesAndCloudsComeFromArraysAndFiles()
    {
        using var vase = Shared.Generate(new Request("vase") { Triangles = 6000 });
        var (level, ply) = (vase.GetModel().Levels[0], vase.Export(FileFormat.Ply));
        var red = Enumerable.Repeat(new Srgb(200, 20, 20), level.Indices.Length / 3).ToArray();
        foreach (var mesh in new[] { SourceMesh.FromArrays(level.Positions, level.Indices, red), SourceMesh.FromFile("a.ply", ply) })
            Assert(Shared.Generate(Request.Encode(mesh)).FitScore > 0.9f);
        foreach (var cloud in new[] { PointCloud.FromArrays(level.Positions, level.Normals), PointCloud.FromFile("a.ply", ply) })
            Assert(Shared.Generate(Request.Reconstruct(cloud, 64)) is { FitScore: null, ControlPoints: { Count: 0 } });
        var far = Encoding.UTF8.GetBytes("mtllib a.mtl\nv 1e6 0 0\nv 1000002 0 0\nv 1e6 2 0\nf 1 2 3\n");
        var companions = new Dictionary<string, byte[]> { ["a.mtl"] = Array.Empty<byte>() };
        Assert(SourceMesh.FromFile("a.obj", far, companions).Origin == (1000001, 1, 0));
    }

    public static void FailuresNameTheirCause()
    {
        void Fails(ErrorKind kind, string cause, Action action)
        {
            var error = Throws<PropsmithException>(action);
            Assert(error.Kind == kind && error.Message.Contains(cause));
        }
        Fails(ErrorKind.UnknownClass, "стул", () => Shared.Check(new Request("стул")));
        Fails(ErrorKind.InvalidArgument, "NaN", () => Shared.Generate(new Request("chair") { Size = float.NaN }));
        Fails(ErrorKind.InvalidArgument, "9 is no quality", () => Shared.Submit(new Request("chair") { Quality = (Quality)9 }));
        Fails(ErrorKind.InvalidPack, "invalid pack", () => Pack.Load(Expected));
        Fails(ErrorKind.InvalidInput, "missing.obj", () => SourceMesh.Read("missing.obj"));
        Fails(ErrorKind.InvalidInput, "missing.xyz", () => PointCloud.Read("missing.xyz"));
        Throws<ArgumentException>(() => SourceMesh.Read("a.obj\0.png"));
        Throws<ArgumentException>(() => PointCloud.FromArrays(new Vector3[40], new Vector3[39]));
        Throws<ArgumentOutOfRangeException>(() => Shared.Check(new Request("chair") { Triangles = -1 }));
        Throws<ArgumentNullException>(() => Shared.Generate(null!));
    }

    public static void PacksDescribeThemselves()
    {
        var pack = Pack.Builtin();
        using var context = new Context(new ContextOptions { Pack = pack });
        pack.Dispose();
        Assert(context.GetPack().Id == pack.Id && pack.Credits != "" && context.Adapter == null);
        Assert(pack.Classes.Any(entry => entry is { Name: "chair", Symmetric: true, Metres: > 0 }));
        Assert(Context.Version == typeof(Context).Assembly.GetName().Version!.ToString(3));
    }
}
