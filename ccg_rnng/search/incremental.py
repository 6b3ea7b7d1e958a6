"""Beam search that uses no sentence's length, and keeps the beam after each word."""

from math import inf

import numpy as np

from ccg_rnng.arrays import Flags, Ints
from ccg_rnng.search.beam import BeamSearch, Widths
from ccg_rnng.search.hypotheses import Hypotheses, joined
from ccg_rnng.search.prefixes import Prefixes
from ccg_rnng.search.scorer import Scorer


class IncrementalSearch(BeamSearch):
    """It only refuses stacks that would need more than `lookahead` further words."""

    def __init__(self, scorer: Scorer, lengths: Ints, widths: Widths, lookahead: int) -> None:
        super().__init__(scorer, lengths, widths)
        self.beams: list[tuple[Hypotheses, Ints, Ints]] = []
        """Pools as they took a word or finished, each hypothesis with that slot and with its
        number of open nodes."""
        self.restarts: list[int] = []
        """The slots of words that no hypothesis could take, where search began anew."""
        self.prefixes = Prefixes(scorer.word_items, lengths)

        self._lookahead = lookahead
        self._slots = self.prefixes.first_slots.copy()
        self._mass = np.zeros(len(lengths))  # the log-probability of the last word beam

    def _first(self) -> Hypotheses:
        return self._begin_anew(np.flatnonzero(self._slots == self._starts))

    def _begin_anew(self, sentences: Ints) -> Hypotheses:
        begun = self._begin(sentences, self._slots[sentences])
        begun["score"] = self._mass[sentences]
        return begun

    def _words_to_come(self, left: Ints) -> tuple[Ints, Ints]:
        return np.minimum(left, 1), np.minimum(left, 1) * self._lookahead

    def _move_on(self, going: Hypotheses, due: Hypotheses, resting: Flags) -> Hypotheses:
        slots = self.stacks.slot[due["node"]]
        self.beams.append((due, slots, self.stacks.open_count[due["node"]]))
        self._slots[due["sentence"]] = slots + 1

        rows, followers = self.prefixes.forks(slots)
        copies = due[rows]
        copies["sentence"], self._waited[followers] = followers, 0
        due = joined(due, copies)
        self._mass[due["sentence"]] = -inf
        np.logaddexp.at(self._mass, due["sentence"], due["score"])
        active = super()._move_on(going, due, resting)
        self.stacks.slot[active["node"][len(active) - len(copies) :]] = self._slots[followers]

        resting[due["sentence"]] = False
        if len(stuck := np.flatnonzero(resting & (self._slots < self._ends))):
            self.restarts += self._slots[stuck].tolist()
            active = joined(active, self._begin_anew(stuck))
        return active
