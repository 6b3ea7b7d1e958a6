"""Input that arrives a little at a time: at a prompt, or from a program that awaits an answer.

Search reads far ahead, to fill its batches. So it is given one *burst* at a time: all the input
that comes before a pause.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from ccg_rnng.formats.files import Pause

Item = TypeVar("Item")


def bursts(items: Iterable[Item | Pause]) -> Iterator[Iterator[Item]]:
    """Each must be used up before the next. An error ends a burst too, and is raised after it.

    >>> [list(burst) for burst in bursts(["a", "b", Pause(), "c"])]
    [['a', 'b'], ['c']]
    """
    remaining, has_ended = iter(items), False
    failure: Exception | None = None

    def burst() -> Iterator[Item]:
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
        yield burst()
    if failure:
        raise failure


def opening_of(
    lines: Iterator[str], count: int, is_enough: Callable[[list[str]], bool]
) -> tuple[list[str], Iterator[str]]:
    """The first `count` lines, or fewer if they are enough at a pause; and all the lines again."""
    opening: list[str] = []
    for line in lines:
        if not isinstance(line, Pause):
            opening.append(line)
            if len(opening) == count:
                break
        elif is_enough(opening):
            return opening, chain(opening, [line], lines)
    return opening, chain(opening, lines)


def with_opening_checked(
    lines: Iterator[str], count: int, check: Callable[[list[str]], object]
) -> Iterator[str]:
    """The lines again. Each burst of the first `count` is checked, with those before it, first."""
    seen: list[str] = []
    while len(seen) < count:
        burst, lines = opening_of(lines, count - len(seen), bool)
        if not burst:
            return
        check(seen := seen + burst)
        yield from islice(lines, len(burst))
        if len(seen) < count:
            yield from islice(lines, 1)  # the pause
    yield from lines
