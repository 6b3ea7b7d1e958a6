"""Whole numbers, in figures or in words."""

import re
from collections.abc import Sequence

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ADDED = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS, 2)
}
_MULTIPLIED = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_FIGURES = re.compile(r"\d{1,3}(,\d{3}){1,5}|\d{1,18}", re.ASCII)


def leading_number(words: Sequence[str]) -> tuple[int, int] | None:
    """The number that the words begin with, and how many of them it takes.

    >>> leading_number(["two", "hundred", "and", "forty-one", "owls"])
    (241, 4)
    >>> leading_number(["a", "dozen"]), leading_number(["1,500"]), leading_number(["a", "mouse"])
    ((12, 2), (1500, 1), None)
    >>> leading_number(["six-two"]), leading_number(["fifty-fifty"])
    (None, None)
    """
    total, group, length, room = 0, 0, 0, float("inf")
    for at, word in enumerate(words):
        value = _value(word)
        if value is not None and value < room:
            group, room = group + value, 10 if word in _TENS else 0
        elif word in _MULTIPLIED:
            group, room = (group or 1) * _MULTIPLIED[word], _MULTIPLIED[word]
            if room >= 1000:
                total, group = total + group, 0
        elif (word == "and" and length and room >= 100) or (word == "a" and not at):
            room = room if length else 0
            continue
        else:
            break
        length = at + 1
    return (total + group, length) if length else None


def _value(word: str) -> int | None:
    if _FIGURES.fullmatch(word):
        return int(word.replace(",", ""))
    tens, _, units = word.partition("-")
    if tens in _TENS and 0 < _ADDED.get(units, 0) < 10:
        return _ADDED[tens] + _ADDED[units]
    return _ADDED.get(word)
