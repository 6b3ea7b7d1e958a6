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

    def _move_on(self, going: Hypotheses, resting: Flags) -> Hypotheses:
        due = self._due(resting)
        copies = self._copies_for_followers(due)
        self._record(due, copies)
        active = self._take_actions(joined(going, due))
        if len(copies):
            copies = self._take_actions(copies)
            self.stacks.slot[copies["node"]] = self._slots[copies["sentence"]]

        is_stuck = resting & (self._slots < self._ends)
        is_stuck[due["sentence"]] = False
        if len(stuck := np.flatnonzero(is_stuck)):
            self.restarts += self._slots[stuck].tolist()
            active = joined(active, self._begin_anew(stuck))
        return joined(active, copies)

    def _copies_for_followers(self, pools: Hypotheses) -> Hypotheses:
        """A sentence joins the search with the pool that takes the last word that it shares."""
        rows, followers = self.prefixes.forks(self.stacks.slot[pools["node"]])
        copies: Hypotheses = pools[rows]
        copies["sentence"] = followers
        self._waited[followers] = 0
        return copies

    def _record(self, pools: Hypotheses, copies: Hypotheses) -> None:
        slots = self.stacks.slot[pools["node"]]
        self.beams.append((pools, slots, self.stacks.open_count[pools["node"]]))
        self._slots[pools["sentence"]] = slots + 1
        both = joined(pools, copies)
        self._mass[both["sentence"]] = -inf
        np.logaddexp.at(self._mass, both["sentence"], both["score"])
