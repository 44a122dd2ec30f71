"""What the two PolyGen stages train on."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from ..data import Catalogue, uniform
from ..loop import Task, device
from ..native import Polygons
from ..pack import PolygenPack
from .architecture import CONTEXT_INPUTS, STYLES

Batch = dict[str, Tensor]
# The share of a class's regular examples that are fitted to art, where it has any.
FITTED_SHARE = 0.45
# Beside a procedural family, no one design takes more of its class than this.
MOST_FOR_ONE = 0.02
# This share of a procedural family is drawn by the votes of the art, which gives its props the art's proportions.
VOTED_SHARE = 0.5
# The share of regular examples that are of other classes, without and with a guide. They teach any shape.
STRANGER_SHARES = (0.1, 0.35)
# A fitted mesh with more vertices is drawn less often, since each one is a chance to go wrong.
SHORT = 48
# A step holds one group of each kind: whether it is regular, its condition, and its share of the step's tokens.
GROUPS: dict[str, list[tuple[bool, str | None, float]]] = {
    "vertices": [
        (False, "none", 0.16),
        (True, "none", 0.28),
        (True, "none", 0.28),
        (True, "voxels", 0.15),
        (True, "picture", 0.13),
    ],
    "faces": [(False, None, 0.3), (True, None, 0.25), (True, None, 0.25), (True, None, 0.2)],
}
# The share of examples whose class is hidden. It is larger where a picture or voxels show the class anyway.
CLASS_DROPOUT = {None: 0.1, "none": 0.04, "voxels": 0.5, "picture": 0.5}
# Dropout on what each block adds, for raw art. It is scarce, and would be learned by heart.
RAW_DROPOUT = 0.12
# At least so many examples are drawn at once, and batched with those of their own length.
POOL = 600
# The first vertices decide what a prop becomes, so in training they count for this much more.
OPENING_WEIGHT = 3.0
LOSS_WEIGHTS = {"raw": 0.04, "regular": 0.2, "colour": 0.05}


def fitted_share(catalogue: Catalogue, name: str) -> float:
    """The share of a class's regular examples that are fitted to art."""
    own = catalogue.columns["style"][(catalogue.columns["class"] == name) & (catalogue.columns["split"] == "train")]
    if not np.isin(own, ["fitted", "procedural"]).any():
        raise ValueError(f"no mesh of class {name} has a regular form; leave it out with --classes")
    return min(FITTED_SHARE, MOST_FOR_ONE * int((own == "fitted").sum())) if "procedural" in own else 1.0


class Meshes(Catalogue):
    """What `propsmith dataset --lowpoly` wrote."""

    def __init__(self, folder: Path, pack: PolygenPack, emphasis: Sequence[str] = ()) -> None:
        super().__init__(folder)
        if "votes" not in self.columns:
            raise ValueError(f"the dataset in {folder} has no votes; build it again")
        self.polygons, self.pack, self.drawn = Polygons(folder), pack, [*pack.class_names, *emphasis]
        labels = {name: label for label, name in enumerate(pack.class_names, 1)}
        self.labels = np.array([labels.get(name, 0) for name in self.columns["class"]])

    def weights(self, regular: bool, guided: bool = False) -> np.ndarray:
        """How likely each mesh is to be drawn."""
        usable, style = self.columns["split"] == "train", self.columns["style"]
        if not regular:
            return uniform(usable * ((style == "raw") + 0.4 * (style == "fragment")))
        # Unpainted meshes would teach grey props.
        fitted = (style == "fitted") * np.where(self.columns["coloured"], 1.0, 0.3)
        fitted *= np.minimum(SHORT / self.columns["vertex_steps"], 1) ** 2
        weights = np.zeros(len(usable))
        for name in self.drawn:
            own = usable & (self.columns["class"] == name)
            share = fitted_share(self, name)
            voted, members = uniform(own * self.columns["votes"]), uniform(own & (style == "procedural"))
            procedural = uniform(VOTED_SHARE * voted + (1 - VOTED_SHARE) * members)
            weights += uniform(share * uniform(own * fitted) + (1 - share) * procedural)
        strangers = STRANGER_SHARES[guided]
        return uniform((1 - strangers) * uniform(weights) + strangers * uniform(usable * (self.labels == 0) * fitted))

    def groups(self, shapes: np.ndarray, condition: str | None, tokens: int, seed: int | None) -> list[Batch]:
        """The arrays of some meshes, which a seed augments, in groups of at most so many tokens."""
        order = {"shapes": shapes.tolist(), "seed": seed, "condition": condition, "tokens": tokens}
        groups = self.polygons.batches({**order, "palette": self.pack.header["networks"]["palette"]})
        for group in groups:
            members, group["styles"], group["vertices"] = group.pop("about").unbind(1)
            is_shown = torch.rand(len(members)) >= CLASS_DROPOUT[condition] * (seed is not None)
            is_whole = group["styles"] != STYLES.index("fragment")
            group["labels"] = torch.from_numpy(self.labels)[members] * (is_shown & is_whole)
        return groups

    def stream(self, regular: bool, condition: str | None, tokens: int) -> Iterator[Batch]:
        """Endless augmented groups. A thread prepares the next ones meanwhile."""
        weights, random = self.weights(regular, condition in CONTEXT_INPUTS), np.random.default_rng()
        # A small dataset may lack one form, and the other then takes its place.
        weights = weights if weights.any() else self.weights(not regular)

        def pool() -> list[Batch]:
            shapes = random.choice(len(weights), max(POOL, tokens // 3), p=weights)
            groups = self.groups(shapes, condition, tokens, int(random.integers(2**63)))
            dropout = {} if regular else {"kept": torch.tensor(1 - RAW_DROPOUT)}
            return [groups[index] | dropout for index in random.permutation(len(groups))]

        with ThreadPoolExecutor(1) as thread:
            pending = thread.submit(pool)
            while True:
                groups, pending = pending.result(), thread.submit(pool)
                yield from groups


class BitsPerVertex(nn.Module):
    """The terms of `LOSS_WEIGHTS`, over groups that differ in length and condition."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, *groups: Batch) -> Tensor:
        bits, vertices = torch.zeros(3, device=device()), torch.zeros(3, device=device())
        for group in groups:
            tokens = self.model(group)
            if "kinds" in group and torch.is_grad_enabled():
                tokens = tokens * (1 + OPENING_WEIGHT * 0.8 ** torch.arange(tokens.shape[1], device=device()))[:, None]
            each, is_regular = tokens.sum(1), group["styles"] >= STYLES.index("procedural")
            shape, colour = (each[:, 0], each[:, 1]) if "hints" in group else (each.sum(1), 0 * each[:, 0])
            members = torch.stack([~is_regular, is_regular, is_regular])
            bits = bits + (torch.stack([shape, shape, colour]) * members).sum(1)
            vertices += (group["vertices"] * members).sum(1)
        return bits / vertices.clamp(min=1)


def task(pack: PolygenPack, folder: Path, stage: str, tokens: int, rate: float, emphasis: Sequence[str]) -> Task:
    """Next-token prediction, with `tokens` steps of the model in each batch."""
    meshes, loss = Meshes(folder, pack, emphasis), BitsPerVertex(pack.stage(stage))
    streams = [
        meshes.stream(regular, condition, max(1, int(share * tokens))) for regular, condition, share in GROUPS[stage]
    ]
    condition = GROUPS[stage][0][1]
    held_out = np.flatnonzero((meshes.columns["split"] == "validation") & (meshes.columns["style"] != "fragment"))
    groups = meshes.groups(held_out, condition, tokens // 4, None)

    @torch.no_grad()
    def validate() -> str:
        terms = loss(*({name: array.to(device()) for name, array in group.items()} for group in groups))
        return f"; validation raw {terms[0]:.3f} fitted {terms[1]:.3f}" if groups else ""

    return Task(
        stage, loss.model, loss, LOSS_WEIGHTS, lambda: [next(stream) for stream in streams], tokens, rate, validate
    )
