"""The autoencoder with its upsampler, and their loss."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from . import patches
from .modules import Context, Network, Points, Spec, gather
from .search import knn

# The upsampler is tiny, so a few shapes of each batch are enough for it.
UPSAMPLED_SHAPES = 4


class Examples(NamedTuple):
    """What the encoder reads, what happens to its latent, and the shape that the decoder should then give."""

    cloud: Tensor
    control: Tensor
    noise: Tensor
    moves: Tensor
    target: Tensor
    probes: Tensor
    coloured: Tensor


class Autoencoder(nn.Module):
    """Surface points to features at the control points, and those to patches and dense points."""

    def __init__(self, networks: Spec) -> None:
        super().__init__()
        self.encoder = Network(networks["encoder"])
        self.decoder = Network(networks["decoder"])
        self.patch_head = Network(networks["patch_head"])
        self.upsampler = Network(networks["upsampler"])
        weight, bias = self.patch_head[-1].parameters()
        with torch.no_grad():
            weight.mul_(0.2)
            bias.copy_(patches.initial_patch())

    def encode(self, cloud: Tensor, control: Tensor) -> Tensor:
        """Features of the control points, from rows of position, normal and colour."""
        encoded: Points = self.encoder(Points(cloud[..., :3], cloud[..., 3:]), Context(control))
        return encoded.features

    def decode(self, control: Tensor, features: Tensor) -> tuple[Points, Points]:
        """The anchors with their hidden features, and with their patches."""
        anchors = self.decoder(Points(control, features), Context())
        return anchors, self.patch_head(anchors, Context())

    def forward(self, examples: Examples) -> Tensor:
        """The terms of the loss, in the order of `LOSS_WEIGHTS`."""
        cloud, control, noise, moves, target, probes, coloured = examples
        anchors, surface = self.decode(control + moves, self.encode(cloud, control) + noise)
        parents = Points(*(part[:UPSAMPLED_SHAPES].detach() for part in anchors))
        dense = self.upsampler(parents, Context()).positions
        spread = [_chamfer(anchors.positions, target), _chamfer(dense, target[:UPSAMPLED_SHAPES])]
        return torch.cat([_field_errors(surface, probes, coloured).mean(0), torch.stack(spread)])

    def errors(self, cloud: Tensor, probes: Tensor, control: Tensor, coloured: Tensor) -> Tensor:
        """How badly each shape comes back, in the terms of the loss that concern its surface."""
        errors = _field_errors(self.decode(control, self.encode(cloud, control))[1], probes, coloured)
        return (errors * errors.new_tensor(list(LOSS_WEIGHTS.values())[:3])).sum(1)


LOSS_WEIGHTS = {"distance": 50.0, "normal": 1.0, "colour": 4.0, "anchors": 10.0, "upsampler": 2.0}


def _field_errors(surface: Points, probes: Tensor, coloured: Tensor) -> Tensor:
    """Each shape's errors of distance, normal and colour."""
    position, normal, colour, distance = probes.split([3, 3, 3, 1], -1)
    field, nearness = patches.evaluate(surface, position), 0.03 / (0.03 + distance[..., 0].abs())
    distance_error = (field.distance - distance[..., 0]).abs()
    normal_error = _length(functional.normalize(field.normal, dim=-1, eps=0.1) - normal)
    colour_error = _length(field.colour - colour) * coloured[:, None]
    weighted = (distance_error, nearness), (normal_error, nearness**3), (colour_error, nearness**3)
    return torch.stack([(error * weight).sum(1) / weight.sum(1) for error, weight in weighted], 1)


def _length(vectors: Tensor) -> Tensor:
    return (vectors.square().sum(-1) + 1e-6).sqrt()


def _chamfer(points: Tensor, target: Tensor) -> Tensor:
    """Chamfer distance. The root mean square in one direction spreads the points evenly."""
    accuracy = _length(points - gather(target, knn(points.detach(), target, 1)[..., 0]))
    coverage = (target - gather(points, knn(target, points.detach(), 1)[..., 0])).square().sum(-1)
    return (accuracy.mean() + 2 * coverage.mean(1).sqrt().mean()) / 3
