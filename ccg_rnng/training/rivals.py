"""Training against the beam's own rivals, so that a word counts against a wrong stack.

Teacher forcing shows a model only right stacks, and where a language model already finds a word
unlikely, nothing is gained by finding it less likely still. Yet that is what ends a garden path.
So a further loss is -log p(gold analysis | words so far), after each word, among the gold analysis
and those that search finds beside it (compare Andor et al. 2016).
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ccg_rnng.arrays import Flags, Floats, Ints, Ragged
from ccg_rnng.constraints.action_set import FINISH_ID, SHIFT_ID
from ccg_rnng.decoding.engine import decoding
from ccg_rnng.nn.frozen.network import FrozenNetwork
from ccg_rnng.nn.kernels.rows import bag_sums, to_device
from ccg_rnng.nn.model import Model
from ccg_rnng.nn.planning import Examples
from ccg_rnng.nn.scorer import NetworkScorer
from ccg_rnng.search.batch import run
from ccg_rnng.search.beam import Beam
from ccg_rnng.search.pruning import BeamSettings
from ccg_rnng.search.scorer import Scorer
from ccg_rnng.state.hypotheses import Hypothesis

_SEARCH = BeamSettings(beam=12, word_beam=5, margin=7.0)
# A rival is dropped this many words after it left the gold analysis, to make room for new ones.
_LIFETIME = 6


class Contest(NamedTuple):
    """A batch in which each sentence's gold actions are followed by those of its rivals."""

    examples: Examples
    is_gold: Flags
    """[decisions]"""
    differences: Ragged
    """[rivals] The decisions that a rival's score has and the gold's lacks, or the reverse."""
    signs: Floats
    words: Ints
    """[rivals] Which word each had just taken, counted through those that have rivals."""

    def loss(self, log_probs: Tensor) -> Tensor:
        """From each decision's log-probability."""
        leads = bag_sums(log_probs.float()[:, None], self.differences, self.signs)[:, 0]
        table = leads.new_full((self.words.max(initial=0) + 1, _SEARCH.word_beam + 1), -torch.inf)
        table[:, -1] = 0  # the gold analysis
        nth = np.arange(len(self.words)) - np.searchsorted(self.words, self.words)
        table[to_device(self.words, leads), to_device(nth, leads)] = leads
        return table.logsumexp(1).sum()


def contest_of(model: Model, examples: Examples, sentences: Ints) -> Contest:
    """`model` searches, and must not be in training mode."""
    text, _ = examples.text.take(sentences)
    gold = examples.traces.actions.take(sentences)
    with decoding():
        scorer = NetworkScorer(model, FrozenNetwork(model.network), text, [model.automaton])
        beams = [
            _RivalBeam(scorer, i, actions.tolist(), model.grammar.longest_sentence)
            for i, actions in enumerate(np.split(gold.values, gold.starts[1:]))
        ]
        for beam in beams:
            beam.begin()
        run(beams, scorer)
    traced = model.traced(text, [beam.actions for beam in beams], [beam.after for beam in beams])
    differences, signs, words, is_gold = [], list[float](), list[int](), list[bool]()
    for beam, first in zip(beams, traced.traces.actions.starts.tolist(), strict=True):
        is_gold += (i < beam.gold for i in range(len(beam.actions)))
        for rivals in filter(None, beam.rivals):
            words += [words[-1] + 1 if words else 0] * len(rivals)
            for own, of_gold in rivals:
                differences.append([first + i for i in (*own, *of_gold)])
                signs += [1.0] * len(own) + [-1.0] * len(of_gold)
    columns = np.array(is_gold), Ragged.of(differences), np.array(signs), np.array(words, np.int64)
    return Contest(traced, *columns)


class _RivalBeam(Beam):
    """It sees no later word, and ends when it has long lost the gold analysis."""

    def __init__(self, scorer: Scorer, sentence: int, gold: list[int], most_words: int) -> None:
        start, length = int(scorer.starts[sentence]), int(scorer.lengths[sentence])
        super().__init__(scorer, _SEARCH, start, length, None)
        self.gold, self._most_words = len(gold), most_words
        self.actions, self.after = list(gold), list(range(-1, len(gold) - 1))
        """A tree of decisions: each one's action, and the decision that it follows."""
        self.rivals: list[list[tuple[list[int], range]]] = []
        """For each word: each rival's decisions since it parted from the gold's, and the gold's."""
        self._taking = [i for i, action in enumerate(gold) if action in (SHIFT_ID, FINISH_ID)]
        self._decisions: dict[Hypothesis, int] = {}

    def _count_on(self, left: int) -> tuple[int, int]:
        return (1, self._most_words) if left else (0, 0)

    def _word_taken(self, shifted: list[Hypothesis]) -> bool:
        long_ago = self._taking[self.position - _LIFETIME] if self.position >= _LIFETIME else -1
        kept, rivals = [], []
        for hypothesis in shifted:
            own, decision = [], self._decision_of(hypothesis)
            while decision >= self.gold:
                own.append(decision)
                decision = self.after[decision]
            if own:
                rivals.append((own, range(decision + 1, self._taking[self.position] + 1)))
            if decision >= long_ago:
                kept.append(hypothesis)
        self.rivals.append(rivals)
        return super()._word_taken(kept)

    def _decision_of(self, hypothesis: Hypothesis) -> int:
        new = []
        while hypothesis.previous and hypothesis not in self._decisions:
            new.append(hypothesis)
            hypothesis = hypothesis.previous
        last = self._decisions.get(hypothesis, -1)
        for step in reversed(new):
            if last + 1 < self.gold and self.actions[last + 1] == step.action:
                last += 1
            else:
                self.actions.append(step.action)
                self.after.append(last)
                last = len(self.after) - 1
            self._decisions[step] = last
        return last
