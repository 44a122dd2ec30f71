"""The typed modules that networks are listed from. `sdk/src/network/modules.rs` records the same ones."""

import math
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .fused import attend, modulate, normalise, pool, squared_relu
from .search import fps, knn

Spec = dict[str, Any]


class Points(NamedTuple):
    """A batch of point sets with a feature row for each point."""

    positions: Tensor
    features: Tensor


class Context(NamedTuple):
    """What a network's modules may read beside the running point set."""

    control: Tensor | None = None
    condition: Tensor | None = None


def gather(rows: Tensor, indices: Tensor) -> Tensor:
    """Looks up `[batch, ...]` indices in `[batch, row, channel]` rows."""
    batch, count, channels = rows.shape
    starts = torch.arange(batch, device=rows.device).view(batch, *[1] * (indices.dim() - 1)) * count
    return rows.reshape(-1, channels).index_select(0, (indices + starts).flatten()).view(*indices.shape, channels)


def fourier(positions: Tensor, octaves: int) -> Tensor:
    """The position, then a sine and a cosine of each axis for each octave, from a period of 4 down."""
    angles = [positions * (math.pi / 2 * 2**octave) for octave in range(octaves)]
    return torch.cat([positions, *(wave for angle in angles for wave in (angle.sin(), angle.cos()))], -1)


class Exact(nn.Linear):
    """A linear layer that stays in f32 under autocast, for coordinates."""

    def forward(self, input: Tensor) -> Tensor:
        with torch.autocast(input.device.type, enabled=False):
            return super().forward(input.float())


def scaled[Layer: nn.Linear](layer: Layer, gain: float) -> Layer:
    """The layer with smaller or larger starting weights, and no bias."""
    with torch.no_grad():
        layer.weight.mul_(gain)
        layer.bias.zero_()
    return layer


class Linear(nn.Module):
    """Changes the width of the features."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.linear = Exact(inputs, width)

    def forward(self, points: Points, _: Context) -> Points:
        return points._replace(features=self.linear(points.features))


class Normalise(nn.Module):
    """Scales each point's features to a root mean square of 1."""

    def forward(self, points: Points, _: Context) -> Points:
        return points._replace(features=normalise(points.features))


class Position(nn.Module):
    """Adds an embedding of where each point is."""

    def __init__(self, octaves: int, width: int) -> None:
        super().__init__()
        self.octaves = octaves
        self.linear = Exact(3 + 6 * octaves, width)

    def forward(self, points: Points, _: Context) -> Points:
        return points._replace(features=points.features + self.linear(fourier(points.positions, self.octaves)))


class _Pooling(nn.Module):
    """A small network over each centre's nearest points, then their maximum."""

    def __init__(self, inputs: int, hidden: int, width: int, neighbours: int, zoom: float) -> None:
        super().__init__()
        self.neighbours, self.zoom = neighbours, zoom
        self.source = nn.Linear(inputs, hidden)
        self.offset = nn.Linear(3, hidden)
        self.output = nn.Linear(hidden, width)

    def summarise(self, points: Points, centres: Tensor) -> Tensor:
        nearest = knn(centres.detach(), points.positions.detach(), self.neighbours)
        # The first two layers are one product, which saves several passes over the widest tensor.
        rows = gather(torch.cat([points.features, points.positions], -1), nearest)
        rows = rows - functional.pad(centres, (points.features.shape[-1], 0))[:, :, None]
        weight = torch.cat([self.source.weight, self.offset.weight * self.zoom], 1)
        hidden = functional.linear(rows, weight, self.source.bias + self.offset.bias)
        return pool(hidden, self.output.weight, self.output.bias)


class SetAbstraction(_Pooling):
    """SA: summarises the points around farthest point samples."""

    def __init__(self, centres: int, inputs: int, hidden: int, width: int, neighbours: int, zoom: float) -> None:
        super().__init__(inputs, hidden, width, neighbours, zoom)
        self.centres = centres

    def forward(self, points: Points, _: Context) -> Points:
        centres = gather(points.positions, fps(points.positions.detach(), self.centres))
        return Points(centres, self.summarise(points, centres))


class FeatureTransfer(_Pooling):
    """FT: carries features over to the control points."""

    def forward(self, points: Points, context: Context) -> Points:
        assert context.control is not None
        return Points(context.control, self.summarise(points, context.control))


class PointUpsampling(nn.Module):
    """PU: splits each point into children with features of their own."""

    def __init__(self, inputs: int, width: int, factor: int, reach: float) -> None:
        super().__init__()
        self.factor, self.reach = factor, reach
        self.split = nn.Linear(inputs, factor * width)
        self.offset = Exact(width, 3)

    def forward(self, points: Points, _: Context) -> Points:
        features = self.split(modulate(points.features)).float().unflatten(2, (self.factor, -1))
        positions = points.positions[:, :, None] + self.offset(features) * self.reach
        return Points(positions.flatten(1, 2), features.flatten(1, 2))


class Attention(nn.Module):
    """A transformer block whose heads prefer near points, the first most of all."""

    def __init__(self, width: int, heads: int, hidden: int, falloff: float, condition: int) -> None:
        super().__init__()
        self.heads, self.falloff = heads, falloff
        self.qkv = nn.Linear(width, 3 * width)
        self.merge = scaled(nn.Linear(width, width), 0.3)
        self.expand = nn.Linear(width, hidden)
        self.reduce = scaled(nn.Linear(hidden, width), 0.3)
        self.modulations = nn.ModuleList(scaled(nn.Linear(condition, 2 * width), 0) for _ in range(2 * bool(condition)))

    def _normalised(self, features: Tensor, context: Context, index: int) -> Tensor:
        return modulate(features, self.modulations[index](context.condition) if self.modulations else None)

    def forward(self, points: Points, context: Context) -> Points:
        features, positions = points.features, points.positions.detach() if self.falloff else None
        # A bias of the keys changes no output. Its gradient is rounding noise, which Adam follows until bf16 fails.
        of_queries, of_keys, of_values = self.qkv.bias.chunk(3)
        bias = torch.cat([of_queries, torch.zeros_like(of_keys), of_values])
        projected = functional.linear(self._normalised(features, context, 0), self.qkv.weight, bias)
        features = features + self.merge(attend(projected, self.heads, positions, self.falloff))
        features = features + self.reduce(squared_relu(self.expand(self._normalised(features, context, 1))))
        return points._replace(features=features)


MODULES: dict[str, type[nn.Module]] = {
    "linear": Linear,
    "normalise": Normalise,
    "position": Position,
    "set_abstraction": SetAbstraction,
    "feature_transfer": FeatureTransfer,
    "point_upsampling": PointUpsampling,
    "attention": Attention,
}


class Network(nn.ModuleList):
    """Runs a pack's list of modules in order."""

    def __init__(self, specs: list[Spec]) -> None:
        super().__init__(MODULES[spec["type"]](**{k: v for k, v in spec.items() if k != "type"}) for spec in specs)

    def forward(self, points: Points, context: Context) -> Points:
        for module in self:
            points = module(points, context)
        return points
