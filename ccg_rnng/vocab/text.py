"""Sentences as numbers."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple, Protocol

import numpy as np

from ccg_rnng.arrays import Floats, Ints, Ragged, ranges, starts_of
from ccg_rnng.vocab.words import Vocabulary

NO_CLASS = -1


class LanguageModelReading(NamedTuple):
    """All that a language model has to say of each position. It depends on no stack."""

    states: Floats
    """[positions, width] After the token. Zero at a sentence's end."""
    class_log_probs: Floats
    """[positions, classes] Before the token."""
    classes: Ints
    """[positions] The token's own, or `NO_CLASS` if it came in one piece with the token before."""
    log_probs: Floats
    """[positions] Of the token, before a stack tilts it."""
    surprisals: Floats
    """[positions] The language model's own, in bits. Those of a displayed word add up."""
    entropies: Floats
    """[positions] In bits, of the first piece of the word that follows."""

    def take(self, positions: Ints) -> "LanguageModelReading":
        return LanguageModelReading._make(column[positions] for column in self)


class Reading(Protocol):
    """A `LanguageModelReading`, or one that is kept on disk."""

    def take(self, positions: Ints) -> LanguageModelReading: ...


@dataclass(frozen=True)
class NumberedText:
    """Sentences laid end to end, with a *position* for each word and for each sentence's end.

    >>> sentences = [["cats", "sleep"], ["cats"]]
    >>> text = NumberedText.of(sentences, Vocabulary.learn(sentences, pieces=0, clues=False))
    >>> text.types, text.word_ids.tolist(), text.starts.tolist()
    (['', 'cats', 'sleep'], [1, 2, 0, 1, 0], [0, 3])
    """

    types: list[str]
    """Each distinct word once. The first is empty, and stands for a sentence's end."""
    pieces: Ragged
    """[types, pieces of each]"""
    clues: Ragged
    """[types, spelling clues of each]"""
    word_ids: Ints
    """[positions] Which of `types` is there: the word's identity, whatever its vector."""
    lengths: Ints
    """[sentences] In words."""
    reading: Reading | None = None

    @staticmethod
    def of(
        sentences: Sequence[Sequence[str]],
        vocabulary: Vocabulary,
        spellings: Sequence[Hashable] = (),
    ) -> "NumberedText":
        """`spellings`, one for each position, tell apart words that are read differently."""
        words = (word for words in sentences for word in (*words, ""))
        number: dict[tuple[Any, Hashable], int] = {("", ()): 0}
        ids = [
            number.setdefault(k, len(number)) for k in zip_longest(words, spellings, fillvalue=())
        ]
        types = [word for word, _ in number]
        lengths = np.array([len(sentence) for sentence in sentences], np.int64)
        pieces, clues = vocabulary.split(types), vocabulary.clues_of(types)
        return NumberedText(types, pieces, clues, np.array(ids, np.int64), lengths)

    @property
    def starts(self) -> Ints:
        """[sentences] The position of each one's first word."""
        return starts_of(self.lengths + 1)

    @property
    def whole_reading(self) -> LanguageModelReading | None:
        """A batch's is in memory. Only a treebank's is not."""
        assert isinstance(self.reading, LanguageModelReading | None)
        return self.reading

    def take(self, sentences: Ints) -> tuple["NumberedText", Ints]:
        """These sentences alone, and the positions that they had here."""
        positions = ranges(self.starts[sentences], self.lengths[sentences] + 1)
        kept, word_ids = np.unique(self.word_ids[positions], return_inverse=True)
        types = [self.types[word] for word in kept.tolist()]
        pieces, clues = self.pieces.take(kept), self.clues.take(kept)
        reading = self.reading and self.reading.take(positions)
        text = NumberedText(types, pieces, clues, word_ids, self.lengths[sentences], reading)
        return text, positions
