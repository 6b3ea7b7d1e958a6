"""Word-synchronous beam search over many sentences, each moving on at its own pace.

Between two words a sentence keeps `beam` open hypotheses, and pools the best `word_beam` that
have taken the word. Scores only fall, so the word is done when no open hypothesis can still
enter the pool.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Self

import numpy as np

from ccg_rnng.arrays import Flags, Floats, Ints, starts_of
from ccg_rnng.constraints.action_set import FINISH_ID, REDUCE_ID, SHIFT_ID
from ccg_rnng.search.hypotheses import (
    HYPOTHESIS,
    NO_TRAIL,
    Hypotheses,
    Trails,
    best_of,
    joined,
    ranked,
)
from ccg_rnng.search.rivals import Rivals
from ccg_rnng.search.scorer import Scorer
from ccg_rnng.search.stacks import Stacks

Guide = Callable[[Stacks, Hypotheses], Flags]

_FEWEST_NODES_TO_SWEEP = 8192
_HOPE = 0.25  # as a share of the margin


@dataclass(frozen=True)
class Widths:
    beam: int
    word_beam: int
    margin: float = inf
    """A hypothesis is dropped when it falls this far, in nats, behind its sentence's best."""
    fast_track: float = 0.0
    """If set, only this share of the beam may take the word without a place in the beam."""
    max_actions: float = inf
    """After this many actions without a word, a sentence moves on if any hypothesis can."""
    rival_margin: float = inf
    """A hypothesis is dropped when it falls this far behind one with the same phrases."""


class BeamSearch:
    """Search that knows each sentence's length, and so always finishes a tree if there is one."""

    def __init__(
        self, scorer: Scorer, lengths: Ints, widths: Widths, guide: Guide | None = None
    ) -> None:
        self.trails = Trails()
        self.finished: Hypotheses = np.zeros(0, HYPOTHESIS)

        self._scorer, self.stacks = scorer, scorer.stacks
        self._widths, self._guide = widths, guide
        self._starts = starts_of(lengths + 1)
        self._ends = self._starts + lengths
        self._pool: Hypotheses = np.zeros(0, HYPOTHESIS)
        self._bar = np.full(len(lengths), -inf)  # the score to beat to enter the pool
        self._best_word = np.full(len(lengths), -inf)  # the least paid for the word so far
        self._waited, self._arrived = np.zeros((2, len(lengths)), np.int64)
        merges = widths.rival_margin < inf
        self._rivals = Rivals(self.stacks, widths.rival_margin) if merges else None

    def run(self) -> Self:
        active, sweep_at = self._first(), _FEWEST_NODES_TO_SWEEP
        while len(active):
            going = self._expand(active)
            resting = np.zeros(len(self._ends), np.bool_)
            resting[active["sentence"]] = True
            resting[going["sentence"]] = False
            active = self._move_on(going, resting)
            if self.stacks.in_use > sweep_at:
                self._scorer.keep_only(np.concatenate([active["node"], self._pool["node"]]))
                sweep_at = max(2 * self.stacks.in_use, _FEWEST_NODES_TO_SWEEP)
        self.finished = self.finished[ranked(self.finished)[0]]
        return self

    def _first(self) -> Hypotheses:
        return self._begin(np.arange(len(self._starts)), self._starts)

    def _begin(self, sentences: Ints, slots: Ints) -> Hypotheses:
        begun = np.zeros(len(sentences), HYPOTHESIS)
        begun["sentence"], begun["trail"] = sentences, NO_TRAIL
        begun["node"] = self.stacks.empty(slots)
        if self._rivals:
            self._rivals.begin(begun["node"])
        return begun

    def _words_to_come(self, left: Ints) -> tuple[Ints, Ints]:
        """The fewest and the most that a stack may count on."""
        return left, left

    def _expand(self, active: Hypotheses) -> Hypotheses:
        """Pool the hypotheses that take the word, and return the best that do something else."""
        widths = self._widths
        moves = self._moves(active)
        if self._guide:
            moves = moves[self._guide(self.stacks, moves)]
        is_end = (moves["action"] == SHIFT_ID) | (moves["action"] == FINISH_ID)
        ends, others = moves[is_end], moves[~is_end]
        shifts = np.flatnonzero(ends["action"] == SHIFT_ID)
        if len(shifts):
            ends["word_score"][shifts] = self._scorer.word_log_probs(ends["node"][shifts])
            ends["score"] += ends["word_score"]
        np.maximum.at(self._best_word, ends["sentence"], ends["word_score"])
        if widths.fast_track:
            ends, others = self._compete(ends, others)
        self._offer(ends)

        self._waited += 1
        enough = (self._waited > widths.max_actions) & (self._arrived > 0)
        if widths.fast_track:
            enough |= self._arrived >= widths.beam
        floor = np.where(enough, inf, self._floor())
        others = others[others["score"] > floor[others["sentence"]]]
        if self._rivals:
            beaten = self._rivals.beaten(others)
            # The winner may have been pruned since, and a sentence must keep some way to go on.
            safe = self._arrived > 0
            safe[others["sentence"][~beaten]] = True
            others = others[~(beaten & safe[others["sentence"]])]
        going: Hypotheses = others[best_of(others, widths.beam)]
        return going

    def _moves(self, active: Hypotheses) -> Hypotheses:
        """Each hypothesis with each action that is legal, can finish and scores well enough."""
        stacks, nodes = self.stacks, active["node"]
        trained, pruning = stacks.automata[0], stacks.automata[-1]
        masks = trained.legal(stacks.places[nodes, 0])
        only = trained.only_action[masks]
        self._scorer.notice(nodes, (only != REDUCE_ID) & (only != FINISH_ID))
        left = self._ends[active["sentence"]] - stacks.slot[nodes]
        viable = pruning.legal_within(stacks.places[nodes, -1], *self._words_to_come(left))

        is_forced = only >= 0
        can_go = is_forced & pruning.masks[viable, only]
        forced: Hypotheses = active[can_go]
        forced["action"] = only[can_go]
        if is_forced.all():
            return forced
        free = active[~is_forced]
        log_probs = self._scorer.action_log_probs(free["node"], masks[~is_forced])
        np.putmask(log_probs, ~pruning.masks[viable[~is_forced]], -inf)
        rows, actions = np.divmod(self._promising(free, log_probs), log_probs.shape[1])
        moves = free[rows]
        moves["action"] = actions
        moves["score"] += log_probs[rows, actions]
        return joined(forced, moves)

    def _promising(self, hypotheses: Hypotheses, log_probs: Floats) -> Ints:
        sentences, scores = hypotheses["sentence"], hypotheses["score"]
        floor = self._floor()
        if not self._guide:  # a guide may yet refuse the best move
            best = np.full(len(floor), -inf)
            np.maximum.at(best, sentences, scores + log_probs.max(axis=1))
            floor = np.maximum(floor, best - self._widths.margin)
        return np.flatnonzero(log_probs > (floor[sentences] - scores)[:, None])

    def _floor(self) -> Floats:
        """The score that a hypothesis needs before it has paid for the word.

        With a margin, none is expected to pay much less than the least paid so far.
        """
        if self._widths.margin == inf:
            return self._bar
        cheapest = np.where(self._arrived > 0, self._best_word, 0)
        floor: Floats = self._bar - np.minimum(cheapest + _HOPE * self._widths.margin, 0)
        return floor

    def _compete(self, ends: Hypotheses, others: Hypotheses) -> tuple[Hypotheses, Hypotheses]:
        """Stern, Fried and Klein's rule: one beam for all moves, and a fast track beside it."""
        moves = joined(ends, others)
        kept = np.zeros(len(moves), np.bool_)
        kept[best_of(moves, self._widths.beam)] = True
        kept[best_of(ends, max(round(self._widths.fast_track * self._widths.beam), 1))] = True
        return ends[kept[: len(ends)]], others[kept[len(ends) :]]

    def _offer(self, ends: Hypotheses) -> None:
        if not len(ends := ends[ends["score"] > self._bar[ends["sentence"]]]):
            return
        self._arrived += np.bincount(ends["sentence"], minlength=len(self._arrived))
        pool = joined(self._pool, ends)
        order, ranks = ranked(pool)
        pool = pool[order]
        best, last = pool[ranks == 0], pool[ranks == self._widths.word_beam - 1]
        self._bar[best["sentence"]] = best["score"] - self._widths.margin
        self._bar[last["sentence"]] = np.maximum(self._bar[last["sentence"]], last["score"])
        is_kept = (ranks < self._widths.word_beam) & (pool["score"] >= self._bar[pool["sentence"]])
        self._pool = pool[is_kept]

    def _move_on(self, going: Hypotheses, resting: Flags) -> Hypotheses:
        return self._take_actions(joined(going, self._due(resting)))

    def _due(self, resting: Flags) -> Hypotheses:
        """The pools of the sentences that have no hypothesis open, which start on the next word."""
        is_due = resting[self._pool["sentence"]]
        due: Hypotheses = self._pool[is_due]
        self._pool = self._pool[~is_due]
        self._bar[resting], self._waited[resting], self._arrived[resting] = -inf, 0, 0
        self._best_word[resting] = -inf
        if self._rivals:
            self._rivals.forget(resting)
        return due

    def _take_actions(self, active: Hypotheses) -> Hypotheses:
        stacks, is_last = self.stacks, active["action"] == FINISH_ID
        if is_last.any():
            self.finished, active = joined(self.finished, active[is_last]), active[~is_last]
        words = self._scorer.word_items[stacks.slot[active["node"]]]
        nodes = stacks.apply(active["node"], active["action"], words)
        if self._rivals:
            self._rivals.follow(active, nodes)
        active["node"], active["trail"] = nodes, self.trails.extend(active, stacks.item[nodes])
        active["word_score"] = 0
        return active
