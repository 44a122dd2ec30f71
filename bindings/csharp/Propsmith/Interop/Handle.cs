using System;
using System.Runtime.InteropServices;

namespace Propsmith.Interop
{
    /// <summary>Owns a native handle of any kind.</summary>
    internal sealed unsafe class Handle : SafeHandle
    {
        public Handle(void* value) : base(IntPtr.Zero, true) => SetHandle((IntPtr)value);

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>Keeps the handle, and all that it lends, from disposal and from the finalizer.</summary>
        public Lease Borrow()
        {
            var added = false;
            DangerousAddRef(ref added);
            return new Lease(this);
        }

        protected override bool ReleaseHandle() => Native.propsmith_free((void*)handle) == Native.PROPSMITH_OK;
    }

    internal readonly unsafe struct Lease : IDisposable
    {
        private readonly Handle? owner;

        public Lease(Handle owner) => this.owner = owner;

        /// <summary>Null for the default lease.</summary>
        public T* As<T>() where T : unmanaged => (T*)(owner?.DangerousGetHandle() ?? IntPtr.Zero);

        public void Dispose() => owner?.DangerousRelease();
    }
}
