"""Chooses which shapes a batch holds."""

import json
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from . import dragging
from .autoencoder import Examples
from .modules import Spec, gather
from .native import DRAW, Shapes, fps

# The share of a class's examples that come from its procedural family, where it has one. The autoencoder must suit any
# art. Where control points could be of either kind, the feature model had better pick the kind that decodes cleanly.
PROCEDURAL_SHARES = {"autoencoder": 0.5, "positions": 0.65, "features": 0.82}
# The share of the autoencoder's examples that come from classes which the pack does not generate.
BACKGROUND_SHARE = 0.2
# The share of the autoencoder's examples whose control points are dragged.
EDITED_SHARE = 0.125
PROBES = 1280


class Catalogue:
    """The classes and the table of shapes that `propsmith dataset` wrote."""

    def __init__(self, folder: Path) -> None:
        manifest = json.loads((folder / "dataset.json").read_bytes())
        self.classes: dict[str, Spec] = {entry["name"]: entry for entry in manifest["classes"]}
        self.columns = {key: np.array([shape[key] for shape in manifest["shapes"]]) for key in manifest["shapes"][0]}
        self.is_lowpoly = "style" in self.columns


class Dataset(Catalogue):
    """A dataset for SLIDE."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.shapes = Shapes(folder)

    def _class_weights(self, name: str, usable: np.ndarray, procedural_share: float) -> np.ndarray:
        members = usable & (self.columns["class"] == name)
        procedural, art = members & self.columns["procedural"], members & ~self.columns["procedural"]
        return uniform(procedural_share * uniform(procedural) + (1 - procedural_share) * uniform(art))

    def autoencoder_weights(self, classes: list[str], split: str) -> np.ndarray:
        """How likely each shape is to be drawn for the autoencoder."""
        usable = self.columns["split"] == split
        by_class = (self._class_weights(name, usable, PROCEDURAL_SHARES["autoencoder"]) for name in classes)
        named = uniform(sum(by_class, np.zeros(len(usable))))
        background = usable & ~np.isin(self.columns["class"], classes) & (split == "train")
        return uniform((1 - BACKGROUND_SHARE) * named + BACKGROUND_SHARE * uniform(background))

    def generator_weights(self, name: str, stage: str) -> np.ndarray:
        """How likely each shape is to be drawn as an example of a class for a denoiser."""
        usable = (self.columns["split"] == "train") & (self.columns["class"] == name)
        # Mirroring half of a lopsided shape makes nonsense, and unpainted meshes would teach grey props.
        for wanted in (self.columns["symmetric"] | (not self.classes[name]["symmetric"]), self.columns["coloured"]):
            if 2 * (usable & wanted).sum() >= usable.sum():
                usable = usable & wanted
        if not usable.any():
            raise ValueError(f"the dataset has no training shape of class {name}")
        return self._class_weights(name, usable, PROCEDURAL_SHARES[stage])

    def autoencoder_batch(
        self, networks: Spec, weights: np.ndarray, size: int, random: np.random.Generator, augment: bool
    ) -> Examples:
        """Halves of shapes drawn by `weights`."""
        draws = draw(weights, size, random)
        draws["left"] = random.random(size) < 0.5
        if augment:
            draws["strength"] = random.uniform(0.5, 2.0, size)
            draws["turns"] = random.random(size) < 0.15
            draws["recolour"] = random.random(size) < 0.25
        count = networks["control_points"]
        cloud, probes, control = self.shapes.draw(draws, networks, PROBES)
        noise = torch.zeros(size, count, networks["feature_denoiser"]["channels"])
        moves = torch.zeros_like(control)
        target = cloud[:, : networks["cloud_points"] - networks.get("edge_points", 0), :3].clone()
        if augment:
            # Users may place control points themselves, so some shapes get them on the surface instead.
            control[:1] = gather(cloud[:1, :, :3], fps(cloud[:1, :, :3], count))
            control = jitter(control, 0.03)
            noise = jitter(noise, 0.3)
            edited = slice(size - max(1, round(size * EDITED_SHARE)), size)
            moves[edited] = dragging.random_moves(control[edited])
            target[edited] = dragging.bend(target[edited], control[edited], moves[edited])[0]
            probes[edited] = dragging.bend_probes(probes[edited], control[edited], moves[edited])
        coloured = torch.from_numpy(self.columns["coloured"][draws["shape"]]).float()
        return Examples(cloud, control, noise, moves, target, probes, coloured)


def draw(weights: np.ndarray, size: int, random: np.random.Generator) -> np.ndarray:
    """Draws of unaugmented right halves, each with its own seed."""
    draws = np.zeros(size, DRAW)
    draws["shape"] = random.choice(len(weights), size, p=weights)
    draws["seed"] = random.integers(2**63, size=size)
    return draws


def jitter(values: Tensor, most: float) -> Tensor:
    """Adds Gaussian noise whose deviation differs from shape to shape."""
    return values + torch.randn_like(values) * torch.rand(len(values), 1, 1, device=values.device) * most


def uniform(weights: np.ndarray) -> np.ndarray:
    """The weights as probabilities, or zeros."""
    normalised: np.ndarray = weights / max(weights.sum(), 1e-30)
    return normalised
