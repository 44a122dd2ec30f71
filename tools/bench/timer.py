"""Drives a warm Propsmith context in another process."""

import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RUST = ["cargo", "run", "--quiet", "--release", "--example", "timer", "--"]


class Timer:
    """A program that answers the commands of `src/timer.rs`."""

    def __init__(self, command: list[str], threads: int, pause: float = 0.0) -> None:
        pipe, self.pause = subprocess.PIPE, pause
        self.process = subprocess.Popen([*command, str(threads)], cwd=ROOT, stdin=pipe, stdout=pipe, text=True)

    def ask(self, *words: object) -> list[float]:
        """Sends one command, after the pause, and returns its numbers."""
        assert self.process.stdin
        assert self.process.stdout
        time.sleep(self.pause)
        print(*words, sep="\t", file=self.process.stdin, flush=True)
        return [float(word) for word in self.process.stdout.readline().split()]
