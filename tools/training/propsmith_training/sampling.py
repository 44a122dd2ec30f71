"""Sampling in PyTorch, from the runtime's noise: the independent peer of parity tests and benchmarks."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from .diffusion import Denoiser
from .modules import Spec
from .pack import DENOISERS, SlidePack

FEATURE_STREAM = 1 << 16


def gaussian(seed: int, stream: int, shape: tuple[int, ...]) -> Tensor:
    """The noise of `kernels/src/noise.rs`."""
    keys = np.broadcast_arrays(seed % 2**32, seed >> 32, stream, np.arange(math.prod(shape)))
    words = np.array(keys, np.uint32) * np.uint32(1664525) + np.uint32(1013904223)
    for shift in (True, False):
        for target, (a, b) in enumerate([(1, 3), (2, 0), (0, 1), (1, 2)]):
            words[target] += words[a] * words[b]
        if shift:
            words ^= words >> 16
    radius, angle = ((words[:2] >> 9) + 0.5) / 2**23
    return torch.from_numpy(np.sqrt(-2 * np.log(radius)) * np.cos(2 * np.pi * (angle - 0.5))).float().view(shape)


class Step(nn.Module):
    """One guided step from the DDPM posterior. DPM-Solver++(2M) first extrapolates the estimate of the clean value."""

    def __init__(self, pack: SlidePack, stage: str) -> None:
        super().__init__()
        self.denoiser: Denoiser = pack.denoisers[stage]
        self.guidance: float = pack.header["networks"][DENOISERS[stage]]["guidance"]

    def forward(
        self, noisy: Tensor, previous: Tensor, noise: Tensor, factors: Tensor, labels: Tensor, control: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The next noisy value and the estimate, from a row of `schedule`."""
        time, signal, spread, lead, on_target, on_noisy, on_noise = factors.unbind()
        count = len(labels)
        both = self.denoiser(noisy.expand(count, -1, -1), time.expand(count), labels, control.expand(count, -1, -1))
        clean = signal * noisy - spread * (both[-1:] + (both[:1] - both[-1:]) * self.guidance)
        return on_target * (clean + (clean - previous) * lead) + on_noisy * noisy + on_noise * noise, clean


def schedule(steps: int, ancestral: bool) -> Tensor:
    """The factors of each `Step`."""
    angles, rows = [math.pi / 2 * (steps - step) / steps for step in range(steps + 1)], []
    for step in range(steps):
        (signal, spread), (next_signal, next_spread) = ((math.cos(a), math.sin(a)) for a in angles[step : step + 2])
        lead, beta = 0.0, 1 - (signal / next_signal) ** 2
        if not ancestral and 2 <= step < steps - 1:
            before, now, after = (-math.log(math.tan(angle)) for angle in angles[step - 1 : step + 2])
            lead = (after - now) / (2 * (now - before))
        mean = (beta * next_signal / spread**2, next_spread**2 * math.sqrt(1 - beta) / spread**2)
        rows.append([1 - step / steps, signal, spread, lead, *mean, math.sqrt(beta) * next_spread / spread])
    return torch.tensor(rows)


class Chain(NamedTuple):
    """All that one diffusion model needs for one prop, but for the control points."""

    noises: Tensor
    factors: Tensor
    labels: Tensor
    scale: Tensor


def chains(pack: SlidePack, name: str, seed: int, steps: int, ancestral: bool = False) -> list[Chain]:
    """Those of a prop's first draw."""
    networks, index = pack.header["networks"], pack.class_names.index(name)
    points = networks["control_points"] * (1 if pack.header["classes"][index]["symmetric"] else 2)
    seed ^= ((index + 1) * 0x9E3779B9 % 2**32) << 32

    def chain(spec: Spec, stream: int) -> Chain:
        noises = torch.stack(
            [gaussian(seed, stream + draw, (1, points, spec["channels"])) for draw in range(1 + steps)]
        )
        labels = torch.tensor([index + 1] if spec["guidance"] == 1 else [index + 1, 0])
        return Chain(spec["temperature"] * noises, schedule(steps, ancestral), labels, torch.tensor(spec["scale"]))

    return [chain(networks[name], stream) for name, stream in zip(DENOISERS.values(), (0, FEATURE_STREAM), strict=True)]


def denoise[Array: (Tensor, np.ndarray)](
    step: Callable[..., Sequence[Array]], chain: Sequence[Array], control: Array
) -> Array:
    """Follows a `Chain` with anything that computes `Step`."""
    noises, factors, labels, scale = chain
    noisy = previous = noises[0]
    for noise, row in zip(noises[1:], factors, strict=True):
        noisy, previous = step(noisy, previous, noise, row, labels, control)
    clean: Array = noisy / scale
    return clean


def sample_latent(pack: SlidePack, name: str, seed: int, steps: int, ancestral: bool = False) -> tuple[Tensor, Tensor]:
    """The control points and features of a prop's first draw, with a batch entry for each half."""
    positions, features = chains(pack, name, seed, steps, ancestral)
    control = denoise(Step(pack, "positions"), positions, positions.noises[0])
    latent, count = denoise(Step(pack, "features"), features, control), pack.header["networks"]["control_points"]
    return control.view(-1, count, 3), latent.view(-1, count, latent.shape[-1])
