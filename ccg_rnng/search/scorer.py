"""All that search asks of a model."""

from collections.abc import Sequence
from typing import Protocol, Self

from ccg_rnng.arrays import Floats, Ints
from ccg_rnng.constraints.automaton import Automaton
from ccg_rnng.state.hypotheses import Hypothesis, Subtree

IMPOSSIBLE = -1e30
"""A log-probability. Unlike -inf it can be multiplied by a mask, which is quick."""


class Scorer(Protocol):
    """A model with some sentences in hand, laid end to end as in `NumberedText`.

    Each of `positions` is where that hypothesis's next word lies among them.
    """

    automata: Sequence[Automaton]
    """The model's own, then the one that prunes if that is stricter."""
    generative: bool
    most_at_once: int
    """About how many hypotheses it should be asked to score in one call."""
    starts: Ints
    lengths: Ints
    """[sentences] Where each begins, and how many words it has."""
    word_ids: Ints
    """[positions] Equal words have equal numbers."""
    leaves: list[Subtree]
    """[positions] What `SHIFT` pushes. Equal words may have different ones."""

    def take(self, sentences: Ints) -> Self:
        """A scorer for these sentences alone, which need not encode them again."""

    def action_log_probs(self, hypotheses: list[Hypothesis], positions: Ints) -> Floats:
        """[hypotheses, actions] Normalised within each `legal` mask, and `IMPOSSIBLE` outside."""

    def word_log_probs(self, hypotheses: list[Hypothesis], positions: Ints) -> Floats:
        """[hypotheses] Of the next word, for hypotheses whose actions have just been scored."""

    def keep_only(self, hypotheses: list[Hypothesis]) -> None:
        """Free whatever is not on these stacks."""
