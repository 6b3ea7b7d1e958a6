"""The rules by which a hypothesis leaves the beam. docs/parsing.md has them in order.

A *shift* is a successor that takes the word, or is `FINISH` once the words are used up. Any other
is *structural*. Scores are log-probabilities in nats, so they only ever fall.

No rule leaves a sentence with nothing: each spares at least one hypothesis, or applies only once
the word beam holds a shift.
"""

from dataclasses import dataclass
from math import inf
from operator import itemgetter

from ccg_rnng.state.hypotheses import Successor

_WORD_SCORE_SLACK = 0.25  # as a share of the margin

_score, _word_score = itemgetter(0), itemgetter(1)


@dataclass(frozen=True)
class BeamSettings:
    beam: int
    """How many structural hypotheses a sentence keeps at each step."""
    word_beam: int
    """How many shifts it keeps, to go on to the next word."""
    margin: float = inf
    """How far a hypothesis may fall behind its sentence's best."""
    fast_track: float = 0.0
    """If set, shifts compete for the beam, and the best `fast_track * beam` of them are exempt."""
    max_actions: float = inf
    """After this many actions without a word, a sentence moves on if any hypothesis can."""
    recombination_margin: float = inf
    """How far a hypothesis may fall behind another with the same signature."""


class WordBeam:
    """The best shifts that a sentence has found for its next word.

    >>> word_beam = WordBeam(BeamSettings(9, 3, margin=8.0))
    >>> word_beam.add([(score, -3.0, None, 0) for score in (-5.0, -30.0, -4.0, -20.0)])
    >>> [shift[0] for shift in word_beam.shifts], word_beam.threshold, word_beam.bound
    ([-4.0, -5.0], -12.0, -11.0)
    """

    __slots__ = ("_admitted", "_best_word_score", "_settings", "bound", "shifts", "threshold")

    def __init__(self, settings: BeamSettings) -> None:
        self.shifts: list[Successor] = []
        """The `word_beam` best that are within `margin` of the best, and that one first."""
        self.threshold = -inf
        """The score that a later shift must beat to be among them."""
        self.bound = -inf
        """The score needed, before the word is scored, to go on towards the word beam.

        Scores only fall, so the threshold itself is a safe bound. With a margin we also guess that
        no hypothesis will score the word better than the best so far, plus a slack. If the
        threshold is -50, the best word score -9 and the slack 2, the bound is -50 + 9 - 2 = -43.
        """
        self._settings, self._admitted, self._best_word_score = settings, 0, -inf

    def add(self, found: list[Successor]) -> None:
        shifts, size, margin = self.shifts, self._settings.word_beam, self._settings.margin
        threshold = self.threshold
        if admitted := [shift for shift in found if shift[0] > threshold]:
            self._admitted += len(admitted)
            shifts += admitted
            shifts.sort(key=_score, reverse=True)
            del shifts[size:]
            threshold = shifts[0][0] - margin
            while shifts[-1][0] < threshold:
                shifts.pop()
            self.threshold = threshold = shifts[-1][0] if len(shifts) == size else threshold
        self._best_word_score = best = max(self._best_word_score, *map(_word_score, found))
        self.bound = threshold - min(best + _WORD_SCORE_SLACK * margin, 0)

    def stops_early(self, steps: int) -> bool:
        """Whether to give up the structural hypotheses: past `max_actions`, or, with a fast track,
        once `beam` shifts have entered."""
        settings = self._settings
        if settings.fast_track and self._admitted >= settings.beam:
            return True
        return steps > settings.max_actions and self._admitted > 0


def fast_track(
    shifts: list[Successor], structural: list[Successor], settings: BeamSettings
) -> tuple[list[Successor], list[Successor]]:
    """What is kept of each kind, when they compete for one beam (Stern, Fried and Klein 2017).

    A shift has paid for its word and would seldom win, so the best few are kept in any case. Each
    list has its best first.
    """
    kept = sorted(shifts + structural[: settings.beam], key=_score, reverse=True)[: settings.beam]
    winning_shifts = len(set(kept) & set(shifts))
    exempt = max(round(settings.fast_track * settings.beam), 1)
    return shifts[: max(winning_shifts, exempt)], structural[: len(kept) - winning_shifts]
