"""What only a GPU runs, against what a CPU does."""

import pytest
import torch

from propsmith_training import gpu, search
from propsmith_training.modules import gather

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")


@pytest.mark.parametrize(
    ("queries", "sources", "count"), [(19, 45, 7), (2048, 384, 6), (256, 2048, 16), (384, 1152, 1)]
)
def test_neighbours_are_as_near_as_rusts(queries, sources, count):
    torch.manual_seed(0)
    queries, sources = torch.rand(3, queries, 3), torch.rand(3, sources, 3)
    found, expected = search.knn(queries.cuda(), sources.cuda(), count).cpu(), search.knn(queries, sources, count)
    gaps = [(gather(sources, nearest) - queries[:, :, None]).norm(dim=-1) for nearest in (found, expected)]
    torch.testing.assert_close(*gaps, rtol=3e-4, atol=0)


@pytest.mark.parametrize(("length", "count"), [(45, 9), (2048, 256)])
def test_farthest_points_are_rusts(length, count):
    torch.manual_seed(0)
    points = torch.rand(3, length, 3)
    assert torch.equal(search.fps(points.cuda(), count).cpu(), search.fps(points, count))


def test_a_reservoir_replaces_every_example():
    chunks = iter(range(10**6))
    reservoir = gpu.Reservoir(lambda size: [torch.full([size], next(chunks))], torch.device("cuda"))
    while reservoir.columns[0].min() < gpu.CHUNKS:
        reservoir.refresh()
    assert reservoir.columns[0].unique().tolist() == list(range(gpu.CHUNKS, 2 * gpu.CHUNKS))
