using System.Linq;
using System.Reflection;
using System.Threading;
using Propsmith;
using Propsmith.Unity;
using UnityEngine;
using static Program;

internal static class UnityTests
{
    public static void TheComponentBuildsAndReplacesAndFreesItsObjects()
    {
        var prop = new GameObject("test").AddComponent<GeneratedProp>();
        (prop.seed, prop.colliderKind, prop.material) = (7, ColliderKind.Hulls, new Material(null));
        var (before, shown) = (Object.Alive.Count, 0);
        prop.Generated += _ => shown++;
        void Send(string name) => typeof(GeneratedProp).GetMethod(name, BindingFlags.NonPublic | BindingFlags.Instance)!.Invoke(prop, null);
        void UpdateUntil(int count) => SpinWait.SpinUntil(() => { Send("Update"); return shown == count; });
        T[] All<T>() => Object.Alive.OfType<GameObject>().SelectMany(owner => owner.Components).OfType<T>().ToArray();

        Send("Start");
        UpdateUntil(1);
        Assert(prop.Progress == 1 && prop.Prop!.Export().SequenceEqual(Expected));
        var (model, lods) = (prop.Prop!.GetModel(), All<LODGroup>().Single().Lods);
        var heights = lods.Select(lod => lod.screenRelativeTransitionHeight).Prepend(1).ToArray();
        Assert(lods.Length == 3 && heights.Zip(heights.Skip(1)).All(pair => pair.First > pair.Second));
        Assert(All<MeshFilter>()[0].sharedMesh.vertices[0].x == -model.Levels[0].Positions[0].X);
        Assert(All<MeshCollider>().Count(shape => shape.convex) == model.Hulls.Count);
        Assert(lods[0].renderers[0].sharedMaterial.mainTexture.filterMode == FilterMode.Point);

        prop.Generate(Request.Vary(prop.Prop, 0.3f));
        UpdateUntil(2);
        Assert(All<LODGroup>().Length == 1);
        prop.Generate();
        Application.Quit();
        Send("Update");
        Send("OnDestroy");
        Assert(Object.Alive.Count == before);
    }
}
