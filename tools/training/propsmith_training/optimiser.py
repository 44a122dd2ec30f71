"""Muon (Jordan et al. 2024) for the hidden matrices, AdamW for the rest."""

from typing import Any

import torch
from torch import Tensor, nn

MOMENTUM = 0.92
WEIGHT_DECAY = 0.02
HIDDEN_LAYERS = ("qkv", "merge", "expand", "reduce", "split", "output")


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Pushes every singular value towards 1 by Newton-Schulz iteration."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalised(matrices.mT).mT
    # The norm below would underflow for a layer that has nearly died, and the iteration then diverges.
    matrices = matrices / (matrices.abs().amax((1, 2), keepdim=True) + 1e-30)
    gram = matrices @ matrices.mT
    # The Gram matrix bounds the largest singular value more tightly than the Frobenius norm, which saves a round.
    bound = gram.norm(dim=(1, 2), keepdim=True) + 1e-20
    gram, matrices = gram / bound, matrices / bound.sqrt()
    for index in range(4):
        gram = matrices @ matrices.mT if index else gram
        factor = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrices = torch.baddbmm(matrices, factor, matrices, beta=3.4445)
    return matrices


class Optimiser:
    """Steps both kinds of parameter from one learning rate."""

    def __init__(self, model: nn.Module) -> None:
        self.groups: dict[torch.Size, list[Tensor]] = {}
        others = []
        for name, parameter in model.named_parameters():
            if not parameter.requires_grad:
                continue
            if parameter.dim() == 2 and name.removesuffix(".weight").endswith(HIDDEN_LAYERS):
                self.groups.setdefault(parameter.shape, []).append(parameter)
            else:
                others.append(parameter)
        self.momenta = [torch.zeros_like(torch.stack(group)) for group in self.groups.values()]
        self.adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.0, fused=True)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Applies the gradients."""
        for (shape, group), momentum in zip(self.groups.items(), self.momenta, strict=True):
            gradient = torch.stack([parameter.grad for parameter in group if parameter.grad is not None])
            momentum.lerp_(gradient, 1 - MOMENTUM)
            updates = _orthogonalised(gradient.lerp_(momentum, MOMENTUM))
            for parameter, update in zip(group, updates, strict=True):
                # This scale gives the update the size of AdamW's.
                parameter.mul_(1 - rate * WEIGHT_DECAY).sub_(update, alpha=rate * 0.2 * max(shape) ** 0.5)
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()

    def state_dict(self) -> dict[str, Any]:
        """What a checkpoint keeps."""
        return {"momenta": self.momenta, "adam": self.adam.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Restores `state_dict`."""
        self.momenta = state["momenta"]
        self.adam.load_state_dict(state["adam"])
