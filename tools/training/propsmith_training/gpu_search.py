"""Nearest neighbours and farthest points on a GPU, where a trip to Rust would stall the step. It needs Triton."""

import torch
import triton
import triton.language as tl
from torch import Tensor

# One warp holds this many distances in its registers.
TILE = 2048


def knn(queries: Tensor, sources: Tensor, count: int) -> Tensor:
    """As in Rust, except that sources whose distances agree to about four digits may swap places."""
    (batch, rows, _), columns = queries.shape, triton.next_power_of_2(sources.shape[1])
    nearest, each = queries.new_empty(batch, rows, count, dtype=torch.int64), max(1, TILE // columns)
    sizes = rows, sources.shape[1], count, each, columns
    _knn[triton.cdiv(rows, each), batch](queries, sources.mT.contiguous(), nearest, *sizes, num_warps=1)
    return nearest


def fps(points: Tensor, count: int) -> Tensor:
    """As in Rust."""
    chosen, length = points.new_empty(len(points), count, dtype=torch.int64), points.shape[1]
    _fps[len(points),](points, chosen, length, count, triton.next_power_of_2(length))
    return chosen


@triton.jit  # type: ignore[untyped-decorator]
def _knn(
    queries: tl.tensor,
    sources: tl.tensor,
    nearest: tl.tensor,
    query_count: int,
    source_count: int,
    count: tl.constexpr,
    each: tl.constexpr,
    columns: tl.constexpr,
) -> None:
    example, row, column = tl.program_id(1), tl.program_id(0) * each + tl.arange(0, each), tl.arange(0, columns)
    is_query, row = row < query_count, example * query_count + row
    gaps = tl.zeros([each, columns], tl.float32)
    for axis in tl.static_range(3):
        query = tl.load(queries + 3 * row + axis, is_query)
        source = tl.load(sources + (3 * example + axis) * source_count + column, column < source_count, 1e9)
        offsets = query[:, None] - source[None, :]
        gaps += offsets * offsets
    # Positive floats order as their bits do. With the index in the lowest bits, one minimum finds both.
    keys = (gaps.to(tl.int32, bitcast=True) & -columns) | column[None, :]
    for rank in range(count):
        least = tl.min(keys, 1)
        tl.store(nearest + row * count + rank, tl.minimum(least & (columns - 1), source_count - 1), is_query)
        keys = tl.where(keys == least[:, None], 0x7FFFFFFF, keys)


@triton.jit  # type: ignore[untyped-decorator]
def _fps(points: tl.tensor, chosen: tl.tensor, length: int, count: int, columns: tl.constexpr) -> None:
    example, column = tl.program_id(0), tl.arange(0, columns)
    points, is_point = points + 3 * example * length, column < length
    x = tl.load(points + 3 * column, is_point, 0.0)
    y = tl.load(points + 3 * column + 1, is_point, 0.0)
    z = tl.load(points + 3 * column + 2, is_point, 0.0)
    gaps = tl.where(is_point, 1e30, -1.0)
    for rank in range(count):
        farthest = tl.argmax(gaps, 0)
        tl.store(chosen + example * count + rank, farthest)
        last = points + 3 * farthest
        dx, dy, dz = x - tl.load(last), y - tl.load(last + 1), z - tl.load(last + 2)
        gaps = tl.minimum(gaps, dx * dx + dy * dy + dz * dz)
