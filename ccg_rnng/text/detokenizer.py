"""Tokens as text again, for a language model, which has read `didn't.` and never `did n't .`"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from ccg_rnng.formats.words import unescape
from ccg_rnng.sentence import Sentence
from ccg_rnng.text.conventions import UNSPACED
from ccg_rnng.text.english import CLITIC, FUSED
from ccg_rnng.text.tokenizer import Tokenizer

# A word processor's quotation marks must not cost more than a keyboard's.
_KEYBOARD = str.maketrans("“”„‘’ʼ´′‐‑", "\"\"\"'''''--")
_OPENING = frozenset(("(", "[", "{", "$", "£", "€", "¥", "US$", "“", "‘", "„", "«", "``", "`"))
_CLOSING = re.compile(r"[.,;:!?%)\]}…”’»]+|''")
_QUOTES = {"“": '"', "”": '"', "``": '"', "''": '"', "‘": "'", "’": "'", "`": "'"}


def written(tokens: Sequence[str], tokenizer: Tokenizer) -> tuple[str, list[int]]:
    """One sentence's text, and the offset in it at which each token ends.

    Raw text stays as it was written. Other tokens are spaced as English is, each by itself and
    those before it.

    >>> written(["She", "did", "n't", "say", "``", "no", "''", "."], Tokenizer())
    ('She didn\\'t say "no".', [3, 7, 10, 14, 16, 18, 19, 20])
    >>> written(Tokenizer().sentence("Yes , I’m"), Tokenizer())
    ("Yes , I'm", [3, 5, 7, 9])
    """
    if tokenizer.unspaced:
        parts = list(tokens)
    elif isinstance(tokens, Sentence) and tokens.text:
        parts = [part for word, own in tokens.words for part in _cut(word, own)]
    else:
        parts = list(_spaced(tokens, set(tokenizer.split_at)))
    parts[:1] = [part.removeprefix(" ") for part in parts[:1]]
    return "".join(parts), list(accumulate(map(len, parts)))


def unspaced_edges(tokens: Sequence[str]) -> list[tuple[bool, bool]]:
    """Whether each token begins, and whether it ends, in a script that has no spaces.

    One with no letters goes by the text before it, and none by a later token.

    >>> unspaced_edges(["猫", "3", "iPadを"])
    [(True, True), (True, True), (False, True)]
    """
    edges, letters, unspaced = [], 0, 0
    for token in tokens:
        own = [bool(found) for c in token if (found := UNSPACED.match(c)) or c.isalpha()]
        letters, unspaced = letters + len(own), unspaced + sum(own)
        # A Latin word has many letters, and a Chinese one few.
        own = own or [4 * unspaced > letters]
        edges.append((own[0], own[-1]))
    return edges


def closed_up(
    text: str, ends: list[int], edges: Sequence[tuple[bool, bool]]
) -> tuple[str, list[int]]:
    """What `written` gave, without the spaces between two `unspaced_edges`."""
    parts = [text[start:end] for start, end in pairwise([0, *ends])]
    for i, ((_, before), (after, _)) in enumerate(pairwise(edges), 1):
        if before and after:
            parts[i] = parts[i].removeprefix(" ")
    return "".join(parts), list(accumulate(map(len, parts)))


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFC", text).translate(_KEYBOARD)
    return text.replace("``", '"').replace("''", '"').replace("`", "'")


def _cut(word: str, tokens: Sequence[str]) -> Iterator[str]:
    """A displayed word, with its space, as a part for each token."""
    word, start = f" {_plain(unescape(word))}", 0
    for token in map(_plain, tokens[:-1]):
        # The tokenizer may have left out quotation marks before the token, or respelt a mark.
        found = word.find(token, start, start + len(token) + 3)
        end = found + len(token) if found >= 0 else max(start, 1) + 1
        yield word[start:end]
        start = end
    yield word[start:]


def _spaced(tokens: Sequence[str], joints: set[str]) -> Iterator[str]:
    open_quotes: set[str] = set()
    previous, previous_opens = "", False
    for token in tokens:
        opens = token in _OPENING or token in joints
        closes = bool(_CLOSING.fullmatch(token) or CLITIC.fullmatch(_plain(token)))
        if token in ('"', "'"):
            ends_something = previous in (".", "!", "?") or (token == "'" and previous[-1:] == "s")
            closes = token in open_quotes or ends_something
            opens = not closes
        if (quote := _QUOTES.get(token, token)) in ('"', "'"):
            (open_quotes.add if opens else open_quotes.discard)(quote)
        is_fused = len(previous) == 3 and (previous + token).lower() in FUSED - {"cannot"}
        is_attached = closes or previous_opens or is_fused or token in joints
        yield _plain(token) if is_attached else f" {_plain(token)}"
        previous, previous_opens = token, opens
