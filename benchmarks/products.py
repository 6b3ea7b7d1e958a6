"""How long some work's matrix products would take at this machine's best rate."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from ccg_rnng.nn.kernels.products import FixedProduct

PRODUCTS = {"mm", "bmm", "addmm", "addmm_", "baddbmm", "baddbmm_"}
SIDE = {"cpu": 768, "cuda": 8192}


class Operations(TorchDispatchMode):
    """Unlike torch's own counter, this sees products made in place and keeps precisions apart."""

    def __init__(self) -> None:
        super().__init__()
        self.counts: Counter[torch.dtype] = Counter()

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if func.overloadpacket.__name__ in PRODUCTS:
            left, right = args[-2:]
            self.counts[left.dtype] += 2 * left.numel() * right.shape[-1]
        elif func.overloadpacket.__name__ == "_linear_pointwise":  # oneDNN's
            rows, weight = args[:2]
            self.counts[rows.dtype] += 2 * rows.numel() * weight.shape[0]
        elif torch.is_inference_mode_enabled():  # there, `linear` and the like arrive whole
            with self:
                if (result := func.decompose(*args, **kwargs)) is not NotImplemented:
                    return result
        return func(*args, **kwargs)


def best_rate(dtype: torch.dtype, device: str, clock: Callable[[], float]) -> float:
    """Floating-point operations a second, on large square matrices."""
    side = SIDE[torch.device(device).type]
    left, right = torch.randn(2, side, side, dtype=dtype, device=device)
    times, product = [], FixedProduct(right, usual_rows=side)
    for _ in range(12):
        start = clock()
        product(left)[0, 0].item()
        times.append(clock() - start)
    return 2 * side**3 / min(times)


def ideal(work: Callable[[], object], device: str, clock: Callable[[], float]) -> dict[str, Any]:
    """Do `work` again, counting. cuDNN is off because its LSTM would hide its products."""
    with torch.backends.cudnn.flags(enabled=False), Operations() as operations:
        work()
    rates = {dtype: best_rate(dtype, device, clock) for dtype in operations.counts}
    return {
        "ideal_seconds": sum(count / rates[dtype] for dtype, count in operations.counts.items()),
        "best_gflops": {str(dtype): rate / 1e9 for dtype, rate in rates.items()},
    }
