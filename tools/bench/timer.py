"""Drives a warm Propsmith context in another process, and prints tables."""

import statistics
import subprocess
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILT = ROOT / "target/release"
RUST = [f"{BUILT}/examples/timer"]
# Idle threads spin for a moment, which would slow whoever comes next.
PAUSE = 0.03


@dataclass(frozen=True)
class Setup:
    """What every part of the benchmark is given."""

    threads: int
    seeds: range
    classes: list[str]
    pack: Path
    folder: Path


class Timer:
    """A program that answers the commands of `src/timer/main.rs`."""

    def __init__(self, command: list[str], *arguments: object) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([*command, *map(str, arguments)], cwd=ROOT, stdin=pipe, stdout=pipe, text=True)

    def __del__(self) -> None:
        self.process.communicate()

    def ask(self, *words: object) -> list[float]:
        """Sends one command and returns its numbers."""
        assert self.process.stdin
        assert self.process.stdout
        print(*words, sep="\t", file=self.process.stdin, flush=True)
        numbers = [float(word) for word in self.process.stdout.readline().split()]
        if not numbers:
            raise SystemExit(f"the timer failed on {words}")
        return numbers

    def make(self, feature: str, name: str, seed: int, count: int = 1, file: object = "-") -> list[float]:
        """The seconds that some props take. Rust adds their seconds of finishing, and the first one's redraws."""
        return self.ask(feature, name, seed, count, file)


def run(*command: object) -> str:
    """The output of a program that must succeed."""
    return subprocess.run(list(map(str, command)), cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def timed[Result](work: Callable[[], Result]) -> tuple[Result, float]:
    """The result and its seconds."""
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def warm[Result](work: Callable[[], Result]) -> tuple[Result, float]:
    """As `timed`, for a second run, as the timer does with single programs."""
    work()
    outcome = timed(work)
    time.sleep(PAUSE)
    return outcome


def table(heads: list[str], rows: Iterable[Iterable[object]]) -> None:
    """Prints Markdown."""
    print(f"\n| {' | '.join(heads)} |\n|{'---|' * len(heads)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def spread(values: Iterable[float], scale: float = 1.0, digits: int = 1) -> str:
    """The median, and the quartiles in brackets."""
    low, median, high = (f"{scale * value:,.{digits}f}" for value in statistics.quantiles(values, method="inclusive"))
    return f"{median} ({low} to {high})"


def ratios(theirs: list[float], ours: list[float]) -> str:
    """The spread of their times over ours, turn by turn."""
    return spread((their / our for their, our in zip(theirs, ours, strict=True)), digits=2)
