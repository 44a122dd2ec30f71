#nullable enable
using System;
using System.Collections.Generic;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Propsmith.Unity
{
    /// <summary>Generates a prop in the background, and then gives it renderers, a LOD group and colliders.</summary>
    public sealed class GeneratedProp : MonoBehaviour
    {
        /// <summary>The class to generate at the start. Leave it empty to call <see cref="Generate(Request)"/> instead.</summary>
        public string className = "chair";
        /// <summary>Whether it is a low-poly prop of flat faces.</summary>
        public bool lowpoly;
        /// <summary>Picks the prop.</summary>
        public ulong seed;
        /// <summary>The longest side in metres, or 0 for the class's own.</summary>
        public float size;
        /// <summary>The most triangles that the prop may have.</summary>
        public int triangles = 2000;
        /// <summary>The most levels of detail.</summary>
        [Range(1, 8)] public int levels = 3;
        /// <summary>Which collider it gets.</summary>
        public ColliderKind colliderKind = ColliderKind.Hull;
        /// <summary>Higher priorities are generated first.</summary>
        public int priority;
        /// <summary>Each prop gets a copy, whose main texture is the palette.</summary>
        public Material? material;

        private readonly List<Object> owned = new List<Object>();
        private Job? job;

        /// <summary>Raised on the main thread, once the prop is in place.</summary>
        public event Action<GeneratedProp>? Generated;

        /// <summary>The prop on show, to edit or blend. This component disposes it.</summary>
        public Prop? Prop { get; private set; }

        /// <summary>From 0 to 1, for a loading screen.</summary>
        public float Progress => job?.Progress ?? (Prop == null ? 0 : 1);

        /// <summary>Starts again from the fields. The old prop stays until the new one is ready.</summary>
        public void Generate()
        {
            using var request = lowpoly ? Request.Lowpoly(className) : new Request(className);
            (request.Seed, request.Size, request.Triangles) = (seed, size, triangles);
            (request.Lods, request.Collider) = (levels, colliderKind);
            Generate(request);
        }

        /// <summary>Starts any request, such as an edit of <see cref="Prop"/>.</summary>
        public void Generate(Request request)
        {
            if (material == null) throw new InvalidOperationException("A GeneratedProp needs a material.");
            var next = SharedContext.Get().Submit(request, priority);
            job?.Dispose();
            job = next;
        }

        private void Start()
        {
            if (job == null && Prop == null && className != "") Generate();
        }

        private void Update()
        {
            if (job == null || job.State <= JobState.Running) return;
            using var ended = job;
            job = null;
            // A failure throws from here, once, into Unity's console.
            if (ended.State != JobState.Cancelled) Show(ended.Wait());
        }

        private void OnDestroy()
        {
            job?.Dispose();
            job = null;
            Clear();
        }

        private void Show(Prop prop)
        {
            Clear();
            Prop = prop;
            var model = prop.GetModel(Frame.Unity);
            var root = Own(Child("Prop", gameObject));
            var paint = Own(new Material(material!) { mainTexture = Own(model.ToTexture()) });
            var lods = new LOD[model.Levels.Count];
            for (var index = 0; index < lods.Length; index++)
            {
                var child = Child($"LOD{index}", root);
                child.AddComponent<MeshFilter>().sharedMesh = Own(model.Levels[index].ToMesh());
                var view = child.AddComponent<MeshRenderer>();
                view.sharedMaterial = paint;
                lods[index] = new LOD(model.Levels[index].ScreenHeight, new Renderer[] { view });
            }
            var group = root.AddComponent<LODGroup>();
            group.SetLODs(lods);
            group.RecalculateBounds();
            foreach (var hull in model.Hulls)
            {
                var shape = root.AddComponent<MeshCollider>();
                shape.convex = true;
                shape.sharedMesh = Own(hull.ToMesh());
            }
            Generated?.Invoke(this);
        }

        private static GameObject Child(string name, GameObject parent)
        {
            var child = new GameObject(name) { layer = parent.layer };
            child.transform.SetParent(parent.transform, false);
            return child;
        }

        private T Own<T>(T created) where T : Object
        {
            owned.Add(created);
            return created;
        }

        private void Clear()
        {
            owned.ForEach(Destroy);
            owned.Clear();
            Prop?.Dispose();
            Prop = null;
        }
    }
}
