"""Words that know where in their source each of their characters stood."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ccg_rnng.text.characters import visible_places

_WORD = re.compile(r"\S+")


class PlacedWord(NamedTuple):
    text: str
    """Its visible characters."""
    places: Sequence[int]

    def part(self, start: int, end: int) -> "PlacedWord":
        return PlacedWord(self.text[start:end], self.places[start:end])

    def joined(self, rest: "PlacedWord") -> "PlacedWord":
        return PlacedWord(self.text + rest.text, [*self.places, *rest.places])


def placed_words(text: str, start: int = 0) -> Iterator[PlacedWord]:
    r"""The words between the spaces of a text that begins at `start` in its source.

    >>> [(word, list(places)) for word, places in placed_words("I\u200b  a\xadm", 10)]
    [('I', [10]), ('am', [14, 16])]
    """
    for found in _WORD.finditer(text):
        word, first = found[0], start + found.start()
        if word.isascii() and word.isprintable():
            yield PlacedWord(word, range(first, first + len(word)))
        elif kept := visible_places(word):
            yield PlacedWord("".join(word[i] for i in kept), [first + i for i in kept])
