"""Copies of derivations as people type them in a hurry."""

from dataclasses import replace

from ccg_rnng import Category, Tree

Derivation = Tree[Category]


def informal(tree: Derivation, lower_case: bool = True, stopless: bool = True) -> Derivation:
    """The derivation in lower case, or without its final stop or question mark, or both."""
    if stopless:
        shorter = _without_stop(tree)
        own = {key: value for key, value in tree.notes.items() if key not in ("head", "rule")}
        tree = shorter.noted(**own)
    if lower_case:
        tree = tree.fold(
            lambda node, below: replace(node, children=tuple(below), word=node.word.lower())
        )
    return tree


def _without_stop(tree: Derivation) -> Derivation:
    if tree.is_leaf:
        return tree
    *before, last = tree.children
    if last.is_leaf and str(last.label) == "." and [node.label for node in before] == [tree.label]:
        return before[0]
    return replace(tree, children=(*before, _without_stop(last)))
