using System;
using static Propsmith.Interop.Native;

namespace Propsmith
{
    /// <summary>A failure. A cancelled job throws <see cref="OperationCanceledException"/> instead.</summary>
    public sealed class PropsmithException : Exception
    {
        internal PropsmithException(ErrorKind kind, string message) : base(message) => Kind = kind;

        /// <summary>What went wrong. The message names the cause.</summary>
        public ErrorKind Kind { get; }
    }

    /// <summary>Why a call failed.</summary>
    public enum ErrorKind : uint
    {
        /// <summary>The context has as many unfinished jobs as it may. Submit again later.</summary>
        QueueFull = PROPSMITH_QUEUE_FULL,
        /// <summary>Native code has freed the object.</summary>
        InvalidHandle = PROPSMITH_INVALID_HANDLE,
        /// <summary>A value is out of range.</summary>
        InvalidArgument = PROPSMITH_INVALID_ARGUMENT,
        /// <summary>The pack has no such class.</summary>
        UnknownClass = PROPSMITH_UNKNOWN_CLASS,
        /// <summary>A mesh, point cloud, prop file or latent cannot be read or used.</summary>
        InvalidInput = PROPSMITH_INVALID_INPUT,
        /// <summary>The bytes are not a pack that this release can use.</summary>
        InvalidPack = PROPSMITH_INVALID_PACK,
        /// <summary>A prop or a latent comes from another pack.</summary>
        OtherPack = PROPSMITH_OTHER_PACK,
        /// <summary>The pack cannot represent a mesh. The message has the fit score.</summary>
        PoorFit = PROPSMITH_POOR_FIT,
        /// <summary>No sound mesh came of the request. Try another seed, or more triangles.</summary>
        NoSoundMesh = PROPSMITH_NO_SOUND_MESH,
        /// <summary>The GPU is missing or failed.</summary>
        GpuError = PROPSMITH_GPU_ERROR,
        /// <summary>A file could not be written, or a thread could not start.</summary>
        SystemError = PROPSMITH_SYSTEM_ERROR,
        /// <summary>A bug in Propsmith. Only this call or job is lost.</summary>
        InternalError = PROPSMITH_INTERNAL_ERROR,
    }
}
