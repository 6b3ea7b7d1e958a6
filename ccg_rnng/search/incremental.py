"""Beam search that sees no later word, and keeps the beam after each word (Hale et al. 2018)."""

from dataclasses import replace
from math import inf
from typing import Self

from ccg_rnng.search.batch import run
from ccg_rnng.search.beam import Beam
from ccg_rnng.search.prefixes import Prefixes
from ccg_rnng.search.pruning import BeamSettings
from ccg_rnng.search.scorer import Scorer
from ccg_rnng.state.hypotheses import Hypothesis, log_total


class IncrementalSearch:
    """It knows only whether there is a next word, so it may fail to finish a sentence.

    It refuses just the stacks that would need over `most_words` further words, and never
    recombines, since the analyses' total probability is what it is for.
    """

    def __init__(self, scorer: Scorer, settings: BeamSettings, most_words: int) -> None:
        self.scorer, self.most_words = scorer, most_words
        self.settings = replace(settings, recombination_margin=inf)
        self.starts = scorer.starts
        self.ends = self.starts + scorer.lengths
        self.prefixes = Prefixes(scorer.word_ids, scorer.lengths)
        self.word_beams: dict[int, list[Hypothesis]] = {}
        """The hypotheses that had just taken the word at each position, or had finished there, the
        best first. A shared beginning stands only under the positions where it was searched."""
        self.restarts: list[int] = []
        """The positions of words that no hypothesis could take, where search began anew."""

    def run(self) -> Self:
        beams: list[_IncrementalBeam] = []
        beams += (_IncrementalBeam(self, sentence, beams) for sentence in range(len(self.starts)))
        for beam, first in zip(beams, self.prefixes.first_unshared, strict=True):
            if first == beam.start:
                beam.begin()
        run(beams, self.scorer)
        beams.clear()  # they refer to each other
        return self


class _IncrementalBeam(Beam):
    def __init__(
        self, search: IncrementalSearch, sentence: int, beams: list["_IncrementalBeam"]
    ) -> None:
        self._search, self._beams, self._prefix_log_prob = search, beams, 0.0
        start, length = int(search.starts[sentence]), int(search.scorer.lengths[sentence])
        super().__init__(search.scorer, search.settings, start, length, None)

    def _count_on(self, left: int) -> tuple[int, int]:
        return (1, self._search.most_words) if left else (0, 0)

    def _word_taken(self, shifted: list[Hypothesis]) -> bool:
        search, here = self._search, self.start + self.position
        if shifted:
            search.word_beams[here], self._prefix_log_prob = shifted, log_total(shifted)
        elif self.position < self.length:
            search.restarts.append(here)
            anew = self.transitions.begin(self.position, self._prefix_log_prob)
            self._start_word(self.position, [anew])
            return True
        # A sentence joins the search with the word beam of the last word that it shares.
        for follower in map(self._beams.__getitem__, search.prefixes.followers.get(here, ())):
            follower._prefix_log_prob = self._prefix_log_prob
            follower.resume(self.position + 1, list(map(replace, shifted)))
        return super()._word_taken(shifted)
