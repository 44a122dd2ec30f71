"""The vertex model: one transformer step for each vertex, then a small step for each of its coordinates."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..fused import normalise
from ..modules import Context, Network, Points, Spec, scaled
from .architecture import CONTEXT_INPUTS, CONTEXT_TOKENS, COPIES, LAST, VERTEX_FEATURES, VERTEX_KEY, VERTEX_KINDS
from .blocks import BITS, IMPOSSIBLE, Decoder, FeedForward

SMOOTH_WAVES = 24


class _Condition(nn.Module):
    """Patches of a picture or of a voxel grid, as tokens to attend to."""

    def __init__(self, inputs: int, spec: Spec) -> None:
        super().__init__()
        self.input = nn.Linear(inputs, spec["context_width"])
        self.slots = nn.Parameter(0.5 * torch.randn(CONTEXT_TOKENS, spec["context_width"]))
        self.body = Network(spec["context"])

    def forward(self, patches: Tensor) -> Tensor:
        encoded: Points = self.body(Points(patches, self.input(patches) + self.slots), Context())
        return encoded.features


class _Axis(FeedForward):
    """Scores one coordinate: by its value, by its difference from the previous vertex's, and as a copy."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__(width, hidden)
        self.input = nn.Linear(VERTEX_FEATURES, width)
        self.keys = nn.Linear(width, VERTEX_KEY)
        self.scores = scaled(nn.Linear(width, 512 + COPIES * VERTEX_KEY), 0.3)
        # Neighbouring values learn together through these. A pack holds their sum with the weights.
        self.smooth = nn.Parameter(torch.zeros(2, 2 * SMOOTH_WAVES, width))

    def score_weights(self) -> Tensor:
        steps = torch.arange(256, device=self.smooth.device)[:, None] * torch.arange(1, SMOOTH_WAVES + 1).to(
            self.smooth
        )
        angles = torch.stack([steps / 512, steps / 256]) * math.tau
        smooth = (torch.cat([angles.sin(), angles.cos()], -1) * 0.25 @ self.smooth).flatten(0, 1)
        return self.scores.weight + functional.pad(smooth, (0, 0, 0, COPIES * VERTEX_KEY))


class VertexModel(Decoder):
    """Reads the arrays of `tools/dataset/src/lowpoly/batch.rs`."""

    def __init__(self, spec: Spec, classes: int) -> None:
        super().__init__(spec, VERTEX_FEATURES, classes)
        self.conditions = nn.ModuleDict({name: _Condition(inputs, spec) for name, inputs in CONTEXT_INPUTS.items()})
        self.kinds = scaled(nn.Linear(spec["width"], VERTEX_KINDS), 0.3)
        self.axes = nn.ModuleList(_Axis(spec["width"], spec["axis_hidden"]) for _ in range(3))

    @torch.no_grad()
    def fold(self) -> None:
        """Moves the smooth part of each axis into its weights, which changes no output."""
        for axis in self.axes:
            assert isinstance(axis, _Axis)
            axis.scores.weight.copy_(axis.score_weights())
            axis.smooth.zero_()

    def scores(self, batch: dict[str, Tensor]) -> list[tuple[Tensor, Tensor]]:
        """For the kind and then each coordinate, the network's scores and keys at every step."""
        contexts = [encoder(batch[name]) for name, encoder in self.conditions.items() if name in batch]
        described = batch["features"]
        features = self.decode(described[:, :, 0], batch, next(iter(contexts), None))
        trunk = normalise(features)
        outputs = [(self.kinds(trunk), trunk)]
        for place, axis in enumerate(self.axes, 1):
            assert isinstance(axis, _Axis)
            features = axis.feed_forward(features + axis.input(described[:, :, place]))
            outputs.append(
                (functional.linear(normalise(features), axis.score_weights(), axis.scores.bias), axis.keys(trunk))
            )
        return outputs

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        """The bits of each token, under the validity masks."""
        (kinds, _), *coordinates = self.scores(batch)
        tokens = batch["tokens"]
        kinds = kinds.float().masked_fill(~batch["kinds"], IMPOSSIBLE)
        nats = [functional.cross_entropy(kinds.mT, tokens[..., 0], reduction="none")]
        nats += [
            _coordinate_nats(*output, tokens, batch["lowest"], place) for place, output in enumerate(coordinates, 1)
        ]
        return torch.stack(nats, -1) * batch["scored"] * BITS


def _coordinate_nats(scores: Tensor, keys: Tensor, tokens: Tensor, lowest: Tensor, place: int) -> Tensor:
    own, differences, queries = scores.split([256, 256, COPIES * VERTEX_KEY], -1)
    target, values = tokens[..., place, None], torch.arange(256, device=scores.device)
    previous = functional.pad(target[:, :-1], (0, 0, 1, 0))
    own = own.float() + differences.gather(-1, (values - previous) & 255)
    # A step's keys stand for the vertex before it.
    steps = torch.arange(tokens.shape[1], device=scores.device)
    copies = (queries.unflatten(-1, (COPIES, -1)).flatten(1, 2) * VERTEX_KEY**-0.5) @ keys.mT
    copies = copies.float().unflatten(1, (-1, COPIES)) + IMPOSSIBLE * ((steps > steps[:, None]) | (steps == 0))[:, None]
    crossed = functional.pad(tokens[:, :-1, (0, 1, 3, 2)[place]], (1, 0))
    copied = torch.stack([previous[..., 0], LAST - previous[..., 0], crossed], 1).flatten(1)
    peak = torch.maximum(own.amax(-1), copies.amax((-2, -1))).detach()[..., None]
    powers = [(logits - peak).clamp(min=-30.0).exp() for logits in (own, copies.flatten(2))]
    weights = powers[0].scatter_add(-1, copied[:, None].expand_as(powers[1]), powers[1])
    is_valid = (values >= lowest[..., place, None]) & (values <= LAST)
    return torch.log((weights * is_valid).sum(-1) / weights.gather(-1, target)[..., 0])
