r"""Words as files spell them.

In memory a word is what a person would type: `(`, never `-LRB-`, and `1/2`, never `1\/2`. Readers
undo the Penn Treebank's escapes, and writers apply only those that their format needs. A character
that has no Penn escape is written by number, as in `New-U+0020-York`.
"""

import re
from collections.abc import Callable

_BRACKETS = {"LRB": "(", "RRB": ")", "LCB": "{", "RCB": "}", "LSB": "[", "RSB": "]"}
_NAMES = {bracket: name for name, bracket in _BRACKETS.items()}
_BRACKETS |= {"LAB": "<", "RAB": ">"}  # depccg's, which other tools do not read
_CODE = r"[LR][RCSA]B|U\+(?!D[89A-F])[0-9A-F]{4}"
ESCAPE = re.compile(rf"-({_CODE})-|\\([/*])")
_UNPRINTABLE = r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"
# Every format also escapes the first character of what would be mistaken for an escape.
_ALWAYS = rf"-(?=(?:{_CODE})(?!\w))|\\(?=[/*])|{_UNPRINTABLE}"


def _meaning(escape: re.Match[str]) -> str:
    code, character = escape.groups()
    return character or _BRACKETS.get(code) or chr(int(code[2:], 16))


def _spelling(unsafe: re.Match[str]) -> str:
    return f"-{_NAMES.get(unsafe[0]) or f'U+{ord(unsafe[0]):04X}'}-"


def unescape(text: str) -> str:
    r"""The word that a treebank token stands for.

    >>> unescape("friend-LRB-s-RRB-"), unescape(r"1\/2")
    ('friend(s)', '1/2')
    """
    return ESCAPE.sub(_meaning, text) if "-" in text or "\\" in text else text


def escaper(*reserved: str) -> Callable[[str], str]:
    """The inverse of `unescape`, for a format that reserves whatever these patterns match."""
    unsafe = re.compile("|".join([_ALWAYS, *reserved]))
    return lambda word: word if word.isalnum() else unsafe.sub(_spelling, word)


escape_token = escaper(r"[\s(){}]")
escape_quoted = escaper()


def escape_tag(tag: str) -> str:
    """A tag as one token. Tags are never unescaped, because `-LRB-` is a tag's real name."""
    return tag if tag.isalnum() else re.sub(rf"[\s()]|{_UNPRINTABLE}", _spelling, tag)


def printable(text: str) -> str:
    """For display: as it is, but for control characters."""
    return text if text.isprintable() else re.sub(_UNPRINTABLE, _spelling, text)
