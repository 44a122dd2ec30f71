"""The training loop that every stage shares: a time budget, averaged weights and checkpoints."""

import copy
import math
import signal
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import nn
from torch.utils._pytree import tree_map

from . import cluster, gpu
from .optimiser import Optimiser
from .run import Run

WARMUP_STEPS = 100
# The learning rate falls to nothing over this last share of the budget.
COOLDOWN = 0.6
AVERAGE_DECAY = 0.99
# A run has diverged when its loss is this many times what it was between two earlier checkpoints.
DIVERGED = 3.0
CHECKPOINT_SECONDS = {"cpu": 120, "cuda": 30}


@dataclass
class Task:
    """What a stage trains. `loss` maps the arguments from `batch` to terms, which `weights` names and weighs."""

    stage: str
    model: nn.Module
    loss: nn.Module
    weights: dict[str, float]
    batch: Callable[[], Sequence[Any]]
    batch_size: int
    rate: float
    validate: Callable[[], str] = lambda: ""
    # Host work between steps, which a CUDA graph cannot hold.
    refresh: Callable[[], None] = lambda: None
    has_fixed_sizes: bool = False


def device() -> torch.device:
    """This process's own GPU when there is one, else the CPU."""
    return torch.device(f"cuda:{cluster.local_rank()}" if torch.cuda.is_available() else "cpu")


def low_precision() -> torch.autocast:
    """bf16, where the device is fast at it."""
    is_fast = torch.cuda.is_bf16_supported() if torch.cuda.is_available() else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device().type, torch.bfloat16, enabled=is_fast)


def train(run: Run, task: Task, minutes: float) -> None:
    """Trains until the stage has had `minutes` in this run. An interrupt saves a checkpoint and stops."""
    model = task.model.to(device())
    average, optimiser = copy.deepcopy(model), Optimiser(model)
    progress = {"seconds": 0.0, "core_seconds": 0.0, "steps": 0.0, "examples": 0.0}
    if checkpoint := run.checkpoint(task.stage):
        model.load_state_dict(checkpoint["model"])
        optimiser.load_state_dict(tree_map(_to_device, checkpoint["optimiser"]))
        progress = checkpoint["progress"]
    loss, progress = cluster.shared(task.loss), cluster.from_leader(progress)
    average.load_state_dict(cluster.from_leader(average.state_dict()))
    optimiser.load_state_dict(tree_map(_to_device, cluster.from_leader(optimiser.state_dict())))
    rate, share = torch.zeros(2, device=device())
    step = _step(task, loss, optimiser, average, rate, share)
    interrupts: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: interrupts.append(number))
    budget, interrupted, lowest = minutes * 60, 0.0, math.inf
    while progress["seconds"] < budget and not interrupted:
        before, terms = dict(progress), []
        stop = min(budget, progress["seconds"] + CHECKPOINT_SECONDS[device().type])
        while progress["seconds"] < stop and not interrupted:
            started, core_started = time.monotonic(), time.process_time()
            schedule = min((progress["steps"] + 1) / WARMUP_STEPS, (1 - progress["seconds"] / budget) / COOLDOWN)
            rate.fill_(task.rate * min(1.0, schedule))
            share.fill_(max(1 - AVERAGE_DECAY, 5 / (progress["steps"] + 5)))
            task.refresh()
            terms.append(step())
            # Every process must keep the same clock, or their learning rates and last steps would differ.
            own = [time.monotonic() - started, time.process_time() - core_started, task.batch_size, len(interrupts)]
            seconds, core_seconds, examples, interrupted = cluster.total(own, device())
            progress["steps"] += 1
            progress["examples"] += examples
            progress["seconds"] += seconds / cluster.size()
            progress["core_seconds"] += core_seconds
        weighted = torch.stack(terms).float().cpu() @ torch.tensor(list(task.weights.values()))
        (typical,) = cluster.total([float(weighted.nanmean())], device())
        lowest = min(lowest, typical)
        if typical > DIVERGED * lowest or not all(parameter.isfinite().all() for parameter in model.parameters()):
            raise ValueError(f"{task.stage} has diverged; resume from its last checkpoint with a lower --rate")
        if not cluster.is_leader():
            continue
        states = {"model": model.state_dict(), "average": average.state_dict(), "optimiser": optimiser.state_dict()}
        run.save(task.stage, {**states, "progress": progress})
        speed = (progress["examples"] - before["examples"]) / (progress["seconds"] - before["seconds"])
        tally = f"{progress['seconds'] / 60:.1f} min, {progress['examples']:.0f} examples, {speed:.0f}/s"
        print(f"{task.stage} {tally}: {describe(task.weights, terms)}{task.validate()}", flush=True)


def _step(
    task: Task, loss: nn.Module, optimiser: Optimiser, average: nn.Module, rate: torch.Tensor, share: torch.Tensor
) -> Callable[[], torch.Tensor]:
    """One step, which returns the terms of the loss. It reads `rate` and the average's `share` each time."""
    weights = torch.tensor(list(task.weights.values()), device=device())
    is_replayed = task.has_fixed_sizes and device().type == "cuda" and cluster.size() == 1
    batch, forward = (
        torch.compile(work, dynamic=False, disable=not is_replayed) for work in (task.batch, loss.forward)
    )
    averaged, parameters = (list[torch.Tensor](model.parameters()) for model in (average, task.model))

    def step() -> torch.Tensor:
        arguments = tree_map(_to_device, batch())
        with low_precision():
            terms: torch.Tensor = forward(*arguments)
        task.model.zero_grad()
        torch.autograd.backward((terms.float() * weights).sum())
        with low_precision():
            optimiser.step(rate)
        with torch.no_grad():
            changes = torch._foreach_sub(parameters, averaged)
            torch._foreach_mul_(changes, share)
            torch._foreach_add_(averaged, changes)
        return terms.detach()

    return gpu.replayed(step) if is_replayed else step


def describe(names: dict[str, float], terms: list[torch.Tensor]) -> str:
    """The mean of each term of a loss, by name."""
    return " ".join(f"{name} {value:.4f}" for name, value in zip(names, torch.stack(terms).mean(0), strict=True))


def _to_device(value: Any) -> Any:
    return value.to(device()) if isinstance(value, torch.Tensor) else value
