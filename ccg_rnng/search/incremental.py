"""Beam search that sees no later word, and keeps the beam after each word (Hale et al. 2018)."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain
from math import exp, inf
from typing import NamedTuple, Self

from ccg_rnng.arrays import Floats
from ccg_rnng.search.batch import run
from ccg_rnng.search.beam import Beam, Guide
from ccg_rnng.search.prefixes import Prefixes
from ccg_rnng.search.pruning import BeamSettings
from ccg_rnng.search.scorer import Scorer
from ccg_rnng.state.hypotheses import Hypothesis, log_total


class Retreat(NamedTuple):
    """After a word whose structure costs over `tolerance` nats, search goes back at most `words`,
    and comes to that word again with these `settings`."""

    settings: BeamSettings
    tolerance: float
    words: int


@dataclass(eq=False)
class IncrementalSearch:
    """It knows only whether there is a next word, so it may fail to finish a sentence.

    It refuses just the stacks that would need over `most_words` further words, and never
    recombines, since the analyses' total probability is what it is for.
    """

    scorer: Scorer
    settings: BeamSettings
    most_words: int
    retreat: Retreat | None = None
    baselines: Floats | None = None
    """[positions] Each word's log-probability by a model that has no stack."""
    finishes: bool = True
    """Whether the sentences' ends matter."""
    guide: Guide | None = None

    def __post_init__(self) -> None:
        self.starts = self.scorer.starts
        self.ends = self.starts + self.scorer.lengths
        self.prefixes = Prefixes(self.scorer.word_ids, self.scorer.lengths)
        self.word_beams: dict[int, list[Hypothesis]] = {}
        """The hypotheses that had just taken the word at each position, or had finished there, the
        best first. A shared beginning stands only under the positions where it was searched."""
        self.before: dict[int, float] = {}
        """The log-probability of the words before each, by the search that took it."""
        self.widened: set[int] = set()
        """The positions that a `Retreat` led to."""
        self.restarts: list[int] = []
        """The positions of words that no hypothesis could take, where search began anew."""

    def run(self) -> Self:
        beams: list[_IncrementalBeam] = []
        beams += (_IncrementalBeam(self, sentence, beams) for sentence in range(len(self.starts)))
        for beam, first in zip(beams, self.prefixes.first_unshared, strict=True):
            if first == beam.start:
                beam.go_on([[beam.transitions.begin()]])
        run(beams, self.scorer)
        beams.clear()  # they refer to each other
        return self


class _Loss(NamedTuple):
    """A costly word, with the word beams before and after it."""

    position: int
    before: list[Hypothesis]
    after: list[Hypothesis]


class _IncrementalBeam(Beam):
    def __init__(
        self, search: IncrementalSearch, sentence: int, beams: list["_IncrementalBeam"]
    ) -> None:
        self._search, self._beams = search, beams
        self._trail: list[list[Hypothesis]] = []  # the word beams that it may go back to
        self._loss: _Loss | None = None  # the one that it has gone back from
        start, length = int(search.starts[sentence]), int(search.scorer.lengths[sentence])
        super().__init__(search.scorer, search.settings, start, length, search.guide)

    def go_on(self, trail: list[list[Hypothesis]]) -> None:
        """From word beams that may be another sentence's."""
        self._trail = trail
        self.resume(trail[-1][0].position, list(map(replace, trail[-1])))

    def held(self) -> Iterable[Hypothesis]:
        return chain(super().held(), *self._trail, *(self._loss[1:] if self._loss else ()))

    def _use(self, settings: BeamSettings) -> None:
        super()._use(replace(settings, recombination_margin=inf))

    def _count_on(self, left: int) -> tuple[int, int]:
        return (1, self._search.most_words) if left else (0, 0)

    def _word_taken(self, shifted: list[Hypothesis]) -> bool:
        search, retreat = self._search, self._search.retreat
        if self.position == self.length and not search.finishes:
            return False
        if loss := self._loss:
            if shifted and self.position < loss.position:
                return self._start_from(shifted)
            if not shifted:  # a wider beam can lose what a narrower one kept
                self.position, self._trail, shifted = loss.position, [loss.before], loss.after
            self._loss = None
            self._use(search.settings)
            search.widened.add(self.start + self.position)
        elif retreat and self._cost(shifted) > retreat.tolerance:
            self._loss = _Loss(self.position, self._trail[-1], shifted)
            self._use(retreat.settings)
            return self._start_from(list(map(replace, self._trail[0])))

        here = self.start + self.position
        search.before[here] = log_total(self._trail[-1])
        if shifted:
            search.word_beams[here] = shifted
        if self.position == self.length or (not shifted and search.guide):
            return False
        if not shifted:
            search.restarts.append(here)
            return self._start_from([self.transitions.begin(self.position, search.before[here])])
        # No word is searched widely twice, so the time stays linear in the length.
        earlier = self._trail if retreat and not loss else []
        self._trail = [*earlier, shifted][-retreat.words if retreat else 0 :]
        # A sentence joins the search with the word beam of the last word that it shares.
        for follower in search.prefixes.followers.get(here, ()):
            self._beams[follower].go_on(self._trail)
        return (search.finishes or self.position + 1 < self.length) and super()._word_taken(shifted)

    def _start_from(self, hypotheses: list[Hypothesis]) -> bool:
        self._trail = [hypotheses]
        self._start_word(hypotheses[0].position, hypotheses)
        return True

    def _cost(self, shifted: list[Hypothesis]) -> float:
        """What the structure cost: the word's surprisal, less its own cost under the analyses
        that survive it, or under no analysis at all if that is less.

        When the right analysis is gone, the rest may all pay alike, which only the second shows.
        """
        if not shifted:
            return inf
        after, baselines = log_total(shifted), self._search.baselines
        own = sum(exp(each.score - after) * each.word_score for each in shifted)
        if baselines is not None and self.position < self.length:
            own = max(own, float(baselines[self.start + self.position]))
        return log_total(self._trail[-1]) - after + own
