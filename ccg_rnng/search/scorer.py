"""All that search asks of a model."""

from typing import Protocol

from ccg_rnng.arrays import Flags, Floats, Ints
from ccg_rnng.search.stacks import Stacks


class Scorer(Protocol):
    """A model with some sentences in hand, which scores the nodes of its `stacks`."""

    stacks: Stacks
    word_items: Ints
    """The item for the word in each slot."""

    def notice(self, nodes: Ints, needed: Flags) -> None:
        """Called once for new nodes. One that is not `needed` is never scored or built upon."""

    def keep_only(self, nodes: Ints) -> None:
        """Free whatever these stacks do not hold."""

    def action_log_probs(self, nodes: Ints, masks: Ints) -> Floats:
        """[nodes, actions], normalised within each node's mask, and -inf outside it."""

    def word_log_probs(self, nodes: Ints) -> Floats:
        """Of the word in each node's slot; zero if the model does not generate words."""


class Sampler(Scorer, Protocol):
    def sample_words(self, nodes: Ints) -> tuple[list[str], Ints, Floats]:
        """A next word for each node, with its new item and its log-probability."""
