"""A rest for Python's cycle collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """A treebank is millions of objects and no cycles, which it would walk again and again."""
    was_running = gc.isenabled()
    if was_running:  # or one thread could stop it just after another had started it again
        gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()
