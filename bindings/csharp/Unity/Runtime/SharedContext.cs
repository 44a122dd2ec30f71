#nullable enable
using System;
using UnityEngine;

namespace Propsmith.Unity
{
    /// <summary>The context of every <see cref="GeneratedProp"/>. Use it from the main thread.</summary>
    public static class SharedContext
    {
        private static Context? context;

        static SharedContext()
        {
            Application.quitting += Close;
            AppDomain.CurrentDomain.DomainUnload += (_, _) => Close();
        }

        /// <summary>How the next context starts. By default it leaves one core to the game.</summary>
        public static ContextOptions Options { get; } =
            new ContextOptions { Threads = Math.Clamp(Environment.ProcessorCount - 1, 1, 256) };

        /// <summary>The context, which starts on first use.</summary>
        public static Context Get() => context ??= new Context(Options);

        /// <summary>Cancels every job and frees the context's memory. Finished props stay.</summary>
        public static void Close()
        {
            context?.Dispose();
            context = null;
        }
    }
}
