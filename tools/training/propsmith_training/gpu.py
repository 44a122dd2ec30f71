"""Keeps a GPU busy. These networks are so small that launching their kernels one by one would take most of the time."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import torch
from torch import Tensor

# A reservoir holds so many chunks of so many examples.
CHUNKS, CHUNK = 24, 512


def replayed(step: Callable[[], Tensor]) -> Callable[[], Tensor]:
    """Runs a step twice, and returns it as a CUDA graph. Its sizes must be fixed, and its inputs on the device."""
    graph, stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        step()
        step()
    with torch.cuda.graph(graph, stream=stream):
        output = step()
    earlier, later = torch.cuda.Event(blocking=True), torch.cuda.Event(blocking=True)

    def replay() -> Tensor:
        nonlocal earlier, later
        graph.replay()
        earlier, later = later, earlier
        later.record()
        # Staying one step ahead hides the host's work, and keeps its clock true.
        earlier.synchronize()
        return output.clone()

    # The graph reads the step's tensors by address, so they must live as long as it does.
    vars(replay)["step"] = step
    return replay


class Reservoir:
    """Examples on the device, which a thread replaces as fast as it can. A GPU trains faster, and sees some twice."""

    def __init__(self, draw: Callable[[int], Sequence[Tensor]], device: torch.device) -> None:
        self._draw = lambda: [column.pin_memory() for column in draw(CHUNK)]
        chunks = ([column.to(device) for column in draw(CHUNK)] for _ in range(CHUNKS))
        self.columns = [torch.cat(column) for column in zip(*chunks, strict=True)]
        self._thread, self._replaced = ThreadPoolExecutor(1), 0
        self._pending: Future[list[Tensor]] | None = None

    def refresh(self) -> None:
        """Replaces the oldest chunk, if a new one is ready."""
        if self._pending and self._pending.done():
            for column, chunk in zip(self.columns, self._pending.result(), strict=True):
                column.split(CHUNK)[self._replaced % CHUNKS].copy_(chunk, non_blocking=True)
            self._pending, self._replaced = None, self._replaced + 1
        self._pending = self._pending or self._thread.submit(self._draw)
