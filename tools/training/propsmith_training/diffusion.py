"""The denoiser that both diffusion models use, and its loss: v-prediction on a cosine schedule."""

import math

import torch
from torch import Tensor, nn

from .modules import Context, Exact, Network, Points, Spec, fourier

TIME_OCTAVES = 4
# The share of examples whose class is hidden, which makes classifier-free guidance possible.
CLASS_DROPOUT = 0.08


class Denoiser(nn.Module):
    """Predicts v for the control points of one half of a prop, or of both halves one after the other."""

    def __init__(self, spec: Spec, control_points: int, classes: int) -> None:
        super().__init__()
        width = spec["width"]
        self.group: int = spec["group"]
        self.scale: float = spec["scale"]
        self.input = Exact(spec["channels"] * self.group, width)
        self.slots = nn.Parameter(0.3 * torch.randn(2 * control_points // self.group, width))
        # Row 0 stands for no class.
        self.classes = nn.Parameter(0.5 * torch.randn(classes + 1, width))
        self.time = Exact(3 + 6 * TIME_OCTAVES, width)
        self.condition = nn.Linear(width, spec["condition"])
        self.body = Network(spec["modules"])

    def forward(self, noisy: Tensor, time: Tensor, label: Tensor, control: Tensor) -> Tensor:
        """`time` runs from 0 (clean) to 1 (noise); `label` is a class's index plus 1."""
        level = torch.stack([*signal_and_noise(time), time], -1)
        embedded = self.time(fourier(level, TIME_OCTAVES)) + self.classes[label]
        tokens = self.input(noisy.reshape(len(noisy), -1, self.input.in_features))
        tokens = tokens + self.slots[: tokens.shape[1]] + embedded[:, None]
        output: Points = self.body(Points(control, tokens), Context(condition=self.condition(embedded.relu())))
        return output.features.reshape(noisy.shape)


class DenoisingLoss(nn.Module):
    """The mean squared error of v, over batches that may differ in their number of halves."""

    def __init__(self, denoiser: Denoiser) -> None:
        super().__init__()
        self.denoiser = denoiser

    def forward(self, *batches: list[Tensor]) -> Tensor:
        """Each batch holds clean values, labels and control points."""
        errors = []
        for clean, label, control in batches:
            count, device = len(clean), clean.device
            time = (torch.arange(count, device=device) + torch.rand(count, device=device)) / count
            signal, spread = signal_and_noise(time[:, None, None])
            clean, noise = clean * self.denoiser.scale, torch.randn_like(clean)
            label = label * (torch.rand(count, device=device) > CLASS_DROPOUT)
            predicted = self.denoiser(signal * clean + spread * noise, time, label, control)
            errors.append((predicted - (signal * noise - spread * clean)).square().mean((1, 2)))
        return torch.cat(errors).mean()[None]


def signal_and_noise(time: Tensor) -> tuple[Tensor, Tensor]:
    """The weights of the clean value and of the noise at a time."""
    return (time * (math.pi / 2)).cos(), (time * (math.pi / 2)).sin()
