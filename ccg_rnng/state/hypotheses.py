"""Hypotheses, and what each action does to one.

A hypothesis is also the top entry of its stack, and points to the hypothesis whose stack lies under
that entry (Goldberg, Zhao and Huang 2013). So an action makes one object and copies nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, inf, log

from ccg_rnng.constraints.action_set import FINISH_ID, REDUCE_ID, SHIFT_ID
from ccg_rnng.constraints.automaton import NO_ACTIONS, START, Automaton

NO_ROW = -1
LEAF = -1  # in place of a label
START_ACTION = FINISH_ID  # nothing is scored after FINISH, so the empty stack can have its number


@dataclass(slots=True, eq=False, repr=False)
class Subtree:
    """A word, or a finished phrase."""

    symbol: int
    """What the automaton reads: see `Symbols`."""
    label: int = LEAF
    children: tuple[Subtree, ...] = ()
    row: int = NO_ROW
    """Where its vector is kept, once that has been needed."""


@dataclass(slots=True, eq=False, repr=False)
class Hypothesis:
    previous: Hypothesis
    """The one that took `action`. Neither this nor `below` exists for the empty stack."""
    below: Hypothesis
    action: int
    subtree: Subtree | None
    """On top of the stack, unless that is empty or ends in an open node."""
    score: float
    """The log-probability of all its actions and words."""
    position: int
    """How many words it has taken."""
    open_nodes: int
    signature: int
    """A hash of all that decides which actions are legal: see `Beam._survivors`."""
    state: int
    """In the automaton that the model was trained under."""
    strict_state: int
    """In the one that search prunes by."""
    legal: int
    """The mask that its next action's probability is normalised within."""
    fitting: int = NO_ACTIONS
    """Those of the legal actions that suit the number of words to come. A `Beam` sets it."""
    word_score: float = 0.0
    """The part of `score` due to the word that `action` shifted."""
    row: int = NO_ROW
    history_row: int = NO_ROW
    """Where the scorer keeps its LSTM states, once they have been needed."""

    def path(self) -> list[Hypothesis]:
        """The hypothesis after each of its actions, from the first."""
        path = []
        while self.previous:
            path.append(self)
            self = self.previous
        return path[::-1]

    def without(self, entries: int) -> Hypothesis:
        """The stack under this many of its top entries."""
        for _ in range(entries):
            self = self.below
        return self

    def actions(self) -> tuple[int, ...]:
        return tuple(step.action for step in self.path())


Successor = tuple[float, float, Hypothesis, int]
"""An action that is scored but not taken: `score`, `word_score`, who would take it, and which."""


def log_total(hypotheses: Sequence[Hypothesis]) -> float:
    """The log of their summed probabilities."""
    if not hypotheses:
        return -inf
    best = max(hypothesis.score for hypothesis in hypotheses)
    return best + log(sum(exp(hypothesis.score - best) for hypothesis in hypotheses))


class Transitions:
    """The first automaton is the model's own and the last the strictest. They are often the same.

    >>> from ccg_rnng.constraints.grammar import Grammar
    >>> from ccg_rnng.transitions import Strategy
    >>> from ccg_rnng.tree import Tree
    >>> tree = Tree("NP", (Tree("DT", word="the"), Tree("NN", word="cat")))
    >>> automaton = Grammar.learn([tree], Strategy.parse("top-down"), None).automaton(False)
    >>> transitions, word = Transitions([automaton]), Subtree(automaton.symbols.word)
    >>> opened = transitions.take(transitions.begin(), 3, 0.0, word)
    >>> shifted = transitions.take(opened, SHIFT_ID, -1.0, word)
    >>> closed = transitions.take(shifted, REDUCE_ID, -1.5, word)
    >>> closed.subtree.children == (word,), closed.below is opened.below
    (True, True)
    """

    def __init__(self, automata: Sequence[Automaton]) -> None:
        self.trained, self.strictest = automata[0], automata[-1]
        self._actions, self._symbols = self.trained.actions, self.trained.symbols
        self.phrases: dict[tuple[int, tuple[Subtree, ...]], Subtree] = {}
        """Equal phrases are one object, and so are composed once. It may be cleared at any time."""

    def begin(self, position: int = 0, score: float = 0.0) -> Hypothesis:
        """An empty stack."""
        states = START, START, self.trained.legal(START)
        return Hypothesis(None, None, START_ACTION, None, score, position, 0, 0, *states)  # type: ignore[arg-type]

    def take(self, previous: Hypothesis, action: int, score: float, leaf: Subtree) -> Hypothesis:
        """The hypothesis after the action, given its score and the leaf that a `SHIFT` pushes."""
        below, position, open_nodes = previous, previous.position, previous.open_nodes
        subtree: Subtree | None = None
        if action == SHIFT_ID:
            subtree, position = leaf, position + 1
        elif action == REDUCE_ID:
            subtree, below = self._reduce(previous)
            open_nodes -= 1
        elif action == FINISH_ID:
            return Hypothesis(previous, below, action, None, score, position, 0, 0, 0, 0, 0)
        else:
            open_nodes += 1

        trained, strictest = self.trained, self.strictest
        pushed = subtree.symbol if subtree else trained.first_opening + action
        state = strict = trained.after(below.state, pushed)
        if strictest is not trained:
            strict = strictest.after(below.strict_state, pushed)
        signature = hash((below.signature, pushed, position))
        states = signature, state, strict, trained.legal(state)
        return Hypothesis(previous, below, action, subtree, score, position, open_nodes, *states)

    def _reduce(self, top: Hypothesis) -> tuple[Subtree, Hypothesis]:
        """The phrase of the innermost open node, and the stack under its first child."""
        popped = []
        while top.subtree:
            popped.append(top.subtree)
            top = top.below
        label, n = self._actions.openings[top.action]
        for _ in range(n):  # the children that came before its NT
            top = top.below
            assert top.subtree
            popped.append(top.subtree)
        children = tuple(popped[::-1])
        if not (phrase := self.phrases.get((label, children))):
            chain = self._symbols.chain(children[0].symbol) + 1 if len(children) == 1 else 0
            phrase = Subtree(chain * self._symbols.labels + label, label, children)
            self.phrases[label, children] = phrase
        return phrase, top.below
