"""The sizes of a new pack's networks. A run that starts from a pack takes that pack's instead."""

from . import patches
from .modules import Spec

CONTROL_POINTS = 24
CHANNELS = 20
WIDTH = 192
ANCHOR_WIDTH = 96
CONDITION = 64


def _blocks(count: int, width: int, falloff: float, condition: int = 0) -> list[Spec]:
    sizes = {"width": width, "heads": width // 32, "hidden": 2 * width, "falloff": falloff, "condition": condition}
    return [{"type": "attention", **sizes} for _ in range(count)]


def _position(width: int) -> Spec:
    return {"type": "position", "octaves": 4, "width": width}


def _head(inputs: int, width: int) -> list[Spec]:
    return [{"type": "normalise"}, {"type": "linear", "inputs": inputs, "width": width}]


def _denoiser(channels: int, group: int, scale: float, body: list[Spec]) -> Spec:
    sizes = {"channels": channels, "group": group, "scale": scale, "width": WIDTH, "condition": CONDITION}
    return {**sizes, "temperature": 1.0, "modules": [*body, *_head(WIDTH, channels * group)]}


def default() -> Spec:
    """The `networks` of a pack's header."""
    abstraction = {"centres": 128, "inputs": 6, "hidden": 32, "width": 64, "neighbours": 12, "zoom": 12.0}
    transfer = {"inputs": 64, "hidden": 96, "width": WIDTH, "neighbours": 12, "zoom": 5.0}
    return {
        "control_points": CONTROL_POINTS,
        "cloud_points": 1024,
        "encoder": [
            {"type": "set_abstraction", **abstraction},
            {"type": "feature_transfer", **transfer},
            _position(WIDTH),
            *_blocks(2, WIDTH, 16.0),
            *_head(WIDTH, CHANNELS),
            {"type": "normalise"},
        ],
        "decoder": [
            {"type": "linear", "inputs": CHANNELS, "width": WIDTH},
            _position(WIDTH),
            *_blocks(3, WIDTH, 16.0),
            {"type": "point_upsampling", "inputs": WIDTH, "width": ANCHOR_WIDTH, "factor": 8, "reach": 0.15},
            _position(ANCHOR_WIDTH),
            *_blocks(1, ANCHOR_WIDTH, 64.0),
        ],
        "patch_head": _head(ANCHOR_WIDTH, patches.CHANNELS),
        "upsampler": [{"type": "point_upsampling", "inputs": ANCHOR_WIDTH, "width": 16, "factor": 6, "reach": 0.05}],
        # A token holds eight control points: their order means something, and fewer tokens train far faster.
        "position_denoiser": _denoiser(3, 8, 2.0, _blocks(4, WIDTH, 0.0, CONDITION)),
        "feature_denoiser": _denoiser(CHANNELS, 1, 1.0, [_position(WIDTH), *_blocks(4, WIDTH, 8.0, CONDITION)]),
    }
