"""Arrays, products and the LSTM cell, where nothing needs a gradient.

On a CPU the arrays are NumPy's, whose operations on a few rows take a third of the time of
PyTorch's. On a GPU they are tensors. The same code serves both.
"""

from collections.abc import Iterable
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np
import torch
from torch import Tensor

from ccg_rnng.arrays import Floats
from ccg_rnng.nn.kernels.products import FixedProduct, rounded_up

Array: TypeAlias = Any

_FIRST_ROWS = 512
_FEW_ROWS = 3
# oneDNN keeps half a megabyte of code for each shape that it has met, so they must be few.
_BLOCK = 512
# From this many weights on, NumPy's BLAS starts threads, whatever PyTorch has been told.
_ONE_THREAD = 460_800


def array_of(tensor: Tensor) -> Array:
    return tensor.numpy() if tensor.is_cpu else tensor


def tensor_of(array: Array) -> Tensor:
    return torch.from_numpy(array) if isinstance(array, np.ndarray) else array


def on_host(array: Array) -> Floats:
    return array if isinstance(array, np.ndarray) else array.cpu().numpy()


def library(array: Array) -> ModuleType:
    return np if isinstance(array, np.ndarray) else torch


def empty(like: Array, *shape: int) -> Array:
    return library(like).empty(shape, dtype=like.dtype, device=like.device)


class Product:
    """A `FixedProduct` for arrays, from a weight [outputs, inputs].

    A call to oneDNN costs as much as a small product, so NumPy takes those, a row at a time.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        product = FixedProduct(weight := weight.contiguous(), bias)
        self._multiply, self._is_packed = product.exactly, product.is_packed
        self._arrays = array_of(weight), None if bias is None else array_of(bias)
        self._most_for_numpy = _FEW_ROWS * (self._is_packed and weight.numel() < _ONE_THREAD)

    def __call__(self, rows: Array) -> Array:
        if (count := len(rows)) <= self._most_for_numpy:
            weight, bias = self._arrays
            result = (weight @ rows[:, :, None])[:, :, 0]
            return result if bias is None else result + bias
        if not self._is_packed:
            return array_of(self._multiply(tensor_of(rows)))
        if count > _BLOCK:
            result = np.empty((count, len(self._arrays[0])), rows.dtype)
            for start in range(0, count, _BLOCK):
                result[start : start + _BLOCK] = self(rows[start : start + _BLOCK])
            return result
        if padding := rounded_up(count, 1) - count:
            rows = np.concatenate([rows, rows[:padding]])
        return self._multiply(torch.from_numpy(rows)).numpy()[:count]


def lstm_cell(gates: Array, c: Array) -> Array:
    """The output h. Both arguments are updated in place.

    `gates` is [..., 4 size]: *half* the sums for i, f, g and o, in the cell of `kernels/cell.py`.
    Since σ(x) is (1 + tanh(x/2)) / 2, one tanh then serves all four.
    """
    tanh, size = library(c).tanh, c.shape[-1]
    tanh(gates, out=gates)
    sigmoids = gates * 0.5
    sigmoids += 0.5
    c *= sigmoids[..., size : 2 * size]
    c += sigmoids[..., :size] * gates[..., 2 * size : 3 * size]
    h = tanh(c)
    h *= sigmoids[..., 3 * size :]
    return h


def lstm_chains(gates: Array, c: Array, recurrent: Product, sizes: list[int]) -> list[Array]:
    """Each step's outputs, for sequences that come longest first.

    `sizes` says how many are left at each step. `gates` has the inputs' share for one step after
    another, and must hold all of the first step's. `c` is the memory before that.
    """
    outputs, start = [lstm_cell(gates[: sizes[0]], c)], sizes[0]
    for size in sizes[1:]:
        own = gates[start : start + size]
        own += recurrent(outputs[-1][:size])
        outputs.append(lstm_cell(own, c[:size]))
        start += size
    return outputs


class Rows:
    """A table that grows as rows are added, and uses freed rows again."""

    def __init__(self, like: Array, width: int) -> None:
        self.array = empty(like, 0, width)
        self._free: list[int] = []  # the last is used first

    def add(self, *parts: Array) -> list[int]:
        """The numbers of new rows, whose columns are those of the parts side by side."""
        count, old = len(parts[0]), self.array
        if count > len(self._free):
            self.array = empty(old, 2 * len(old) + count + _FIRST_ROWS, old.shape[1])
            self.array[: len(old)] = old
            self._free[:0] = range(len(self.array) - 1, len(old) - 1, -1)
        rows, start = self._free[-count:], 0
        del self._free[-count:]
        index = np.array(rows)
        for part in parts:
            self.array[index, start : start + part.shape[1]] = part
            start += part.shape[1]
        return rows

    def keep_only(self, rows: Iterable[int]) -> None:
        is_free = np.ones(len(self.array), np.bool_)
        is_free[list(rows)] = False
        self._free = is_free.nonzero()[0][::-1].tolist()
