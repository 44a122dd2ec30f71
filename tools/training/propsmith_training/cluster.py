"""Data-parallel training under `torchrun`. In a process on its own, each function changes nothing."""

import os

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


def join(loss: nn.Module, device: torch.device) -> nn.Module:
    """The loss with the leader's weights, and with gradients averaged over all processes."""
    if size() == 1:
        return loss
    distributed.init_process_group(device_id=device if device.type == "cuda" else None)
    return nn.parallel.DistributedDataParallel(loss)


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


def leave() -> None:
    """Waits for the leader's last checkpoint."""
    if size() > 1:
        distributed.barrier()
        distributed.destroy_process_group()
