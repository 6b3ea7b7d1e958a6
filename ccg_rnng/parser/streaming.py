"""A stream of sentences as batches, with results in order and in bounded memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from typing import TypeVar

from ccg_rnng.nn.team import Team
from ccg_rnng.parser.workers import fork_workers, shared_out

Words = Sequence[str]
Result = TypeVar("Result")

_BATCHES_READ_AHEAD = 4
# A smaller share of a batch is not worth a process.
_SMALLEST_SHARE = 8
_WORDS_ALIKE = 2


def in_batches(
    sentences: Iterable[Words],
    handle: Callable[[list[Words]], list[Result]],
    weight: Callable[[Words], int],
    budget: int,
    processes: int,
    team: Team,
) -> Iterator[Result]:
    """`handle` gets distinct sentences that weigh about `budget` words."""
    workers: Executor | None = None
    with ExitStack() as cleanup:
        read_ahead = budget * _BATCHES_READ_AHEAD * processes * team.size
        for window in _filled(sentences, weight, read_ahead):
            own = _arranged(window)[team.rank :: team.size]
            words = sum(map(weight, own))
            rounds = max(-(-words // (budget * processes)), 1)
            share = max(-(-words // (rounds * processes)), budget // _SMALLEST_SHARE)
            batches = list(_filled(own, weight, share))
            if not workers and min(processes, len(batches)) > 1:
                workers = fork_workers(handle, min(processes, len(batches)))
                cleanup.callback(workers.shutdown, cancel_futures=True)

            results: dict[Words, Result] = {}
            handled = shared_out(workers, batches) if workers else map(handle, batches)
            for batch, found in zip(batches, handled, strict=True):
                results.update(zip(batch, found, strict=True))
            for others in team.gather(results):
                results.update(others)
            yield from (results[tuple(sentence)] for sentence in window)


def _arranged(sentences: list[Words]) -> list[Words]:
    """Each once, the longest first, but with those that begin alike together."""
    families: dict[Words, list[Words]] = {}
    for words in sorted(dict.fromkeys(map(tuple, sentences)), key=len, reverse=True):
        families.setdefault(words[:_WORDS_ALIKE], []).append(words)
    return [words for family in families.values() for words in sorted(family, key=tuple)]


def _filled(
    sentences: Iterable[Words], weight: Callable[[Words], int], budget: int
) -> Iterator[list[Words]]:
    group, size = [], 0
    for words in sentences:
        group.append(words)
        if (size := size + weight(words)) >= budget:
            yield group
            group, size = [], 0
    if group:
        yield group
