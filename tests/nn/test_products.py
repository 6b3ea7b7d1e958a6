from types import SimpleNamespace

import pytest
import torch
from torch.nn import functional

from ccg_rnng import Parser
from ccg_rnng.nn.frozen.arithmetic import Product
from ccg_rnng.nn.kernels import products as products_module
from ccg_rnng.nn.kernels.onednn import onednn
from ccg_rnng.nn.kernels.products import (
    MANY_ROWS,
    FixedProduct,
    linear,
    outer_sum,
    products,
    rounded_up,
)
from tests.models import untrained


def whole_numbers(*shape):
    """Small enough for bfloat16 to multiply and add them exactly."""
    values = torch.randint(-1, 2, shape, generator=torch.Generator().manual_seed(0))
    return values.bfloat16().requires_grad_()


def test_shapes_are_few_and_waste_little():
    sizes = {count: rounded_up(count) for count in range(5000)}
    assert len(set(sizes.values())) < 80
    assert all(count <= size <= 1.1 * count + 20 for count, size in sizes.items())


@pytest.mark.parametrize("count", [0, 1, 8, 37])
def test_padding_changes_no_product_and_no_gradient(count):
    rows, pairs = whole_numbers(count, 6), whole_numbers(count, 2, 6)
    for fast, plain, inputs in [
        (linear, functional.linear, (rows, whole_numbers(5, 6), whole_numbers(5))),
        (
            products,
            lambda *two: torch.einsum("ndi,dio->ndo", *two),
            (pairs, whole_numbers(2, 6, 5)),
        ),
        (outer_sum, lambda left, right: left.T @ right, (rows, whole_numbers(count, 5))),
    ]:
        found, wanted = (
            (result := way(*inputs), *torch.autograd.grad(result.sum(), inputs))
            for way in (fast, plain)
        )
        torch.testing.assert_close(found, wanted, rtol=0, atol=0)


def as_on(monkeypatch, amd):
    if not (found := onednn()):
        pytest.skip("this machine has no oneDNN")
    monkeypatch.setattr(products_module, "onednn", lambda: found._replace(outruns_mkl=amd))
    monkeypatch.setattr(products_module, "_LEAST_WORK", 1)


@pytest.mark.parametrize("count", [1, 8, 37])
def test_onednn_changes_no_float32_product_and_no_gradient(count, monkeypatch):
    as_on(monkeypatch, amd=True)
    rows, pairs, weight, weights, bias = (
        whole_numbers(*shape).float()
        for shape in [(count, 12), (count, 2, 6), (5, 9), (2, 6, 5), (10,)]
    )
    for fast, plain, inputs in [
        (linear, functional.linear, (rows[:, ::2], weight[:, :6], bias[::2])),
        (products, lambda *two: torch.einsum("ndi,dio->ndo", *two), (pairs, weights)),
        (
            outer_sum,
            lambda left, right: left.mT @ right,
            (pairs.transpose(0, 1), rows.view(2, -1, 6)[..., :4]),
        ),
    ]:
        found, wanted = (
            (result := way(*inputs), *torch.autograd.grad(result.square().sum(), inputs))
            for way in (fast, plain)
        )
        torch.testing.assert_close(found, wanted, rtol=0, atol=0)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float64])
@pytest.mark.parametrize("amd", [True, False])
def test_a_fixed_product_is_the_plain_one(dtype, amd, monkeypatch):
    as_on(monkeypatch, amd)
    rows, weight, bias = (whole_numbers(*s).detach().to(dtype) for s in [(3, 7, 6), (6, 5), (5,)])
    product = FixedProduct(weight.T, bias, MANY_ROWS)
    assert torch.equal(product(rows), rows @ weight + bias)
    if dtype == torch.float32:
        assert product.is_packed == amd  # Intel's own library is as quick on Intel's processors


def test_search_asks_onednn_for_few_shapes_however_many_rows_come():
    weight, bias = (whole_numbers(*s).detach().float() for s in [(5, 6), (5,)])
    product, shapes = Product(weight, bias), set()
    multiply = product._multiply
    product._multiply = lambda rows: shapes.add(len(rows)) or multiply(rows)
    for count in range(1, 5000, 37):
        rows = whole_numbers(count, 6).detach().float()
        assert (product(rows.numpy()) == (rows @ weight.T + bias).numpy()).all()
    assert len(shapes) < 50 or onednn() is None


def _other_arguments(rows, weight):
    return rows


def _no_bias(rows, weight, *_):
    return functional.linear(rows, weight.to_dense())


@pytest.mark.parametrize("changed", [None, _other_arguments, _no_bias])
def test_parsing_outlives_a_change_in_the_private_operators(changed, monkeypatch, request):
    model = untrained(model="discriminative")
    before = Parser(model).parse("The cat chased the dog.")
    request.addfinalizer(onednn.cache_clear)
    onednn.cache_clear()
    monkeypatch.setattr(torch.ops.mkldnn, "_linear_pointwise", SimpleNamespace(default=changed))
    after = Parser(model).parse("The cat chased the dog.")
    assert onednn() is None
    assert (after.tree, after.log_prob) == (before.tree, pytest.approx(before.log_prob, abs=1e-3))
