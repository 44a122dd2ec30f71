"""The WGSL backend: parity with the CPU, times, and what it asks of the device. With CUDA, also PyTorch's graphs."""

import statistics

import slide_peer
import torch
from engines import Eager
from slide import LARGEST_GAP, STEPS
from timer import RUST, Setup, Timer, spread, table, timed

from propsmith_training.pack import SlidePack
from propsmith_training.sampling import Chain, chains

# Software Vulkan takes a good part of a second for each.
BATCH = 512 if torch.cuda.is_available() else 4
PROGRAMS = [
    ("SLIDE's networks", "networks", 1),
    ("SLIDE's networks, batched", "networks", BATCH),
    ("SLIDE to the field", "field", 1),
    ("PolyGen's vertices", "vertices", 1),
    ("PolyGen's faces", "faces", 1),
]


def _cuda_graph(pack: SlidePack) -> tuple[torch.Tensor, list[float]]:
    """A chair's dense points, and the seconds of each replay. Its noise is on the device before the clock starts."""
    for network in pack.networks.values():
        network.cuda()
    both = [Chain(*(part.cuda() for part in chain)) for chain in chains(pack, "chair", 0, STEPS)]
    networks, graph = slide_peer.Networks(pack, Eager(1), both), torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    # Libraries set themselves up on first use, which a graph cannot record.
    with torch.cuda.stream(torch.cuda.Stream()):
        networks(*both)
    torch.cuda.synchronize()
    with torch.cuda.graph(graph):
        dense = networks(*both)[0]

    def replay() -> torch.Tensor:
        graph.replay()
        points: torch.Tensor = dense.cpu()
        return points

    return replay()[0].flatten(), [timed(replay)[1] for _ in range(20)]


def measure(setup: Setup) -> None:
    """Prints a table of a chair's programs, and the times of raw meshes."""
    cpu, gpu = (Timer(RUST, setup.threads, backend, setup.pack) for backend in ("cpu", "gpu"))
    raw, cpu_raw, scores = [], [], []
    for name in setup.classes:
        gpu.make("generate", name, 0)
        for seed in setup.seeds:
            seconds, finishing, _ = cpu.make("generate", name, seed)
            cpu_raw.append(seconds - finishing)
            cpu.ask("save", setup.folder / "cpu.ply")
            seconds, finishing, _ = gpu.make("generate", name, seed)
            raw.append(seconds - finishing)
            scores += gpu.ask("compare", setup.folder / "cpu.ply")

    measured = [gpu.ask("device", stage, "chair", items) for _, stage, items in PROGRAMS]

    def row(title: str, numbers: list[float]) -> list[str]:
        seconds, held, longest, *traffic = numbers
        times = [f"{1000 * seconds:.1f}", f"{held / seconds:,.0f}", f"{1000 * longest:.1f}"]
        return [title, f"{held:.0f}", *times, *(f"{count:,.0f}" for count in traffic)]

    heads = ["Program", "Props", "ms", "A second", "Longest submission, ms", "Dispatches", "Submissions", "Readbacks"]
    table(heads, (row(title, numbers) for (title, *_), numbers in zip(PROGRAMS, measured, strict=True)))
    print(f"\nSeed to raw mesh: {spread(raw, 1000)} ms, and {spread(cpu_raw, 1000)} ms on the CPU backend")
    agreeing = statistics.mean(score >= 0.98 for score in scores)
    print(f"F-score against the CPU: lowest {min(scores):.3f}, and at least 0.98 for {agreeing:.0%} of {len(scores)}")
    gap = 0.0
    if torch.cuda.is_available():
        dense, replays = _cuda_graph(SlidePack.load(setup.pack))
        gap = float((dense - torch.tensor(cpu.ask("networks", "chair", 0)[1:])).abs().mean())
        ratio = statistics.median(replays) / measured[0][0]
        print(f"The networks of one prop in a CUDA graph: {spread(replays, 1000)} ms, {ratio:.2f} times Propsmith's")
        print(f"Mean gap between its points and the CPU's: {gap:.5f}")
    if agreeing < 0.98 or gap > LARGEST_GAP:
        raise SystemExit("the backends do not agree")
