"""Reads and writes packs. `docs/formats.md` describes the file."""

import json
import zlib
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor, nn

from .architecture import Architecture
from .autoencoder import Autoencoder
from .diffusion import Denoiser
from .modules import Spec

FORMAT = 1
DENOISERS = {"positions": "position_denoiser", "features": "feature_denoiser"}
# The decoder stage goes on from the autoencoder's with the encoder frozen, so the denoisers stay valid.
STAGES = ("autoencoder", "decoder", *DENOISERS)


class Pack:
    """A header and the networks that it describes, by training stage."""

    def __init__(self, header: Spec) -> None:
        self.header = header
        networks, classes = header["networks"], len(header["classes"])
        self.autoencoder = Autoencoder(networks)
        self.denoisers = {
            stage: Denoiser(networks[name], networks["control_points"], classes) for stage, name in DENOISERS.items()
        }

    @staticmethod
    def untrained(classes: list[Spec], architecture: Architecture) -> "Pack":
        """A pack of random weights."""
        identity = {"format": FORMAT, "generator": "slide", "credits": "", "training": {}}
        return Pack({**identity, "networks": architecture.networks(), "classes": classes})

    @property
    def class_names(self) -> list[str]:
        """The classes, in the order of their labels."""
        return [entry["name"] for entry in self.header["classes"]]

    def stage(self, stage: str) -> nn.Module:
        """The networks that one stage trains."""
        return self.denoisers.get(stage, self.autoencoder)

    def tensors(self) -> dict[str, Tensor]:
        """Every weight under its name in the file. The tensors share the networks' memory."""
        tensors = dict(self.autoencoder.state_dict())
        for stage, name in DENOISERS.items():
            tensors |= self.denoisers[stage].state_dict(prefix=f"{name}.")
        return tensors

    def with_classes(self, classes: list[Spec]) -> "Pack":
        """A copy with other classes. One that this pack lacks starts from the weights for no class."""
        copy = Pack({**self.header, "classes": classes})
        rows = [0] + [self.class_names.index(name) + 1 if name in self.class_names else 0 for name in copy.class_names]
        own = self.tensors()
        for name, tensor in copy.tensors().items():
            tensor.copy_(own[name][rows] if name.endswith(".classes") else own[name])
        return copy

    @staticmethod
    def load(path: Path) -> "Pack":
        """Reads a pack, widening its weights to f32."""
        try:
            with safe_open(path, "pt") as file:
                metadata = file.metadata() or {}
        except SafetensorError as error:
            raise ValueError(f"{path} is not a pack: {error}") from error
        stored = load_file(path)
        if "propsmith" not in metadata or metadata.get("crc32") != _checksum(metadata["propsmith"], stored):
            raise ValueError(f"{path} is damaged, or is not a pack")
        header = json.loads(metadata["propsmith"])
        if header["format"] != FORMAT:
            raise ValueError(f"{path} has format {header['format']}, and this trainer reads format {FORMAT}")
        pack = Pack(header)
        for name, tensor in pack.tensors().items():
            tensor.copy_(stored[name])
        return pack

    def save(self, path: Path) -> None:
        """Writes the pack with fp16 weights."""
        tensors = {name: tensor.to("cpu", torch.float16) for name, tensor in self.tensors().items()}
        if broken := [name for name, tensor in tensors.items() if not tensor.isfinite().all()]:
            raise ValueError(f"{broken[0]} is not finite at half precision")
        header = json.dumps(self.header, separators=(",", ":"))
        partial = path.with_name(path.name + ".partial")
        partial.write_bytes(save(tensors, {"propsmith": header, "crc32": _checksum(header, tensors)}))
        partial.replace(path)


def _checksum(header: str, tensors: dict[str, Tensor]) -> str:
    contents = b"".join([header.encode(), *(tensors[name].numpy().tobytes() for name in sorted(tensors))])
    return f"{zlib.crc32(contents):08x}"
