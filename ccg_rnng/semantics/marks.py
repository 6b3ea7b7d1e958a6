"""Punctuation, which adds nothing to a formula."""

import unicodedata
from itertools import takewhile

_STOPS = set(".,;:!?\"'`…。、，．；：！？¡¿")
_QUOTES = tuple("\"'`“”‘’")
_BRACKETS_AND_DASHES = {"Ps", "Pe", "Pi", "Pf", "Pd"}


def is_punctuation(word: str) -> bool:
    # A lone hyphen may be a minus sign.
    return word != "-" and all(
        sign in _STOPS or unicodedata.category(sign) in _BRACKETS_AND_DASHES for sign in word
    )


def is_asked(sentence: str) -> bool:
    """Whether a question mark is among those that end it, and not just a speech within it.

    >>> list(map(is_asked, ['"Kim left?!"', '"Who left?" Kim asked.', 'Kim asked, "Who left?"']))
    [True, False, False]
    """
    ending = takewhile(lambda sign: sign.isspace() or is_punctuation(sign), reversed(sentence))
    if not sentence.lstrip().startswith(_QUOTES):
        ending = takewhile(lambda sign: sign not in _QUOTES, ending)
    return not {"?", "？"}.isdisjoint(ending)
