"""Input that arrives a little at a time: at a prompt, or from a program that awaits an answer.

Search reads far ahead, to fill its batches. So it is given only the *available* lines: all
that come before a pause.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, tee
from typing import TypeVar

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats.files import Pause

Item = TypeVar("Item")
Key = TypeVar("Key")
Result = TypeVar("Result")


def as_available(items: Iterable[Item | Pause]) -> Iterator[Iterator[Item]]:
    """The items between pauses. Each group must be used up before the next.

    An error ends a group too, and is raised after it.

    >>> [list(group) for group in as_available(["a", "b", Pause(), "c"])]
    [['a', 'b'], ['c']]
    """
    remaining, has_ended = iter(items), False
    failure: Exception | None = None

    def until_pause() -> Iterator[Item]:
        nonlocal has_ended, failure
        try:
            for item in remaining:
                if isinstance(item, Pause):
                    return
                yield item
        except Exception as error:
            failure = error
        has_ended = True

    while not has_ended:
        yield until_pause()
    if failure:
        raise failure


def answered(
    items: Iterable[tuple[Key, Item] | Pause], answer: Callable[[Iterator[Item]], Iterable[Result]]
) -> Iterator[tuple[Key, Result]]:
    """Each item's key with its result. `answer` may read ahead, as far as the next pause.

    >>> list(answered([(1, "a"), Pause(), (2, "b")], lambda items: map(str.upper, items)))
    [(1, 'A'), (2, 'B')]
    """
    for behind, ahead in map(tee, as_available(items)):
        for result, (key, _) in zip(answer(item for _, item in ahead), behind, strict=True):
            yield key, result


def opening_of(
    lines: Iterator[str], count: int, is_enough: Callable[[list[str]], bool]
) -> tuple[list[str], Iterator[str]]:
    """The first `count` lines, or fewer if they are enough at a pause; and all the lines again."""
    opening: list[str] = []
    try:
        for line in lines:
            if not isinstance(line, Pause):
                opening.append(line)
                if len(opening) == count:
                    break
            elif is_enough(opening):
                return opening, chain(opening, [line], lines)
    except CcgRnngError as error:
        if not opening:
            raise
        lines = _raising(error)  # in its turn, once the lines before it are answered
    return opening, chain(opening, lines)


def _raising(error: Exception) -> Iterator[str]:
    yield from ()
    raise error


def with_opening_checked(
    lines: Iterator[str], count: int, check: Callable[[list[str]], object]
) -> Iterator[str]:
    """The lines again. Of the first `count`, all that have come are checked before any is given."""
    seen: list[str] = []
    while len(seen) < count:
        available, lines = opening_of(lines, count - len(seen), bool)
        if not available:
            return
        check(seen := seen + available)
        yield from islice(lines, len(available))
        if len(seen) < count:
            yield from islice(lines, 1)  # the pause
    yield from lines
