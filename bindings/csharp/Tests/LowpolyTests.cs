using System;
using System.IO;
using System.Linq;
using System.Numerics;
using Propsmith;
using static Program;

internal static class LowpolyTests
{
    private static readonly Context Shared = new Context();

    public static void BytesEqualTheClis()
    {
        using var request = Request.Lowpoly("chair", temperature: 0.75f);
        request.Seed = 7;
        using var prop = Shared.Generate(request);
        Assert(prop.Export().SequenceEqual(File.ReadAllBytes("lowpoly.glb")));
        var level = prop.GetModel(Frame.Unity).Levels[0];
        Assert(level.PolygonSizes.Contains(4) && level.PolygonSizes.Sum() == level.PolygonCorners.Length);
        Assert(level.PolygonSizes.Sum(size => size - 2) == level.Indices.Length / 3);
    }

    public static void EveryGuideGivesAProp()
    {
        using var table = Shared.Generate(Request.Lowpoly("table"));
        using var mesh = SourceMesh.FromFile("table.glb", table.Export());
        var corners = Enumerable.Range(0, 8).Select(at => new Vector3(at & 1, at & 2, at & 4)).ToArray();
        var pixels = Enumerable.Range(0, 4 * 32 * 32).Select(at => (byte)(Math.Abs(at / 4 % 32 - 16) < 6 ? 200 : 0)).ToArray();
        var guides = new[]
        {
            Guide.FromMesh(mesh), Guide.FromParts(mesh), Guide.FromVertices(corners), Guide.FromPixels(pixels, 32, 32),
            Guide.FromPicture(File.ReadAllBytes("lowpoly.png")), Guide.FromVoxels(new byte[] { 1, 1 }, 1, 2, 1, new Srgb[2]),
        };
        foreach (var guide in guides) Assert(Shared.Generate(Request.Lowpoly(guide: guide)).GetModel().Volume > 0);
    }

    public static void BadGuidesAndPacksAreNamed()
    {
        Throws<ArgumentException>(() => Guide.FromPixels(new byte[5], 1, 1));
        Throws<ArgumentException>(() => Guide.FromVoxels(new byte[0], 65536, 65536, 1));
        Assert(Throws<PropsmithException>(() => Guide.FromVoxels(new byte[8], 2, 2, 2)).Message.Contains("empty"));
        Assert(Throws<PropsmithException>(() => Guide.FromVox(new byte[8])).Message.Contains("MagicaVoxel"));
        Assert(Throws<PropsmithException>(() => new Context(new ContextOptions { LowpolyPack = Pack.Builtin() })).Message.Contains("SLIDE"));
        using var context = new Context(new ContextOptions { LowpolyPack = Shared.GetLowpolyPack() });
        Assert(context.GetLowpolyPack().Classes.Any(entry => entry.Name == "lamp"));
    }
}
