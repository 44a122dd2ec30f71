"""Calls the Rust routines for sampling, augmentation, nearest neighbours and farthest points."""

import ctypes
import functools
import json
import subprocess
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from safetensors.torch import load
from torch import Tensor

# Matches `Draw` in native/src/lib.rs.
DRAW = np.dtype(
    [("seed", "u8"), ("shape", "u4"), ("strength", "f4"), ("left", "?"), ("turns", "?"), ("recolour", "?")],
    align=True,
)


@functools.cache
def _library() -> ctypes.CDLL:
    training = Path(__file__).resolve().parents[1]
    # A machine without Rust can be given a library that was built elsewhere.
    prebuilt = training / "libpropsmith_training.so"
    if prebuilt.exists():
        return ctypes.CDLL(str(prebuilt))
    command = ["cargo", "build", "--release", "--package=propsmith-training", "--message-format=json"]
    lines = subprocess.run(command, cwd=training, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    built = (json.loads(line) for line in lines)
    return ctypes.CDLL(next(m["filenames"][0] for m in built if m.get("target", {}).get("kind") == ["cdylib"]))


def call(name: str, *arguments: int | Tensor) -> None:
    """Runs a Rust function on counts and contiguous tensors."""
    words = (ctypes.c_size_t(a.data_ptr() if isinstance(a, Tensor) else a) for a in arguments)
    getattr(_library(), name)(*words)


class _Dataset:
    """A dataset that Rust holds, under the prefix of its functions."""

    PREFIX: ClassVar[str]

    def __init__(self, folder: Path) -> None:
        opener = getattr(_library(), f"{self.PREFIX}_open")
        opener.restype = ctypes.c_size_t
        self._handle: int = opener(bytes(folder))
        if not self._handle:
            raise ValueError(f"cannot open the dataset in {folder}")

    def __del__(self) -> None:
        if getattr(self, "_handle", 0):
            call(f"{self.PREFIX}_close", self._handle)


class Shapes(_Dataset):
    """The shapes of a dataset for SLIDE."""

    PREFIX = "dataset"

    def draw(self, draws: np.ndarray, networks: dict[str, Any], probes: int) -> tuple[Tensor, Tensor, Tensor]:
        """Surface points, distance probes and control points of one half-shape for each draw."""
        draws, batch = np.ascontiguousarray(draws, DRAW), len(draws)
        points, controls = networks["cloud_points"], networks["control_points"]
        cloud, probed = torch.empty(batch, points, 9), torch.empty(batch, probes, 10)
        control = torch.empty(batch, controls, 3)
        outputs = (cloud, points, networks.get("edge_points", 0), probed, probes, control, controls)
        call("dataset_draw", self._handle, draws.ctypes.data, batch, *outputs)
        return cloud, probed, control


class Polygons(_Dataset):
    """The meshes of a low-poly dataset."""

    PREFIX = "lowpoly"

    def _fetch(self, name: str, *arguments: bytes) -> list[bytes]:
        received: list[bytes] = []
        receiver = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_size_t)
        receive = receiver(lambda start, length: received.append(ctypes.string_at(start, length)))
        getattr(_library(), name)(ctypes.c_size_t(self._handle), *arguments, receive)
        return received

    def palette(self) -> list[list[int]]:
        """Colours that suit the meshes."""
        colours: list[list[int]] = np.frombuffer(self._fetch("lowpoly_palette")[0], np.uint8).reshape(-1, 3).tolist()
        return colours

    def batches(self, order: dict[str, Any]) -> list[dict[str, Tensor]]:
        """The arrays for an `Order` of `tools/dataset/src/lowpoly/batch.rs`."""
        return [load(file) for file in self._fetch("lowpoly_batches", json.dumps(order).encode())]
