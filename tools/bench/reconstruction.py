"""`reconstruct` against PyMeshLab's screened Poisson, on exact oriented samples of one unseen shape of each class."""

import statistics
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import pymeshlab
from timer import RUST, Setup, Timer, ratios, spread, table, timed

POINTS = (20_000, 500_000)
# Each of our grids with the octree depth that has as many cells.
GRIDS = {"reconstruct-64": (64, 6), "reconstruct": (128, 7)}


def _screened_poisson(cloud: Path, depth: int, threads: int) -> Any:
    meshes = pymeshlab.MeshSet()
    meshes.load_new_mesh(str(cloud))
    meshes.generate_surface_reconstruction_screened_poisson(depth=depth, threads=threads)
    return meshes


def measure(setup: Setup) -> None:
    """Prints a table. Both times include reading the file, and only ours includes simplifying the mesh."""
    timer, rows = Timer(RUST, setup.threads), []
    cloud, shape, made = (setup.folder / f"{name}.ply" for name in ("cloud", "shape", "made"))
    for points in POINTS:
        columns: dict[tuple[str, str], list[float]] = defaultdict(list)
        for name in setup.classes:
            timer.ask("sample", name, points, cloud, shape)
            for feature, (_, depth) in GRIDS.items():
                seconds, finishing, _ = timer.make(feature, name, 0, 1, cloud)
                columns[feature, "ours"].append(seconds)
                columns[feature, "raw"].append(seconds - finishing)
                columns[feature, "our score"] += timer.ask("compare", shape)
                meshes, seconds = timed(partial(_screened_poisson, cloud, depth, setup.threads))
                columns[feature, "theirs"].append(seconds)
                meshes.save_current_mesh(str(made))
                columns[feature, "their score"] += timer.ask("score", made, shape)
        for feature, (side, _) in GRIDS.items():
            ours, raw, theirs = (columns[feature, key] for key in ("ours", "raw", "theirs"))
            scores = (f"{statistics.mean(columns[feature, f'{whose} score']):.3f}" for whose in ("our", "their"))
            times = [spread(ours, 1000, 0), spread(theirs, 1000, 0), ratios(theirs, ours), ratios(theirs, raw)]
            rows.append([f"{points:,}", f"{side}³", *times, " and ".join(scores)])
    heads = ["Propsmith, ms", "Screened Poisson, ms", "Over Propsmith", "Over its raw mesh", "Mean F-scores"]
    table(["Points", "Grid", *heads], rows)
