"""The actions behind each hypothesis in one sentence's word beams, and the action to come."""

from collections.abc import Sequence
from math import exp
from typing import NamedTuple

import numpy as np
import torch

from ccg_rnng.arrays import Floats
from ccg_rnng.constraints.action_set import SHIFT_ID
from ccg_rnng.search.incremental import IncrementalSearch
from ccg_rnng.search.scorer import Scorer
from ccg_rnng.state.hypotheses import Hypothesis, Transitions, log_total


class History(NamedTuple):
    start: int
    """The position of its first word: 0, unless search has restarted."""
    actions: tuple[int, ...]

    def before(self, position: int) -> "History":
        """As it stood once it had taken the words before this position."""
        ends = [0, *(at for at, action in enumerate(self.actions, 1) if action == SHIFT_ID)]
        return History(self.start, self.actions[: ends[max(position - self.start, 0)]])


Beam = dict[History, float]
"""Probabilities that add up to 1, the greatest first."""


def word_beams(search: IncrementalSearch) -> list[Beam]:
    """After each token of a search's one sentence, and at its end."""
    beams = []
    for position in range(search.ends[0] + 1):
        held, beam = search.word_beams.get(position, []), {}
        total = log_total(held)
        for hypothesis in held:
            actions = tuple(step.action for step in hypothesis.path())
            start = hypothesis.position - actions.count(SHIFT_ID)
            beam[History(start, actions)] = exp(hypothesis.score - total)
        beams.append(beam)
    return beams


@torch.inference_mode()
def next_action_probs(scorer: Scorer, beams: Sequence[Beam]) -> list[Floats]:
    """For each token, [actions] the probability of the action that follows its `SHIFT`.

    Search scores that too, but keeps only what suits the next word. So the histories are replayed,
    and the model is asked with no later word in sight.
    """
    transitions, forecasts = Transitions(scorer.automata), []
    reached: dict[History, Hypothesis] = {}
    for position, beam in enumerate(beams):
        for history in beam:
            parent = history.before(position)
            hypothesis = reached[parent] if parent.actions else transitions.begin(position)
            for action in history.actions[len(parent.actions) :]:
                hypothesis = transitions.take(hypothesis, action, 0.0, scorer.leaves[position])
            reached[history] = hypothesis
        hypotheses, following = [reached[h] for h in beam], np.full(len(beam), position + 1)
        log_probs = scorer.action_log_probs(hypotheses, following)
        forecasts.append(np.array([*beam.values()]) @ np.exp(log_probs))
    return forecasts
