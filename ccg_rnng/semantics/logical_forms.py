"""Logical forms: each step's combinator applied to its words, and reduced."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from ccg_rnng.ccg.category import Category, Functor
from ccg_rnng.ccg.interpretation import interpret
from ccg_rnng.ccg.readings import Operation, shape
from ccg_rnng.ccg.rule_meanings import RuleMeaning
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.logic.formulas import Formula, Written, from_written
from ccg_rnng.logic.notation import as_text, constant, read_meaning
from ccg_rnng.logic.terms import (
    Apply,
    Binder,
    Built,
    Construct,
    FormTooLarge,
    Term,
    apply,
    build,
    deep_recursion,
)
from ccg_rnng.logic.terms import NoFormula as NoFormula
from ccg_rnng.semantics.marks import is_asked, is_punctuation
from ccg_rnng.semantics.templates import EnglishGrammar, Templates, step_of, templates_of
from ccg_rnng.tree import Tree

# Constants for what no word says: a silent conjunction, a type change, and unrelated phrases.
CONJUNCTION, TYPE_CHANGE, JOIN = "_conj", "_shift", "_join"

_READ_THEIR_NOTES = (Operation.KEEP, Operation.CONJOIN, Operation.JOIN)


def formula(tree: Tree[Category], rules: RuleSet, templates: Templates | None = None) -> str:
    """The logical form in NLTK's syntax. Arguments come in the order that they are taken.

    A word means what its leaf's `meaning` note or the `templates` say, or else is a constant.
    `NoFormula` says why, if the templates have no right form for the sentence.
    """
    return _built(tree, rules, templates, as_text)


def logical_form(tree: Tree[Category], rules: RuleSet, templates: Templates | None = None) -> Any:
    """The `formula` as an `nltk.sem.logic.Expression`."""
    from ccg_rnng.semantics.nltk_objects import as_expression  # NLTK is slow to import

    return _built(tree, rules, templates, as_expression)


def first_order_formula(
    tree: Tree[Category], rules: RuleSet, templates: Templates | None = None
) -> Formula:
    """The `formula` as a value for `logic.tptp`. It must be closed and first-order."""
    if not {"q", "wq"}.isdisjoint(tree.label.target.features) or is_asked(" ".join(tree.words)):
        raise NoFormula("a question is neither true nor false")
    with deep_recursion():
        return from_written(_built(tree, rules, templates, Written))


def node_formulas(tree: Tree[Category], rules: RuleSet) -> list[str]:
    """The `formula` of each node, in postorder, or nothing where there is none."""
    templates, found = templates_of(tree), []
    for node, start, _ in tree.spans():
        try:
            found.append(_built(node, rules, templates, as_text, start))
        except NoFormula:
            found.append("")
    return found


def _built(
    tree: Tree[Category],
    rules: RuleSet,
    templates: Templates | None,
    construct: Construct[Built],
    start: int = 0,
) -> Built:
    templates = templates or templates_of(tree)
    if isinstance(templates, EnglishGrammar):
        return build(templates.term_of(tree, rules, start), construct, eta=False)
    if templates:
        tree = templates.applied_to(tree, rules)
    if any(node.children and "meaning" in node.notes for node in tree.postorder()):
        tree = _with_meanings_as_steps(tree, rules)

    def reduced(distribute: bool) -> Built:
        combinators = Combinators(distribute)
        term = interpret(tree, rules, combinators)
        # What someone wrote keeps its lambdas, as it does in NLTK.
        return build(term, construct, eta=not combinators.met_stated_word)

    try:
        return reduced(distribute=True)
    except FormTooLarge as error:
        shared = reduced(distribute=False)
        logging.getLogger(__name__).warning(
            "sentence %s: %s, so its conjuncts do not each get a copy of their arguments",
            tree.notes.get("id", "?"),
            error,
        )
        return shared


def _with_meanings_as_steps(tree: Tree[Category], rules: RuleSet) -> Tree[Category]:
    """A phrase's `meaning` note applies to what its step gives, so it goes on a node above."""

    def rebuilt(node: Tree[Category], below: list[Tree[Category]]) -> Tree[Category]:
        node = Tree(node.label, tuple(below), node.word, node.notes)
        if "meaning" not in node.notes or step_of(node, rules).operation in _READ_THEIR_NOTES:
            return node
        return Tree(node.label, (node,), notes={"meaning": node.notes["meaning"]})

    return tree.fold(rebuilt)


def _is_silent(conjunction: Term) -> bool:
    return isinstance(conjunction, str) and is_punctuation(unquote(conjunction))


def _abstracted(count: int, body: Callable[..., Term], *taken: Term) -> Term:
    """A term that takes `count` arguments and gives them to `body`."""
    if not count:
        return body(*taken)
    return lambda argument: _abstracted(count - 1, body, *taken, argument)


@dataclass
class Combinators:
    """The algebra of lambda terms. With `distribute`, each conjunct gets the shared arguments."""

    distribute: bool = True
    met_stated_word: bool = False

    def word(self, leaf: Tree[Category]) -> Term:
        if "meaning" in leaf.notes:
            self.met_stated_word = True
            return read_meaning(leaf.notes["meaning"])
        # Some treebanks make punctuation a modifier; it means no more there than elsewhere.
        if shape(leaf.label).is_modifier and is_punctuation(leaf.word):
            return lambda modified: modified
        return constant(leaf.word)

    def compose(self, functor: Term, other: Term, wanted: Category, degree: int) -> Term:
        return _abstracted(degree, lambda *passed: Apply(functor, apply(other, *passed)))

    def substitute(self, functor: Term, other: Term, category: Functor, degree: int) -> Term:
        return _abstracted(
            degree, lambda *passed: apply(functor, passed[-1], apply(other, *passed))
        )

    def raised(self, value: Term, result: Category) -> Term:
        return lambda function: Apply(function, value)

    def changed(self, value: Term, old: Category, new: Category) -> Term:
        return Apply(TYPE_CHANGE, value)

    def conjoined(self, conjunction: Term | None, value: Term, category: Category) -> Term:
        name = CONJUNCTION if conjunction is None or _is_silent(conjunction) else conjunction

        def both(left: Term, *shared: Term) -> Term:
            return apply(name, apply(left, *shared), apply(value, *shared))

        return _abstracted(1 + category.arity * self.distribute, both)

    def introduced(self, conjunction: Term, value: Term) -> Term:
        # A stated meaning needs two conjuncts.
        says_nothing = _is_silent(conjunction) or isinstance(conjunction, Binder)
        return value if says_nothing else Apply(conjunction, value)

    def joined(self, head: Term, values: list[Term]) -> Term:
        return apply(JOIN, *values)

    def ruled(self, meaning: RuleMeaning, node: Tree[Category], values: list[Term]) -> Term:
        return apply(read_meaning(meaning.term), *values)
