"""One warning when text is not in the model's language. Every sentence is still answered."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import log10
from typing import TypeVar

from ccg_rnng.formats.nodes import excerpt
from ccg_rnng.text.conventions import UNSPACED_LETTER
from ccg_rnng.vocab.familiarity import Familiarity, script_of
from ccg_rnng.vocab.words import Vocabulary

Tokens = TypeVar("Tokens", bound=Sequence[str])

# A word counts 1 against the language at most, and a common one up to 7 for it, so that names,
# jargon and made-up words pass wherever function words hold them together.
_NEUTRAL_BITS, _WEIGHT_OF_A_BIT, _MOST_IN_FAVOUR = 5.0, 1.5, 7.0
_DOUBT_AT_FIRST, _DOUBT_FOR_TENFOLD_TEXT = 6.0, 5.0
_FEWEST_WORDS, _FEWEST_LETTERS = 3, 4
# A vocabulary this small has met too little of its own language to be as sure.
_FEW_PIECES, _DOUBT_WITH_FEW_PIECES = 2000, 0.25
_WORDS_REMEMBERED = 1 << 14


class LanguageCheck:
    """Evidence adds up over sentences and calls, as in Page's (1954) cumulative sum test."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._said = vocabulary, set[str]()
        self._sentences, self._doubt, self._doubted = 0, 0.0, set[str]()
        self._known_doubts: dict[str, float] = {}

    def each(self, sentences: Iterable[Tokens]) -> Iterator[Tokens]:
        return map(self.see, sentences)

    def see(self, tokens: Tokens) -> Tokens:
        if script := self._foreign_script(tokens):
            own = " and ".join(self._familiarity.scripts)
            self._say(tokens, f"is in {script} script, and this model was trained on {own}")
        elif self._has_foreign_words(tokens):
            self._say(tokens, "does not look like the language that this model was trained on")
        return tokens

    @cached_property
    def _familiarity(self) -> Familiarity:
        return Familiarity(self._vocabulary)

    def _foreign_script(self, tokens: Sequence[str]) -> str | None:
        """That of nearly all the words, so that a quotation or a Greek letter passes."""
        own = self._familiarity.scripts
        if not own or ("Latin" in own and "".join(tokens).isascii()):
            return None
        words = [word for token in tokens if (word := "".join(filter(str.isalpha, token)))]
        foreign = [word for word in words if not any(script_of(letter) in own for letter in word)]
        letters = "".join(foreign)
        # Two letters of a script without spaces are about a word.
        count = max(len(foreign), len(UNSPACED_LETTER.findall(letters)) // 2)
        if len(letters) < _FEWEST_LETTERS or count < 2 or count <= 3 * (len(words) - len(foreign)):
            return None
        script = script_of(letters[len(letters) // 2])
        return "Japanese or Chinese" if script in ("kana", "Han") else script

    def _has_foreign_words(self, tokens: Sequence[str]) -> bool:
        words = list(filter(str.isalpha, tokens))
        if len(words) < _FEWEST_WORDS:  # a list of words may well be of non-words
            return False
        self._sentences += 1
        doubts = {word: self._doubt_of(word) for word in words}
        # A capital may mark a name, unless the words around it are foreign too.
        strange = [word for word, doubt in doubts.items() if doubt > 0]
        if len(plain := [word for word in strange if word == word.lower()]) < 2:
            strange = plain
        new = set(strange) - self._doubted
        doubt = sum(doubts[word] for word in new) + sum(min(each, 0) for each in doubts.values())
        self._doubt = max(self._doubt + doubt, 0)
        self._doubted = self._doubted | new if self._doubt else set()
        # The more text, the likelier a strange stretch is by chance.
        if self._doubt < _DOUBT_AT_FIRST + _DOUBT_FOR_TENFOLD_TEXT * log10(self._sentences):
            return False
        self._doubt, self._doubted = 0.0, set()
        return True

    def _doubt_of(self, word: str) -> float:
        if (doubt := self._known_doubts.get(word)) is None:
            doubt = self._weighed(word.lower())
            if len(self._known_doubts) < _WORDS_REMEMBERED:
                self._known_doubts[word] = doubt
        return doubt

    def _weighed(self, word: str) -> float:
        if UNSPACED_LETTER.match(word) and self._familiarity.is_among_commonest(word):
            return -_MOST_IN_FAVOUR  # a particle of one letter can save no bits
        doubt = _WEIGHT_OF_A_BIT * (_NEUTRAL_BITS - self._familiarity.bits_saved(word))
        most = _DOUBT_WITH_FEW_PIECES if len(self._vocabulary.pieces) < _FEW_PIECES else 1
        return max(min(doubt, most), -_MOST_IN_FAVOUR)

    def _say(self, tokens: Sequence[str], fault: str) -> None:
        if fault not in self._said:
            self._said.add(fault)
            message = "%s %s, so its results for such text mean nothing"
            logging.getLogger(__name__).warning(message, excerpt(" ".join(tokens)), fault)
