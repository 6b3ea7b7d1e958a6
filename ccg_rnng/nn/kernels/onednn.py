"""oneDNN's matrix product, which PyTorch ships but does not use for float32.

PyTorch's usual product is MKL's, which leaves AVX-512 unused on AMD's processors and so takes
twice as long there. The public way to oneDNN, `Tensor.to_mkldnn`, copies the rows and the result
and cannot pack a weight, which loses all of the gain on small products. So these operators are
private ones. They are tried once, and if they are missing or wrong, nothing uses them.
"""

import platform
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import linear


class OneDNN(NamedTuple):
    linear: Callable[[Tensor, Tensor, Tensor | None], Tensor]
    """As PyTorch's, with no gradient. The weight may be packed."""
    pack: Callable[[Tensor, int], Tensor]
    """A weight, laid out for products of about this many rows."""
    outruns_mkl: bool
    """Whether it is the quicker in float32 even for many rows, or a weight that is not packed."""


@cache
def onednn() -> OneDNN | None:
    vectors = torch.backends.cpu.get_cpu_capability()
    if vectors.startswith("AVX"):  # Arm is untested
        with (
            suppress(AttributeError, RuntimeError, TypeError),
            torch.autocast("cpu", enabled=False),
        ):
            product = torch.ops.mkldnn._linear_pointwise.default
            found = OneDNN(
                lambda rows, weight, bias: product(rows, weight, bias, "none", (), ""),
                torch.ops.mkldnn._reorder_linear_weight,
                vectors == "AVX512" and _is_amd(),
            )
            if _multiplies_rightly(found):
                return found
    return None


def _multiplies_rightly(found: OneDNN) -> bool:
    rows, weight = torch.arange(24, dtype=torch.float32, device="cpu").view(6, 4).split([2, 4])
    wanted = linear(rows, weight, rows[0])
    layouts = weight, weight.T.contiguous().T, found.pack(weight, len(rows))
    return all(torch.equal(found.linear(rows, each, rows[0]), wanted) for each in layouts)


def _is_amd() -> bool:
    linux = Path("/proc/cpuinfo")
    return "AuthenticAMD" in (linux.read_text() if linux.exists() else platform.processor())
