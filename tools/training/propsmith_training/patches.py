"""The surface near each anchor point: two convex solids of six planes each, and two colours either side of a plane.

Planes make panels flat and creases sharp by construction. `kernels/src/op.rs` lists the channels.
"""

import math
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from .modules import Points, gather
from .native import knn

CHANNELS = 61
# The sixth nearest anchor sets the radius within which the other five blend.
BLENDED = 5
ZOOM = 8.0
# Smaller components of a plane's normal count as zero, which makes nearly upright planes exactly so.
DEAD_ZONE = 0.05
# On a CPU, the intermediates of this many shapes stay in the cache.
CACHED_SHAPES = 4


class Field(NamedTuple):
    """Signed distance, its direction and the colour at some points."""

    distance: Tensor
    normal: Tensor
    colour: Tensor


def initial_patch() -> Tensor:
    """Two small axis-aligned boxes, shifted against each other so that they learn different things."""
    normals = torch.cat([torch.eye(3), -torch.eye(3)]).repeat(2, 1)
    offsets = torch.tensor([-0.4] * 3 + [-0.2] * 3 + [-0.1] * 3 + [-0.4] * 3)
    sharpness = torch.tensor([math.log(6.0)] * 3)
    return torch.cat([normals.T.flatten(), offsets, sharpness, torch.zeros(10)])


def evaluate(patches: Points, queries: Tensor) -> Field:
    """Blends the patches of the anchors nearest to each query."""
    if len(queries) > CACHED_SHAPES and not queries.is_cuda:
        parts = zip(*(tensor.split(CACHED_SHAPES) for tensor in (*patches, queries)), strict=True)
        fields = [evaluate(Points(positions, features), part) for positions, features, part in parts]
        return Field(*map(torch.cat, zip(*fields, strict=True)))
    raw_normals, offsets, log_sharpness, paint = patches.features.split([36, 12, 3, 10], -1)
    normals = raw_normals + (functional.softshrink(raw_normals, DEAD_ZONE) - raw_normals).detach()
    table = torch.cat([normals, offsets, log_sharpness.clamp(-1.0, 5.0).exp(), paint, patches.positions], -1)
    nearest = knn(queries, patches.positions.detach(), BLENDED + 1).transpose(1, 2)
    squared = (queries[:, None] - gather(patches.positions.detach(), nearest)).square().sum(-1)
    weights = (1.001 * squared[:, BLENDED:] - squared[:, :BLENDED]).square() + 1e-20
    weights = weights / weights.sum(1, keepdim=True)

    # Channels first, so that every operation below runs along contiguous queries.
    rows = _ChannelsFirst.apply(gather(table, nearest[:, :BLENDED]))  # type: ignore[no-untyped-call]
    normals, offsets, sharpness, union_sharpness, border, colours, anchors = rows.split([36, 12, 2, 1, 4, 6, 3], 1)
    local = (queries.transpose(1, 2)[:, :, None] - anchors) * ZOOM
    normals = normals.unflatten(1, (3, 2, 6))
    planes = (normals * local[:, :, None, None]).sum(1) + offsets.unflatten(1, (2, 6))
    solids, plane_shares = _smooth_maximum(planes, sharpness[:, :, None], 2)
    inverted, solid_shares = _smooth_maximum(-solids, union_sharpness, 1)
    shares = plane_shares * solid_shares[:, :, None] * weights[:, None, None]
    side = torch.sigmoid(4 * ((border[:, :3] * local).sum(1) + border[:, 3]))
    colour = torch.lerp(colours[:, :3], colours[:, 3:], side[:, None])
    return Field(
        distance=(inverted * weights).sum(1) / -ZOOM,
        normal=(normals * shares[:, None]).sum((2, 3, 4)).transpose(1, 2),
        colour=(colour * weights[:, None]).sum(2).transpose(1, 2),
    )


def _smooth_maximum(values: Tensor, sharpness: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    """Log-sum-exp, and each value's share in it."""
    peak = values.detach().amax(dim, keepdim=True)
    powers = ((values - peak) * sharpness).clamp(min=-20.0).exp()
    total = powers.sum(dim, keepdim=True)
    return (peak + total.log() / sharpness).squeeze(dim), powers / total


class _ChannelsFirst(torch.autograd.Function):
    """A transpose that really moves the data, in both directions."""

    @staticmethod
    def forward(_: object, rows: Tensor) -> Tensor:
        return rows.permute(0, 3, 1, 2).contiguous()

    @staticmethod
    def backward(_: object, *gradients: Tensor) -> Tensor:
        return gradients[0].permute(0, 2, 3, 1).contiguous()
