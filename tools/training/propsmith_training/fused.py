"""The steps between the matrix products. Under bf16 on a CPU each is one pass in Rust, not many in PyTorch."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from .native import call

NORM_EPSILON = 1e-5
# From this many rows on, a GPU is faster with fused attention.
FUSED_ROWS = 128


def _is_native(values: Tensor) -> bool:
    return values.is_cpu and torch.is_autocast_enabled("cpu")


def normalise(values: Tensor) -> Tensor:
    """Scales each row to a root mean square of 1."""
    return values * torch.rsqrt(values.float().square().mean(-1, keepdim=True) + NORM_EPSILON)


def modulate(features: Tensor, modulation: Tensor | None = None) -> Tensor:
    """The input of a matrix product: normalised rows, scaled and shifted by their example's row of `modulation`."""
    modulated: Tensor
    if _is_native(features):
        modulation = torch.zeros(len(features), 2 * features.shape[-1]) if modulation is None else modulation
        modulated = _Modulate.apply(features.float().contiguous(), modulation.float())  # type: ignore[no-untyped-call]
    elif modulation is None:
        modulated = normalise(features)
    else:
        scale, shift = modulation[:, None].chunk(2, -1)
        modulated = normalise(features) * (1 + scale) + shift
    return modulated


def squared_relu(values: Tensor) -> Tensor:
    """The square of the positive part."""
    return _SquaredRelu.apply(values) if _is_native(values) else values.relu().square()  # type: ignore[no-untyped-call]


def attend(projected: Tensor, heads: int, positions: Tensor | None, falloff: float) -> Tensor:
    """Attention over rows of queries, keys and values. Head h's logits fall by `falloff / 4**h` a squared distance."""
    split = projected.unflatten(2, (3, heads, -1))
    if _is_native(projected) and positions is not None:
        attended: Tensor = _Attend.apply(split, positions, _by_head(falloff, heads, split))  # type: ignore[no-untyped-call]
        return attended
    query, key, value = split.permute(2, 0, 3, 1, 4)
    if positions is not None and len(positions[0]) >= FUSED_ROWS and query.is_cuda and torch.compiler.is_compiling():
        return attend_in_one_pass(query, key, value, positions, _by_head(falloff, heads, split))
    # Otherwise plain products train faster than PyTorch's fused attention.
    logits = (query * query.shape[-1] ** -0.5) @ key.transpose(-1, -2)
    if positions is not None:
        x, y, z = ((axis[:, :, None] - axis[:, None]).square() for axis in positions.unbind(2))
        falloffs = _by_head(falloff, heads, split)[:, None, None]
        logits = logits.addcmul_((x + y + z)[:, None].to(logits), falloffs.to(logits), value=-1)
    return torch.matmul(logits.softmax(-1), value).transpose(1, 2).flatten(2)


def attend_in_one_pass(query: Tensor, key: Tensor, value: Tensor, positions: Tensor, falloffs: Tensor) -> Tensor:
    """PyTorch's fused attention, which is fast only without a bias. So more channels carry the squared distances."""
    width, positions = query.shape[-1], positions[:, None].expand(-1, len(falloffs), -1, -1)
    asked = functional.pad(2 * positions, (0, 1), value=-1) * (falloffs[:, None, None] * width**0.5)
    offered = torch.cat([positions, positions.square().sum(-1, keepdim=True)], -1)
    (asked, asked_rest), (offered, offered_rest) = _in_two(asked), _in_two(offered)
    query = torch.cat([query, torch.cat([asked, asked, asked_rest, asked_rest], -1).to(query)], -1)
    key = torch.cat([key, torch.cat([offered, offered_rest, offered, offered_rest], -1).to(key)], -1)
    value = functional.pad(value, (0, key.shape[-1] - width))
    attended = functional.scaled_dot_product_attention(query, key, value, scale=width**-0.5)
    return attended[..., :width].transpose(1, 2).flatten(2)


def _in_two(values: Tensor) -> tuple[Tensor, Tensor]:
    """The part that bf16 holds exactly, and the rest. The compiler would drop a plain conversion."""
    upper = (values.contiguous().view(torch.int32) & -0x10000).view(torch.float32)
    return upper, values - upper


def _by_head(falloff: float, heads: int, beside: Tensor) -> Tensor:
    """Computed on the device, since a CUDA graph cannot record a copy from the host."""
    falloffs: Tensor = falloff * 0.25 ** torch.arange(heads, device=beside.device)
    return falloffs


def pool(hidden: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """A ReLU and a linear layer on `[batch, centre, neighbour, channel]`, then the maximum over the neighbours."""
    if _is_native(hidden):
        return torch.add(_Pool.apply(hidden, weight), bias)  # type: ignore[no-untyped-call]
    return functional.linear(hidden.relu(), weight, bias).max(2).values


class _Modulate(torch.autograd.Function):
    @staticmethod
    def forward(saved: Any, features: Tensor, modulation: Tensor) -> Tensor:
        saved.save_for_backward(features, modulation)
        output = torch.empty_like(features, dtype=torch.bfloat16)
        call("modulate", *features.shape, features, modulation, output)
        return output

    @staticmethod
    def backward(saved: Any, *upstream: Tensor) -> tuple[Tensor, Tensor]:
        features, modulation = saved.saved_tensors
        gradients = torch.empty_like(features), torch.zeros_like(modulation)
        call("modulate_gradient", *features.shape, features, modulation, upstream[0].contiguous(), *gradients)
        return gradients


class _SquaredRelu(torch.autograd.Function):
    @staticmethod
    def forward(saved: Any, values: Tensor) -> Tensor:
        saved.save_for_backward(values)
        output = torch.empty_like(values)
        call("squared_relu", len(values), values[0].numel(), values, output)
        return output

    @staticmethod
    def backward(saved: Any, *upstream: Tensor) -> Tensor:
        (values,) = saved.saved_tensors
        gradient = torch.empty_like(values)
        call("squared_relu_gradient", len(values), values[0].numel(), values, upstream[0].contiguous(), gradient)
        return gradient


class _Attend(torch.autograd.Function):
    @staticmethod
    def forward(saved: Any, split: Tensor, positions: Tensor, falloffs: Tensor) -> Tensor:
        query, key, value = split.permute(2, 0, 3, 1, 4).contiguous()
        weights, factors = query @ key.mT, torch.cat([torch.tensor([query.shape[-1] ** -0.5]), falloffs])
        call("attention_weights", *weights.shape[:3], weights, positions.float().mT.contiguous(), factors)
        saved.save_for_backward(query, key, value, weights)
        return torch.matmul(weights, value).transpose(1, 2).flatten(2)

    @staticmethod
    def backward(saved: Any, *upstream: Tensor) -> tuple[Tensor, None, None]:
        query, key, value, weights = saved.saved_tensors
        by_attended = upstream[0].unflatten(2, (query.shape[1], -1)).transpose(1, 2).contiguous()
        by_products = by_attended @ value.mT
        call("attention_gradient", *weights.shape[:3], query.shape[-1], weights, by_products)
        # Transposing the narrow operand and the result is far cheaper than transposing a square.
        gradients = by_products @ key, (query.mT @ by_products).mT, (by_attended.mT @ weights).mT
        return torch.stack([gradient.transpose(1, 2) for gradient in gradients], 2), None, None


class _Pool(torch.autograd.Function):
    @staticmethod
    def forward(saved: Any, hidden: Tensor, weight: Tensor) -> Tensor:
        (batch, centres, neighbours, _), width, hidden = hidden.shape, len(weight), hidden.relu()
        peaks, winners = torch.empty(batch, centres, width), torch.empty(batch, centres, width, dtype=torch.int32)
        call("pool", batch * centres, neighbours, width, hidden @ weight.T, peaks, winners)
        saved.save_for_backward(hidden, weight, winners)
        return peaks

    @staticmethod
    def backward(saved: Any, *upstream: Tensor) -> tuple[Tensor, Tensor]:
        hidden, weight, winners = saved.saved_tensors
        by_hidden, by_weights = torch.empty_like(hidden), torch.zeros(len(hidden), *weight.shape)
        operands = hidden, weight, winners, upstream[0].contiguous()
        call("pool_gradient", *hidden.shape, len(weight), *operands, by_hidden, by_weights)
        return by_hidden, by_weights.sum(0)
