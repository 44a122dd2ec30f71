"""Sampling in PyTorch, from the runtime's noise: the independent peer of parity tests and benchmarks."""

import functools
import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from .diffusion import Denoiser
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


def sample_latent(pack: SlidePack, name: str, seed: int, steps: int, ancestral: bool = False) -> tuple[Tensor, Tensor]:
    """The control points and features of a prop's first draw, with a batch entry for each half."""
    networks, index = pack.header["networks"], pack.class_names.index(name)
    halves = 1 if pack.header["classes"][index]["symmetric"] else 2
    control = torch.zeros(1, halves * networks["control_points"], 3)
    seed ^= ((index + 1) * 0x9E3779B9 % 2**32) << 32
    values = []
    for (stage, network), stream in zip(DENOISERS.items(), (0, FEATURE_STREAM), strict=True):
        shape, temperature = (*control.shape[:2], networks[network]["channels"]), networks[network]["temperature"]
        noises = [temperature * gaussian(seed, stream + draw, shape) for draw in range(1 + steps)]
        denoiser = pack.denoisers[stage]
        velocity = functools.partial(_guided, denoiser, networks[network]["guidance"], index + 1, control)
        values.append(_denoise(velocity, noises, ancestral) / denoiser.scale)
        control = values[0]
    return control.view(halves, -1, 3), values[1].view(halves, networks["control_points"], -1)


def _guided(denoiser: Denoiser, guidance: float, label: int, control: Tensor, noisy: Tensor, time: float) -> Tensor:
    labels = torch.tensor([label] if guidance == 1 else [label, 0])
    count = len(labels)
    both: Tensor = denoiser(
        noisy.expand(count, -1, -1), torch.full([count], time), labels, control.expand(count, -1, -1)
    )
    return both if guidance == 1 else both[1:].lerp(both[:1], guidance)


def _denoise(velocity: Callable[[Tensor, float], Tensor], noises: list[Tensor], ancestral: bool) -> Tensor:
    """The DDPM posterior at each step. DPM-Solver++(2M) first extrapolates the estimate of the clean value."""
    steps = len(noises) - 1
    angles = [math.pi / 2 * (steps - step) / steps for step in range(steps + 1)]
    noisy, previous = noises[0], noises[0]
    for step in range(steps):
        (signal, spread), (next_signal, next_spread) = ((math.cos(a), math.sin(a)) for a in angles[step : step + 2])
        target = clean = signal * noisy - spread * velocity(noisy, 1 - step / steps)
        if not ancestral and 2 <= step < steps - 1:
            before, now, after = (-math.log(math.tan(angle)) for angle in angles[step - 1 : step + 2])
            target = clean + (clean - previous) * (after - now) / (2 * (now - before))
        beta = 1 - (signal / next_signal) ** 2
        mean = (beta * next_signal * target + next_spread**2 * math.sqrt(1 - beta) * noisy) / spread**2
        noisy, previous = mean + math.sqrt(beta) * next_spread / spread * noises[step + 1], clean
    return noisy
