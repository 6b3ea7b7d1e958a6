"""How widely to search, and when to search again.

A narrow beam is quick and usually enough. When it has dropped the right analysis, which is a
*search error*, those that remain must pay dearly for some later word. That cost is the sign to
search again with a wider beam: the whole sentence for a parse, and for surprisal the last words.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from math import inf, log
from typing import Any, Protocol, Self, TypeVar

import numpy as np

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.limits import MAX_BEAM
from ccg_rnng.search.incremental import Retreat
from ccg_rnng.search.pruning import BeamSettings
from ccg_rnng.search.scorer import Scorer
from ccg_rnng.settings import Settings

_WIDENING = 10
# In nats. A step that costs 8 bits is borne only by analyses at the very edge of a beam.
_MOST_TOLERATED = 8 * log(2)
# In tokens. An analysis is seldom lost longer than this before the word that needs it.
_RETREAT = 8
# A search that finds nothing at all is widened again and again, up to this.
_WIDEST_FOR_NOTHING = 2000
# Keeping only the very best of each signature lost more best parses than it gained.
_RECOMBINATION_MARGIN = 0.5


class Outcome(Protocol):
    """What a search found for one sentence."""

    def __len__(self) -> int: ...

    def costs(self) -> Iterable[float]:
        """What each step's structure cost, in nats: infinite where no analysis could take it."""

    def joined(self, wider: Self) -> Self:
        """With what a wider search found."""


Found = TypeVar("Found", bound=Outcome)
AnyScorer = TypeVar("AnyScorer", bound=Scorer)
Search = Callable[[AnyScorer, BeamSettings, bool], list[Found]]
"""It is told whether its settings have been widened."""


@dataclass(frozen=True)
class Policy:
    first: BeamSettings
    tolerance: float = inf
    """The most that a step may cost. With no limit, the first search is the only one."""
    default: "Policy | None" = None
    """The model's own, if this is wider. A wider beam can settle on a tree that is poor but has no
    costly step, so whatever the default would find is added."""

    @staticmethod
    def of(own: Settings, first: BeamSettings, widen: bool = True) -> "Policy":
        if not widen:
            return Policy(first)
        # The model's margin and not the caller's, or a wider beam would forgive more.
        tolerance = min(2 * own.margin or inf, _MOST_TOLERATED)
        usual = beam_settings(own, recombine=True)
        is_wider = first.beam > usual.beam or first.word_beam > usual.word_beam
        default = Policy(usual, tolerance) if is_wider or first.margin > usual.margin else None
        return Policy(first, tolerance, default)

    def with_first(self, **changes: Any) -> "Policy":
        return Policy(replace(self.first, **changes), self.tolerance)

    @property
    def retreat(self) -> Retreat | None:
        """For a search that sees no later word, and so must widen as it goes."""
        if self.tolerance == inf:
            return None
        return Retreat(self._wider(self.first, MAX_BEAM), self.tolerance, _RETREAT)

    def decode(self, scorer: AnyScorer, search: Search[AnyScorer, Found]) -> list[Found]:
        """Each of the scorer's sentences' outcomes."""
        settings, most, found = self.first, MAX_BEAM, search(scorer, self.first, False)
        lost = [i for i, own in enumerate(found) if max(own.costs(), default=0) > self.tolerance]
        while lost:
            settings, most = self._wider(settings, most), _WIDEST_FOR_NOTHING
            again = search(scorer.take(np.array(lost)), settings, True)
            for i, wider in zip(lost, again, strict=True):
                found[i] = found[i].joined(wider)
            lost = [i for i in lost if not found[i] and settings.word_beam < most]
        if self.default and not scorer.generative:
            usual = self.default.decode(scorer.take(np.arange(len(found))), search)
            found = [each.joined(wider) for each, wider in zip(usual, found, strict=True)]
        return found

    def _wider(self, settings: BeamSettings, most: int) -> BeamSettings:
        """An analysis that avoids the costly step may have been about that far behind."""
        beams = (min(_WIDENING * size, most) for size in (settings.beam, settings.word_beam))
        margin = max(settings.margin + log(_WIDENING), 1.5 * self.tolerance)
        return replace(settings, beam=next(beams), word_beam=next(beams), margin=margin)


def beam_settings(
    own: Settings,
    beam: int | None = None,
    word_beam: int | None = None,
    margin: float | None = None,
    recombine: bool = False,
) -> BeamSettings:
    """None means the model's own. A wider beam widens the word beam and the margins too."""
    beam = own.beam if beam is None else beam
    if word_beam is None:
        usual = own.word_beam or own.beam
        word_beam = max(min(beam, usual), beam * usual // own.beam)
    if not (1 <= beam <= MAX_BEAM and 1 <= word_beam <= MAX_BEAM):
        raise CcgRnngError(f"a beam must hold from 1 to {MAX_BEAM} hypotheses")
    if margin is not None and not margin >= 0:
        raise CcgRnngError("the margin cannot be negative")
    extra = max(log(beam / own.beam), 0)
    if margin is None:
        margin = own.margin and own.margin + extra
    limits = margin or inf, own.fast_track, own.max_actions or inf  # 0 turns a rule off
    recombines = recombine and 0 < margin < inf and beam > 1
    return BeamSettings(
        beam, word_beam, *limits, _RECOMBINATION_MARGIN + extra if recombines else inf
    )
