"""What the beam holds after each word of a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan
from typing import Any, NamedTuple

from ccg_rnng.constraints.grammar import Grammar
from ccg_rnng.state.hypotheses import Hypothesis
from ccg_rnng.surprisal.words import WordRow


class Node(NamedTuple):
    """Over tokens `start` to `end`, counted from 0. An open node may yet take more."""

    label: str
    start: int
    end: int
    is_open: bool = False


@dataclass(frozen=True)
class Analysis:
    """The actions up to a word's `SHIFT`, as the nodes that they make."""

    rank: int
    probability: float
    """Its share of the whole beam."""
    parent: int | None
    """The rank of the analysis that it continues, if the beam held that after the last word."""
    tokens: tuple[str, ...]
    start: int
    """Where `tokens` begin in the sentence: at 0, unless search has restarted."""
    nodes: tuple[Node, ...]
    """Children come before their parent."""

    def __str__(self) -> str:
        """In brackets. An open node has no closing one."""
        words = list(self.tokens)
        for label, start, end, is_open in self.nodes:
            words[start - self.start] = f"({label} {words[start - self.start]}"
            words[end - 1 - self.start] += "" if is_open else ")"
        return " ".join(words)

    def as_dict(self) -> dict[str, Any]:
        values = {"rank": self.rank, "probability": self.probability, "parent": self.parent}
        return {**values, "brackets": str(self), "nodes": [node._asdict() for node in self.nodes]}


@dataclass(frozen=True)
class Step:
    """The beam after one displayed word, or at the end of the sentence."""

    row: WordRow
    beam_size: int
    analyses: tuple[Analysis, ...]
    """The likeliest, and any other from which a later step's likeliest descend."""
    categories: tuple[dict[str, float], ...]
    """For each token so far, its lexical categories over the whole beam, the likeliest first."""
    last_is_predicted: bool
    """Whether the last of `categories` is the model's forecast of an action not yet taken."""
    former_leader: float
    """The share of the beam that continues the previous step's likeliest analysis."""
    is_widened: bool
    """Whether this comes from the wider search that follows a lost analysis."""

    def as_dict(self) -> dict[str, Any]:
        """With None for NaN, which JSON lacks."""
        row = self.row.as_dict().items()
        return {
            **{name: None if isinstance(x, float) and isnan(x) else x for name, x in row},
            "beam_size": self.beam_size,
            "analyses": [analysis.as_dict() for analysis in self.analyses],
            "categories": list(self.categories),
            "last_is_predicted": self.last_is_predicted,
            "former_leader": self.former_leader,
            "is_widened": self.is_widened,
        }


def tokens_of(steps: Sequence[Step]) -> list[str]:
    return [token for step in steps for token in step.row.tokens]


def nodes_of(hypothesis: Hypothesis, grammar: Grammar) -> tuple[Node, ...]:
    """The finished nodes in order, and then the open ones from the innermost."""
    nodes = [
        Node(str(grammar.labels[step.subtree.label]), step.below.position, step.position)
        for step in hypothesis.path()
        if step.subtree and step.subtree.children
    ]
    top = hypothesis
    while top.below:
        action, top = grammar.actions.actions[top.action], top.below
        if action.kind == "NT":
            start = top.without(action.n).position
            nodes.append(Node(str(action.label), start, hypothesis.position, is_open=True))
    return tuple(nodes)
