"""Raw text to tokens, as one treebank would have written them.

A word's tokens depend on the word and on those before it. Only in Japanese does what follows count.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from typing import Any

import regex

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats.words import ESCAPE, unescape
from ccg_rnng.sentence import Sentence, Word
from ccg_rnng.text import conventions, japanese
from ccg_rnng.text.characters import visible
from ccg_rnng.text.english import CLIPPED, CLITIC, ELIDED, FUSED, WITH_CLITICS, is_abbreviation
from ccg_rnng.text.places import PlacedWord, placed_words

_PLAIN = r"""[^-"“”„«»‘’'`()\[\]{},;:!?./…—–$£€¥₹¢%、。，！？：；（）「」『』]"""
_URL = r"(?:https?://|ftp://|www\.|[\w.-]{1,63}\.(?:com|org|net|edu|gov)/)"
_EMAIL = r"\w[\w.+-]{0,63}@\w+(?:[.-]\w+)+"
_PIECE = re.compile(
    rf"""
      (?P<whole> {_URL} (?: [^"“”<>()—…]{{0,2000}} (?: [\w/=] | \(\w+\) ) | (?<=/) )
               | {_EMAIL}
               | (?<![^(\[$£€"“]) (?:-\.?|\.) \d+(?:[.,]\d+)* (?!\w)
               | (?:US|[ACS]|AU|NZ|HK)\$
               | ^[:;]-?[()DPp]$
               | <(?={_URL}|{_EMAIL}) )
    | (?P<elided> (?<![\w.,]) (?: ['‘’][nN]['’](?!\w)
                               | ['’] (?i:{"|".join(sorted(ELIDED))}|\d\d) (?![\w'’%-]|[.,:]\w)
                               | ['‘’] (?: \d0s(?:-\w+)* | (?i:em|tis|twas|til|bout) ) (?![\w'’]) )
                | ^’\w+ | (?<=\w)['’]s\b )
    | (?P<word> {_PLAIN}+
                (?: (?: \.?[-/] | ['’.] | \.['’](?=(?i:[sd]|ll|ve|re)\b)
                      | (?<=\d)[,:](?=\d) ) {_PLAIN}+ )*
                (?:\.(?!\.)|-$)? )
    | (?P<quote> `` | '' | ["“”„«»‘’'`] )
    | (?P<dash> -{{2,}} )
    | \.{{2,3}} | [!?]+ | .
    """,
    re.VERBOSE,
)
# Hyphens and apostrophes that look like the plain ones.
_LOOK_ALIKES = re.compile(r"(?P<hyphen>[‐‑])|(?<=[^\W\d])[ʼ´`‘′](?=(?:[stmd]|re|ve|ll)\b)")
_RANGE_DASH = re.compile(r"(?<=\d)–(?=\d)")
_JOINT = re.compile(r"(-|(?<!\d)/|/(?!\d))")
_BEFORE_OPENING = frozenset("([{—–-:/")
_CHARACTER = regex.compile(rf"{ESCAPE.pattern}|\X")  # as a reader would count them

_Token = tuple[str, int, int]
"""With the range of its word's characters that it stands for."""


@dataclass(frozen=True)
class Tokenizer:
    """A treebank's conventions. `learn` finds them; the defaults split English clitics.

    >>> Tokenizer().tokenize("Mr. Lee didn’t (really) pay $5.")
    ['Mr.', 'Lee', 'did', "n't", '(', 'really', ')', 'pay', '$', '5', '.']
    >>> penn = Tokenizer.learn([["``", "Go", "!", "''"]])
    >>> penn.split_displayed('"Stop," he said.')
    [('"Stop,"', ['``', 'Stop', ',', "''"]), ('he', ['he']), ('said.', ['said', '.'])]
    """

    spellings: Mapping[str, str] = field(default_factory=dict)
    """How the treebank writes a mark; empty for quotation marks that it leaves out."""
    split_clitics: bool = True
    split_at: str = ""
    """Which of the hyphen and the slash are tokens of their own inside a word."""
    bound_prefixes: tuple[str, ...] = ()
    """Prefixes that keep their hyphen all the same, such as `non`."""
    unsplit: tuple[str, ...] = ()
    """The treebank's own abbreviations, and fused words that it keeps whole."""
    unspaced: bool = False
    """Whether the language is written without spaces, as Japanese is."""
    boundaries: Mapping[str, bool] = field(default_factory=dict, repr=False)
    """Where a Japanese treebank's words end: see `japanese.py`."""

    @classmethod
    def learn(cls, sentences: Iterable[Sequence[str]]) -> Tokenizer:
        sentences = list(sentences)
        counts = conventions.Counts.of(sentences)
        unspaced = conventions.is_unspaced(counts)
        return cls(
            spellings=conventions.spellings(counts),
            split_clitics=conventions.splits_clitics(counts),
            split_at="".join(mark for mark in "-/" if conventions.splits_at(mark, counts)),
            bound_prefixes=conventions.bound_prefixes(counts),
            unsplit=conventions.unsplit_words(counts),
            unspaced=unspaced,
            boundaries=japanese.learn_boundaries(sentences) if unspaced else {},
        )

    def to_json(self) -> dict[str, Any]:
        saved = {k: v for k, v in asdict(self).items() if v or k != "boundaries"}
        return {k: list(v) if isinstance(v, tuple) else v for k, v in saved.items()}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Tokenizer:
        fields: dict[str, Any] = {
            k: tuple(v) if isinstance(v, list) else v for k, v in saved.items()
        }
        return cls(**fields)

    def tokenize(self, text: str) -> list[str]:
        """The tokens of one sentence."""
        return list(self.sentence(text))

    def sentence(self, given: str | Iterable[str]) -> Sentence:
        """From raw text, or from tokens that the user has made."""
        if not isinstance(given, str):
            return given if isinstance(given, Sentence) else Sentence((*map(_given_token, given),))
        return self.placed(list(placed_words(given)), given)

    def placed(self, words: Sequence[PlacedWord], text: str) -> Sentence:
        """The sentence of these words, with its tokens' offsets in their source."""
        displayed: list[Word] = []
        offsets = []
        for (word, places), tokens in zip(words, self._split([w.text for w in words]), strict=True):
            offsets += [(places[start], places[end - 1] + 1) for _, start, end in tokens]
            if self.unspaced and len(words) == 1:  # no space shows a reader where words end
                displayed += [(word[start:end], (token,)) for token, start, end in tokens]
            else:
                displayed.append((word, tuple([token for token, _, _ in tokens])))
        return Sentence(tuple(displayed), text, tuple(offsets))

    def split_displayed(self, text: str) -> list[tuple[str, list[str]]]:
        """Each whitespace-separated word of one sentence, with its tokens: always at least one."""
        words = visible(text).split()
        pairs = zip(words, self._split(words), strict=True)
        return [(word, [token for token, _, _ in tokens]) for word, tokens in pairs]

    def _split(self, words: Sequence[str]) -> list[list[_Token]]:
        if self.unspaced and (_lacks_spaces(words) or japanese.has_phrases(words)):
            return self._segmented(words)
        open_quotes: set[str] = set()
        return [
            self._tokens(word, previous, open_quotes) or [(word, 0, len(word))]
            for previous, word in pairwise(["", *words])
        ]

    def _segmented(self, words: Sequence[str]) -> list[list[_Token]]:
        undivided = (
            f"'{' '.join(words)[:20]}' is not divided into words: put spaces between them, "
            "as in this model's treebank (--pretokenized takes them as they stand)"
        )
        if not (self.boundaries or japanese.KANA.search("".join(words))):
            raise CcgRnngError(undivided)
        try:
            ranges = japanese.segment(words, self.boundaries)
        except CcgRnngError as error:
            raise CcgRnngError(f"{undivided}. To divide it for you, {error.cause}") from error

        def spelt(part: str) -> str:
            return self.spellings.get(part) or unicodedata.normalize("NFC", part)

        pairs = zip(words, ranges, strict=True)
        return [[(spelt(word[i:j]), i, j) for i, j in own] for word, own in pairs]

    def _tokens(self, word: str, previous: str, open_quotes: set[str]) -> list[_Token]:
        is_simple = word.isascii() and word.isalnum() and word.lower() not in FUSED
        # Inside a sentence, the capital of `No.` shows that a number is coming.
        if is_simple or (word == "No." and previous[-1:].isalpha()):
            return [(word, 0, len(word))]
        plain, places = self._plainly_spelt(word)
        tokens: list[_Token] = []
        for piece in _PIECE.finditer(plain):
            start, end = piece.span()
            if piece.lastgroup == "word":
                for token in self._split_word(piece[0].replace("’", "'")):
                    tokens.append((token, start, start := start + len(token)))
            elif piece.lastgroup == "elided":
                tokens.append((self._with_apostrophe(re.sub("[‘’]", "'", piece[0])), start, end))
            elif piece.lastgroup == "quote":
                mark = _quotation_mark(piece, previous, open_quotes)
                spelling = self.spellings.get(mark, conventions.SPELLINGS[mark][0])
                if mark == "'" and tokens and CLIPPED.fullmatch(tokens[-1][0]):
                    tokens[-1] = tokens[-1][0] + spelling, tokens[-1][1], end
                elif spelling:
                    tokens.append((spelling, start, end))
            elif piece.lastgroup == "dash":
                tokens.append((self.spellings.get("—", "--"), start, end))
            else:
                tokens.append((self.spellings.get(piece[0], piece[0]), start, end))
        return [(token, places[start], places[end]) for token, start, end in tokens]

    def _plainly_spelt(self, word: str) -> tuple[str, Sequence[int]]:
        """With the place in the word of each of its characters, and of its end."""
        word, places = _composed(word)
        if self.spellings.get("–") == "--":  # with no en dash, a range has a hyphen
            word = _RANGE_DASH.sub("-", word)
        return _LOOK_ALIKES.sub(lambda found: "-" if found["hyphen"] else "'", word), places

    def _split_word(self, word: str) -> Iterator[str]:
        has_stop = word.endswith(".") and not is_abbreviation(word, self.unsplit)
        for part in self._split_joints(word[:-1] if has_stop else word):
            if self.split_clitics and "'" in part and (match := WITH_CLITICS.fullmatch(part)):
                yield from map(self._with_apostrophe, [match[1], *CLITIC.findall(match[2])])
            elif self.split_clitics and part.lower() in FUSED and part.lower() not in self.unsplit:
                yield from (part[:3], part[3:])
            else:
                yield self._with_apostrophe(part)
        if has_stop:
            yield "."

    def _split_joints(self, word: str) -> list[str]:
        first, *rest = _JOINT.split(word)
        parts = [first]
        for joint, following in zip(rest[::2], rest[1::2], strict=True):
            is_bound = joint == "-" and parts[-1].lower() in self.bound_prefixes
            if joint in self.split_at and following and not is_bound:
                parts += [joint, following]
            else:
                parts[-1] += joint + following
        return parts

    def _with_apostrophe(self, token: str) -> str:
        return token.replace("'", self.spellings.get("'", "'"))


def _composed(word: str) -> tuple[str, Sequence[int]]:
    """Without escapes, and with each accent joined to its letter.

    >>> _composed("f-LRB-x")
    ('f(x', [0, 1, 6, 7])
    """
    if unescape(word) == word and unicodedata.is_normalized("NFC", word):
        return word, range(len(word) + 1)
    parts, places = [], list[int]()
    for found in _CHARACTER.finditer(word):
        parts.append(unicodedata.normalize("NFC", unescape(found[0])))
        places += (min(found.start() + i, found.end() - 1) for i in range(len(parts[-1])))
    return "".join(parts), [*places, len(word)]


def _given_token(token: str) -> Word:
    """
    >>> _given_token("-LRB-")
    ('-LRB-', ('(',))
    """
    if not isinstance(token, str):
        raise CcgRnngError(f"a token must be a string, not {repr(token)[:40]}")
    words = visible(token).split()
    if not words:
        raise CcgRnngError("a sentence must have words, and none of them may be blank")
    if len(words) > 1:
        raise CcgRnngError(
            f"'{token[:40]}' has a space, so it is not a token: give a list of sentences to "
            "parse_all or surprisal_all, and write a space inside a token as -U+0020-"
        )
    return words[0], (unicodedata.normalize("NFC", unescape(words[0])),)


def _quotation_mark(piece: re.Match[str], previous: str, open_quotes: set[str]) -> str:
    """Which of “ ” ‘ ’ or the apostrophe this is, keeping `open_quotes` up to date."""
    opening, closing = "‘’" if piece[0] in ("'", "`", "‘", "’") else "“”"
    before, after = piece.string[piece.start() - 1 : piece.start()], piece.string[piece.end() :]
    could_be_apostrophe = piece[0] in ("'", "’") and opening not in open_quotes
    if could_be_apostrophe and _takes_apostrophe(piece, previous):
        return "'"
    if piece[0] in ("``", "`", "„"):
        opens = True
    elif any(map(str.isalnum, after[:4])) or (after and not before and piece[0] in "“‘"):
        opens = before in _BEFORE_OPENING or not before or before in "\"'“‘`"
    elif before:
        opens = False
    else:
        opens = piece[0] in "“‘" or (piece[0] in "\"'«" and opening not in open_quotes)
    if opens:
        open_quotes.add(opening)
        return opening
    open_quotes.discard(opening)
    return closing


def _takes_apostrophe(piece: re.Match[str], previous: str) -> bool:
    """Whether the mark follows a word, as in `dogs'`, `Bros.'` and the tokenised `dogs '`."""
    if piece.string == piece[0]:
        return previous.endswith("s")
    before = piece.string[max(piece.start() - 20, 0) : piece.start()]
    return before[-1:].isalnum() or is_abbreviation(before)


def _lacks_spaces(words: Sequence[str]) -> bool:
    """Whether whole clauses would pass for enormous words."""
    letters = len(conventions.UNSPACED_LETTER.findall("".join(words)))
    return letters > (3 if len(words) == 1 else 8 * len(words))
