"""Punctuation, which means nothing."""

import unicodedata

_STOPS = set(".,;:!?\"'`…。、，．；：！？¡¿")
_BRACKETS_AND_DASHES = {"Ps", "Pe", "Pi", "Pf", "Pd"}


def is_punctuation(word: str) -> bool:
    # A lone hyphen may be a minus sign.
    return word != "-" and all(
        sign in _STOPS or unicodedata.category(sign) in _BRACKETS_AND_DASHES for sign in word
    )
