"""Absorbed punctuation means nothing and stands in the way of rotations, so it is set aside."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from ccg_rnng.branching.licences import role_of
from ccg_rnng.branching.nodes import Node, phrase, word
from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.tree import Tree


class Mark(NamedTuple):
    position: int
    opens: bool
    """Whether the derivation joined it to the phrase after it."""


class MarkRefused(Exception):
    """The rules do not let a phrase absorb the mark beside it."""


def as_nodes(
    tree: Tree[Category], rules: RuleSet, keep_marks: bool = False
) -> tuple[Node, list[Mark]]:
    """The derivation without its absorbed punctuation, and the marks in order."""
    positions = count()
    marks = []

    def convert(node: Tree[Category], children: list[Node]) -> Node:
        if not children:
            return word(node, next(positions))
        converted = phrase(rules, node.label, children, node.notes)
        side = converted.role.mark
        if side is None or keep_marks or children[side].children:
            return converted
        marks.append(Mark(children[side].first, opens=side == 0))
        return children[1 - side]

    return tree.fold(convert), sorted(marks)


def as_tree(
    root: Node, leaves: Sequence[Tree[Category]], rules: RuleSet, opening_first: bool
) -> Tree[Category]:
    """The tree over all the `leaves`. Each mark joins the largest phrase that ends before it.

    Marks that open the sentence join its first word if `opening_first`, or else the whole.
    """

    def absorb(tree: Tree[Category], positions: Iterable[int], side: int) -> Tree[Category]:
        for position in positions:
            left, right = (tree, leaves[position]) if side else (leaves[position], tree)
            if role_of(rules, tree.label, left.label, right.label).mark != side:
                raise MarkRefused
            tree = Tree(tree.label, (left, right))
        return tree

    opening = range(root.first)[::-1]
    built: list[Tree[Category]] = []
    for node in root.postorder():
        if not node.children:
            leaf = leaves[node.first]
            built.append(absorb(leaf, opening, 0) if opening_first and not built else leaf)
            continue
        start = len(built) - len(node.children)
        children = built[start:]
        for at in range(len(children) - 1):
            gap = range(node.children[at].last + 1, node.children[at + 1].first)
            children[at] = absorb(children[at], gap, 1) if gap else children[at]
        built[start:] = [Tree(node.label, tuple(children), "", node.notes)]
    whole = built[0] if opening_first else absorb(built[0], opening, 0)
    return absorb(whole, range(root.last + 1, len(leaves)), 1)
