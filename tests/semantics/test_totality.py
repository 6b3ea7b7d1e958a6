"""Every derivation gets a meaning, whatever its words and however it branches."""

import random
import tomllib
from itertools import chain, count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.sem.logic import Expression

from ccg_rnng import NoFormula, Templates, Tree, formula, read_treebank, rebranch, strategies
from ccg_rnng.logic.formulas import EQUALS, free_variables, predications, sort_of
from ccg_rnng.logic.terms import FormTooLarge
from ccg_rnng.logic.tptp import annotated
from ccg_rnng.resources import GRAMMAR
from ccg_rnng.semantics.logical_forms import first_order_formula
from tests.semantics import derivations as generated
from tests.semantics.derivations import RULES, C, combined, derivation, rearranged
from tests.semantics.english import WORDS, derived

ENGLISH, EVENTS = Templates.load("english"), Templates.load("events")
PLAIN = sorted({word for words in WORDS.values() for word in words.split()} - {","})
SPECIAL = [
    entry.replace("#", "2").split("_")
    for table in tomllib.loads((GRAMMAR / "english-words.toml").read_text("utf-8")).values()
    for entries in table.values()
    if isinstance(entries, str)
    for entry in entries.split()
]
REFUSALS = ("left out", "a degree", "a percentage", "in case", "each other")
SEEDS = st.integers(0, 10_000).map(random.Random)


def with_english_words(tree, seed):
    """Any word at any category, so that each special word meets categories that it never has."""
    entries = (seed.choice([[seed.choice(PLAIN)], seed.choice(SPECIAL)]) for _ in count())
    words = chain.from_iterable(entries)
    return tree.fold(
        lambda node, below: Tree(node.label, tuple(below), "" if below else next(words))
    )


def assert_has_a_meaning(tree):
    """It is reduced, and its only lambdas are for what its category lacks or asks."""
    text = formula(tree, RULES, EVENTS)
    assert not Expression.fromstring(text).free()
    if tree.label in (C("S[dcl]"), C("S")):
        form = first_order_formula(tree, RULES, EVENTS)
        assert not free_variables(form)
        equations = [atom.arguments for atom in predications(form) if atom.predicate == EQUALS]
        assert all(sort_of(one) == sort_of(other) for one, other in equations)
    try:
        assert not Expression.fromstring(formula(tree, RULES, ENGLISH)).free()
    except NoFormula as refusal:
        assert any(cause in refusal.cause for cause in REFUSALS)
    return text


@given(strategies.derivations(RULES), SEEDS)
def test_whatever_the_rules_accept_has_a_meaning_that_rebranching_keeps(tree, seed):
    tree = with_english_words(tree, seed)
    text = assert_has_a_meaning(tree)
    for branching in ("left", "right"):
        assert formula(rebranch(tree, branching), RULES, EVENTS) == text


@given(generated.derivations(), SEEDS)
def test_sentences_are_first_order_however_they_are_composed(tree, seed):
    tree = with_english_words(tree, seed)
    assert formula(rearranged(tree, seed), RULES, EVENTS) == assert_has_a_meaning(tree)


def test_each_of_ccgbanks_lexical_categories_has_a_meaning(real_data):
    seed = random.Random(0)
    for line in (real_data / "categories/ccgbank-lexical-categories.txt").read_text().split():
        if "/)" not in line:  # CCGbank's one malformed category
            assert_has_a_meaning(Tree(C(line), word=seed.choice(PLAIN)))


@pytest.mark.parametrize("name", ["sick/candc.pl.gz", "sick/easyccg.pl.gz"])
def test_other_parsers_derivations_have_meanings(real_data, name):
    for tree in islice(read_treebank(real_data / name), 60):
        assert formula(rebranch(tree, "left"), RULES, EVENTS) == assert_has_a_meaning(tree)


def test_a_question_is_not_given_to_a_prover():
    with pytest.raises(NoFormula, match="a question"):
        first_order_formula(derived("does every owl sing", "S[q]"), RULES, EVENTS)


def test_a_long_sentence_has_a_meaning():
    tree = derivation("Bo:NP")
    for _ in range(300):
        near = combined(derivation(r"near:(NP\NP)/NP"), tree, 0)
        tree = combined(near, derivation("< ? an:NP/N owl:N >"), 0)
    tree = combined(derivation(r"slept:S[dcl]\NP"), tree, 0)
    assert formula(tree, RULES, EVENTS).count("owl") == 300
    assert annotated("1", "axiom", first_order_formula(tree, RULES, EVENTS)).count("owl") == 300


def test_a_long_list_can_be_written_for_a_prover():
    tree = derivation("Bo:NP")
    for number in range(600):
        rest = Tree(C("NP[conj]"), (derivation(",:," if number else "and:conj"), tree))
        tree = Tree(C("NP"), (derivation(f"Al{number}:NP"), rest))
    tree = combined(derivation(r"slept:S[dcl]\NP"), tree, 0)
    assert annotated("1", "axiom", first_order_formula(tree, RULES, EVENTS)).count("sleep") == 601


@pytest.mark.parametrize("templates", [ENGLISH, EVENTS])
def test_a_form_that_doubles_again_and_again_is_refused(templates):
    tree, knows = derived("Kim left"), derivation(r"knows:(S[dcl]\NP)/S[dcl]")
    for _ in range(40):
        tree = combined(combined(knows, tree, 0), derivation("Lee:NP"), 0)
    with pytest.raises(FormTooLarge):
        formula(tree, RULES, templates)
