"""A run's folder: the pack that it started from, and a checkpoint for each stage trained since."""

from pathlib import Path
from typing import Any

import torch

from .pack import Pack


class Run:
    """Stages keep separate files, so that they can train side by side."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.start = folder / "start.safetensors"

    def checkpoint(self, stage: str) -> dict[str, Any] | None:
        """The latest checkpoint of a stage, if it has been trained here."""
        path = self.folder / f"{stage}.pt"
        return torch.load(path, map_location="cpu") if path.exists() else None

    def save(self, stage: str, checkpoint: dict[str, Any]) -> None:
        """Replaces a stage's checkpoint in one step."""
        partial = self.folder / f"{stage}.partial"
        torch.save(checkpoint, partial)
        partial.replace(self.folder / f"{stage}.pt")

    def pack(self) -> Pack:
        """The starting pack with each trained stage's averaged weights, and its tally of training."""
        if not self.start.exists():
            raise ValueError(f"{self.folder} is not a run; create it with `init`")
        pack = Pack.load(self.start)
        for stage in pack.STAGES:
            if checkpoint := self.checkpoint(stage):
                pack.stage(stage).load_state_dict(checkpoint["average"])
                for key, amount in checkpoint["progress"].items():
                    tally = pack.header["training"].setdefault(stage, {})
                    tally[key] = tally.get(key, 0) + round(amount)
        return pack
