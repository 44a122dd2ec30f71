"""Nearest neighbours and farthest points, as operators that `torch.compile` leaves alone."""

import torch
from torch import Tensor

from .native import call


@torch.library.custom_op("propsmith::knn", mutates_args=())
def knn(queries: Tensor, sources: Tensor, count: int) -> Tensor:
    """Indices of each query's nearest sources, nearest first."""
    queries, sources = queries.float().contiguous(), sources.float().contiguous()
    if queries.is_cuda:
        from . import gpu_search

        return gpu_search.knn(queries, sources, count)
    nearest = torch.empty(*queries.shape[:2], count, dtype=torch.int32)
    call("knn", len(queries), queries, queries.shape[1], sources, sources.shape[1], nearest, count)
    return nearest.long()


@torch.library.custom_op("propsmith::fps", mutates_args=())
def fps(points: Tensor, count: int) -> Tensor:
    """Indices of farthest point samples, starting at point 0."""
    points = points.float().contiguous()
    if points.is_cuda:
        from . import gpu_search

        return gpu_search.fps(points, count)
    chosen = torch.empty(len(points), count, dtype=torch.int32)
    call("fps", len(points), points, points.shape[1], chosen, count)
    return chosen.long()


knn.register_fake(lambda queries, _, count: queries.new_empty(*queries.shape[:2], count, dtype=torch.int64))
fps.register_fake(lambda points, count: points.new_empty(len(points), count, dtype=torch.int64))
