"""The best trees of sentences whose words are all known."""

from collections.abc import Iterable, Sequence
from functools import partial
from math import inf

import numpy as np

from ccg_rnng.decoding.confidence import CategoryShares, watched_search
from ccg_rnng.decoding.reranking import rescored
from ccg_rnng.decoding.widening import Policy
from ccg_rnng.search.batch import beam_search
from ccg_rnng.search.beam import Guide
from ccg_rnng.search.pruning import BeamSettings
from ccg_rnng.search.scorer import Scorer
from ccg_rnng.state.hypotheses import Hypothesis


class Trees(list[Hypothesis]):
    """One sentence's finished hypotheses, the best first. An `Outcome`."""

    def __init__(
        self,
        finished: Iterable[Hypothesis],
        generative: bool,
        is_widened: bool,
        categories: Sequence[CategoryShares] = (),
    ) -> None:
        super().__init__(finished)
        self.generative, self.is_widened = generative, is_widened
        self.categories = categories
        """From each search that finished, if its beam was watched."""

    def costs(self) -> Iterable[float]:
        """A generative model must guess its actions, so a costly one is no sign of an error."""
        if not self:
            return [inf]
        path = [] if self.generative else self[0].path()
        return (step.previous.score - step.score for step in path)

    def joined(self, wider: "Trees") -> "Trees":
        """A wider beam can lose what a narrower one kept."""
        distinct = {each.actions(): each for each in wider + self}
        finished = sorted(distinct.values(), key=lambda each: -each.score)
        categories = [*self.categories, *wider.categories]
        return Trees(finished, self.generative, self.is_widened or wider.is_widened, categories)


def best_trees(
    scorer: Scorer, policy: Policy, guide: Guide | None = None, watches: bool = False
) -> list[Trees]:
    """With `watches`, the words' `categories` are noted as search goes."""
    return policy.decode(scorer, partial(_search, guide=guide, watches=watches))


def reranked_trees(
    proposal: Scorer,
    joint: Scorer,
    policy: Policy,
    guide: Guide | None = None,
    watches: bool = False,
) -> list[Trees]:
    """As `best_trees`, with their joint probabilities, but ranked by the product of both models'.

    The two err in different places (Fried, Stern and Klein 2017).
    """
    found = best_trees(proposal, policy, guide, watches)
    # Words count against a wrong stack only in the joint model, so its search can leave a garden
    # path on which a proposal model stays at any width.
    if len(lost := np.flatnonzero([trees.is_widened for trees in found])):
        others = _search(joint.take(lost), policy.first, True, guide, watches)
        copies = rescored(proposal.take(lost), others)
        for i, other, own in zip(lost.tolist(), others, copies, strict=True):
            found[i] = found[i].joined(Trees(own, False, True, other.categories))
    ranked = []
    for before, after in zip(found, rescored(joint, found), strict=True):
        products = {new: new.score + old.score for old, new in zip(before, after, strict=True)}
        after.sort(key=products.__getitem__, reverse=True)
        ranked.append(Trees(after, True, before.is_widened, before.categories))
    return ranked


def _search(
    scorer: Scorer, settings: BeamSettings, is_widened: bool, guide: Guide | None, watches: bool
) -> list[Trees]:
    outcome = partial(Trees, generative=scorer.generative, is_widened=is_widened)
    if not watches:
        return list(map(outcome, beam_search(scorer, settings, guide)))
    beams = watched_search(scorer, settings, guide)
    return [outcome(b.finished, categories=[b.categories] if b.finished else []) for b in beams]
