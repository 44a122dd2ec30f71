"""Rust's fused steps against the same steps in PyTorch, in value and in gradient."""

import pytest
import torch

from propsmith_training import fused, patches
from propsmith_training.modules import Points
from propsmith_training.search import knn


def value_and_gradients(function, *inputs):
    inputs = [tensor.clone().requires_grad_() for tensor in inputs]
    value = function(*inputs)
    upstream = torch.randn(value.shape, generator=torch.Generator().manual_seed(1))
    return [value.float(), *(gradient.float() for gradient in torch.autograd.grad(value, inputs, upstream.to(value)))]


def assert_agree(found, expected, tolerance):
    for ours, theirs in zip(found, expected, strict=True):
        assert (ours - theirs).norm() <= tolerance * theirs.norm()


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_the_blend_of_patches():
    anchors, queries = torch.rand(2, 20, 3), torch.rand(2, 301, 3)
    table = patches.prepare(Points(anchors, patches.initial_patch() + 0.4 * torch.randn(2, 20, patches.CHANNELS)))
    nearest = knn(queries, anchors, patches.BLENDED + 1)
    (found, ours), (expected, theirs) = (
        value_and_gradients(lambda table, blend=blend: blend(table, queries, nearest), table)
        for blend in (patches.NativeBlend.apply, patches.blend)
    )
    assert_agree([*found.unbind(-1), *ours.unbind(-1)], [*expected.unbind(-1), *theirs.unbind(-1)], 1e-3)


def assert_bf16_agrees(function, *inputs):
    expected = value_and_gradients(function, *(tensor.float() for tensor in inputs))
    with torch.autocast("cpu", torch.bfloat16):
        found = value_and_gradients(function, *inputs)
    assert_agree(found, expected, 0.015)


def test_pooling():
    # With small whole numbers bf16 is exact, so the same neighbours win.
    hidden, weight = torch.randint(-3, 4, [2, 5, 7, 20]).bfloat16(), torch.randint(-3, 4, [24, 20]).float()
    assert_bf16_agrees(fused.pool, hidden, weight, torch.randn(24))


@pytest.mark.parametrize("rows", [5, 24, 48])
def test_the_steps_of_a_block(rows):
    positions = torch.rand(3, rows, 3)
    assert_bf16_agrees(fused.modulate, 3 * torch.randn(3, rows, 40))
    assert_bf16_agrees(fused.modulate, 3 * torch.randn(3, rows, 40), torch.randn(3, 80))
    assert_bf16_agrees(fused.squared_relu, torch.randn(3, rows, 40).bfloat16())
    assert_bf16_agrees(lambda qkv: fused.attend(qkv, 2, positions, 8.0), torch.randn(3, rows, 192).bfloat16())


def test_attention_in_one_pass_keeps_a_steep_falloff_in_bf16():
    positions, qkv = 2 * torch.rand(2, 200, 3) - 1, torch.randn(2, 200, 192).bfloat16()

    def in_one_pass(qkv):
        parts = qkv.unflatten(2, (3, 2, -1)).permute(2, 0, 3, 1, 4)
        return fused.attend_in_one_pass(*parts, positions, torch.tensor([60.0, 15.0]))

    expected = value_and_gradients(lambda qkv: fused.attend(qkv, 2, positions, 60.0), qkv.float())
    assert_agree(value_and_gradients(in_one_pass, qkv), expected, 0.015)
