"""Seed to raw mesh in a general runtime, SciPy and scikit-image, with the runtime's weights, grids and narrow band."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from engines import Eager
from scipy import fft
from skimage.measure import marching_cubes
from torch import Tensor, nn
from torch.nn import functional

from propsmith_training import patches
from propsmith_training.modules import Context, Points
from propsmith_training.pack import DENOISERS, SlidePack
from propsmith_training.sampling import Chain, Step, denoise

NODES = 96
SPACING = 2.2 / NODES
CUBE = 32
CUBE_SPACING = 0.08
MIRROR = torch.tensor([-1.0, 1.0, 1.0])
# Chunks of this many queries stay in the cache.
CHUNK = 2048


class _Decode(nn.Module):
    def __init__(self, pack: SlidePack) -> None:
        super().__init__()
        self.autoencoder, self.count = pack.autoencoder, pack.header["networks"]["control_points"]

    def forward(self, control: Tensor, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        halves = (part.reshape(-1, self.count, part.shape[-1]) for part in (control, features))
        anchors, surface = self.autoencoder.decode(*halves)
        return self.autoencoder.upsampler(anchors, Context()).positions, *surface


class Networks:
    """Both samplers, the decoder and the upsampler on one engine, for props with as many halves as the example."""

    def __init__(self, pack: SlidePack, engine: Eager, example: list[Chain]) -> None:
        control = example[0].noises[0]
        self.steps = [
            engine.prepare(Step(pack, stage), [*noises[:3], factors[0], labels, control])
            for stage, (noises, factors, labels, _) in zip(DENOISERS, example, strict=True)
        ]
        self.decode = engine.prepare(_Decode(pack), [control, example[1].noises[0]])

    def __call__(self, positions: Sequence[Any], features: Sequence[Any]) -> Sequence[Any]:
        """The dense points, the anchors and the patches of each half."""
        control = denoise(self.steps[0], positions, positions[0][1])
        return self.decode(control, denoise(self.steps[1], features, control))


def distances(positions: Tensor, features: Tensor, queries: Tensor) -> Tensor:
    """To the patches of one half."""
    return patches.evaluate(Points(positions, features), queries[None]).distance[0]


def mesh(dense: Tensor, surface: Points, near: Callable[..., Tensor]) -> tuple[np.ndarray, np.ndarray]:
    """Vertices and triangles. `near` computes `distances`. Of a symmetric prop, only half is evaluated."""
    field = patches.evaluate(surface, dense)
    normals = functional.normalize(field.normal, dim=-1)
    points = dense - field.distance[..., None] * normals
    indicator = _poisson(*(torch.cat([halves[0], halves[-1] * MIRROR]) for halves in (points, normals)))
    sides = [Points(*(part[half : half + 1] for part in surface)) for half in range(len(dense))]
    grids = [
        _narrow_band(near, side, indicator.flip(0).roll(1, 0) if left else indicator) for left, side in enumerate(sides)
    ]
    whole = functional.pad(torch.cat([grids[-1].flip(0), grids[0]]), [1] * 6, value=1.0)
    vertices, triangles, _, _ = marching_cubes(whole.numpy(), 0.0)
    return vertices, triangles


def _poisson(points: Tensor, normals: Tensor) -> Tensor:
    nearness = (1 - torch.cdist(points, points).square_() / 0.04).clamp_(min=0).square_()
    normals = normals / (nearness * (normals @ normals.T).clamp_(min=0)).sum(1, keepdim=True).clamp(min=1)
    along = points / CUBE_SPACING + CUBE / 2
    upper = torch.cartesian_prod(*[torch.arange(2)] * 3)[:, None]
    nodes = ((along.floor().long() + upper) % CUBE * torch.tensor([CUBE * CUBE, CUBE, 1])).sum(-1)
    weights = torch.where(upper == 1, along.frac(), 1 - along.frac()).prod(-1)
    splat = torch.zeros(CUBE**3, 3).index_add_(0, nodes.flatten(), (weights[..., None] * normals).flatten(0, 1))
    spectrum = torch.from_numpy(fft.rfftn(splat.T.reshape(3, CUBE, CUBE, CUBE).numpy(), axes=(1, 2, 3)))
    axis = torch.fft.fftfreq(CUBE, 1 / CUBE)
    frequency = torch.stack(torch.meshgrid(axis, axis, axis[: CUBE // 2 + 1].abs(), indexing="ij"))
    squared = frequency.square().sum(0)
    factor = (-8 * squared / CUBE**2).exp() / squared.clamp(min=1)
    solution: Tensor = torch.from_numpy(fft.irfftn((-1j * factor * (frequency * spectrum).sum(0)).numpy()))
    areas = normals.norm(dim=1)
    solution = solution - ((solution.flatten()[nodes] * weights).sum(0) * areas).sum() / areas.sum()
    return solution * 0.5 / solution[0, 0, 0].abs()


def _narrow_band(near: Callable[..., Tensor], surface: Points, indicator: Tensor) -> Tensor:
    def field(queries: Tensor) -> Tensor:
        chunks = functional.pad(queries, (0, 0, 0, -len(queries) % CHUNK)).split(CHUNK)
        close = torch.cat([near(*surface, chunk) for chunk in chunks])[: len(queries)]
        doubt = ((torch.cdist(queries, surface.positions[0]).amin(1) - 0.22) / 0.1).clamp(0, 1)
        unit = ((queries / CUBE_SPACING + CUBE / 2) / (CUBE - 1) * 2 - 1).flip(1)
        far = functional.grid_sample(indicator[None, None], unit[None, None, None], align_corners=True).flatten()
        return close.lerp(0.4 * far, doubt)

    counts = (NODES // 8, NODES // 4, NODES // 4)
    centres = (torch.cartesian_prod(*map(torch.arange, counts)) * 4 + 2) * SPACING - torch.tensor([0, 1.1, 1.1])
    values = field(centres)[:, None].repeat(1, 64)
    band = values[:, 0].abs() <= 3.4 * SPACING
    offsets = (torch.cartesian_prod(*[torch.arange(4)] * 3) - 1.5) * SPACING
    values[band] = field((centres[band, None] + offsets).flatten(0, 1)).view(-1, 64)
    return values.view(*counts, 4, 4, 4).permute(0, 3, 1, 4, 2, 5).reshape(NODES // 2, NODES, NODES)
