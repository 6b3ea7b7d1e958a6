"""Punctuation, which adds nothing to a formula."""

import unicodedata
from itertools import takewhile

_STOPS = set(".,;:!?\"'`…。、，．；：！？¡¿")
_BRACKETS_AND_DASHES = {"Ps", "Pe", "Pi", "Pf", "Pd"}


def is_punctuation(word: str) -> bool:
    # A lone hyphen may be a minus sign.
    return word != "-" and all(
        sign in _STOPS or unicodedata.category(sign) in _BRACKETS_AND_DASHES for sign in word
    )


def is_asked(sentence: str) -> bool:
    """Whether a question mark is among those that end it.

    >>> is_asked('"Kim left?!"'), is_asked('"Who left?" Kim asked.')
    (True, False)
    """
    ending = takewhile(lambda sign: sign.isspace() or is_punctuation(sign), reversed(sentence))
    return not {"?", "？"}.isdisjoint(ending)
