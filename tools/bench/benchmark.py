"""Prints the tables of `docs/performance.md`. Propsmith and its peers take turns, and their outputs must agree."""

import argparse
import os
import tempfile
from pathlib import Path

import gpu
import interfaces
import machine
import polygen
import reconstruction
import slide
import torch
from timer import BUILT, Setup, run

PARTS = {
    "slide": slide.measure,
    "polygen": polygen.measure,
    "reconstruction": reconstruction.measure,
    "kernel": machine.kernel,
    "threads": machine.threads,
    "interfaces": interfaces.measure,
    "memory": machine.memory,
    "gpu": gpu.measure,
}


def main() -> None:
    """Builds Propsmith and runs the parts that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=PARTS, help="by default, all")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--seeds", type=int, default=3, help="for each class")
    parser.add_argument("--classes", nargs="+", help="by default, all")
    parser.add_argument(
        "--prebuilt", action="store_true", help="use target/release as it is, on a machine without Rust"
    )
    options = parser.parse_args()
    if not options.prebuilt:
        packages = (f"--package=propsmith-{name}" for name in ("bench", "c", "cli", "training"))
        run("cargo", "build", "--quiet", "--release", *packages, "--lib", "--bins", "--example=timer")
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    classes = options.classes or run(BUILT / "propsmith", "classes").split()
    torch.set_flush_denormal(True)
    # Each engine compiles the same modules for its own shapes and threads.
    torch.compiler.config.recompile_limit = 64
    for part in options.parts or PARTS:
        with tempfile.TemporaryDirectory() as folder, torch.no_grad():
            PARTS[part](Setup(options.threads, seeds, classes, Path(folder)))


if __name__ == "__main__":
    main()
