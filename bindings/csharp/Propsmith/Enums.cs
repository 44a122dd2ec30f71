using System;
using static Propsmith.Interop.Native;

namespace Propsmith
{
    /// <summary>Where the networks run.</summary>
    public enum Backend : uint
    {
        /// <summary>The same bytes on every machine.</summary>
        Cpu = PROPSMITH_BACKEND_CPU,
        /// <summary>Any adapter, even a software one. Losing it is an error.</summary>
        Gpu = PROPSMITH_BACKEND_GPU,
        /// <summary>A hardware GPU if there is one, and else the CPU, which also takes over if the GPU fails.</summary>
        Auto = PROPSMITH_BACKEND_AUTO,
    }

    /// <summary>How the diffusion models go from noise to a prop.</summary>
    public enum Sampler : uint
    {
        /// <summary>Stochastic DPM-Solver++(2M), which needs few steps.</summary>
        Dpm = PROPSMITH_SAMPLER_DPM,
        /// <summary>The paper's sampler, which takes 1,000 steps.</summary>
        Ancestral = PROPSMITH_SAMPLER_ANCESTRAL,
    }

    /// <summary>How finely the surface is extracted.</summary>
    public enum Quality : uint
    {
        /// <summary>A coarse grid, for previews while dragging.</summary>
        Draft = PROPSMITH_QUALITY_DRAFT,
        /// <summary>The default.</summary>
        Standard = PROPSMITH_QUALITY_STANDARD,
        /// <summary>A finer grid.</summary>
        High = PROPSMITH_QUALITY_HIGH,
    }

    /// <summary>Which collider a prop gets. Each is one or more convex hulls.</summary>
    public enum ColliderKind : uint
    {
        /// <summary>None.</summary>
        None = PROPSMITH_COLLIDER_NONE,
        /// <summary>The bounding box.</summary>
        Box = PROPSMITH_COLLIDER_BOX,
        /// <summary>One convex hull.</summary>
        Hull = PROPSMITH_COLLIDER_HULL,
        /// <summary>Up to 24 convex hulls, which leave the space under a table open.</summary>
        Hulls = PROPSMITH_COLLIDER_HULLS,
    }

    /// <summary>Which features an edit draws anew, from the request's seed.</summary>
    public enum Regenerate : uint
    {
        /// <summary>None: each point carries its piece of surface along.</summary>
        None = PROPSMITH_REGENERATE_NONE,
        /// <summary>Those of the points that moved, to suit the others.</summary>
        Moved = PROPSMITH_REGENERATE_MOVED,
        /// <summary>All: a new prop on the edited points.</summary>
        All = PROPSMITH_REGENERATE_ALL,
    }

    /// <summary>Which axis of a caller's geometry points up.</summary>
    public enum UpAxis : uint
    {
        /// <summary>With the front at +Z, as in glTF.</summary>
        Y = PROPSMITH_UP_Y,
        /// <summary>With the front at -Y, as in Blender.</summary>
        Z = PROPSMITH_UP_Z,
    }

    /// <summary>An engine's axes, winding and units. A prop's left side stays its left side in each.</summary>
    public enum Frame : uint
    {
        /// <summary>Metres, right-handed, +Y up, front +Z, counter-clockwise. Edits are always in this one.</summary>
        Gltf = PROPSMITH_FRAME_GLTF,
        /// <summary>Metres, left-handed, +Y up, front +Z, clockwise, with V running up.</summary>
        Unity = PROPSMITH_FRAME_UNITY,
        /// <summary>Centimetres, left-handed, +Z up, front +X, counter-clockwise.</summary>
        Unreal = PROPSMITH_FRAME_UNREAL,
        /// <summary>As glTF, but clockwise.</summary>
        Godot = PROPSMITH_FRAME_GODOT,
        /// <summary>As glTF, but turned so that the front is -Z.</summary>
        Bevy = PROPSMITH_FRAME_BEVY,
    }

    /// <summary>A kind of file.</summary>
    public enum FileFormat : uint
    {
        /// <summary>Binary glTF.</summary>
        Glb = PROPSMITH_FORMAT_GLB,
        /// <summary>glTF as one JSON file, with its buffer inside.</summary>
        Gltf = PROPSMITH_FORMAT_GLTF,
        /// <summary>Wavefront OBJ with vertex colours. It holds one level.</summary>
        Obj = PROPSMITH_FORMAT_OBJ,
        /// <summary>Binary PLY with vertex colours. It holds one level.</summary>
        Ply = PROPSMITH_FORMAT_PLY,
    }

    /// <summary>Options of a glTF file.</summary>
    [Flags]
    public enum ExportFlags : uint
    {
        /// <summary>A plain file that needs no extension.</summary>
        None = 0,
        /// <summary>Stores colour on the vertices instead of in a texture.</summary>
        VertexColours = PROPSMITH_EXPORT_VERTEX_COLOURS,
        /// <summary>Loaders then need KHR_mesh_quantization and EXT_meshopt_compression.</summary>
        Compress = PROPSMITH_EXPORT_COMPRESS,
    }

    /// <summary>Where a job stands. The last three are final.</summary>
    public enum JobState : uint
    {
        /// <summary>It has not started.</summary>
        Queued = PROPSMITH_JOB_QUEUED,
        /// <summary>It has started.</summary>
        Running = PROPSMITH_JOB_RUNNING,
        /// <summary>Its prop is ready.</summary>
        Done = PROPSMITH_JOB_DONE,
        /// <summary>It ended in an error.</summary>
        Failed = PROPSMITH_JOB_FAILED,
        /// <summary>It was cancelled, or its context was disposed.</summary>
        Cancelled = PROPSMITH_JOB_CANCELLED,
    }
}
