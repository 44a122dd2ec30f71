"""The sizes of a new pack's networks. A run that starts from a pack takes that pack's instead."""

from dataclasses import dataclass

from . import patches
from .modules import Spec

HEAD_WIDTH = 32
Level = tuple[int, int]


@dataclass(frozen=True)
class Architecture:
    """The defaults fill a pack of just under 10 MB."""

    control_points: int = 24
    channels: int = 32
    cloud_points: int = 2048
    # Each level's width and blocks, from the cloud's centres to the control points, and from those to the anchors.
    encoder: tuple[Level, Level] = ((96, 2), (192, 2))
    decoder: tuple[Level, Level, Level] = ((192, 3), (128, 2), (96, 3))
    positions: Level = (160, 4)
    features: Level = (192, 5)
    condition: int = 32

    def networks(self) -> Spec:
        """The `networks` of a pack's header."""
        (centres, latent), (coarse, middle, fine) = self.encoder, self.decoder
        abstraction = {"centres": self.cloud_points // 8, "inputs": 6, "hidden": 48, "width": centres[0]}
        transfer = {"inputs": centres[0], "hidden": 128, "width": latent[0]}
        return {
            "control_points": self.control_points,
            "cloud_points": self.cloud_points,
            "edge_points": self.cloud_points * 7 // 16,
            "encoder": [
                {"type": "set_abstraction", **abstraction, "neighbours": 16, "zoom": 12.0},
                *_level(centres, 64.0),
                {"type": "feature_transfer", **transfer, "neighbours": min(24, abstraction["centres"]), "zoom": 5.0},
                *_level(latent, 16.0),
                *_head(latent[0], self.channels),
                {"type": "normalise"},
            ],
            "decoder": [
                {"type": "linear", "inputs": self.channels, "width": coarse[0]},
                *_level(coarse, 16.0),
                _upsampling(coarse[0], middle[0], 4, 0.12),
                *_level(middle, 64.0),
                _upsampling(middle[0], fine[0], 4, 0.05),
                *_level(fine, 64.0),
            ],
            "patch_head": _head(fine[0], patches.CHANNELS),
            "upsampler": [_upsampling(fine[0], 16, 3, 0.04)],
            # A token holds four control points: their order means something, and fewer tokens are far faster.
            "position_denoiser": self._denoiser(
                3, 4, 2.0, attention_blocks(self.positions[1], self.positions[0], 0.0, self.condition)
            ),
            "feature_denoiser": self._denoiser(self.channels, 1, 1.0, _level(self.features, 8.0, self.condition)),
        }

    def _denoiser(self, channels: int, group: int, scale: float, body: list[Spec]) -> Spec:
        width = body[0]["width"]
        sizes = {"channels": channels, "group": group, "scale": scale, "width": width, "condition": self.condition}
        return {**sizes, "temperature": 1.0, "guidance": 1.0, "modules": [*body, *_head(width, channels * group)]}


def attention_blocks(count: int, width: int, falloff: float, condition: int = 0) -> list[Spec]:
    """Modules of the type `attention`."""
    sizes = {"width": width, "heads": width // HEAD_WIDTH, "hidden": 2 * width}
    return [{"type": "attention", **sizes, "falloff": falloff, "condition": condition} for _ in range(count)]


def _level(level: Level, falloff: float, condition: int = 0) -> list[Spec]:
    width, depth = level
    return [{"type": "position", "octaves": 4, "width": width}, *attention_blocks(depth, width, falloff, condition)]


def _upsampling(inputs: int, width: int, factor: int, reach: float) -> Spec:
    return {"type": "point_upsampling", "inputs": inputs, "width": width, "factor": factor, "reach": reach}


def _head(inputs: int, width: int) -> list[Spec]:
    return [{"type": "normalise"}, {"type": "linear", "inputs": inputs, "width": width}]
