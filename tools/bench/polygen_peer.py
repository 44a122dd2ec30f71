"""One step of each PolyGen model with a KV cache, as a module that the general runtimes can take."""

import torch
from torch import Tensor, nn

from propsmith_training.architecture import HEAD_WIDTH
from propsmith_training.fused import normalise
from propsmith_training.modules import Context, Points
from propsmith_training.polygen.blocks import ROTARY_PAIRS, Block, Decoder
from propsmith_training.polygen.face import FaceModel
from propsmith_training.polygen.vertex import VertexModel, _Axis


def rotations(steps: int) -> Tensor:
    """For each step, the matrix that turns a head."""
    pairs = torch.arange(HEAD_WIDTH // 2)
    angles = torch.arange(steps)[:, None] * 0.5**pairs * (pairs < ROTARY_PAIRS)
    blocks = torch.stack([angles.cos(), angles.sin(), -angles.sin(), angles.cos()], -1).unflatten(-1, (2, 2))
    return torch.stack([torch.block_diag(*step) for step in blocks])


def embeddings(model: Decoder, label: int, style: int) -> Tensor:
    """What is added before each block."""
    rows = torch.stack([block.classes[label] for block in model.blocks if isinstance(block, Block)])
    return torch.cat([rows[:1] + model.styles[style], rows[1:]])


def caches(model: Decoder, length: int) -> list[Tensor]:
    """Keys and values for each block."""
    blocks = [block for block in model.blocks if isinstance(block, Block)]
    return [torch.zeros(block.heads, length, HEAD_WIDTH) for block in blocks for _ in range(2)]


def _decode(model: Decoder, inputs: Tensor, added: Tensor, turn: Tensor, past: tuple[Tensor, ...]) -> list[Tensor]:
    features, present = model.input(inputs), []
    for index, block in enumerate(model.blocks):
        assert isinstance(block, Block)
        features = features + added[index]
        query, key, value = block.qkv(normalise(features)).view(3, block.heads, 1, HEAD_WIDTH).unbind()
        keys, values = torch.cat([past[2 * index], key @ turn], 1), torch.cat([past[2 * index + 1], value], 1)
        attended = (query @ turn @ keys.transpose(1, 2) * HEAD_WIDTH**-0.5).softmax(-1) @ values
        features = block.feed_forward(features + block.merge(attended.view(1, -1)))
        present += [keys, values]
    return [features, *present]


class VertexStep(nn.Module):
    """All four tokens of a vertex in one call, which real sampling would not allow."""

    def __init__(self, model: VertexModel) -> None:
        super().__init__()
        self.model = model

    def forward(self, described: Tensor, added: Tensor, turn: Tensor, *past: Tensor) -> tuple[Tensor, ...]:
        """The scores and keys, with the last coordinate's scores at the end, and then the caches."""
        features, *present = _decode(self.model, described[:1], added, turn, past)
        trunk = normalise(features)
        outputs = [self.model.kinds(trunk)]
        for place, axis in enumerate(self.model.axes, 1):
            assert isinstance(axis, _Axis)
            features = axis.feed_forward(features + axis.input(described[place : place + 1]))
            outputs += [axis.keys(trunk), axis.scores(normalise(features))]
        return torch.cat(outputs, 1), *present


class FaceStep(nn.Module):
    """One corner."""

    def __init__(self, model: FaceModel) -> None:
        super().__init__()
        self.model = model

    def forward(self, described: Tensor, added: Tensor, turn: Tensor, *past: Tensor) -> tuple[Tensor, ...]:
        """The scores, and then the caches."""
        features, *present = _decode(self.model, described, added, turn, past)
        return self.model.output(normalise(features)), *present


def face_inputs(model: FaceModel, batch: dict[str, Tensor]) -> Tensor:
    """What `FaceStep` reads at each step."""
    encoded: Tensor = model.encoder(Points(batch["positions"], model.points(batch["points"])), Context()).features[0]
    return torch.cat([encoded[batch["numbers"][0, :, :4]].flatten(1), batch["features"][0]], -1)[:, None]
