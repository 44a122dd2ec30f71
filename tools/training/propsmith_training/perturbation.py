"""What happens to the autoencoder's examples after they are drawn. It runs on the device that trains."""

import torch
from torch import Tensor

from . import dragging
from .autoencoder import Examples
from .modules import Spec, gather
from .search import fps

# The shares of a batch whose control points are dragged, and lie on the surface as a user's own may.
EDITED_SHARE = 1 / 3
SURFACE_SHARE = 1 / 32
# The chances that a shape is back to front, and that it lies on its face. Unturned, art would be learned by heart.
REVERSED_SHARE = 0.25
TOPPLED_SHARE = 0.15


def unperturbed(networks: Spec, cloud: Tensor, probes: Tensor, control: Tensor, coloured: Tensor) -> Examples:
    """Examples that ask for the drawn shapes as they are."""
    noise = control.new_zeros(*control.shape[:2], networks["feature_denoiser"]["channels"])
    target = cloud[:, : networks["cloud_points"] - networks.get("edge_points", 0), :3]
    return Examples(cloud, control, noise, torch.zeros_like(control), target, probes, coloured)


def perturbed(networks: Spec, cloud: Tensor, probes: Tensor, control: Tensor, coloured: Tensor) -> Examples:
    """Examples with noisy latents, of which some are turned and some dragged."""
    size, chances = len(cloud), torch.rand(2, len(cloud), 1, 1, device=cloud.device)
    turns = chances[0] < REVERSED_SHARE, chances[1] < TOPPLED_SHARE
    cloud, probes, control = _turned(cloud, 2, *turns), _turned(probes, 2, *turns), _turned(control, 1, *turns)
    _, _, noise, moves, target, _, _ = unperturbed(networks, cloud, probes, control, coloured)
    own, kept = max(1, round(size * SURFACE_SHARE)), size - max(1, round(size * EDITED_SHARE))
    on_surface = gather(cloud[:own, :, :3], fps(cloud[:own, :, :3], control.shape[1]))
    control = jitter(torch.cat([on_surface, control[own:]]), 0.03)
    drag = control[kept:], dragging.random_moves(control[kept:])
    moves = torch.cat([moves[:kept], drag[1]])
    target = torch.cat([target[:kept], dragging.bend(target[kept:], *drag)[0]])
    probes = torch.cat([probes[:kept], dragging.bend_probes(probes[kept:], *drag)])
    return Examples(cloud, control, jitter(noise, 0.3), moves, target, probes, coloured)


def jitter(values: Tensor, most: float) -> Tensor:
    """Adds Gaussian noise whose deviation differs from shape to shape."""
    return values + torch.randn_like(values) * torch.rand(len(values), 1, 1, device=values.device) * most


def _turned(rows: Tensor, vectors: int, is_reversed: Tensor, is_toppled: Tensor) -> Tensor:
    """Negates z, and swaps it with y, in the vectors that each row starts with."""
    x, y, z = rows[..., : 3 * vectors].unflatten(-1, (vectors, 3)).unbind(-1)
    z = torch.where(is_reversed, -z, z)
    turned = torch.stack([x, torch.where(is_toppled, z, y), torch.where(is_toppled, y, z)], -1)
    return torch.cat([turned.flatten(-2), rows[..., 3 * vectors :]], -1)
