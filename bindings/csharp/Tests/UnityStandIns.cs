// Just enough of Unity's API, written from its reference, to compile and drive the package. It proves our side only.
#nullable disable
using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine.Rendering
{
    public enum IndexFormat { UInt16, UInt32 }
}

namespace UnityEngine
{
    public class Object
    {
        public static readonly List<Object> Alive = new List<Object>();
        public Object() { if (this is not Component) Alive.Add(this); }
        public static void Destroy(Object target)
        {
            Alive.Remove(target);
            Alive.OfType<GameObject>().Where(child => child.transform.parent?.gameObject == target).ToList().ForEach(Destroy);
        }
    }

    public class GameObject : Object
    {
        public readonly List<Component> Components = new List<Component>();
        public readonly Transform transform;
        public int layer;
        public GameObject(string name) => transform = AddComponent<Transform>();
        public T AddComponent<T>() where T : Component, new()
        {
            Components.Add(new T { gameObject = this });
            return (T)Components.Last();
        }
    }

    public struct Vector2 { public float x, y; }
    public struct Vector3 { public float x, y, z; }
    public struct Vector4 { public float x, y, z, w; }
    public enum TextureFormat { RGB24 }
    public enum FilterMode { Bilinear, Point }
    public class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
    public static class Application { public static event Action quitting; public static void Quit() => quitting(); }
    public class Component : Object { public GameObject gameObject; }
    public class MonoBehaviour : Component { }
    public class Transform : Component { public Transform parent; public void SetParent(Transform to, bool stay) => parent = to; }
    public class Material : Object { public Texture2D mainTexture; public Material(Material source) { } }
    public class Renderer : Component { public Material sharedMaterial; }
    public class MeshRenderer : Renderer { }
    public class MeshFilter : Component { public Mesh sharedMesh; }
    public class MeshCollider : Component { public bool convex; public Mesh sharedMesh; }
    public class LODGroup : Component { public LOD[] Lods; public void SetLODs(LOD[] lods) => Lods = lods; public void RecalculateBounds() { } }
    public record LOD(float screenRelativeTransitionHeight, Renderer[] renderers);

    public class Mesh : Object
    {
        public Rendering.IndexFormat indexFormat;
        public Vector3[] vertices, normals;
        public Vector4[] tangents;
        public Vector2[] uv, uv2;
        public int[] triangles;
    }

    public class Texture2D : Object
    {
        public FilterMode filterMode;
        public Texture2D(int width, int height, TextureFormat format, bool mipChain) { }
        public void SetPixelData<T>(T[] data, int mipLevel) { }
        public void Apply() { }
    }
}
