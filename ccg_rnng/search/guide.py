"""Hold one sentence's search to spans and lexical categories that the user gives."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ccg_rnng.constraints.action_set import FIRST_NT, REDUCE_ID, SHIFT_ID, ActionSet
from ccg_rnng.state.hypotheses import Hypothesis


@dataclass(frozen=True)
class PartialAnnotation:
    """A `Guide` for a search of one sentence."""

    actions: ActionSet
    spans: Collection[tuple[int, int]]
    """Ranges of two or more words that must each be a constituent."""
    labels: Mapping[int, int]
    """The lexical category of the word at each of these positions."""

    def __call__(self, hypothesis: Hypothesis, action: int) -> bool:
        return self._keeps_labels(hypothesis, action) and self._keeps_spans(hypothesis, action)

    def _keeps_labels(self, hypothesis: Hypothesis, action: int) -> bool:
        if 0 in self.actions.ns:  # a category opens before its word
            names, position, opening = action == SHIFT_ID, hypothesis.position, hypothesis.action
        else:
            names = hypothesis.action == SHIFT_ID and action >= FIRST_NT
            position, opening = hypothesis.position - 1, action
        if not names or position not in self.labels:
            return True
        return self.actions.openings[opening][0] == self.labels[position]

    def _keeps_spans(self, hypothesis: Hypothesis, action: int) -> bool:
        """A span must be built at its last word, and nothing may reach into it from outside."""
        here, top_start = hypothesis.position, _last_subtree_start(hypothesis)
        moves_on = action == SHIFT_ID or (
            action >= FIRST_NT and not self.actions.openings[action][1]
        )
        reach = self._node_start(hypothesis, action)
        for start, end in self.spans:
            is_due = here == end and top_start > start
            if (is_due and moves_on) or (reach < start < here and (here < end or is_due)):
                return False
        return True

    def _node_start(self, top: Hypothesis, action: int) -> int:
        """Of the node that the action opens or closes. Any other action reaches back nowhere."""
        if action == REDUCE_ID:
            while top.subtree:
                top = top.below
            top, action = top.below, top.action
        return top.without(self.actions.openings[action][1]).position


def _last_subtree_start(top: Hypothesis) -> int:
    while top.below and not top.subtree:
        top = top.below
    return top.below.position if top.below else 0
