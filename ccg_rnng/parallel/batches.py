"""A stream of sentences as batches, with results in order and in bounded memory.

Search is many small steps, which threads inside PyTorch share poorly. So each core has a forked
process, which takes whole batches and shares the weights without copying them.
"""

import multiprocessing
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import torch

from ccg_rnng.parallel.pool import Pool
from ccg_rnng.parallel.process_group import ProcessGroup
from ccg_rnng.sentence import NO_CONTEXT, Sentence

Result = TypeVar("Result")

_BATCHES_READ_AHEAD = 4
# A smaller share of a batch is not worth a process.
_SMALLEST_SHARE = 8
_WORDS_ALIKE = 2


def usable_processes(is_on_cpu: bool) -> int:
    """Only Linux forks safely once PyTorch is loaded, and only without CUDA."""
    can_fork = sys.platform == "linux" and not multiprocessing.current_process().daemon
    return torch.get_num_threads() if can_fork and is_on_cpu else 1


def in_batches(
    sentences: Iterable[Sentence],
    handle: Callable[[list[Sentence]], list[Result]],
    weight: Callable[[Sentence], int],
    budget: int,
    processes: int,
    process_group: ProcessGroup,
) -> Iterator[Result]:
    """`handle` gets distinct sentences that weigh about `budget` words."""

    def handle_on_one_core(batch: list[Sentence], worker: int) -> list[Result]:
        torch.set_num_threads(1)
        return handle(batch)

    with Pool(handle_on_one_core, processes, "fork") as pool:
        read_ahead = budget * _BATCHES_READ_AHEAD * processes * process_group.size
        for window in _filled(sentences, weight, read_ahead):
            own = _arranged(window)[process_group.rank :: process_group.size]
            words = sum(map(weight, own))
            rounds = max(-(-words // (budget * processes)), 1)
            share = max(-(-words // (rounds * processes)), budget // _SMALLEST_SHARE)
            batches = list(_filled(own, weight, share))

            results: dict[Sentence, Result] = {}
            handled = (
                pool.map(batches) if min(processes, len(batches)) > 1 else map(handle, batches)
            )
            for batch, found in zip(batches, handled, strict=True):
                results.update(zip(batch, found, strict=True))
            for others in process_group.gather(results):
                results.update(others)
            yield from (results[sentence] for sentence in window)


def _arranged(sentences: list[Sentence]) -> list[Sentence]:
    """Each once, the longest first, but with those that begin alike together.

    Sentences that share a context stay in order, so that a batch reads it once.
    """
    if any(sentence.context != NO_CONTEXT for sentence in sentences):
        return list(dict.fromkeys(sentences))
    families: dict[tuple[str, ...], list[Sentence]] = {}
    for words in sorted(dict.fromkeys(sentences), key=len, reverse=True):
        families.setdefault(words[:_WORDS_ALIKE], []).append(words)
    return [words for family in families.values() for words in sorted(family, key=tuple)]


def _filled(
    sentences: Iterable[Sentence], weight: Callable[[Sentence], int], budget: int
) -> Iterator[list[Sentence]]:
    group, size = [], 0
    for words in sentences:
        group.append(words)
        if (size := size + weight(words)) >= budget:
            yield group
            group, size = [], 0
    if group:
        yield group
