"""Ancestral sampling of trees from a generative model, many at once."""

from typing import Protocol

import numpy as np

from ccg_rnng.arrays import Floats, Ints
from ccg_rnng.constraints.action_set import FINISH_ID, SHIFT_ID
from ccg_rnng.constraints.automaton import NO_ACTIONS
from ccg_rnng.search.scorer import Scorer
from ccg_rnng.state.hypotheses import Hypothesis, Subtree, Transitions


class Sampler(Scorer, Protocol):
    words_are_costly: bool
    """If so, a sample that shifts waits for the others, and their words are drawn together."""

    def sample_words(
        self, hypotheses: list[Hypothesis], random: np.random.Generator
    ) -> tuple[list[str], list[Subtree]]:
        """A next word for each, with its leaf."""


def draw(log_probs: Floats, random: np.random.Generator) -> Ints:
    """One column of each row, in proportion to its probability, by the Gumbel-max trick."""
    columns: Ints = (log_probs + random.gumbel(size=log_probs.shape)).argmax(axis=1)
    return columns


def sample(
    scorer: Sampler, count: int, max_words: int, random: np.random.Generator
) -> list[tuple[Hypothesis, list[str]]]:
    """Unscored finished hypotheses with their words, or none if the grammar has no tree so short.

    An action that could not finish within `max_words` is never drawn.
    """
    transitions = Transitions(scorer.automata)
    strictest = transitions.strictest
    samples = [(transitions.begin(), list[str]()) for _ in range(count)]
    going, waiting = list(range(count)), list[int]()
    while active := [samples[i][0] for i in going]:
        fitting = [
            strictest.legal_within(h.strict_state, 0, max_words - h.position) for h in active
        ]
        if NO_ACTIONS in fitting:
            return []
        log_probs = scorer.action_log_probs(active, np.zeros(len(active), np.int64))
        actions = draw(np.where(strictest.masks[fitting], log_probs, -np.inf), random).tolist()
        for i, action in zip(going, actions, strict=True):
            previous, words = samples[i]
            if action == SHIFT_ID:
                waiting.append(i)
            else:
                samples[i] = transitions.take(previous, action, 0.0, scorer.leaves[0]), words
        going = [i for i in going if i not in waiting and samples[i][0].action != FINISH_ID]
        if waiting and not (going and scorer.words_are_costly):
            drawn = scorer.sample_words([samples[i][0] for i in waiting], random)
            for i, word, leaf in zip(waiting, *drawn, strict=True):
                previous, words = samples[i]
                samples[i] = transitions.take(previous, SHIFT_ID, 0.0, leaf), [*words, word]
            going, waiting = sorted(going + waiting), []
    return samples
