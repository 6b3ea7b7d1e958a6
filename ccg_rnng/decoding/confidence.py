"""How sure a search was of each word's lexical category.

Finished trees differ only near their ends, so each word is judged earlier: by the beam as it stood
when the next word had been taken, with that word's evidence and most of the rivals still in it.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import exp

from ccg_rnng.constraints.action_set import SHIFT_ID
from ccg_rnng.search.batch import run
from ccg_rnng.search.beam import Beam, Guide
from ccg_rnng.search.pruning import BeamSettings
from ccg_rnng.search.scorer import Scorer
from ccg_rnng.state.hypotheses import Hypothesis

CategoryShares = list[dict[int, float]]
"""For each word, the probability of each label."""

# Pruning keeps only a leader's nearest rivals, so their scores are flattened to stand for the rest.
_TEMPERATURE = 2.0


class WatchedBeam(Beam):
    def __init__(
        self, scorer: Scorer, settings: BeamSettings, start: int, length: int, guide: Guide | None
    ) -> None:
        super().__init__(scorer, settings, start, length, guide)
        self.categories: CategoryShares = []
        self._actions, self._generative = scorer.automata[0].actions, scorer.generative

    def _word_taken(self, shifted: list[Hypothesis]) -> bool:
        if shifted and self.position:
            self.categories.append(self._shares(shifted))
        return super()._word_taken(shifted)

    def _shares(self, beam: list[Hypothesis]) -> dict[int, float]:
        """Of the categories of the word before the one that was just taken."""
        weights = [exp((each.score - beam[0].score) / _TEMPERATURE) for each in beam]
        shares, total = defaultdict[int, float](float), sum(weights)
        for hypothesis, weight in zip(beam, weights, strict=True):
            while hypothesis.previous.action != SHIFT_ID:
                hypothesis = hypothesis.previous
            # Top-down, a category opens before its word; otherwise, just after it.
            opening = hypothesis.previous.previous if 0 in self._actions.ns else hypothesis
            if not self._generative:  # it saw the words, so its own doubt counts too
                weight *= exp(opening.score - opening.previous.score)
            shares[self._actions.openings[opening.action][0]] += weight / total
        return shares


def watched_search(
    scorer: Scorer, settings: BeamSettings, guide: Guide | None
) -> list[WatchedBeam]:
    """As `beam_search`, for a model that gives words categories."""
    spans = zip(scorer.starts.tolist(), scorer.lengths.tolist(), strict=True)
    beams = [WatchedBeam(scorer, settings, start, length, guide) for start, length in spans]
    for beam in beams:
        beam.begin()
    run(beams, scorer)
    return beams


def mean_share(searches: Sequence[CategoryShares], position: int, label: int) -> float:
    return sum(shares[position].get(label, 0.0) for shares in searches) / len(searches)
