"""The layout of a batch of known trees: what to compute, and in what order. It is all NumPy.

A *decision* is one gold action, on the stack that the actions before it have built.
"""

from typing import NamedTuple

import numpy as np

from ccg_rnng.arrays import Ints, indices_in, ranges
from ccg_rnng.constraints.action_set import FINISH_ID, REDUCE_ID
from ccg_rnng.constraints.automaton import Automaton
from ccg_rnng.nn.composition import CompositionPlan
from ccg_rnng.nn.network import Network
from ccg_rnng.nn.stack_lstm import ForestPlan
from ccg_rnng.state.hypotheses import NO_ROW
from ccg_rnng.state.traces import Subtrees, Traces
from ccg_rnng.vocab.text import NumberedText


class Examples(NamedTuple):
    """Sentences with their actions, traced once for every batch that will be drawn from them."""

    text: NumberedText
    leaves: Ints
    """[positions] The subtree that each word is in the traces."""
    traces: Traces
    tags: Ints
    """[positions, 2] What a tagger should say of each word. Without a tagger, [positions, 0]."""


class BatchPlan(NamedTuple):
    text: NumberedText
    tags: Ints
    automaton: Automaton
    counts: Ints
    """[sentences] How many decisions each has: its actions, up to the first illegal one."""
    actions: Ints
    """[decisions] The gold action."""
    previous_actions: Ints
    """[decisions] The one before it."""
    forced: Ints
    """[decisions] The only legal action, or -1 if there is a choice."""
    phrases: CompositionPlan
    stack: ForestPlan
    decision_of_state: Ints
    """[states] The decision for which each state of the stack LSTM is run, in running order."""
    inputs: Ints
    """[states] The top of its stack, as a row of the actions' vectors and then the subtrees'."""
    positions: Ints
    """[states] Where its next word is in `text`."""
    masks: Ints
    """[states] The number of its mask of legal actions."""


def plan_batch(examples: Examples, sentences: Ints, network: Network) -> BatchPlan:
    traces = examples.traces
    counts = traces.legal[sentences]
    rows = ranges(traces.actions.starts[sentences], counts)
    forced = np.array(traces.automaton.forced)[traces.masks[rows]]

    # A stack that can only be closed needs no state: nothing is scored on it or pushed upon it.
    decisions = np.flatnonzero((forced != REDUCE_ID) & (forced != FINISH_ID))
    stacks = rows[decisions]
    below = traces.below[stacks]
    parents = np.where(below == NO_ROW, -1, indices_in(stacks, below))
    forest = ForestPlan.of(parents, traces.depth[stacks])
    decisions, stacks = decisions[forest.order], stacks[forest.order]

    text, old_positions = examples.text.take(sentences)
    vector_rows = network.vector_rows(text)
    leaves = np.empty(vector_rows.max() + 1, np.int64)  # the leaf of each word vector
    leaves[vector_rows] = examples.leaves[old_positions]
    is_subtree, inputs = traces.subtree[stacks] != NO_ROW, traces.previous_action[stacks]
    pushed = traces.subtree[stacks[is_subtree]]
    phrases = _plan_phrases(traces.subtrees, pushed, leaves)
    inputs[is_subtree] = len(traces.automaton.actions) + indices_in(phrases.subtrees, pushed)

    return BatchPlan(
        text=text,
        tags=examples.tags[old_positions],
        automaton=traces.automaton,
        counts=counts,
        actions=traces.actions.values[rows],
        previous_actions=traces.previous_action[rows],
        forced=forced,
        phrases=phrases,
        stack=forest,
        decision_of_state=decisions,
        inputs=inputs,
        positions=indices_in(old_positions, traces.position[stacks]),
        masks=traces.masks[stacks],
    )


def _plan_phrases(subtrees: Subtrees, wanted: Ints, leaves: Ints) -> CompositionPlan:
    """A plan for the wanted phrases and all that lie under them."""
    phrases = fresh = np.unique(wanted[subtrees.height[wanted] > 0])
    while len(fresh):
        children = subtrees.children.take(fresh).values
        fresh = np.setdiff1d(children[subtrees.height[children] > 0], phrases)
        phrases = np.concatenate([phrases, fresh])
    return CompositionPlan.of(subtrees, phrases, leaves)
