"""Times Propsmith and PyTorch on the same weights, seeds and cores, in turn, and checks that their meshes agree."""

import argparse
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import peer
import torch
from timer import ROOT, RUST, Timer

from propsmith_training.pack import SlidePack

# The runtime's default.
STEPS = 12
BATCH = 16
# Idle OpenMP threads spin for a moment, which would slow the other side.
PAUSE = 0.25


def _save_obj(path: Path, vertices: np.ndarray, triangles: np.ndarray) -> None:
    with path.open("w") as file:
        np.savetxt(file, vertices, "v %f %f %f")
        np.savetxt(file, triangles + 1, "f %d %d %d")


@torch.inference_mode()
def main(threads: int, seeds: range) -> None:
    """Prints the table of `docs/performance.md`."""
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    pack, timer = SlidePack.load(ROOT / "sdk/packs/slide/slide.safetensors"), Timer(RUST, threads, PAUSE)
    seconds: dict[str, list[float]] = defaultdict(list)
    scores = []
    with tempfile.TemporaryDirectory() as folder:
        for name in pack.class_names:
            timer.ask("time", name, 0, 1)
            peer.mesh(*peer.networks(pack, name, 0, STEPS))
            for seed in seeds:
                ours, redraws, finishing = timer.ask("time", name, seed, 1)
                started = time.perf_counter()
                decoded = peer.networks(pack, name, seed, STEPS)
                seconds["PyTorch, the networks alone"].append(time.perf_counter() - started)
                raw = peer.mesh(*decoded)
                seconds["PyTorch and scikit-image, raw mesh"].append(time.perf_counter() - started)
                seconds["Propsmith, finished prop"].append(ours)
                seconds["Propsmith, raw mesh"].append(ours - finishing)
                seconds["Propsmith, finishing alone"].append(finishing)
                # The peer knows only the first draw.
                if not redraws:
                    _save_obj(Path(folder, "peer.obj"), *raw)
                    scores += timer.ask("compare", Path(folder, "peer.obj"))
            batch, *_ = timer.ask("time", name, seeds.stop, BATCH)
            seconds[f"Propsmith, finished prop, {BATCH} at once"].append(batch / BATCH)
    timer.process.communicate()

    reference = statistics.median(seconds["Propsmith, finished prop"])
    print("| Pipeline | Median ms a prop | Quartiles | Time over our finished prop |\n|---|---|---|---|")
    for pipeline, samples in sorted(seconds.items()):
        low, median, high = (1000 * quartile for quartile in statistics.quantiles(samples))
        print(f"| {pipeline} | {median:.0f} | {low:.0f} to {high:.0f} | {median / 1000 / reference:.2f}x |")
    print(f"\nF-score between the two meshes: median {statistics.median(scores):.3f}, lowest {min(scores):.3f}")
    if statistics.median(scores) < 0.98:
        raise SystemExit("the meshes do not agree")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--seeds", type=int, default=4, help="for each class")
    options = parser.parse_args()
    main(options.threads, range(options.first_seed, options.first_seed + options.seeds))
