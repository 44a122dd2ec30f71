"""What both autoregressive models are made of. `sdk/src/network/polygen/` records the same."""

import math

import torch
from torch import Tensor, nn

from ..architecture import HEAD_WIDTH
from ..fused import normalise
from ..modules import Spec, scaled
from .architecture import STYLES

# The pairs of a head's channels that turn with the position. The rest also match a condition's keys.
ROTARY_PAIRS = 8
IMPOSSIBLE = -1e4
BITS = 1 / math.log(2)


class FeedForward(nn.Module):
    """A residual layer with squared ReLU."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.expand = nn.Linear(width, hidden)
        self.reduce = scaled(nn.Linear(hidden, width), 0.3)

    def feed_forward(self, features: Tensor) -> Tensor:
        hidden = self.expand(normalise(features)).relu()
        update: Tensor = self.reduce(hidden * hidden)
        return features + update


class Block(FeedForward):
    """Causal attention with rotary positions, whose softmax also spans the tokens of a condition."""

    def __init__(self, width: int, heads: int, hidden: int, context_width: int, classes: int) -> None:
        super().__init__(width, hidden)
        self.heads = heads
        # Row 0 stands for no class.
        self.classes = nn.Parameter(0.2 * torch.randn(classes + 1, width))
        self.qkv = nn.Linear(width, 3 * heads * HEAD_WIDTH)
        self.merge = scaled(nn.Linear(heads * HEAD_WIDTH, width), 0.3)
        self.context = nn.Linear(context_width, 2 * heads * HEAD_WIDTH) if context_width else None

    def _by_head(self, projected: Tensor) -> Tensor:
        return projected.reshape(*projected.shape[:2], -1, self.heads, HEAD_WIDTH).permute(2, 0, 3, 1, 4)

    def forward(self, features: Tensor, labels: Tensor, context: Tensor | None, turns: Tensor, mask: Tensor) -> Tensor:
        features = features + self.classes[labels][:, None]
        projected = self._by_head(self.qkv(normalise(features)))
        pairs = torch.view_as_complex(projected[:2].float().unflatten(-1, (-1, 2)))
        query, key = torch.view_as_real(pairs * turns).flatten(-2).to(projected.dtype)
        value = projected[2]
        if context is not None and self.context is not None:
            given_key, given_value = self._by_head(self.context(context))
            key, value = torch.cat([given_key, key], 2), torch.cat([given_value, value], 2)
        logits = torch.baddbmm(mask.to(key), query.flatten(0, 1), key.flatten(0, 1).mT, alpha=HEAD_WIDTH**-0.5)
        attended = logits.softmax(-1).unflatten(0, (-1, self.heads)) @ value
        return self.feed_forward(features + self.merge(attended.transpose(1, 2).flatten(2)))


class Decoder(nn.Module):
    """An input layer, an embedding of the style, and causal blocks that are each told the class."""

    def __init__(self, spec: Spec, inputs: int, classes: int) -> None:
        super().__init__()
        width, context_width = spec["width"], spec.get("context_width", 0)
        self.input = scaled(nn.Linear(inputs, width), 2.0)
        self.styles = nn.Parameter(0.2 * torch.randn(len(STYLES), width))
        self.blocks = nn.ModuleList(
            Block(width, **block, context_width=context_width, classes=classes) for block in spec["blocks"]
        )

    def decode(self, inputs: Tensor, batch: dict[str, Tensor], context: Tensor | None = None) -> Tensor:
        features: Tensor = self.input(inputs) + self.styles[batch["styles"]][:, None]
        steps, given = inputs.shape[1], 0 if context is None else context.shape[1]
        pairs = torch.arange(HEAD_WIDTH // 2, device=inputs.device)
        angles = torch.arange(steps, device=inputs.device)[:, None] * 0.5**pairs * (pairs < ROTARY_PAIRS)
        mask = torch.full((steps, given + steps), IMPOSSIBLE, device=inputs.device).triu(given + 1)
        for block in self.blocks:
            changed = block(features, batch["labels"], context, torch.polar(torch.ones_like(angles), angles), mask)
            if (kept := batch.get("kept")) is not None:
                changed = features.lerp(changed, (torch.rand_like(changed) < kept) / kept)
            features = changed
        return features
