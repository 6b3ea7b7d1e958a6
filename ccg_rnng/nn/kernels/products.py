"""Matrix products whose number of rows differs at every call.

oneDNN, which makes a CPU's bfloat16 products and some of its float32 ones, compiles a
kernel for each shape. That takes longer than most of our products do, and it keeps only 1,024
kernels. So for it, rows of zeros round each shape up to one of a few. Anywhere else these are
PyTorch's products, unchanged.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ccg_rnng.nn.kernels.onednn import OneDNN, onednn

FEW_ROWS = 64
MANY_ROWS = 1024
# With fewer multiplications, calling oneDNN costs more than it saves.
_LEAST_WORK = 1 << 21


def rounded_up(count: int, coarseness: int = 2) -> int:
    """By a step of about its square root, times this: large products waste least, and vary least.

    >>> [rounded_up(count) for count in (1, 8, 9, 65, 1000, 3000)]
    [1, 8, 16, 80, 1024, 3072]
    """
    step = coarseness << count.bit_length() // 2 if count > 4 else 1
    return -(-count // step) * step


def padded(rows: Tensor, coarseness: int = 2) -> Tensor:
    *outer, count, width = rows.shape
    if not (extra := rounded_up(count, coarseness) - count):
        return rows
    return torch.cat([rows, rows.new_zeros(*outer, extra, width)], dim=-2)  # `pad` writes it twice


def linear(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """[..., outputs] From rows [..., inputs] and a weight [outputs, inputs]."""
    if rows.ndim != 2:
        flat = linear(rows.reshape(-1, rows.shape[-1]), weight, bias)
        return flat.view(*rows.shape[:-1], len(weight))
    if _is_bfloat16(rows):
        return functional.linear(padded(rows), weight, bias)[: len(rows)]
    if not (quick := _quick_in_float32(rows, len(weight))):
        return functional.linear(rows, weight, bias)
    if torch.is_grad_enabled():
        return _QuickLinear.apply(rows, weight, bias)  # type: ignore[no-any-return]
    return quick.linear(padded(rows), _dense(weight), _dense(bias))[: len(rows)]


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return linear(input, self.weight, self.bias)


def linear_into(out: Tensor, rows: Tensor, weight: Tensor, bias: Tensor) -> None:
    if _is_bfloat16(rows) or _quick_in_float32(rows, len(weight)):
        out.copy_(linear(rows, weight, bias))
    else:
        torch.addmm(bias, rows, weight.T, out=out)


def products(rows: Tensor, weights: Tensor) -> Tensor:
    """[n, directions, outputs] From [n, directions, inputs] and [directions, inputs, outputs]."""
    by_direction = rows.transpose(0, 1)
    if _is_bfloat16(rows):
        return padded(by_direction).bmm(weights).transpose(0, 1)[: len(rows)]
    if _quick_in_float32(by_direction[0], weights.shape[2]):
        return _stacked(list(map(linear, by_direction, weights.mT))).transpose(0, 1)
    return by_direction.bmm(weights).transpose(0, 1)


def outer_sum(left: Tensor, right: Tensor) -> Tensor:
    """[..., a, b] From [..., n, a] and [..., n, b]. A weight's gradient is such a sum."""
    if _is_bfloat16(left):
        return padded(left).mT @ padded(right)
    if not _quick_in_float32(left, right.shape[-1]):
        return left.mT @ right
    if left.ndim > 2:
        return _stacked(list(map(outer_sum, left, right)))
    if left.shape[1] > right.shape[1]:  # the left one is copied to be transposed
        return outer_sum(right, left).T
    return linear(padded(left).T, padded(right).T)


class FixedProduct:
    """`linear` with a weight that no longer changes, which is therefore cast and packed once.

    It gives no gradient. Rows are best `padded` beforehand, with a coarseness of 1.
    """

    def __init__(
        self,
        weight: Tensor,
        bias: Tensor | None = None,
        usual_rows: int = FEW_ROWS,
        dtype: torch.dtype | None = None,
    ) -> None:
        self.dtype = dtype = dtype or weight.dtype
        self._weight = weight.detach().to(dtype)
        self._bias = None if bias is None else bias.detach().to(dtype).contiguous()
        self._linear: Any = functional.linear
        self.is_packed = False
        if weight.is_cpu and (quick := onednn()):
            # MKL packs the weight anew for each product, which tells only when the rows are few.
            gains = dtype == torch.float32 and (quick.outruns_mkl or usual_rows <= FEW_ROWS)
            if gains or (dtype == torch.bfloat16 and torch.cpu._is_avx512_bf16_supported()):
                self._weight = quick.pack(self._weight.contiguous(), usual_rows)
                self._linear, self.is_packed = quick.linear, True

    def __call__(self, rows: Tensor) -> Tensor:
        """[..., outputs]"""
        flat = rows.reshape(-1, rows.shape[-1]).to(self.dtype)
        result = self.exactly(padded(flat, 1) if self.is_packed else flat)[: len(flat)]
        return result.view(*rows.shape[:-1], result.shape[1])

    def exactly(self, rows: Tensor) -> Tensor:
        """For a caller that has seen to the rows' shape and type."""
        return self._linear(rows, self._weight, self._bias)  # type: ignore[no-any-return]


class _QuickLinear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(rows, weight)
        return linear(rows, weight, bias).detach()  # a view could not be changed in place

    @staticmethod
    def backward(ctx: Any, d_outputs: Tensor) -> tuple[Tensor | None, ...]:
        (rows, weight), wanted = ctx.saved_tensors, ctx.needs_input_grad
        return (
            linear(d_outputs, weight.T) if wanted[0] else None,
            outer_sum(d_outputs, rows) if wanted[1] else None,
            d_outputs.sum(0) if wanted[2] else None,
        )


def _is_bfloat16(rows: Tensor) -> bool:
    return rows.is_cpu and (rows.dtype == torch.bfloat16 or torch.is_autocast_enabled("cpu"))


def _quick_in_float32(rows: Tensor, outputs: int) -> OneDNN | None:
    if rows.numel() * outputs < _LEAST_WORK or rows.dtype != torch.float32 or not rows.is_cpu:
        return None
    quick = onednn()
    return quick if quick and quick.outruns_mkl else None


def _dense(tensor: Any) -> Any:
    """With gaps in it, oneDNN would fall back on its slow reference code."""
    is_dense = tensor is None or tensor.is_contiguous() or tensor.t().is_contiguous()
    return tensor if is_dense else tensor.contiguous()


def _stacked(tensors: list[Tensor]) -> Tensor:
    return torch.stack(tensors) if len(tensors) > 1 else tensors[0][None]
