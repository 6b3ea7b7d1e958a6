"""Known action sequences, taken as search would take them and written down in arrays.

Training has its stacks and masks from here, so it cannot drift apart from search.
"""

from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ccg_rnng.arrays import Flags, Ints, Ragged
from ccg_rnng.collector import collector_paused
from ccg_rnng.constraints.automaton import Automaton
from ccg_rnng.state.hypotheses import NO_ROW, Subtree, Transitions

UNKNOWN_ACTION = -1
_COLUMNS = 6


class Subtrees(NamedTuple):
    """A row for each distinct subtree."""

    label: Ints
    height: Ints
    """0 for a leaf, and for a phrase one more than its highest child's."""
    children: Ragged

    @staticmethod
    def of(subtrees: Iterable[Subtree]) -> "Subtrees":
        """They must come in the order of their `row`s, each after its children."""
        labels, heights, children = [], list[int](), []
        for subtree in subtrees:
            rows = [child.row for child in subtree.children]
            labels.append(subtree.label)
            heights.append(max(map(heights.__getitem__, rows)) + 1 if rows else 0)
            children.append(rows)
        return Subtrees(np.array(labels), np.array(heights), Ragged.of(children))


class Traces(NamedTuple):
    """From `masks` on, a row for each action describes the stack on which it is taken."""

    automaton: Automaton
    actions: Ragged
    """[sentences, actions of each]"""
    legal: Ints
    """[sentences] How many actions come before the first illegal one, where the trace stops."""
    subtrees: Subtrees
    masks: Ints
    """The number of its mask of legal actions."""
    below: Ints
    """The row of the stack under its top entry. `NO_ROW` for the empty stack."""
    depth: Ints
    previous_action: Ints
    subtree: Ints
    """The one on top. `NO_ROW` for an open node or the empty stack."""
    position: Ints
    """Of its next word."""

    @property
    def complete(self) -> Flags:
        complete: Flags = self.legal == self.actions.sizes
        return complete


@collector_paused()
def trace(
    sequences: Sequence[Sequence[int]],
    automaton: Automaton,
    starts: Ints,
    leaves: Ints,
    after: Sequence[Sequence[int]] = (),
) -> Traces:
    """`starts` is each sentence's first position, and `leaves` the leaf at each position.

    With `after`, a sentence's actions branch: it says which of them each follows, or -1.
    """
    transitions, actions = Transitions([automaton]), Ragged.of(sequences)
    subtrees = [Subtree(automaton.symbols.word, row=i) for i in range(leaves.max(initial=0) + 1)]
    words = [subtrees[leaf] for leaf in leaves.tolist()]
    table, legal = array("q"), np.zeros(len(sequences), np.int64)
    for sentence, (sequence, start) in enumerate(zip(sequences, starts.tolist(), strict=True)):
        tops, first = [transitions.begin(start)], len(table) // _COLUMNS
        depths: list[int] = []
        for i, action in enumerate(sequence):
            top = tops[after[sentence][i] + 1 if after else i]
            if action == UNKNOWN_ACTION or not automaton.masks[top.legal, action]:
                break
            if (subtree := top.subtree) and subtree.row == NO_ROW:
                subtree.row = len(subtrees)
                subtrees.append(subtree)
            top.row, below = first + len(depths), top.below.row if top.below else NO_ROW
            depths.append(depths[below - first] + 1 if top.below else 0)
            pushed = subtree.row if subtree else NO_ROW
            table.extend((top.legal, below, depths[-1], top.action, pushed, top.position))
            tops.append(transitions.take(top, action, 0.0, words[top.position]))
        legal[sentence] = len(depths)
        table.extend([0] * _COLUMNS * (len(sequence) - len(depths)))
    columns = np.array(table).reshape(-1, _COLUMNS).T.copy()
    return Traces(automaton, actions, legal, Subtrees.of(subtrees), *columns)
