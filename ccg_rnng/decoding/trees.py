"""The best trees of sentences whose words are all known."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from math import inf

import numpy as np

from ccg_rnng.decoding.reranking import rescored
from ccg_rnng.decoding.widening import Policy
from ccg_rnng.search.batch import beam_search
from ccg_rnng.search.beam import Guide
from ccg_rnng.search.pruning import BeamSettings
from ccg_rnng.search.scorer import Scorer
from ccg_rnng.state.hypotheses import Hypothesis


@dataclass(frozen=True)
class _Trees:
    """An `Outcome`."""

    finished: list[Hypothesis]
    """The best first."""
    generative: bool
    is_widened: bool

    def __len__(self) -> int:
        return len(self.finished)

    def costs(self) -> Iterable[float]:
        """A generative model must guess its actions, so a costly one is no sign of an error."""
        if not self.finished:
            return [inf]
        path = [] if self.generative else self.finished[0].path()
        return (step.previous.score - step.score for step in path)

    def joined(self, wider: "_Trees", lost_at: int) -> "_Trees":
        """A wider beam can lose what a narrower one kept."""
        distinct = {each.actions(): each for each in wider.finished + self.finished}
        finished = sorted(distinct.values(), key=lambda each: -each.score)
        return _Trees(finished, self.generative, self.is_widened or wider.is_widened)


def best_trees(
    scorer: Scorer, policy: Policy, guide: Guide | None = None
) -> list[list[Hypothesis]]:
    """Each sentence's finished hypotheses, the best first."""
    return [trees.finished for trees in policy.decode(scorer, partial(_search, guide=guide))]


def reranked_trees(
    proposal: Scorer, joint: Scorer, policy: Policy, guide: Guide | None = None
) -> list[list[Hypothesis]]:
    """As `best_trees`, with their joint probabilities, but ranked by the product of both models'.

    The two err in different places (Fried, Stern and Klein 2017).
    """
    found = policy.decode(proposal, partial(_search, guide=guide))
    # Words count against a wrong stack only in the joint model, so its search can leave a garden
    # path on which a proposal model stays at any width.
    if len(lost := np.flatnonzero([trees.is_widened for trees in found])):
        others = rescored(proposal.take(lost), beam_search(joint.take(lost), policy.first, guide))
        for i, own in zip(lost.tolist(), others, strict=True):
            found[i] = found[i].joined(_Trees(own, generative=False, is_widened=True), 0)
    proposed, ranked = [trees.finished for trees in found], []
    for before, after in zip(proposed, rescored(joint, proposed), strict=True):
        products = {new: new.score + old.score for old, new in zip(before, after, strict=True)}
        ranked.append(sorted(after, key=products.__getitem__, reverse=True))
    return ranked


def _search(
    scorer: Scorer, settings: BeamSettings, is_widened: bool, guide: Guide | None
) -> list[_Trees]:
    found = beam_search(scorer, settings, guide)
    return [_Trees(finished, scorer.generative, is_widened) for finished in found]
