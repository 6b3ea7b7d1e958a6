"""Conversion from NLTK's trees, and from and to its logical expressions."""

from functools import lru_cache
from typing import Any

import nltk
from nltk.ccg import api, lexicon
from nltk.sem import logic

from ccg_rnng.ccg.category import Category
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.logic.notation import as_text
from ccg_rnng.logic.terms import LAMBDA, NOT
from ccg_rnng.tree import Tree

_BINDERS = {
    LAMBDA: logic.LambdaExpression,
    "all": logic.AllExpression,
    "exists": logic.ExistsExpression,
    "iota": logic.IotaExpression,
}
_CONNECTIVES = {
    NOT: logic.NegatedExpression,
    "&": logic.AndExpression,
    "|": logic.OrExpression,
    "->": logic.ImpExpression,
    "<->": logic.IffExpression,
    "=": logic.EqualityExpression,
}
_SIGNS = {kind: sign for sign, kind in (_BINDERS | _CONNECTIVES).items()}


def as_expression(bound: list[tuple[str, str]], head: str, arguments: list[Any]) -> Any:
    if head in _CONNECTIVES:
        expression = _CONNECTIVES[head](*arguments)
    else:
        kind, variable = _named(head)
        expression = kind(variable)
        for argument in arguments:
            expression = logic.ApplicationExpression(expression, argument)
    for sign, name in reversed(bound):
        expression = _BINDERS[sign](_named(name)[1], expression)
    return expression


@lru_cache(maxsize=1 << 14)
def _named(name: str) -> tuple[type, Any]:
    """NLTK is slow to tell what kind of expression a name is. It changes one to give it a type."""
    variable = logic.Variable(name)
    return type(logic.VariableExpression(variable)), variable


def meaning_from_nltk(expression: Any) -> str:
    """An expression as text. NLTK's own text forgets how conjunctions are grouped."""
    sign = _SIGNS.get(type(expression), "")
    if sign in _BINDERS:
        return as_text([(sign, expression.variable.name)], meaning_from_nltk(expression.term), [])
    if sign:
        return as_text([], sign, expression.visit(meaning_from_nltk, list))
    if isinstance(expression, logic.ApplicationExpression):
        function, arguments = expression.uncurry()
        head, texts = meaning_from_nltk(function), list(map(meaning_from_nltk, arguments))
        return (
            as_text([], head, texts)
            if expression.is_atom()
            else f"({as_text([], f'({head})', texts)})"
        )
    return str(expression)


def tree_from_nltk(tree: Any) -> Tree[Any]:
    """The inverse of `Tree.to_nltk`, which also takes the derivations of `nltk.ccg`'s parser.

    Each word's meaning becomes its leaf's `meaning` note.

    >>> print(tree_from_nltk(nltk.Tree.fromstring("(NP (DT the) (NN cat))")).words)
    ('the', 'cat')
    """
    nodes, waiting = [], [tree]
    while waiting:
        node = waiting.pop()
        word = _word_under(node)
        nodes.append((node.label(), 0 if word is not None else len(node), word or ""))
        if word is None:
            waiting.extend(node)
    built: list[Tree[Any]] = []
    for label, arity, word in reversed(nodes):
        first = len(built) - arity
        built[first:] = [Tree(_label(label), tuple(built[first:]), word, _notes(label, arity))]
    return built[0]


def _word_under(node: Any) -> str | None:
    if isinstance(node.label(), tuple) and node.label()[-1] == "Leaf":
        node = node[0]  # nltk.ccg puts two nodes over each word
    if len(node) == 1 and isinstance(node[0], str):
        return node[0]
    if not node or not all(isinstance(child, nltk.Tree) for child in node):
        raise CcgRnngError(f"the node {node.label()} should have one word or only subtrees")
    return None


def _label(label: Any) -> Any:
    if isinstance(label, tuple) and isinstance(label[0], lexicon.Token):
        label = label[0].categ()
    return Category.from_nltk(label) if isinstance(label, api.AbstractCCGCategory) else label


def _notes(label: Any, arity: int) -> dict[str, str]:
    token = label[0] if isinstance(label, tuple) else label
    if arity or not isinstance(token, lexicon.Token) or token.semantics() is None:
        return {}
    return {"meaning": meaning_from_nltk(token.semantics())}
