"""Spurious ambiguity changes nothing."""

import random
from itertools import islice
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.sem import logic

from ccg_rnng.ccg.dependencies import _HeadGraph, dependencies
from ccg_rnng.ccg.interpretation import interpret
from ccg_rnng.ccg.readings import Operation, read_step
from ccg_rnng.formats import read_treebank
from ccg_rnng.semantics.logical_forms import formula, logical_form
from tests.semantics.derivations import RULES, combined, derivation, derivations, rearranged

SEEDS = st.integers(0, 1000).map(random.Random)


@given(derivations(), SEEDS)
def test_composition_and_type_raising_change_no_meaning(tree, seed):
    other = rearranged(tree, seed)
    assert other.leaves == tree.leaves
    assert dependencies(other, RULES) == dependencies(tree, RULES)
    assert logical_form(other, RULES) == logical_form(tree, RULES)
    assert formula(other, RULES) == formula(tree, RULES)


@given(derivations(), SEEDS)
def test_crossed_composition_moves_words_and_changes_no_meaning(tree, seed):
    def by_word(tree):
        words = tree.words
        return {(words[d.functor], d.slot, words[d.argument]) for d in dependencies(tree, RULES)}

    other = rearranged(tree, seed, reorder=True)
    assert by_word(other) == by_word(tree)
    assert formula(other, RULES) == formula(tree, RULES)


@pytest.mark.parametrize(
    "name", ["geometry/geo-dev.auto", "sick/candc.pl.gz", "ccgweb/de.parse.tags"]
)
def test_real_derivations_keep_their_meaning_when_rearranged(real_data, name):
    trees, seed, changed = list(islice(read_treebank(real_data / name), 100)), random.Random(0), 0
    for tree in trees:
        other = rearranged(tree, seed)
        changed += other != tree
        assert dependencies(other, RULES) == dependencies(tree, RULES)
        assert formula(other, RULES) == formula(tree, RULES)
    assert changed > 0.9 * len(trees)


def plain_logical_form(tree):
    """Each combinator as an NLTK term, reduced by NLTK."""
    read = logic.Expression.fromstring

    def combine(node, values):
        if not values:
            return read(node.word)
        operation, at, degree = read_step(RULES, node.label, tuple(c.label for c in node.children))
        passed = "".join(f"(Z{n})" for n in range(degree))
        binders = "".join(f"\\Z{n}." for n in range(degree))
        if operation is Operation.COMPOSE:
            return read(rf"\F G.{binders}F(G{passed})")(values[at])(values[1 - at]).simplify()
        if operation is Operation.RAISE:
            return read(r"\X F.F(X)")(values[0]).simplify()
        if operation is Operation.KEEP:
            return read("_shift")(values[0])
        if operation is Operation.COORDINATE:
            return values[1](values[0]).simplify()
        passed = "".join(f"(Z{n})" for n in range(node.label.arity))
        binders = "".join(f"\\Z{n}." for n in range(node.label.arity))
        return read(rf"\C R L.{binders}C(L{passed},R{passed})")(values[0])(values[1]).simplify()

    def eta_reduced(term):
        if isinstance(term, logic.ApplicationExpression):
            return eta_reduced(term.function)(eta_reduced(term.argument))
        if not isinstance(term, logic.LambdaExpression):
            return term
        body = eta_reduced(term.term)
        is_last = getattr(body, "argument", None) == logic.VariableExpression(term.variable)
        if is_last and term.variable not in body.function.free():
            return body.function
        return logic.LambdaExpression(term.variable, body)

    return eta_reduced(tree.fold(combine))


@given(derivations().filter(lambda tree: len(tree.words) < 12), SEEDS)
def test_reduction_agrees_with_nltk(tree, seed):
    tree = rearranged(tree, seed)
    expression = logical_form(tree, RULES)
    assert expression == plain_logical_form(tree)
    assert str(expression) == formula(tree, RULES)
    assert logic.Expression.fromstring(formula(tree, RULES)) == expression


@given(derivations())
def test_shortcuts_through_the_head_graph_lose_no_head(tree):
    quick = dependencies(tree, RULES)
    with patch.object(_HeadGraph, "_shortcut", lambda graph, node: node):
        assert dependencies(tree, RULES) == quick


@pytest.mark.parametrize("modifier", ["old:N/N", "< N/N old:N/N < N/N[conj] or:conj wise:N/N > >"])
def test_the_way_to_a_head_does_not_grow_with_depth(modifier):
    tree, graph = derivation("owl:N"), _HeadGraph(None)
    for _ in range(300):
        tree = combined(derivation(modifier), tree, 0)
    interpret(tree, RULES, graph)
    assert len({graph._shortcut(node) for *_, node in graph.slots}) == 1
