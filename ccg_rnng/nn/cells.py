"""The LSTM cell, and dropout. Tensors are [rows, directions, features]."""

from typing import NamedTuple

import torch
from torch import Tensor


class Carry(NamedTuple):
    """All that a cell's successors need. It is computed once, however many continue from it."""

    recurrent: Tensor
    """The cell's output, already multiplied by the recurrent weight."""
    memory: Tensor


def lstm_cell(gates: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
    """The output, and the squashed memory. Both arguments are updated in place.

    `gates` comes as the sums for the input, forget, candidate and output gates.
    """
    keep_new, keep_old, candidate, show = gates.sigmoid_().chunk(4, dim=-1)
    # 2σ(x) - 1 is tanh(x/2): one sigmoid serves all four gates, and is much quicker than tanh.
    squashed = squash(memory.mul_(keep_old).sub_(keep_new).addcmul_(keep_new, candidate, value=2))
    return show * squashed, squashed


def squash(values: Tensor) -> Tensor:
    """tanh. Through a sigmoid it is twice as quick on some CPUs, but too coarse for bfloat16."""
    if values.dtype == torch.bfloat16 or not values.is_cpu:
        return values.tanh()
    return torch.rsub(values.mul(-2).sigmoid_(), 1, alpha=2)


def dropout_mask(like: Tensor, rate: float) -> Tensor:
    return torch.rand_like(like, dtype=torch.float32).ge_(rate).div_(1 - rate).to(like.dtype)


def dropout(values: Tensor, rate: float) -> Tensor:
    return values * dropout_mask(values, rate) if rate else values
