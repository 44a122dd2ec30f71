"""The surface near each anchor point: two convex solids of six planes each, and two colours either side of a plane.

Planes make panels flat and creases sharp by construction. `kernels/src/op.rs` lists the channels.
"""

import math
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .modules import Points, gather
from .native import call
from .search import knn

CHANNELS = 61
# The sixth nearest anchor sets the radius within which the other five blend.
BLENDED = 5
ZOOM = 8.0
# Smaller components of a plane's normal count as zero, which makes nearly upright planes exactly so.
DEAD_ZONE = 0.05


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
    table, nearest = prepare(patches), knn(queries, patches.positions.detach(), BLENDED + 1)
    # Without gradients it stays in PyTorch, as the independent peer of parity tests and benchmarks.
    field = (NativeBlend.apply if table.is_cpu and table.requires_grad else blend)(table, queries, nearest)
    return Field(field[..., 0], field[..., 1:4], field[..., 4:])


def prepare(patches: Points) -> Tensor:
    """Each patch's channels as the blend uses them, followed by its anchor."""
    raw_normals, offsets, log_sharpness, paint = patches.features.split([36, 12, 3, 10], -1)
    normals = raw_normals - raw_normals.detach().clamp(-DEAD_ZONE, DEAD_ZONE)
    return torch.cat([normals, offsets, log_sharpness.clamp(-1.0, 5.0).exp(), paint, patches.positions], -1)


def blend(table: Tensor, queries: Tensor, nearest: Tensor) -> Tensor:
    """Rows of distance, normal and colour."""
    nearest = nearest.transpose(1, 2)
    squared = (queries[:, None] - gather(table[..., -3:].detach(), nearest)).square().sum(-1)
    weights = (1.001 * squared[:, BLENDED:] - squared[:, :BLENDED]).square() + 1e-20
    # Channels first, so that every operation below runs along contiguous queries.
    rows = gather(table, nearest[:, :BLENDED]).permute(0, 3, 1, 2).contiguous()
    normals, offsets, sharpness, union_sharpness, border, colours, anchors = rows.split([36, 12, 2, 1, 4, 6, 3], 1)
    local, normals = (queries.transpose(1, 2)[:, :, None] - anchors) * ZOOM, normals.unflatten(1, (3, 2, 6))
    planes = (normals * local[:, :, None, None]).sum(1) + offsets.unflatten(1, (2, 6))
    solids, plane_shares = _smooth_maximum(planes, sharpness[:, :, None], 2)
    inverted, solid_shares = _smooth_maximum(-solids, union_sharpness, 1)
    normal = (normals * (plane_shares * solid_shares[:, :, None])[:, None]).sum((2, 3))
    side = torch.sigmoid(4 * ((border[:, :3] * local).sum(1) + border[:, 3]))
    values = torch.cat([inverted[:, None] / -ZOOM, normal, colours[:, :3].lerp(colours[:, 3:], side[:, None])], 1)
    return (values * (weights / weights.sum(1, keepdim=True))[:, None]).sum(2).transpose(1, 2)


def _smooth_maximum(values: Tensor, sharpness: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    """Log-sum-exp, and each value's share in it."""
    peak = values.detach().amax(dim, keepdim=True)
    powers = ((values - peak) * sharpness).clamp(min=-20.0).exp()
    total = powers.sum(dim, keepdim=True)
    return (peak + total.log() / sharpness).squeeze(dim), powers / total


class NativeBlend(torch.autograd.Function):
    """`blend` in Rust, for training on a CPU."""

    @staticmethod
    def forward(saved: Any, table: Tensor, queries: Tensor, nearest: Tensor) -> Tensor:
        saved.operands = (len(table), table, table.shape[1], queries.contiguous(), nearest.int(), queries.shape[1])
        field = torch.empty(*queries.shape[:2], 7)
        call("patches_blend", *saved.operands, field)
        return field

    @staticmethod
    def backward(saved: Any, *upstream: Tensor) -> tuple[Tensor, None, None]:
        gradient = torch.empty_like(saved.operands[1])
        call("patches_gradient", *saved.operands, upstream[0].contiguous(), gradient)
        return gradient, None, None
