"""Where sentences end in running text."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ccg_rnng.text.characters import visible
from ccg_rnng.text.english import (
    BEFORE_NUMBER,
    CAPITAL_OPENERS,
    CAPITALISED,
    LEADING,
    SENTENCE_OPENERS,
    is_abbreviation,
)

_EMPHASIS, _CURRENCIES = "_*", "$£€¥₹"
_OPENERS = "\"'`“‘„«([{¿¡「『（" + _EMPHASIS + _CURRENCIES
_CLOSERS = "\"'”’»)]}」』）" + _EMPHASIS
_STOPS = (".", "!", "?", "…", "。", "！", "？")
_BLANK_LINE = re.compile(r"(?>\r\n|[\r\n\v\x85\u2028])\s*[\r\n\v\x85\u2028]|\u2029")
AFTER_WIDE_STOP = re.compile(
    r"(?<=[。！？])(?=[^\s。！？」』）])|(?<=[。！？][」』])(?=[「『])"
    r"|(?<=。[」』])(?=[^\Wぁ-ん])"  # a particle would go on with the sentence
)
_CITATIONS = re.compile(r"(?:\[\d{1,3}\]){1,9}$")  # they belong to the sentence before
# Marks that stand alone in tokenised text. A straight quotation mark could face either way.
_LONE_OPENERS = frozenset({"``", "`", *"“‘„([「『（", *_CURRENCIES})
_LONE_CLOSERS = frozenset({"''", *"\"'”’»)]」』）"})


def split_sentences(paragraph: str) -> list[str]:
    """The sentences of a paragraph, each with single spaces between its words.

    A blank line ends a sentence too, as after a heading.

    >>> split_sentences('Dr. Lee left. "Why?" Ann asked. Nobody knew.')
    ['Dr. Lee left.', '"Why?" Ann asked.', 'Nobody knew.']
    """
    parts = map(str.split, paragraphs(AFTER_WIDE_STOP.sub(" ", visible(paragraph))))
    return [" ".join(words[start:end]) for words in parts for start, end in sentence_spans(words)]


def paragraphs(text: str) -> list[str]:
    """The stretches between blank lines, with single spaces. There is always at least one."""
    return [" ".join(part.split()) for part in _BLANK_LINE.split(visible(text))]


def sentence_spans(words: Sequence[str]) -> list[tuple[int, int]]:
    """The range of each sentence."""
    boundaries = Boundaries()
    starts = [index for index, word in enumerate(words) if boundaries.before(word) or not index]
    return list(pairwise([*starts, len(words)]))


class Boundaries:
    """It is shown each word in turn, and never needs a later one."""

    def __init__(self, previous: str = "") -> None:
        self._previous = previous

    def before(self, word: str) -> bool:
        previous = self._previous
        # A citation or a lone closing mark needs the word before it.
        if word.endswith("]") and _CITATIONS.search(word):
            self._previous = _CITATIONS.sub("", word) or previous
        else:
            self._previous = previous[-20:] + word if word in _LONE_CLOSERS else word
        return is_boundary(previous, word)


def ends_with_stop(text: str) -> bool:
    return text.rstrip(_CLOSERS + " ").endswith(_STOPS)


def starts_upper(text: str) -> bool:
    return _initial(text).isupper()


def starts_lower(text: str) -> bool:
    return _initial(text).islower()


def _initial(text: str) -> str:
    """The first character, opening marks and currency signs aside."""
    return text.lstrip(_OPENERS + " ")[:1]


def is_boundary(word: str, following: str) -> bool:
    """Whether a sentence ends between two words."""
    if not ends_with_stop(word) or _CITATIONS.match(following):
        return False
    if AFTER_WIDE_STOP.match(word + following, len(word)) and following not in _LONE_CLOSERS:
        return True
    word = word.rstrip(_EMPHASIS)
    bare, first = word.lstrip(_OPENERS), _initial(following)
    if following in _LONE_OPENERS:
        return not is_abbreviation(bare)
    if not first.isalnum() or first.islower() or bare in LEADING:
        return False
    if first.isdigit() and bare.lower() in BEFORE_NUMBER:
        return False
    stem = re.split("['’,]", following.lstrip(_OPENERS).rstrip(_EMPHASIS))[0]
    if bare in CAPITALISED:  # `MS. LEE`, but `She has MS. Doctors say`
        return stem != stem.upper() or stem in CAPITAL_OPENERS
    # After these a name often goes on with the sentence: `U.S. Navy`, `"Stop!" Ann said`.
    unclosed = word.rstrip(_CLOSERS)
    is_quoted_cry = unclosed != word and not unclosed.endswith((".", "。"))
    if is_quoted_cry or unclosed.endswith(("..", "…")) or is_abbreviation(bare):
        return stem in SENTENCE_OPENERS or (is_quoted_cry and not following[0].isalpha())
    return True
