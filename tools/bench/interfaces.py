"""Every feature through Rust, C, C# and the command line, in turn. It needs a C compiler and the .NET 8 SDK."""

import os
import random
import statistics
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from timer import BUILT, RUST, Setup, Timer, run, spread, table, timed

# What to time: its title, the timers' word for it, how many props, which input, and every how manyth class.
CASES = [
    ("Generate", "generate", 1, "", 1),
    ("Generate, draft", "draft", 1, "", 1),
    ("Generate, high", "high", 1, "", 1),
    ("Generate 16", "generate", 16, "", 3),
    ("Generate 1,000", "generate", 1000, "", 12),
    ("Low-poly", "lowpoly", 1, "", 1),
    ("Low-poly, 16", "lowpoly", 16, "", 3),
    ("Low-poly, 1,000", "lowpoly", 1000, "", 12),
    ("Edit", "edit", 1, "", 1),
    ("Drag preview", "preview", 1, "", 1),
    ("Blend", "blend", 1, "", 1),
    ("Vary", "vary", 1, "", 1),
    ("Finish with 4 levels and hulls", "finish", 1, "", 1),
    ("Encode a small mesh", "encode", 1, "small mesh", 3),
    ("Encode a large mesh", "encode", 1, "large mesh", 12),
    ("Reconstruct 20,000 points", "reconstruct", 1, "small cloud", 3),
    ("Reconstruct 500,000 points", "reconstruct", 1, "large cloud", 6),
]


def _timers(setup: Setup) -> dict[str, Timer]:
    folder = setup.folder
    run("cc", "-O2", "-Ibindings/c/include", "tools/bench/c/timer.c", f"-L{BUILT}", "-lpropsmith", "-o", folder / "c")
    run("dotnet", "build", "tools/bench/csharp", "--configuration=Release", f"--source={folder}", f"--output={folder}")
    os.environ["LD_LIBRARY_PATH"] = str(BUILT)
    commands = {"Rust": RUST, "C": [f"{folder}/c"], "C#": ["dotnet", f"{folder}/Timer.dll"]}
    return {name: Timer(command, setup.threads) for name, command in commands.items()}


def _input(setup: Setup, timer: Timer, name: str, kind: str) -> Path:
    """An unseen procedural shape, points of it, or a barrel of half a million triangles."""
    cloud, mesh = (setup.folder / f"{name} {kind} {part}.ply" for part in ("points", "faces"))
    if kind == "large mesh":
        timer.ask("barrel", 500_000, mesh)
    elif kind:
        timer.ask("sample", name, 500_000 if "large" in kind else 20_000, cloud, mesh)
    return cloud if "cloud" in kind else mesh


def _command_line(setup: Setup, feature: str, name: str, seed: int, count: int, file: Path) -> list[float]:
    first, second = (setup.folder / f"parent-{offset}.glb" for offset in range(2))
    lift = ["edit", first, "--move=0:0,0.02,0"]
    commands: dict[str, list[object]] = {
        "generate": ["generate", name, f"--count={count}"],
        "draft": ["generate", name, "--quality=draft"],
        "high": ["generate", name, "--quality=high"],
        "lowpoly": ["lowpoly", name, f"--count={count}"],
        "edit": [*lift],
        "preview": [*lift, "--quality=draft"],
        "blend": ["blend", first, second, "--at=0.5"],
        "vary": ["vary", first, "--strength=0.5"],
        "finish": ["edit", first, "--lods=4", "--collider=hulls"],
        "encode": ["encode", file, f"--class={name}", "--lowest-fit=0"],
        "reconstruct": ["reconstruct", file],
    }
    words = commands[feature]
    for offset, parent in enumerate((first, second)):
        if parent in words:
            run(BUILT / "propsmith", "generate", name, f"--seed={seed + offset}", "-o", parent)
    output = setup.folder / ("props" if feature in ("generate", "lowpoly") else "prop.glb")
    return [
        timed(partial(run, BUILT / "propsmith", *words, f"--seed={seed}", f"--threads={setup.threads}", "-o", output))[
            1
        ]
    ]


def measure(setup: Setup) -> None:
    """Prints a table. The command line starts a process, loads its pack, and reads and writes files each time."""
    timers, order = _timers(setup), random.Random(0)
    sides: dict[str, Callable[..., list[float]]] = {name: timer.make for name, timer in timers.items()}
    sides["Command line, cold"] = partial(_command_line, setup)

    def row(title: str, feature: str, count: int, kind: str, stride: int) -> list[str]:
        seconds: dict[str, list[float]] = defaultdict(list)
        # A thousand props take long. Chairs are of middling cost.
        names = ["barrel"] if kind == "large mesh" else ["chair"] if count > 16 else setup.classes[::stride]
        seeds = setup.seeds[:1] if count > 16 and feature == "generate" else setup.seeds
        for name in names:
            file = _input(setup, timers["Rust"], name, kind)
            for timer in timers.values():
                timer.make(feature, name, 0, 1, file)
            for seed in seeds:
                # Whoever follows the command line finds colder caches, so the order changes.
                for side in order.sample(list(sides), len(sides)):
                    seconds[side].append(sides[side](feature, name, seed, count, file)[0] / count)
        rust = seconds["Rust"]
        over = ([own / base for own, base in zip(seconds[side], rust, strict=True)] for side in list(sides)[1:])
        own = spread(rust, 1000) if len(rust) > 1 else f"{1000 * rust[0]:.1f}"
        return [title, own, *(f"{statistics.median(turns):.2f}" for turns in over)]

    table(
        ["Feature", "Rust, ms a prop", *(f"{side}, over Rust" for side in list(sides)[1:])],
        (row(*case) for case in CASES),
    )
