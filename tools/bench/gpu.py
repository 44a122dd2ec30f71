"""The WGSL backend: parity with the CPU, times, and what it asks of the device. With CUDA, also PyTorch's graphs."""

import statistics

import slide_peer
import torch
from engines import Eager
from slide import PACK, STEPS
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


def _cuda_graph_seconds() -> list[float]:
    pack = SlidePack.load(PACK)
    for network in pack.networks.values():
        network.cuda()
    both = [Chain(*(part.cuda() for part in chain)) for chain in chains(pack, "chair", 0, STEPS)]
    networks, graph = slide_peer.Networks(pack, Eager(1), both), torch.cuda.CUDAGraph()
    with torch.cuda.stream(torch.cuda.Stream()):
        networks(*both)
    with torch.cuda.graph(graph):
        dense = networks(*both)[0]

    def replay() -> torch.Tensor:
        graph.replay()
        points: torch.Tensor = dense.cpu()
        return points

    return [timed(replay)[1] for _ in range(20)]


def measure(setup: Setup) -> None:
    """Prints a table of a chair's programs, and the times of raw meshes."""
    cpu, gpu = Timer(RUST, setup.threads), Timer(RUST, setup.threads, "gpu")
    raw, scores = [], []
    for name in setup.classes:
        gpu.make("generate", name, 0)
        for seed in setup.seeds:
            cpu.make("generate", name, seed)
            cpu.ask("save", setup.folder / "cpu.ply")
            seconds, finishing, _ = gpu.make("generate", name, seed)
            raw.append(seconds - finishing)
            scores += gpu.ask("compare", setup.folder / "cpu.ply")

    def row(title: str, stage: str, items: int) -> list[str]:
        seconds, held, longest, *traffic = gpu.ask("device", stage, "chair", items)
        times = [f"{1000 * seconds:.1f}", f"{held / seconds:,.0f}", f"{1000 * longest:.1f}"]
        return [title, f"{held:.0f}", *times, *(f"{count:,.0f}" for count in traffic)]

    heads = ["Program", "Props", "ms", "A second", "Longest submission, ms", "Dispatches", "Submissions", "Readbacks"]
    table(heads, (row(*program) for program in PROGRAMS))
    print(f"\nSeed to raw mesh: {spread(raw, 1000)} ms")
    if torch.cuda.is_available():
        print(f"The networks of one prop in a CUDA graph: {spread(_cuda_graph_seconds(), 1000)} ms")
    agreeing = statistics.mean(score >= 0.98 for score in scores)
    print(f"F-score against the CPU: lowest {min(scores):.3f}, and at least 0.98 for {agreeing:.0%} of {len(scores)}")
    if agreeing < 0.98:
        raise SystemExit("the backends do not agree")
