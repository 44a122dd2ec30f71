"""Muon (Jordan et al. 2024) for the hidden matrices, AdamW for the rest."""

from typing import Any

import torch
from torch import Tensor, nn

MOMENTUM = 0.92
WEIGHT_DECAY = 0.04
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
        self.parameters, others = list(model.parameters()), []
        for name, parameter in model.named_parameters():
            if not parameter.requires_grad:
                continue
            if parameter.dim() == 2 and name.removesuffix(".weight").endswith(HIDDEN_LAYERS):
                self.groups.setdefault(parameter.shape, []).append(parameter)
            else:
                others.append(parameter)
        self.momenta = [torch.zeros_like(torch.stack(group)) for group in self.groups.values()]
        self.adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
        self.backend = torch.get_device_module(others[0].device)
        self.streams = [self.backend.Stream() for _ in self.groups]

    @torch.no_grad()
    def step(self, rate: Tensor) -> None:
        """Clips and applies the gradients. Those that are not finite count for nothing. It never waits for a GPU."""
        is_broken = ~nn.utils.clip_grad_norm_(self.parameters, 1.0).isfinite()
        main = self.backend.current_stream()
        # No group fills a GPU, so they run side by side.
        for group, momentum, stream in zip(self.groups.values(), self.momenta, self.streams, strict=True):
            stream.wait_stream(main)
            with self.backend.stream(stream):
                gradient = torch.stack([parameter.grad for parameter in group if parameter.grad is not None])
                momentum.lerp_(gradient.masked_fill_(is_broken, 0), 1 - MOMENTUM)
                updates = _orthogonalised(gradient.lerp_(momentum, MOMENTUM)).float().contiguous()
                torch._foreach_mul_(group, 1 - rate * WEIGHT_DECAY)
                # This scale gives the update the size of AdamW's.
                torch._foreach_sub_(group, (updates * (rate * (0.2 * max(group[0].shape) ** 0.5))).unbind())
        self.adam.param_groups[0].update(lr=rate, capturable=rate.is_cuda)
        # The fused AdamW skips a step by this attribute, as it does for a gradient scaler.
        vars(self.adam)["found_inf"] = is_broken.float()
        self.adam.step()
        for stream in self.streams:
            main.wait_stream(stream)

    def state_dict(self) -> dict[str, Any]:
        """What a checkpoint keeps."""
        return {"momenta": self.momenta, "adam": self.adam.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Restores `state_dict`."""
        self.momenta = state["momenta"]
        self.adam.load_state_dict(state["adam"])
