"""A Hugging Face network with its linear layers fixed, and its adapters merged into them."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from itertools import chain
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from ccg_rnng.nn.adapters import AdaptedLinear
from ccg_rnng.nn.kernels.products import MANY_ROWS, FixedProduct, Linear, linear

_Module = TypeVar("_Module", bound=nn.Module)
# Packing gains a tenth, and takes a second copy of the weights.
_MOST_WEIGHTS_PACKED = 500_000_000


class FrozenLinear(nn.Module):
    def __init__(self, layer: Any, product: Callable[[Tensor], Tensor]) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias  # some networks ask for their type
        self._product = product

    def forward(self, input: Tensor) -> Tensor:
        return self._product(input)


@torch.no_grad()
def frozen_copy(network: _Module, dtype: torch.dtype | None = None) -> _Module:
    """It shares all its other tensors with the network, and cannot move to another device."""
    copies: dict[int, Any] = {id(t): t for t in chain(network.parameters(), network.buffers())}
    is_small = sum(weight.numel() for weight in network.parameters()) <= _MOST_WEIGHTS_PACKED
    layer: Any
    for layer in network.modules():
        if (weight := _linear_weight(layer)) is not None:
            product: Any = partial(linear, weight=weight, bias=layer.bias)
            if is_small or dtype:
                product = FixedProduct(weight, layer.bias, MANY_ROWS, dtype)
            copies[id(layer)] = FrozenLinear(layer, product)
        elif _name(layer) == "transformers.activations.NewGELUActivation":
            copies[id(layer)] = nn.GELU("tanh")  # the same, in one pass where that takes eight
    return deepcopy(network, copies)


def _linear_weight(layer: Any) -> Any:
    """[outputs, inputs] None for any other layer, which a subclass of these may be."""
    if type(layer) in (nn.Linear, Linear):
        return layer.weight
    if type(layer) is AdaptedLinear:
        return layer.merged_weight()
    return layer.weight.T if _name(layer) == "transformers.pytorch_utils.Conv1D" else None


def _name(layer: nn.Module) -> str:
    return f"{type(layer).__module__}.{type(layer).__name__}"
