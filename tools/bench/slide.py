"""SLIDE against the general runtimes: the networks alone, and from seed to raw mesh."""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import slide_peer
import torch
from engines import engines, label
from timer import PAUSE, RUST, Setup, Timer, ratios, spread, table, timed, warm

from propsmith_training import patches
from propsmith_training.modules import Points
from propsmith_training.pack import SlidePack
from propsmith_training.sampling import chains

# The runtime's default.
STEPS = 12
BATCH = 16
# Between the dense points of two sides that agree, on average.
LARGEST_GAP = 0.002


def _save_obj(path: Path, vertices: np.ndarray, triangles: np.ndarray) -> None:
    with path.open("w") as file:
        np.savetxt(file, vertices, "v %f %f %f")
        np.savetxt(file, triangles + 1, "f %d %d %d")


def _compiled_distances() -> Callable[..., torch.Tensor]:
    # The search for neighbours is ours, in Rust, and cannot be traced.
    patches.knn = torch.compiler.disable(patches.knn)  # type: ignore[attr-defined]
    return torch.compile(slide_peer.distances, dynamic=False, options={"cpp.dynamic_threads": True})


def measure(setup: Setup) -> None:
    """Prints two tables. The peers' noise is drawn before their clock starts."""
    pack, peers = SlidePack.load(setup.pack), engines(setup.threads)
    timer = Timer(RUST, setup.threads, "cpu", setup.pack)
    compiled, prepared = _compiled_distances(), {}
    networks: dict[str, list[float]] = defaultdict(list)
    meshing: dict[int, list[float]] = defaultdict(list)
    whole: dict[str, list[float]] = defaultdict(list)
    gaps, scores = defaultdict(list), {}
    for name, seed in ((name, seed) for name in setup.classes for seed in setup.seeds):
        seconds, *dense = timer.ask("networks", name, seed)
        networks["Propsmith"].append(seconds)
        both = chains(pack, name, seed, STEPS)
        for engine in peers:
            engine.activate()
            if (key := (label(engine), both[0].noises.shape)) not in prepared:
                prepared[key] = slide_peer.Networks(pack, engine, both)
            inputs = ([engine.array(part) for part in chain] for chain in both)
            outputs, seconds = warm(partial(prepared[key], *inputs))
            networks[label(engine)].append(seconds)
            points, *surface = map(torch.as_tensor, outputs)
            gaps[label(engine)].append(float((points[0].flatten() - torch.tensor(dense)).abs().mean()))
        for threads in sorted({1, setup.threads}):
            torch.set_num_threads(threads)
            extract = partial(slide_peer.mesh, points, Points(*surface))
            (raw, seconds), (_, eager) = warm(partial(extract, compiled)), timed(partial(extract, slide_peer.distances))
            meshing[threads].append(min(seconds, eager))
        time.sleep(PAUSE)
        seconds, finishing, _ = timer.make("generate", name, seed + 1_000_000, BATCH)
        whole["batch"].append((seconds - finishing / setup.threads) / BATCH)
        seconds, finishing, redraws = timer.make("generate", name, seed)
        whole["one"].append(seconds - finishing)
        # The peers know only the first draw.
        if not redraws:
            _save_obj(setup.folder / "peer.obj", *raw)
            scores[f"{name} {seed}"] = timer.ask("compare", setup.folder / "peer.obj")[0]

    ours = networks.pop("Propsmith")
    rows = [
        [engine, spread(seconds, 1000), ratios(seconds, ours), f"{statistics.median(gaps[engine]):.5f}"]
        for engine, seconds in networks.items()
    ]
    heads = ["The networks alone", "ms", "Over Propsmith", "Mean gap between the points"]
    table(heads, [["Propsmith", spread(ours, 1000), "", ""], *rows])

    def fastest(threads: int) -> list[float]:
        allowed = [networks[label(engine)] for engine in peers if engine.threads <= threads]
        meshers = [seconds for count, seconds in meshing.items() if count <= threads]
        return [
            sum(pair) for pair in zip(*(min(runs, key=statistics.median) for runs in (allowed, meshers)), strict=True)
        ]

    # In a batch, the peers are credited with a perfect gain from a process on each core.
    theirs = {"one": fastest(setup.threads), "batch": [seconds / setup.threads for seconds in fastest(1)]}
    table(
        ["Seed to raw mesh", "Propsmith, ms a prop", "Fastest peers", "Over Propsmith"],
        (
            [title, spread(whole[key], 1000), spread(theirs[key], 1000), ratios(theirs[key], whole[key])]
            for key, title in (("one", "One prop"), ("batch", f"{BATCH} at once"))
        ),
    )
    median, worst = statistics.median(scores.values()), min(scores, key=scores.__getitem__)
    print(f"\nF-score between the meshes: median {median:.3f}, lowest {scores[worst]:.3f}, for {worst}")
    if median < 0.98 or max(map(statistics.median, gaps.values())) > LARGEST_GAP:
        raise SystemExit("the outputs do not agree")
