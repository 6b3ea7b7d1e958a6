"""Which derivations differ in meaning."""

from collections.abc import Callable

from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.semantics.logical_forms import NoFormula, formula
from ccg_rnng.semantics.templates import Templates
from ccg_rnng.tree import Tree


def new_meanings(rules: RuleSet, templates: Templates | None) -> Callable[[Tree[Category]], bool]:
    """A test that passes the first derivation with each meaning.

    Those with no formula are told apart by what they apply to what.
    """
    seen: set[str] = set()

    def is_new(tree: Tree[Category]) -> bool:
        count = len(seen)
        try:
            seen.add(formula(tree, rules, templates))
        except NoFormula:
            seen.add(_structure(tree, rules))
        return len(seen) > count

    return is_new


def _structure(tree: Tree[Category], rules: RuleSet) -> str:
    bare = tree.fold(lambda node, below: Tree(node.label, tuple(below), node.word))
    try:
        return formula(bare, rules)
    except NoFormula:
        return ""
