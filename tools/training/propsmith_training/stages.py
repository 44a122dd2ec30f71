"""What each stage trains on."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from .autoencoder import LOSS_WEIGHTS, Examples
from .data import Dataset, draw, jitter
from .diffusion import DenoisingLoss
from .dragging import random_moves
from .loop import Task, describe, device, low_precision
from .pack import SlidePack

# Sampled control points are a little off, so the feature model learns from such points.
CONTROL_JITTER = 0.025
# It also sees this share with dragged points, so that features drawn again after an edit follow the points.
DRAGGED_SHARE = 0.08
CHUNK = 64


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
        batch = dataset.autoencoder_batch(networks, held_out, CHUNK, np.random.default_rng(0), augment=False)
        return "; validation " + describe(LOSS_WEIGHTS, [model(Examples(*(part.to(device()) for part in batch)))])

    def batch() -> list[Examples]:
        return [dataset.autoencoder_batch(networks, weights, batch_size, random, augment=True)]

    return Task(stage, model, model, LOSS_WEIGHTS, batch, batch_size, rate, validate)


def denoiser_task(
    pack: SlidePack, dataset: Dataset, stage: str, batch_size: int, rate: float, classes: list[str], per_class: int
) -> Task:
    """Denoising of `per_class` augmented examples for each name in `classes`, which are prepared once."""
    by_halves: dict[int, list[tuple[Tensor, Tensor, Tensor]]] = {}
    for name in classes:
        index = pack.class_names.index(name)
        halves = 1 if pack.header["classes"][index]["symmetric"] else 2
        clean, control = _examples(pack, dataset, stage, name, halves, per_class)
        by_halves.setdefault(halves, []).append((clean, torch.full([per_class], index + 1, device=device()), control))
    pools = [[torch.cat(column) for column in zip(*group, strict=True)] for group in by_halves.values()]
    sizes = [max(1, batch_size * len(group) // len(classes)) for group in by_halves.values()]

    def batch() -> Sequence[tuple[Tensor, ...]]:
        picks = [torch.randint(len(pool[0]), [size], device=device()) for pool, size in zip(pools, sizes, strict=True)]
        return [tuple(column[pick] for column in pool) for pool, pick in zip(pools, picks, strict=True)]

    denoiser = pack.denoisers[stage]
    return Task(stage, denoiser, DenoisingLoss(denoiser), {"v": 1.0}, batch, sum(sizes), rate)


@torch.no_grad()
def _examples(
    pack: SlidePack, dataset: Dataset, stage: str, name: str, halves: int, count: int
) -> tuple[Tensor, Tensor]:
    """The values to denoise and their control points, with the halves of one prop joined."""
    networks, encoder = pack.header["networks"], pack.autoencoder.to(device())
    draws = draw(dataset.generator_weights(name, stage), count, np.random.default_rng())
    draws["strength"] = 0.8
    draws["turns"] = halves == 2
    draws = draws.repeat(halves)
    draws["left"][1::2] = True
    values, controls = [], []
    for chunk in np.array_split(draws, -(-len(draws) // CHUNK)):
        drawn = dataset.shapes.draw(chunk, networks, 1)
        cloud, _, control = (part.to(device()) for part in drawn)
        if stage == "features":
            control = jitter(control, CONTROL_JITTER)
        with low_precision():
            values.append(encoder.encode(cloud, control) if stage == "features" else control)
        if stage == "features":
            is_dragged = torch.rand(len(control), 1, 1) < DRAGGED_SHARE
            control = control + (random_moves(control.cpu()) * is_dragged).to(device())
        controls.append(control)
    shape = (count, halves * networks["control_points"], -1)
    return torch.cat(values).view(shape), torch.cat(controls).view(shape)
