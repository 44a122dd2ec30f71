"""Writes a tiny pack of random weights and PyTorch's outputs for it, which the SDK's tests must reproduce."""

import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor

from . import patches
from .architecture import Architecture
from .modules import Context
from .pack import DENOISERS, SlidePack
from .sampling import sample_latent

TINY = Architecture(8, 5, 128, ((32, 1), (64, 1)), ((64, 1), (32, 1), (32, 1)), (32, 1), (64, 1))
CLASSES = [{"name": "even", "metres": 1.0, "symmetric": True}, {"name": "odd", "metres": 2.0, "symmetric": False}]
SEED = 2**40 + 7
STEPS = 5


@torch.no_grad()
def outputs(pack: SlidePack) -> dict[str, Tensor]:
    """Inputs and outputs of every network."""
    random = torch.Generator().manual_seed(1)

    def uniform(*shape: int) -> Tensor:
        return torch.rand(1, *shape, generator=random) * 2 - 1

    cloud, control = uniform(TINY.cloud_points, 9), uniform(TINY.control_points, 3)
    features = pack.autoencoder.encode(cloud, control)
    anchors, surface = pack.autoencoder.decode(control, features)
    # The runtime blends the two halves near x = 0.
    queries = uniform(50, 3) * torch.tensor([0.4, 1, 1]) + torch.tensor([0.5, 0, 0])
    found = {"cloud.positions": cloud[..., :3], "cloud.features": cloud[..., 3:], "control": control}
    found |= {"features": features, "dense": pack.autoencoder.upsampler(anchors, Context()).positions}
    found |= {"queries": queries, **patches.evaluate(surface, queries)._asdict()}
    for stage, name in DENOISERS.items():
        both, noisy = uniform(16, 3), uniform(16, pack.header["networks"][name]["channels"])
        velocity = pack.denoisers[stage](noisy, torch.tensor([0.5]), torch.tensor([2]), both)
        found |= {f"{name}.control": both, f"{name}.noisy": noisy, f"{name}.velocity": velocity}
    for name, sampler in (("even", "dpm"), ("odd", "dpm"), ("even", "ancestral")):
        sampled = sample_latent(pack, name, SEED, STEPS, sampler == "ancestral")
        found[f"{name}.{sampler}.control"], found[f"{name}.{sampler}.features"] = sampled
    return {name: tensor.contiguous() for name, tensor in found.items()}


def main(folder: Path) -> None:
    """Writes `tiny.safetensors` and `expected.safetensors`."""
    torch.manual_seed(0)
    pack = SlidePack.untrained(CLASSES, TINY)
    pack.header["networks"]["feature_denoiser"] |= {"temperature": 0.75, "guidance": 1.5}
    # Layers that start at zero would hide a mistake.
    for tensor in pack.tensors().values():
        tensor.add_(0.03 * torch.randn_like(tensor))
    pack.save(folder / "tiny.safetensors")
    save_file(outputs(SlidePack.load(folder / "tiny.safetensors")), folder / "expected.safetensors")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
