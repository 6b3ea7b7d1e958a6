"""One scorer's opinion of analyses that another has found."""

from collections.abc import Iterable, Sequence

import numpy as np

from ccg_rnng.constraints.action_set import SHIFT_ID
from ccg_rnng.constraints.automaton import NOT_FORCED
from ccg_rnng.search.scorer import Scorer
from ccg_rnng.state.hypotheses import Hypothesis, Transitions

_STACKS_AT_ONCE = 2048


def rescored(scorer: Scorer, found: Sequence[Sequence[Hypothesis]]) -> list[list[Hypothesis]]:
    """For each of the scorer's sentences, new hypotheses with the same actions and its scores."""
    results, steps, positions = [], list[Hypothesis](), list[int]()
    for start, own in zip(scorer.starts.tolist(), found, strict=True):
        copies = replayed(scorer, start, own)
        results.append([copies[hypothesis] for hypothesis in own])
        steps += (step for step in copies.values() if step.previous)
        positions += (start + step.previous.position for step in steps[len(positions) :])
        if len(steps) >= _STACKS_AT_ONCE or len(results) == len(found):
            _score(scorer, steps, positions)
            steps, positions = [], []
    return results


def replayed(
    scorer: Scorer, start: int, found: Iterable[Hypothesis]
) -> dict[Hypothesis, Hypothesis]:
    """An unscored copy of each step of one sentence's hypotheses, the earlier steps first."""
    transitions, copies = Transitions(scorer.automata), dict[Hypothesis, Hypothesis]()
    for hypothesis in found:
        for step in hypothesis.path():
            if step not in copies:
                if (before := step.previous) not in copies:
                    copies[before] = transitions.begin(before.position)
                leaf = scorer.leaves[start + before.position]
                copies[step] = transitions.take(copies[before], step.action, 0.0, leaf)
    return copies


def _score(scorer: Scorer, steps: list[Hypothesis], positions: list[int]) -> None:
    forced = scorer.automata[0].forced
    needed = (NOT_FORCED, SHIFT_ID) if scorer.generative else (NOT_FORCED,)
    costly = [i for i, step in enumerate(steps) if forced[step.previous.legal] in needed]
    for first in range(0, len(costly), _STACKS_AT_ONCE):
        some = costly[first : first + _STACKS_AT_ONCE]
        stacks, where = [steps[i].previous for i in some], np.array(positions)[some]
        actions = np.array([steps[i].action for i in some])
        of_actions = scorer.action_log_probs(stacks, where)[np.arange(len(some)), actions]
        of_words = np.zeros(len(some))
        if scorer.generative and len(shifts := np.flatnonzero(actions == SHIFT_ID)):
            of_words[shifts] = scorer.word_log_probs([stacks[i] for i in shifts], where[shifts])
        for i, action, word in zip(some, of_actions.tolist(), of_words.tolist(), strict=True):
            steps[i].score, steps[i].word_score = action + word, word
    for step in steps:
        step.score += step.previous.score
    scorer.keep_only([])
