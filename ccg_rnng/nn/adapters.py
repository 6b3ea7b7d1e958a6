"""Low-rank adapters (Hu et al. 2022): a pretrained weight W stays, and W + (α/r) B A is learnt."""

from typing import Any

import torch
from torch import Tensor, nn

from ccg_rnng.nn.kernels.products import MANY_ROWS, FixedProduct, linear, padded

# With this α, one learning rate suits every rank.
_ALPHA = 32


class Adapter(nn.Module):
    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__()
        self.down = nn.Parameter(torch.randn(rank, inputs) * (3 * inputs) ** -0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))

    def factors(self) -> tuple[Tensor, Tensor]:
        return self.down * (_ALPHA / len(self.down)), self.up


class AdaptedLinear(nn.Module):
    """A pretrained linear layer that is never trained. With a rank of 0 it has no adapter."""

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias
        self.adapter = Adapter(layer.in_features, layer.out_features, rank) if rank else None
        self._products: tuple[FixedProduct, FixedProduct] | None = None

    def merged_weight(self) -> Tensor:
        if not self.adapter:
            return self.weight
        down, up = self.adapter.factors()
        return self.weight.addmm(up, down)

    def prepare_for_training(self, dtype: torch.dtype) -> None:
        """The layer must be on its device, and can no longer be copied."""
        self._products = (
            FixedProduct(self.weight, self.bias, MANY_ROWS, dtype),
            FixedProduct(self.weight.T, None, MANY_ROWS, dtype),
        )

    def forward(self, input: Tensor) -> Tensor:
        rows = input.reshape(-1, input.shape[-1])
        if not self._products:
            output = linear(rows, self.weight, self.bias)
            if self.adapter:
                down, up = self.adapter.factors()
                output = output + linear(linear(rows, down), up)
        elif self.adapter:
            dtype = self._products[0].dtype
            factors = (factor.to(dtype) for factor in self.adapter.factors())
            output = _Adapted.apply(padded(rows.to(dtype), 1), *factors, *self._products)
            if len(output) > len(rows):
                output = output[: len(rows)]
        else:
            output = self._products[0](rows)  # below the first adapter, no gradient is needed
        return output.view(*input.shape[:-1], -1)


class _Adapted(torch.autograd.Function):
    """Each way, the adapter's share is added in place to the fixed weight's."""

    @staticmethod
    def forward(
        ctx: Any, rows: Tensor, down: Tensor, up: Tensor, fixed: FixedProduct, back: FixedProduct
    ) -> Tensor:
        narrow = rows @ down.T
        ctx.save_for_backward(rows, narrow, down, up)
        ctx.back = back
        return fixed.exactly(rows).addmm_(narrow, up.T)

    @staticmethod
    def backward(ctx: Any, d_outputs: Tensor) -> tuple[Tensor | None, ...]:
        rows, narrow, down, up = ctx.saved_tensors
        d_outputs = d_outputs.contiguous()
        d_narrow, d_rows = d_outputs @ up, None
        if ctx.needs_input_grad[0]:
            d_rows = ctx.back.exactly(d_outputs).addmm_(d_narrow, down)
        # A product is slow to read its left side across, so that is the narrow one.
        return d_rows, d_narrow.T @ rows, (narrow.T @ d_outputs).T, None, None


def add_adapters(layer: nn.Module, rank: int) -> None:
    """To every linear layer inside this one."""
    for parent in list(layer.modules()):
        for name, child in parent.named_children():
            if type(child) is nn.Linear:
                setattr(parent, name, AdaptedLinear(child, rank))
