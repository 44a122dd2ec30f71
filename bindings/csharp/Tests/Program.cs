// Runs every public static method of the test classes. The argument is the CLI's GLB of Program.Reference.
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Propsmith;

internal static class Program
{
    public static byte[] Expected = Array.Empty<byte>();

    public static Request Reference() => new Request("chair") { Seed = 7, Lods = 3, Collider = ColliderKind.Hulls };

    public static void Assert(bool condition, [CallerLineNumber] int line = 0)
    {
        if (!condition) throw new Exception($"the assertion on line {line} failed");
    }

    public static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            return error;
        }
        throw new Exception($"no {typeof(T).Name} was thrown");
    }

    private static void Main(string[] arguments)
    {
        Expected = File.ReadAllBytes(arguments[0]);
        var tests = new[] { typeof(PropTests), typeof(JobTests), typeof(LowpolyTests), typeof(UnityTests) }
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static));
        foreach (var test in tests)
        {
            if (!Task.Run(() => test.Invoke(null, null) as Task ?? Task.CompletedTask).Wait(TimeSpan.FromMinutes(2)))
                throw new TimeoutException(test.Name);
            Console.WriteLine($"ok {test.Name}");
        }
    }
}
