"""A Hugging Face network with its linear layers fixed, and its adapters merged into them."""

from copy import deepcopy
from itertools import chain
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from ccg_rnng.nn.adapters import AdaptedLinear
from ccg_rnng.nn.kernels.products import MANY_ROWS, FixedProduct, Linear

_Module = TypeVar("_Module", bound=nn.Module)


class FrozenLinear(nn.Module):
    def __init__(self, layer: Any, weight: Tensor, dtype: torch.dtype | None) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias  # some networks ask for their type
        self._product = FixedProduct(weight, layer.bias, MANY_ROWS, dtype)

    def forward(self, input: Tensor) -> Tensor:
        return self._product(input)


@torch.no_grad()
def frozen_copy(network: _Module, dtype: torch.dtype | None = None) -> _Module:
    """It shares all its other tensors with the network, and cannot move to another device."""
    copies: dict[int, Any] = {id(t): t for t in chain(network.parameters(), network.buffers())}
    for layer in network.modules():
        if (weight := _linear_weight(layer)) is not None:
            copies[id(layer)] = FrozenLinear(layer, weight, dtype)
    return deepcopy(network, copies)


def _linear_weight(layer: Any) -> Any:
    """[outputs, inputs] None for any other layer, which a subclass of these may be."""
    if type(layer) in (nn.Linear, Linear):
        return layer.weight
    if type(layer) is AdaptedLinear:
        return layer.merged_weight()
    kind = type(layer).__module__, type(layer).__name__
    return layer.weight.T if kind == ("transformers.pytorch_utils", "Conv1D") else None
