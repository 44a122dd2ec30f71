"""The sizes of a new PolyGen pack's networks, and the layouts that `kernels/src/tokens` fixes."""

from dataclasses import dataclass

from ..architecture import HEAD_WIDTH, attention_blocks
from ..modules import Spec

LAST = 254
STYLES = ("raw", "fragment", "procedural", "fitted")
CONTEXT_TOKENS = 64
CONTEXT_INPUTS = {"picture": 128, "voxels": 216}
VERTEX_FEATURES, VERTEX_KINDS, VERTEX_KEY, COPIES = 128, 5, 32, 3
POINT_FEATURES, FACE_FEATURES, FACE_KEY, HINTS, PALETTE = 111, 57, 64, 16, 256


@dataclass(frozen=True)
class PolygenArchitecture:
    """The defaults fill a pack of just under 10 MB."""

    vertex_width: int = 192
    vertex_hidden: int = 512
    context_width: int = 128
    face_width: int = 128
    # Blocks in the vertex model, in each encoder of a condition, and in the face model's encoder and decoder.
    depths: tuple[int, int, int, int] = (6, 2, 3, 3)

    def networks(self) -> Spec:
        """The `networks` of a pack's header."""
        vertex_depth, context_depth, encoder_depth, decoder_depth = self.depths
        sampling = {"temperature": 1.0, "nucleus": 0.9}
        return {
            "vertex_model": {
                "width": self.vertex_width,
                "blocks": _causal_blocks(vertex_depth, self.vertex_width, self.vertex_hidden),
                "axis_hidden": self.vertex_hidden // 2,
                "context_width": self.context_width,
                "context": [*attention_blocks(context_depth, self.context_width, 0.0), {"type": "normalise"}],
                **sampling,
            },
            "face_model": {
                "width": self.face_width,
                "encoder": [*attention_blocks(encoder_depth, self.face_width, 16.0), {"type": "normalise"}],
                "blocks": _causal_blocks(decoder_depth, self.face_width, 3 * self.face_width),
                **sampling,
            },
        }


def _causal_blocks(count: int, width: int, hidden: int) -> list[Spec]:
    return [{"heads": width // HEAD_WIDTH, "hidden": hidden} for _ in range(count)]
