"""Data-parallel training under `torchrun`. In a process on its own, each function changes nothing."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import distributed, nn
from torch.utils._pytree import tree_map_only


def size() -> int:
    """How many processes train together."""
    return int(os.environ.get("WORLD_SIZE", "1"))


def local_rank() -> int:
    """This process's number on its machine."""
    return int(os.environ.get("LOCAL_RANK", "0"))


def is_leader() -> bool:
    """Whether this is the process that reads and writes checkpoints for all."""
    return os.environ.get("RANK", "0") == "0"


@contextmanager
def joined(device: torch.device) -> Iterator[None]:
    """Joins the other processes, and leaves when all have finished. No `shared` loss may outlive this."""
    if size() == 1:
        yield
        return
    distributed.init_process_group(device_id=device if device.type == "cuda" else None)
    yield
    # A shared loss that is the group's last owner holds the GIL while it waits for Gloo's threads, which need the GIL.
    gc.collect()
    distributed.barrier()
    distributed.destroy_process_group()


def shared(loss: nn.Module) -> nn.Module:
    """The loss with the leader's weights, and with gradients averaged over all processes."""
    return loss if size() == 1 else nn.parallel.DistributedDataParallel(loss)


def from_leader[Value](value: Value) -> Value:
    """The leader's value, since only its machine need hold the latest checkpoint."""
    if size() == 1:
        return value
    box: list[Value] = [tree_map_only(torch.Tensor, torch.Tensor.cpu, value)]
    distributed.broadcast_object_list(box, 0)
    return box[0]


def total(values: list[float], device: torch.device) -> list[float]:
    """The sums over all processes."""
    if size() == 1:
        return values
    sums = torch.tensor(values, dtype=torch.float64, device=device)
    distributed.all_reduce(sums)
    return sums.tolist()
