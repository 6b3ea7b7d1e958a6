"""How much a word looks like the language that a vocabulary was learnt from."""

import unicodedata
from collections import defaultdict
from functools import lru_cache
from math import inf, log2

from ccg_rnng.vocab.words import WORD_END, Vocabulary

_PIECES_TO_COUNT_LETTERS_IN = 3000
_LEAST_SHARE_OF_SCRIPT = 0.1
_SHARE_OF_UNSEEN_LETTER = 1e-4
_ZIPF_OFFSET = 3
_COMMONEST = 30


@lru_cache(maxsize=1 << 12)
def script_of(letter: str) -> str:
    """
    >>> [script_of(letter) for letter in "éЖ猫ねネ"]
    ['Latin', 'Cyrillic', 'Han', 'kana', 'kana']
    """
    name = unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "unnamed").split()[0]
    return "kana" if "KANA" in name or name == "HIRAGANA" else name.title().replace("Cjk", "Han")


class Familiarity:
    """Pieces are numbered by frequency, so Zipf's law gives each a probability."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._total = sum(1 / (rank + _ZIPF_OFFSET) for rank in range(len(vocabulary.pieces)))
        letters, scripts = defaultdict[str, float](float), defaultdict[str, float](float)
        for rank, piece in enumerate(vocabulary.pieces[:_PIECES_TO_COUNT_LETTERS_IN]):
            if not piece.startswith("<"):  # a byte
                for letter in piece if vocabulary.piece_model else piece + WORD_END:
                    letters[letter] += 1 / (rank + _ZIPF_OFFSET)
        total = sum(letters.values())
        self._letter_bits = {letter: log2(total / weight) for letter, weight in letters.items()}
        for letter in filter(str.isalpha, letters):
            scripts[script_of(letter)] += letters[letter]
        least = _LEAST_SHARE_OF_SCRIPT * sum(scripts.values())
        self.scripts = [script for script, weight in scripts.items() if weight >= least]

    def is_among_commonest(self, word: str) -> bool:
        commonest = self._vocabulary.pieces[:_COMMONEST]
        return (word + WORD_END if self._vocabulary.piece_model else word) in commonest

    def bits_saved(self, word: str) -> float:
        """By spelling it in pieces and not letter by letter: about 10 for a common word of the
        language, and seldom over 3 for a foreign one."""
        pieces = self._vocabulary.split([word]).values.tolist()
        if pieces == [0] and not self._vocabulary.piece_model:
            return -inf
        in_pieces = sum(log2((rank + _ZIPF_OFFSET) * self._total) for rank in pieces)
        unseen = -log2(_SHARE_OF_UNSEEN_LETTER)
        return sum(self._letter_bits.get(letter, unseen) for letter in word + WORD_END) - in_pieces
