"""Writes a tiny PolyGen pack of random weights, a batch, and PyTorch's uncached outputs for it."""

import sys
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor

from ..native import Polygons
from ..pack import PolygenPack
from .architecture import CONTEXT_INPUTS, CONTEXT_TOKENS, PolygenArchitecture
from .stages import Batch, Meshes

TINY = PolygenArchitecture(vertex_width=64, vertex_hidden=32, context_width=32, face_width=32, depths=(2, 1, 1, 2))
# Only one score in so many is kept.
STRIDE = 7


def _inputs(arrays: dict[str, Tensor], model: str) -> Batch:
    return {name.removeprefix(f"{model}."): array for name, array in arrays.items() if name.startswith(f"{model}.")}


@torch.no_grad()
def outputs(pack: PolygenPack, arrays: dict[str, Tensor]) -> dict[str, Tensor]:
    """The scores at every step and the total bits, of the vertex model under each condition, and of the face model."""
    found = {}
    for condition in ("none", *CONTEXT_INPUTS):
        batch = _inputs(arrays, "vertices")
        if condition != "none":
            values = torch.arange(CONTEXT_TOKENS * CONTEXT_INPUTS[condition])
            batch[condition] = (values * values % 11 / 10).view(1, CONTEXT_TOKENS, -1)
        for place, (scores, _) in enumerate(pack.vertex_model.scores(batch)):
            found[f"{condition}.scores.{place}"] = scores.flatten()[::STRIDE]
        found[f"{condition}.bits"] = pack.vertex_model(batch).sum()
    batch = _inputs(arrays, "faces")
    found |= {
        "face.scores": pack.face_model.scores(batch)[0].flatten()[::STRIDE],
        "face.bits": pack.face_model(batch)[..., 0].sum(),
    }
    return {name: tensor.contiguous() for name, tensor in found.items()}


def main(dataset: Path, folder: Path) -> None:
    """Writes `tiny-polygen.safetensors` and `expected-polygen.safetensors`, from a procedural table."""
    torch.manual_seed(0)
    pack = PolygenPack.untrained(
        [{"name": "table", "metres": 1.0, "symmetric": True}], Polygons(dataset).palette(), TINY
    )
    for tensor in pack.tensors().values():
        tensor.add_(0.1 * torch.randn_like(tensor))
    pack.save(folder / "tiny-polygen.safetensors")
    meshes = Meshes(dataset, pack)
    shape = np.flatnonzero(meshes.columns["procedural"] & (meshes.labels == 1))[:1]
    batches = {"vertices": meshes.groups(shape, "none", 1, None)[0], "faces": meshes.groups(shape, None, 1, None)[0]}
    arrays = {f"{model}.{name}": array.clone() for model, batch in batches.items() for name, array in batch.items()}
    found = outputs(PolygenPack.load(folder / "tiny-polygen.safetensors"), arrays)
    save_file(arrays | found, folder / "expected-polygen.safetensors")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
