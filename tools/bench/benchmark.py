"""Prints the tables of `docs/performance.md`. Propsmith and its peers take turns, and their outputs must agree."""

import argparse
import importlib
import os
import tempfile
from pathlib import Path

import torch
from timer import ROOT, Setup, run

from propsmith_training.pack import SlidePack

# A module is imported when its part runs, so that each part needs only its own peers.
PARTS = {
    "slide": ("slide", "measure"),
    "polygen": ("polygen", "measure"),
    "reconstruction": ("reconstruction", "measure"),
    "kernel": ("machine", "kernel"),
    "threads": ("machine", "threads"),
    "interfaces": ("interfaces", "measure"),
    "memory": ("machine", "memory"),
    "gpu": ("gpu", "measure"),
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
        "--pack", type=Path, default=ROOT / "sdk/packs/slide/slide.safetensors", help="for the parts slide and gpu"
    )
    parser.add_argument(
        "--prebuilt", action="store_true", help="use target/release as it is, on a machine without Rust"
    )
    options = parser.parse_args()
    if not options.prebuilt:
        packages = (f"--package=propsmith-{name}" for name in ("bench", "c", "cli", "training"))
        run("cargo", "build", "--quiet", "--release", *packages, "--lib", "--bins", "--example=timer")
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    classes = options.classes or SlidePack.load(options.pack).class_names
    torch.set_flush_denormal(True)
    for part in options.parts or PARTS:
        module, function = PARTS[part]
        measure = getattr(importlib.import_module(module), function)
        with tempfile.TemporaryDirectory() as folder, torch.no_grad():
            measure(Setup(options.threads, seeds, classes, options.pack.resolve(), Path(folder)))


if __name__ == "__main__":
    main()
