"""Sentences that begin alike, as a test suite's do.

Incremental search never looks ahead, so it need cross a shared beginning only once.
"""

from collections import defaultdict

import numpy as np

from ccg_rnng.arrays import Ints, starts_of


class Prefixes:
    def __init__(self, words: Ints, lengths: Ints) -> None:
        """`words` has a number for the word in each slot."""
        self.searched_at = np.arange((lengths + 1).sum())
        """For each slot, the first one that has the same words up to it."""
        self.first_slots = starts_of(lengths + 1)
        """Where each sentence parts from all earlier ones."""
        self._followers: dict[int, list[int]] = defaultdict(list)

        slots: dict[tuple[int, int], int] = {}
        for sentence, start in enumerate(self.first_slots.tolist()):
            last, own = -1, start
            for slot, word in enumerate(words[start : start + lengths[sentence]].tolist(), start):
                last = self.searched_at[slot] = slots.setdefault((last, word), slot)
                own += last != slot
            self.first_slots[sentence] = own
            if own > start:
                self._followers[self.searched_at[own - 1]].append(sentence)

    def forks(self, slots: Ints) -> tuple[Ints, Ints]:
        """Each row whose slot is the last that some sentence shares, and that sentence."""
        pairs = [
            (row, sentence)
            for row, slot in enumerate(slots.tolist())
            for sentence in self._followers.get(slot, ())
        ]
        rows, sentences = np.array(pairs, np.int64).reshape(-1, 2).T
        return rows, sentences
