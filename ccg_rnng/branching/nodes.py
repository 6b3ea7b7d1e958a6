"""A derivation's nodes while they are rearranged. Nothing here recurses."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ccg_rnng.branching.licences import Composition, Role, role_of
from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.tree import NO_NOTES, Tree

_WORD = Role()


@dataclass(slots=True, eq=False, repr=False)
class Node:
    label: Category
    children: Sequence[Node]
    role: Role
    composition: Composition | None
    """How it applies or composes its children, if that is free to change."""
    is_conjunct: bool
    r"""Whether it begins with a conjunction. `and cats` may be `NP\NP`, yet is no modifier."""
    first: int
    last: int
    """The positions of its first and last words."""
    notes: Mapping[str, Any]

    @property
    def functor_and_argument(self) -> Sequence[Node]:
        assert self.composition is not None
        return self.children if self.composition.forward else self.children[::-1]

    def over(self, children: Sequence[Node], rules: RuleSet) -> Node:
        """The same step over other children."""
        return phrase(rules, self.label, children, self.notes)

    def postorder(self) -> list[Node]:
        nodes, waiting = [], [self]
        while waiting:
            node = waiting.pop()
            nodes.append(node)
            waiting += node.children
        return nodes[::-1]


def word(leaf: Tree[Category], position: int) -> Node:
    return Node(leaf.label, (), _WORD, None, False, position, position, leaf.notes)


def phrase(
    rules: RuleSet, label: Category, children: Sequence[Node], notes: Mapping[str, Any] = NO_NOTES
) -> Node:
    left, right = children[0], children[-1]
    role = role_of(rules, label, *[child.label for child in children])
    composition = None if left.is_conjunct or right.is_conjunct else role.composition
    is_conjunct = role.conjoins or (right if role.mark == 0 else left).is_conjunct
    return Node(label, children, role, composition, is_conjunct, left.first, right.last, notes)


def rewritten(root: Node, rewrite: Callable[[Node], Node | None], rules: RuleSet) -> Node:
    """Rewrite until `rewrite` gives None at every node.

    A node is tried before its children, and again if they change. From the top down, a chain of n
    steps turns round in n rotations; from the bottom up it would take n²/2.
    """
    finished: set[Node] = set()
    path: list[tuple[Node, list[Node]]] = []
    node = root
    while True:
        while node.children and node not in finished:
            while node.composition and (other := rewrite(node)):
                node = other
            path.append((node, []))
            node = node.children[0]
        if not path:
            return node
        parent, children = path[-1]
        children.append(node)
        if len(children) < len(parent.children):
            node = parent.children[len(children)]
            continue
        path.pop()
        if children == list(parent.children):
            node = parent
            finished.add(node)
        else:
            node = parent.over(children, rules)
