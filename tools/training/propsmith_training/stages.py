"""What each stage trains on."""

import numpy as np
import torch
from torch import Tensor

from .autoencoder import LOSS_WEIGHTS, Examples
from .data import Dataset, draw, draw_varied
from .diffusion import DenoisingLoss
from .dragging import random_moves
from .gpu import Reservoir
from .loop import Task, describe, device, low_precision
from .native import DRAW
from .pack import SlidePack
from .perturbation import jitter, perturbed, unperturbed

# Sampled control points are a little off, so the feature model learns from such points.
CONTROL_JITTER = 0.025
# It also sees this share with dragged points, so that features drawn again after an edit follow the points.
DRAGGED_SHARE = 0.08
# For each so many halves of a symmetric class it sees one whole prop, so that the sides of a lopsided one match.
LOPSIDED_PERIOD = 16
# How strongly the denoisers' examples are warped and tinted.
STRETCH = 1.05
# An unpainted mesh takes one of so many colours, from the painted ones of its class.
COATS = 256
# How many shapes are encoded at once outside a training step.
ENCODED_AT_ONCE = {"cpu": 64, "cuda": 512}


def autoencoder_task(
    pack: SlidePack, dataset: Dataset, stage: str, batch_size: int, rate: float, classes: list[str]
) -> Task:
    """Reconstruction of augmented halves. A class is drawn as often as `classes` names it."""
    pack.autoencoder.encoder.requires_grad_(stage == "autoencoder")
    networks, model, random = pack.header["networks"], pack.autoencoder, np.random.default_rng()
    weights = dataset.autoencoder_weights(classes, "train")
    held_out = dataset.autoencoder_weights(pack.class_names, "validation")

    @torch.no_grad()
    def validate() -> str:
        if not held_out.any():
            return ""
        halves = dataset.halves(networks, draw(held_out, ENCODED_AT_ONCE[device().type], np.random.default_rng(0)))
        examples = unperturbed(networks, *(column.to(device()) for column in halves))
        return "; validation " + describe(LOSS_WEIGHTS, [model(examples)])

    def fresh(size: int) -> list[Tensor]:
        return dataset.halves(networks, draw_varied(weights, size, random))

    reservoir = Reservoir(fresh, device()) if device().type == "cuda" else None

    def batch() -> list[Examples]:
        return [perturbed(networks, *(_some(reservoir.columns, batch_size) if reservoir else fresh(batch_size)))]

    refresh = reservoir.refresh if reservoir else lambda: None
    return Task(stage, model, model, LOSS_WEIGHTS, batch, batch_size, rate, validate, refresh, has_fixed_sizes=True)


def denoiser_task(
    pack: SlidePack, dataset: Dataset, stage: str, batch_size: int, rate: float, classes: list[str], per_class: int
) -> Task:
    """Denoising of `per_class` augmented examples for each name in `classes`, which are prepared once."""
    by_halves: dict[int, list[tuple[Tensor, Tensor, Tensor]]] = {}
    for name in classes:
        index = pack.class_names.index(name)
        is_symmetric = pack.header["classes"][index]["symmetric"]
        counts = {1 if is_symmetric else 2: per_class}
        if is_symmetric and stage == "features":
            counts[2] = -(-per_class // LOPSIDED_PERIOD)
        for halves, count in counts.items():
            clean, control = _examples(pack, dataset, stage, name, halves, count)
            by_halves.setdefault(halves, []).append((clean, torch.full([count], index + 1, device=device()), control))
    pools = [[torch.cat(column) for column in zip(*group, strict=True)] for group in by_halves.values()]
    total = sum(len(clean) for clean, _, _ in pools)
    sizes = [max(1, batch_size * len(clean) // total) for clean, _, _ in pools]

    def batch() -> list[list[Tensor]]:
        return [_some(pool, size) for pool, size in zip(pools, sizes, strict=True)]

    denoiser = pack.denoisers[stage]
    return Task(stage, denoiser, DenoisingLoss(denoiser), {"v": 1.0}, batch, sum(sizes), rate, has_fixed_sizes=True)


def _some(columns: list[Tensor], count: int) -> list[Tensor]:
    """The same random rows of each column."""
    picks = torch.randint(len(columns[0]), [count], device=columns[0].device)
    return [column[picks] for column in columns]


def _chunks(draws: np.ndarray) -> list[np.ndarray]:
    return np.array_split(draws, -(-len(draws) // ENCODED_AT_ONCE[device().type]))


def painted(cloud: Tensor, is_coloured: np.ndarray, seeds: np.ndarray, coats: Tensor) -> Tensor:
    """Gives unpainted shapes, which would teach grey props, one coat each. The halves of a prop share their seed."""
    if len(coats):
        bare = np.flatnonzero(~is_coloured)
        cloud[bare, :, 6:] = coats[seeds[bare].astype(np.int64) % len(coats), None]
    return cloud


@torch.no_grad()
def _examples(
    pack: SlidePack, dataset: Dataset, stage: str, name: str, halves: int, count: int
) -> tuple[Tensor, Tensor]:
    """The values to denoise and their control points, with the halves of one prop joined."""
    networks, autoencoder = pack.header["networks"], pack.autoencoder.to(device())

    def errors(shapes: np.ndarray) -> np.ndarray:
        plain = np.zeros(len(shapes), DRAW)
        plain["shape"] = shapes
        chunks = (dataset.halves(networks, chunk) for chunk in _chunks(plain))
        return torch.cat([autoencoder.errors(*(part.to(device()) for part in chunk)) for chunk in chunks]).cpu().numpy()

    weights = dataset.generator_weights(name, stage, errors, halves)
    draws, coats = draw(weights, count, np.random.default_rng()), dataset.coats(networks, weights, COATS).to(device())
    draws["strength"] = STRETCH
    draws["turns"] = not dataset.classes[name]["symmetric"]
    draws = draws.repeat(halves)
    draws["left"][1::2] = True
    values, controls = [], []
    # Positions need no cloud, and drawing one takes most of the time.
    sizes = networks if stage == "features" else {**networks, "cloud_points": 1, "edge_points": 0}
    for chunk in _chunks(draws):
        cloud, _, control = (part.to(device()) for part in dataset.shapes.draw(chunk, sizes, 1))
        if stage == "features":
            cloud = painted(cloud, dataset.columns["coloured"][chunk["shape"]], chunk["seed"], coats)
            control = jitter(control, CONTROL_JITTER)
        with low_precision():
            values.append(autoencoder.encode(cloud, control) if stage == "features" else control)
        if stage == "features":
            control = control + random_moves(control) * (torch.rand_like(control[:, :1, :1]) < DRAGGED_SHARE)
        controls.append(control)
    shape = (count, halves * networks["control_points"], -1)
    return torch.cat(values).view(shape), torch.cat(controls).view(shape)
