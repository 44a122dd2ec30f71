"""The sizes of a new pack's networks. A run that starts from a pack takes that pack's instead."""

from dataclasses import dataclass

from . import patches
from .modules import Spec

HEAD_WIDTH = 32


@dataclass(frozen=True)
class Architecture:
    """The defaults fill a pack of just under 10 MB."""

    control_points: int = 24
    channels: int = 32
    cloud_points: int = 1536
    width: int = 192
    anchor_width: int = 96
    condition: int = 64
    # Attention blocks in the encoder, the decoder, at the anchors, and in each denoiser.
    depths: tuple[int, int, int, int] = (2, 3, 2, 4)

    def networks(self) -> Spec:
        """The `networks` of a pack's header."""
        width, anchor_width = self.width, self.anchor_width
        encoder_depth, decoder_depth, anchor_depth, denoiser_depth = self.depths
        abstraction = {"centres": self.cloud_points * 5 // 48, "inputs": 6, "hidden": 48, "width": 96}
        return {
            "control_points": self.control_points,
            "cloud_points": self.cloud_points,
            "edge_points": self.cloud_points * 7 // 16,
            "encoder": [
                {"type": "set_abstraction", **abstraction, "neighbours": 16, "zoom": 12.0},
                {
                    "type": "feature_transfer",
                    "inputs": 96,
                    "hidden": 128,
                    "width": width,
                    "neighbours": 14,
                    "zoom": 5.0,
                },
                _position(width),
                *attention_blocks(encoder_depth, width, 16.0),
                *_head(width, self.channels),
                {"type": "normalise"},
            ],
            "decoder": [
                {"type": "linear", "inputs": self.channels, "width": width},
                _position(width),
                *attention_blocks(decoder_depth, width, 16.0),
                {"type": "point_upsampling", "inputs": width, "width": anchor_width, "factor": 8, "reach": 0.15},
                _position(anchor_width),
                *attention_blocks(anchor_depth, anchor_width, 64.0),
            ],
            "patch_head": _head(anchor_width, patches.CHANNELS),
            "upsampler": [
                {"type": "point_upsampling", "inputs": anchor_width, "width": 16, "factor": 6, "reach": 0.05}
            ],
            # A token holds eight control points: their order means something, and fewer tokens train far faster.
            "position_denoiser": self._denoiser(
                3, 8, 2.0, attention_blocks(denoiser_depth, width, 0.0, self.condition)
            ),
            "feature_denoiser": self._denoiser(
                self.channels, 1, 1.0, [_position(width), *attention_blocks(denoiser_depth, width, 8.0, self.condition)]
            ),
        }

    def _denoiser(self, channels: int, group: int, scale: float, body: list[Spec]) -> Spec:
        sizes = {"channels": channels, "group": group, "scale": scale, "width": self.width, "condition": self.condition}
        return {**sizes, "temperature": 1.0, "guidance": 1.0, "modules": [*body, *_head(self.width, channels * group)]}


def attention_blocks(count: int, width: int, falloff: float, condition: int = 0) -> list[Spec]:
    """Modules of the type `attention`."""
    sizes = {"width": width, "heads": width // HEAD_WIDTH, "hidden": 2 * width}
    return [{"type": "attention", **sizes, "falloff": falloff, "condition": condition} for _ in range(count)]


def _position(width: int) -> Spec:
    return {"type": "position", "octaves": 4, "width": width}


def _head(inputs: int, width: int) -> list[Spec]:
    return [{"type": "normalise"}, {"type": "linear", "inputs": inputs, "width": width}]
