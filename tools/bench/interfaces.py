"""Times the same props through Rust, C, C# and the command line, in turn. It needs a C compiler and the .NET 8 SDK."""

import argparse
import os
import random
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
TURNS = 12


def _run(*command: object) -> str:
    return subprocess.run(list(map(str, command)), cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def _build(folder: Path) -> dict[str, list[str]]:
    packages = (f"--package=propsmith-{name}" for name in ("bench", "c", "cli"))
    _run("cargo", "build", "--quiet", "--release", *packages, "--lib", "--bins", "--example=timer")
    _run("cc", "-O2", "-Ibindings/c/include", "tools/bench/c/timer.c", f"-L{BUILT}", "-lpropsmith", "-o", folder / "c")
    _run("dotnet", "build", "tools/bench/csharp", "--configuration=Release", f"--source={folder}", f"--output={folder}")
    os.environ["LD_LIBRARY_PATH"] = str(BUILT)
    rust = [f"{BUILT}/examples/timer"]
    return {"Rust": rust, "Rust, another process": rust, "C": [f"{folder}/c"], "C#": ["dotnet", f"{folder}/Timer.dll"]}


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


def _median_with_error(ratios: list[float]) -> str:
    resampling = random.Random(0)
    medians = [statistics.median(resampling.choices(ratios, k=len(ratios))) for _ in range(200)]
    return f"{statistics.median(ratios):.3f} ± {statistics.stdev(medians):.3f}"


def main(folder: Path, threads: int, seeds: range) -> None:
    """Prints the table of `docs/performance.md`."""
    timers = {name: Timer(command, threads, pause=0.005) for name, command in _build(folder).items()}
    sides: dict[str, Callable[..., list[float]]] = {name: partial(one.ask, "time") for name, one in timers.items()}
    sides["Command line, cold, with files"] = partial(_command_line, folder, threads)
    seconds: dict[tuple[str, int], list[float]] = defaultdict(list)
    order = random.Random(0)
    for name in _run(BUILT / "propsmith", "classes").split():
        for side in sides.values():
            side(name, 0, 1)
        for seed in seeds:
            for count in [1] * TURNS + [BATCH]:
                # Whoever follows the command line finds colder caches, so the order changes.
                for label in order.sample(list(sides), len(sides)):
                    seconds[label, count].append(sides[label](name, seed, count)[0] / count)
    for timer in timers.values():
        timer.process.communicate()

    print(f"| Interface | Median ms, one prop | Over Rust | Median ms a prop, {BATCH} at once | Over Rust |")
    print("|---|---|---|---|---|")
    for label in sides:
        cells = []
        for count in (1, BATCH):
            ratios = [own / rust for own, rust in zip(seconds[label, count], seconds["Rust", count], strict=True)]
            cells += [f"{1000 * statistics.median(seconds[label, count]):.1f}", _median_with_error(ratios)]
        print(f"| {label} | {' | '.join(cells)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--seeds", type=int, default=4, help="for each class")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), options.threads, range(1000, 1000 + options.seeds))
