"""Times the same props through Rust, C, C# and the command line, in turn. It needs a C compiler and the .NET 8 SDK."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from timer import ROOT, Timer

BUILT = ROOT / "target/release"
BATCH = 16


def _run(*command: object) -> str:
    return subprocess.run(list(map(str, command)), cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def _build(folder: Path) -> dict[str, list[str]]:
    packages = (f"--package=propsmith-{name}" for name in ("bench", "c", "cli"))
    _run("cargo", "build", "--quiet", "--release", *packages, "--lib", "--bins", "--example=timer")
    _run("cc", "-O2", "-Ibindings/c/include", "tools/bench/c/timer.c", f"-L{BUILT}", "-lpropsmith", "-o", folder / "c")
    _run("dotnet", "build", "tools/bench/csharp", "--configuration=Release", f"--source={folder}", f"--output={folder}")
    os.environ["LD_LIBRARY_PATH"] = str(BUILT)
    return {"Rust": [f"{BUILT}/examples/timer"], "C": [f"{folder}/c"], "C#": ["dotnet", f"{folder}/Timer.dll"]}


def _command_line(folder: Path, threads: int, name: str, seed: int, count: int) -> list[float]:
    started = time.perf_counter()
    _run(
        BUILT / "propsmith",
        "generate",
        name,
        f"--seed={seed}",
        f"--count={count}",
        f"--threads={threads}",
        "-o",
        folder,
    )
    return [time.perf_counter() - started]


def main(folder: Path, threads: int, seeds: range) -> None:
    """Prints the table of `docs/performance.md`."""
    timers = {name: Timer(command, threads, pause=0.005) for name, command in _build(folder).items()}
    sides: dict[str, Callable[..., list[float]]] = {name: partial(one.ask, "time") for name, one in timers.items()}
    sides["Command line, cold, with files"] = partial(_command_line, folder, threads)
    seconds: dict[tuple[str, int], list[float]] = defaultdict(list)
    for name in _run(BUILT / "propsmith", "classes").split():
        for count, firsts in ((1, seeds), (BATCH, seeds[:1])):
            for seed in firsts:
                # The least of several turns leaves out warming up, and the machine's other work.
                turns = [[side(name, seed, count)[0] for side in sides.values()] for _ in range(5 if count == 1 else 2)]
                for side, times in zip(sides, zip(*turns, strict=True), strict=True):
                    seconds[side, count].append(min(times) / count)
    for timer in timers.values():
        timer.process.communicate()

    print(f"| Interface | Median ms, one prop | Over Rust | Median ms a prop, {BATCH} at once | Over Rust |")
    print("|---|---|---|---|---|")
    for side in sides:
        cells = []
        for count in (1, BATCH):
            ratios = (own / rust for own, rust in zip(seconds[side, count], seconds["Rust", count], strict=True))
            cells += [f"{1000 * statistics.median(seconds[side, count]):.1f}", f"{statistics.median(ratios):.3f}x"]
        print(f"| {side} | {' | '.join(cells)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--seeds", type=int, default=3, help="for each class")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), options.threads, range(1000, 1000 + options.seeds))
