"""Reads and writes packs. `docs/formats.md` describes the file."""

import json
import zlib
from pathlib import Path
from typing import ClassVar, Self

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor, nn

from .architecture import Architecture
from .autoencoder import Autoencoder
from .diffusion import Denoiser
from .modules import Spec
from .polygen.architecture import PolygenArchitecture
from .polygen.face import FaceModel
from .polygen.vertex import VertexModel

FORMAT = 1
DENOISERS = {"positions": "position_denoiser", "features": "feature_denoiser"}
POLYGEN_MODELS = {"vertices": "vertex_model", "faces": "face_model"}


class Pack:
    """A header and the networks that it describes."""

    # The stages in the order that they apply, each with the name of its network in the file.
    STAGES: ClassVar[dict[str, str]]

    def __init__(self, header: Spec) -> None:
        self.header = header
        self.networks: dict[str, nn.Module] = {}

    @property
    def class_names(self) -> list[str]:
        """The classes, in the order of their labels."""
        return [entry["name"] for entry in self.header["classes"]]

    def stage(self, stage: str) -> nn.Module:
        """The networks that one stage trains."""
        return self.networks[self.STAGES[stage]]

    def tensors(self) -> dict[str, Tensor]:
        """Every weight under its name in the file. The tensors share the networks' memory."""
        states = (network.state_dict(prefix=name and f"{name}.") for name, network in self.networks.items())
        return {name: tensor for state in states for name, tensor in state.items()}

    def with_classes(self, classes: list[Spec]) -> Self:
        """A copy with other classes. One that this pack lacks starts from the weights for no class."""
        copy = type(self)({**self.header, "classes": classes})
        rows = [0] + [self.class_names.index(name) + 1 if name in self.class_names else 0 for name in copy.class_names]
        own = self.tensors()
        for name, tensor in copy.tensors().items():
            tensor.copy_(own[name][rows] if name.endswith(".classes") else own[name])
        return copy

    @classmethod
    def load(cls, path: Path) -> Self:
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
        pack = (PolygenPack if header["generator"] == "polygen" else SlidePack)(header)
        if not isinstance(pack, cls):
            raise ValueError(f"{path} is a pack of the other generator")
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


class SlidePack(Pack):
    """The autoencoder and two denoisers."""

    # The decoder stage goes on from the autoencoder's with the encoder frozen, so the denoisers stay valid.
    STAGES: ClassVar = {"autoencoder": "", "decoder": "", **DENOISERS}

    def __init__(self, header: Spec) -> None:
        super().__init__(header)
        networks, classes = header["networks"], len(header["classes"])
        self.autoencoder = Autoencoder(networks)
        self.denoisers = {
            stage: Denoiser(networks[name], networks["control_points"], classes) for stage, name in DENOISERS.items()
        }
        self.networks = {"": self.autoencoder, **{name: self.denoisers[stage] for stage, name in DENOISERS.items()}}

    @staticmethod
    def untrained(classes: list[Spec], architecture: Architecture) -> "SlidePack":
        """A pack of random weights."""
        return SlidePack(_header("slide", classes, architecture.networks()))


class PolygenPack(Pack):
    """The vertex model and the face model."""

    STAGES: ClassVar = POLYGEN_MODELS

    def __init__(self, header: Spec) -> None:
        super().__init__(header)
        networks, classes = header["networks"], len(header["classes"])
        self.vertex_model = VertexModel(networks["vertex_model"], classes)
        self.face_model = FaceModel(networks["face_model"], classes)
        self.networks = {"vertex_model": self.vertex_model, "face_model": self.face_model}

    @staticmethod
    def untrained(classes: list[Spec], palette: list[list[int]], architecture: PolygenArchitecture) -> "PolygenPack":
        """A pack of random weights."""
        return PolygenPack(_header("polygen", classes, {**architecture.networks(), "palette": palette}))

    def tensors(self) -> dict[str, Tensor]:
        self.vertex_model.fold()
        return {name: tensor for name, tensor in super().tensors().items() if not name.endswith(".smooth")}


def _header(generator: str, classes: list[Spec], networks: Spec) -> Spec:
    identity = {"format": FORMAT, "generator": generator, "credits": "", "training": {}}
    return {**identity, "networks": networks, "classes": classes}


def _checksum(header: str, tensors: dict[str, Tensor]) -> str:
    contents = b"".join([header.encode(), *(tensors[name].numpy().tobytes() for name in sorted(tensors))])
    return f"{zlib.crc32(contents):08x}"
