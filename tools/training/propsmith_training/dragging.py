"""Edits as training examples: control points move after encoding, and the surface must bend along with them."""

import torch
from torch import Tensor

from .modules import gather

# On a shape of size 2: the radius of a moved group, the longest move, and the width over which the bend spreads.
GROUP = (0.15, 0.7)
LONGEST = 0.3
BEND = 0.19
# Added to the logit of a point that moves. With none, its own piece of surface would go only two thirds of the way.
LEAD = 1.6


def random_moves(control: Tensor) -> Tensor:
    """One move, half the time along an axis, for the points around a random one or beyond a plane."""
    count, device = len(control), control.device
    direction = torch.randn(count, 1, 3, device=device)
    by_axis, length, radius, by_plane = torch.rand(4, count, 1, 1, device=device)
    along_axis = direction * (direction.abs() == direction.abs().amax(-1, keepdim=True))
    direction = torch.where(by_axis < 0.5, along_axis, direction)
    move = direction / direction.norm(dim=-1, keepdim=True) * LONGEST * length.sqrt()
    offsets = control - gather(control, torch.randint(control.shape[1], [count, 1], device=device))
    around = offsets.norm(dim=-1, keepdim=True) <= GROUP[0] + (GROUP[1] - GROUP[0]) * radius
    beyond = (offsets * along_axis).sum(-1, keepdim=True) >= 0
    moves: Tensor = move * torch.where(by_plane < 0.3, beyond, around)
    # No point crosses the mirror plane.
    moves[..., 0] = moves[..., 0].maximum(-0.5 * control[..., 0].clamp(min=0))
    return moves


def bend(points: Tensor, control: Tensor, moves: Tensor) -> tuple[Tensor, Tensor]:
    """Each point moved by a blend of the nearby moves, and the Jacobian of that."""
    offsets = points[:, :, None] - control[:, None]
    shares = (offsets.square().sum(-1) / (-2 * BEND**2) + LEAD * moves.any(-1)[:, None]).softmax(-1)
    shift = shares @ moves
    # The point itself drops out of the slopes, which leaves the covariance of the moves and the control points.
    products = (shares @ (moves[..., None] * control[:, :, None]).flatten(2)).unflatten(2, (3, 3))
    slopes = (products - shift[..., None] * (shares @ control)[:, :, None]) / BEND**2
    return points + shift, slopes + torch.eye(3, device=points.device)


def bend_probes(probes: Tensor, control: Tensor, moves: Tensor) -> Tensor:
    """Rows of position, normal, colour and distance on the bent shape. Distances are right to first order."""
    position, normal, colour, distance = probes.split([3, 3, 3, 1], -1)
    position, jacobian = bend(position, control, moves)
    # The cofactor matrix turns normals, and unlike the inverse it stays finite where space folds.
    rows = jacobian.unbind(-2)
    cofactors = torch.stack([torch.cross(rows[(at + 1) % 3], rows[(at + 2) % 3], -1) for at in range(3)], -2)
    normal = (cofactors * normal[..., None, :]).sum(-1)
    length = normal.norm(dim=-1, keepdim=True).clamp(min=1e-3)
    volume = (cofactors[..., 0, :] * rows[0]).sum(-1, keepdim=True)
    return torch.cat([position, normal / length, colour, distance * (volume / length).clamp(0.3, 3.0)], -1)
