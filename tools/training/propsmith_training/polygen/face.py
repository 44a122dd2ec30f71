"""The face model: an encoder of the vertices, and a decoder that points at them and colours each face."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..fused import normalise
from ..modules import Context, Network, Points, Spec, gather, scaled
from .architecture import FACE_FEATURES, FACE_KEY, HINTS, PALETTE, POINT_FEATURES
from .blocks import BITS, IMPOSSIBLE, Decoder

POINTER = FACE_KEY + HINTS + 1
FOCUS = 4


class FaceModel(Decoder):
    """Reads the arrays of `tools/dataset/src/lowpoly/batch.rs`."""

    def __init__(self, spec: Spec, classes: int) -> None:
        width = spec["width"]
        super().__init__(spec, FOCUS * width + FACE_FEATURES, classes)
        self.points = scaled(nn.Linear(POINT_FEATURES, width), 2.0)
        self.encoder = Network(spec["encoder"])
        self.keys = nn.Linear(width, FACE_KEY)
        self.output = scaled(nn.Linear(width, 2 * POINTER + 3 + PALETTE), 0.3)

    def scores(self, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The network's scores at every step, and the key of each vertex."""
        encoded = self.encoder(Points(batch["positions"], self.points(batch["points"]).float()), Context()).features
        focus = gather(encoded, batch["numbers"][..., :FOCUS]).flatten(2)
        return self.output(normalise(self.decode(torch.cat([focus, batch["features"]], -1), batch))), self.keys(encoded)

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        """The bits of each choice, under the validity masks, and of each colour."""
        scores, keys = self.scores(batch)
        target, is_scored, colour, neighbour = batch["numbers"][..., FOCUS:].unbind(-1)
        pointers, nothing, bonuses, colours = scores.split([2 * POINTER, 1, 2, PALETTE], -1)
        queries, hint_weights, bias = pointers.unflatten(-1, (2, -1)).split([FACE_KEY, HINTS, 1], -1)
        matches = ((queries * FACE_KEY**-0.5).flatten(1, 2) @ keys.mT).unflatten(1, (-1, 2))
        logits = matches.float() + _hinted(hint_weights, batch["hints"]) + bias
        logits = torch.cat([logits.mT.flatten(2), nothing], -1).masked_fill(~batch["valid"], IMPOSSIBLE)
        choice = functional.cross_entropy(logits.flatten(0, 1), target.flatten(), reduction="none").view_as(target)
        painted = colour > 0
        steps = torch.arange(colour.shape[1], device=colour.device).expand_as(colour)
        first_uses = colour.new_full((len(colour), PALETTE + 1), colour.shape[1]).scatter_reduce(
            1, colour, steps, "amin"
        )
        mesh, step = painted.nonzero(as_tuple=True)
        is_neighbour, is_used = (
            functional.one_hot(neighbour[painted], PALETTE + 1)[:, 1:],
            first_uses[mesh, 1:] < step[:, None],
        )
        same = is_neighbour * bonuses[painted][:, :1] + is_used * bonuses[painted][:, 1:]
        paint = functional.cross_entropy(colours[painted].float() + same, colour[painted] - 1, reduction="none")
        return torch.stack([choice * is_scored, torch.zeros_like(choice).masked_scatter(painted, paint)], -1) * BITS


def _hinted(weights: Tensor, hints: Tensor) -> Tensor:
    """The sum of the weights of each vertex's hint bits, by a table for each four bits."""
    bits = torch.arange(16, device=weights.device) >> torch.arange(4, device=weights.device)[:, None] & 1
    tables = weights.unflatten(-1, (-1, 4)) @ bits.to(weights)
    nibbles = [(hints >> shift & 15).long()[:, :, None].expand(-1, -1, 2, -1) for shift in range(0, HINTS, 4)]
    return torch.stack([table.float().gather(-1, at) for table, at in zip(tables.unbind(3), nibbles, strict=True)]).sum(
        0
    )
