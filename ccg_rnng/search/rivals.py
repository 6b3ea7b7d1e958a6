"""Hypotheses that build the same phrase in the same place, and differ only inside it.

Their futures are nearly alike, so the better one stands for both. Otherwise a long sentence's
beam fills with variants of phrases that it finished long ago, each repeating the others' work.
"""

import numpy as np

from ccg_rnng.arrays import Flags, Floats, Ints, with_room
from ccg_rnng.constraints.action_set import REDUCE_ID
from ccg_rnng.search.hypotheses import Hypotheses
from ccg_rnng.search.stacks import Stacks


class Rivals:
    """A stack's *outline* is a hash of its labels and spans, but not of what is inside an item."""

    def __init__(self, stacks: Stacks, margin: float) -> None:
        self._stacks, self._margin = stacks, margin
        self._outlines: Ints = np.zeros(16, np.int64)
        # The best score of each outline that a sentence has reached since its last word.
        self._sentences: Ints = np.zeros(0, np.int64)
        self._reached: Ints = np.zeros(0, np.int64)
        self._scores: Floats = np.zeros(0)

    def begin(self, nodes: Ints) -> None:
        self._note(nodes, self._stacks.slot[nodes])

    def follow(self, taken: Hypotheses, nodes: Ints) -> None:
        """These hypotheses' actions made these nodes."""
        self._note(nodes, self._outlines_after(taken))

    def beaten(self, moves: Hypotheses) -> Flags:
        """Which moves lead where another has led, with a score better by more than the margin."""
        outlines = np.concatenate([self._reached, self._outlines_after(moves)])
        scores = np.concatenate([self._scores, moves["score"]])
        order = np.argsort(-scores, kind="stable")
        self._reached, firsts = np.unique(outlines[order], return_index=True)
        winners = order[firsts]
        self._sentences = np.concatenate([self._sentences, moves["sentence"]])[winners]
        self._scores = scores[winners]
        own = np.searchsorted(self._reached, outlines[len(outlines) - len(moves) :])
        beaten: Flags = moves["score"] < self._scores[own] - self._margin
        return beaten

    def forget(self, sentences: Flags) -> None:
        kept = ~sentences[self._sentences]
        self._sentences, self._reached = self._sentences[kept], self._reached[kept]
        self._scores = self._scores[kept]

    def _note(self, nodes: Ints, outlines: Ints) -> None:
        self._outlines = with_room(self._outlines, len(self._stacks))
        self._outlines[nodes] = outlines

    def _outlines_after(self, moves: Hypotheses) -> Ints:
        stacks, nodes, actions = self._stacks, moves["node"], moves["action"]
        bases = stacks.base[nodes]
        # A unary phrase keeps its child's outline, as the chain's length decides what is legal.
        hides = (actions == REDUCE_ID) & (stacks.depth[nodes] - stacks.depth[bases] > 2)
        phrase = _mixed(stacks.slot[nodes], stacks.open_action[nodes])
        return _mixed(
            self._outlines[np.where(hides, bases, nodes)], np.where(hides, phrase, actions)
        )


def _mixed(first: Ints, second: Ints) -> Ints:
    product: Ints = (first * 1_000_003 + second) * 6364136223846793005
    return product ^ (product >> 29)
