using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Text;

namespace Propsmith.Interop
{
    internal static unsafe class Marshalling
    {
        private static readonly UTF8Encoding Strict = new UTF8Encoding(false, true);

        public static void Check(uint status)
        {
            if (status == Native.PROPSMITH_OK) return;
            var message = Text(Native.propsmith_message())!;
            if (status == Native.PROPSMITH_CANCELLED) throw new OperationCanceledException(message);
            throw new PropsmithException((ErrorKind)status, message);
        }

        public static uint SizeOf<T>() where T : unmanaged => (uint)sizeof(T);

        public static string? Text(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

        public static T Given<T>(T? value, string name) where T : class => value ?? throw new ArgumentNullException(name);

        /// <summary>A NUL would silently cut a path short, so it is refused.</summary>
        public static byte[] Utf8(string text, string name) => Given(text, name).IndexOf('\0') < 0
            ? Strict.GetBytes(text + '\0')
            : throw new ArgumentException("The text holds a NUL character.", name);

        public static uint Unsigned(int value, string name) =>
            value >= 0 ? (uint)value : throw new ArgumentOutOfRangeException(name, value, "It cannot be negative.");

        /// <summary>The C interface reads an empty list as all points, which would surprise here.</summary>
        public static uint[] PointList(IEnumerable<int> points)
        {
            var list = new List<int>(Given(points, nameof(points))).ConvertAll(point => Unsigned(point, nameof(points)));
            return list.Count > 0 ? list.ToArray() : throw new ArgumentException("The list is empty.", nameof(points));
        }

        /// <summary>Empty for null.</summary>
        public static ReadOnlySpan<T> Span<T>(void* start, nuint count) where T : unmanaged =>
            start == null ? default : new ReadOnlySpan<T>(start, checked((int)count));

        public static Vector3 Vector(float* values) => *(Vector3*)values;

        public static void CheckOptional(int length, int expected, string name)
        {
            if (length != 0 && length != expected)
                throw new ArgumentException($"There are {length} {name}, not {expected} or none.", name);
        }
    }

    /// <summary>Keeps any number of arrays and handles in place during one call.</summary>
    internal sealed unsafe class Pins : IDisposable
    {
        private readonly List<IDisposable> held = new List<IDisposable>();

        public T* Hold<T>(ReadOnlyMemory<T> values) where T : unmanaged
        {
            var pin = values.Pin();
            held.Add(pin);
            return (T*)pin.Pointer;
        }

        public T* Hold<T>(Handle handle) where T : unmanaged
        {
            var lease = handle.Borrow();
            held.Add(lease);
            return lease.As<T>();
        }

        public byte* Hold(string text, string name) => Hold<byte>(Marshalling.Utf8(text, name));

        public void Dispose() => held.ForEach(pin => pin.Dispose());
    }
}
