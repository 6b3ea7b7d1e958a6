"""The vectors that the composition function gives a tree's nodes (Tagami and Bekki, 3.2)."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, islice
from typing import Any

import numpy as np

from ccg_rnng.arrays import Floats
from ccg_rnng.decoding.engine import Engine, decoding
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.limits import too_long
from ccg_rnng.nn.model import Model
from ccg_rnng.state.hypotheses import Subtree
from ccg_rnng.tree import Tree
from ccg_rnng.vocab.views import as_predicted

TREES_AT_ONCE = 64
_NO_SYMBOL = 0  # no automaton reads these subtrees


def node_vectors(engine: Engine, trees: Iterable[Tree[Any]]) -> Iterator[Floats | None]:
    remaining, model = iter(trees), engine.model
    while batch := list(islice(remaining, TREES_AT_ONCE)):
        faults = [why_no_vectors(model, tree) for tree in batch]
        usable = [tree for tree, fault in zip(batch, faults, strict=True) if not fault]
        found = iter(_composed(engine, usable) if usable else ())
        yield from (None if fault else next(found) for fault in faults)


def why_no_vectors(model: Model, tree: Tree[Any]) -> str | None:
    if not isinstance(tree, Tree):
        raise CcgRnngError(f"expected a tree, not a {type(tree).__name__}: give a parse's .tree")
    if tree.failure:
        return f"it is a failed parse ({tree.failure})"
    grammar = model.grammar
    for node in as_predicted(tree, model.settings).postorder():
        if (node.children or grammar.lexical) and node.label not in grammar.label_numbers:
            return f"{node.label} is not among this model's labels"
    return too_long(tree.words)


@decoding()
def _composed(engine: Engine, trees: list[Tree[Any]]) -> list[Floats]:
    model, numbers = engine.model, engine.model.grammar.label_numbers
    scorer = engine.scorer(model.numbered([tree.words for tree in trees]))

    def subtrees(tree: Tree[Any], start: int) -> list[Subtree]:
        """In postorder. A lexical category is a node over its word."""
        built: list[Subtree] = []
        words = iter(scorer.leaves[start : start + len(tree.words)])

        def build(node: Tree[Any], children: list[Subtree]) -> Subtree:
            below = tuple(children) or (next(words),)
            is_labelled = children or model.grammar.lexical
            built.append(
                Subtree(_NO_SYMBOL, numbers[node.label], below) if is_labelled else below[0]
            )
            return built[-1]

        as_predicted(tree, model.settings).fold(build)
        return built

    nodes = list(map(subtrees, trees, scorer.starts.tolist()))
    vectors = scorer.vectors([subtree for own in nodes for subtree in own])
    return np.split(vectors, list(accumulate(map(len, nodes)))[:-1])
