"""Which derivations differ in meaning."""

from collections.abc import Callable

from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.semantics.logical_forms import formula
from ccg_rnng.semantics.templates import Templates
from ccg_rnng.tree import Tree


def new_meanings(rules: RuleSet, templates: Templates | None) -> Callable[[Tree[Category]], bool]:
    """A test that passes the first derivation with each meaning."""
    seen: set[str] = set()

    def is_new(tree: Tree[Category]) -> bool:
        count = len(seen)
        seen.add(formula(tree, rules, templates))
        return len(seen) > count

    return is_new
