"""Chooses which shapes a batch holds."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from .modules import Spec
from .native import DRAW, Shapes

# The share of a class's examples that are art, where it has a procedural family too. The autoencoder must suit any
# art. Where control points could be of either kind, the feature model had better pick the kind that decodes cleanly.
ART_SHARES = {"autoencoder": 0.5, "positions": 0.5, "features": 0.4}
# The share of the autoencoder's examples that come from classes which the pack does not generate.
BACKGROUND_SHARE = 0.25
# Beside a procedural family, art has no more of a class than this for each of its meshes.
MOST_FOR_ONE = 0.015
# This share of a class's art decodes best, and counts fully for the denoisers. The rest would teach blotched props.
CLEAN_SHARE = 0.75


class Catalogue:
    """The classes and the table of shapes that `propsmith dataset` wrote."""

    def __init__(self, folder: Path) -> None:
        manifest = json.loads((folder / "dataset.json").read_bytes())
        self.classes: dict[str, Spec] = {entry["name"]: entry for entry in manifest["classes"]}
        self.columns = {key: np.array([shape[key] for shape in manifest["shapes"]]) for key in manifest["shapes"][0]}
        self.is_lowpoly = "style" in self.columns


class Dataset(Catalogue):
    """A dataset for SLIDE."""

    def __init__(self, folder: Path, skipped: Sequence[str] = (), art_shares: Mapping[str, float] = {}) -> None:
        """The denoisers draw some classes' art by `art_shares`, and never the `skipped` meshes, named by file stem."""
        super().__init__(folder)
        self.shapes, self.art_shares = Shapes(folder), art_shares
        names = [Path(Path(file).stem).stem for file in self.columns["file"]]
        if unknown := set(skipped) - set(names):
            raise ValueError(f"the dataset has no mesh {min(unknown)} to skip")
        self.is_skipped = np.isin(names, skipped)

    def _class_weights(self, name: str, worth: np.ndarray, art_share: float) -> np.ndarray:
        members = worth * (self.columns["class"] == name)
        procedural, art = members * self.columns["procedural"], members * ~self.columns["procedural"]
        art_share = min(art_share, MOST_FOR_ONE * np.count_nonzero(art))
        return uniform((1 - art_share) * uniform(procedural) + art_share * uniform(art))

    def autoencoder_weights(self, classes: list[str], split: str) -> np.ndarray:
        """How likely each shape is to be drawn for the autoencoder."""
        usable = self.columns["split"] == split
        by_class = (self._class_weights(name, usable, ART_SHARES["autoencoder"]) for name in classes)
        named = uniform(sum(by_class, np.zeros(len(usable))))
        background = usable & ~np.isin(self.columns["class"], classes) & (split == "train")
        return uniform((1 - BACKGROUND_SHARE) * named + BACKGROUND_SHARE * uniform(background))

    def generator_weights(
        self, name: str, stage: str, errors: Callable[[np.ndarray], np.ndarray], halves: int = 1
    ) -> np.ndarray:
        """How likely each shape is to be drawn for a denoiser. `errors` says how badly some shapes decode."""
        usable = (self.columns["split"] == "train") & (self.columns["class"] == name) & ~self.is_skipped
        # Mirroring half of a lopsided shape makes nonsense.
        if halves == 1 and 2 * (usable & self.columns["symmetric"]).sum() >= usable.sum():
            usable = usable & self.columns["symmetric"]
        if not usable.any():
            raise ValueError(f"the dataset has no training shape of class {name}")
        worth, art = usable.astype(float), np.flatnonzero(usable & ~self.columns["procedural"])
        if len(art):
            found = errors(art)
            worth[art] = np.minimum(np.quantile(found, CLEAN_SHARE, method="lower") / found, 1) ** 3
        return self._class_weights(name, worth, self.art_shares.get(name, ART_SHARES[stage]))

    def coats(self, networks: Spec, weights: np.ndarray, count: int) -> Tensor:
        """The colours at random points of the painted shapes among some. There may be none."""
        painted = uniform(weights * self.columns["coloured"])
        if not painted.any():
            return torch.empty(0, 3)
        draws = draw(painted, count, np.random.default_rng())
        draws["strength"] = 1
        return self.shapes.draw(draws, {**networks, "cloud_points": 1, "edge_points": 0}, 1)[0][:, 0, 6:]

    def halves(self, networks: Spec, draws: np.ndarray) -> list[Tensor]:
        """The clouds, probes and control points of some draws, and whether each is coloured."""
        coloured = torch.from_numpy(self.columns["coloured"][draws["shape"]]).float()
        return [*self.shapes.draw(draws, networks, networks["cloud_points"]), coloured]


def draw(weights: np.ndarray, size: int, random: np.random.Generator) -> np.ndarray:
    """Draws of unaugmented right halves, each with its own seed."""
    draws = np.zeros(size, DRAW)
    draws["shape"] = random.choice(len(weights), size, p=weights)
    draws["seed"] = random.integers(2**63, size=size)
    return draws


def draw_varied(weights: np.ndarray, size: int, random: np.random.Generator) -> np.ndarray:
    """Draws of either half, varied further than would suit the class."""
    draws = draw(weights, size, random)
    draws["strength"] = random.uniform(0.5, 2.0, size)
    for flag, chance in (("left", 0.5), ("turns", 0.25), ("recolour", 0.25)):
        draws[flag] = random.random(size) < chance
    return draws


def uniform(weights: np.ndarray) -> np.ndarray:
    """The weights as probabilities, or zeros."""
    normalised: np.ndarray = weights / max(weights.sum(), 1e-30)
    return normalised
