"""Dependencies, logical forms and heads, a construction at a time."""

import logging
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.sem.logic import ConstantExpression, Expression

from ccg_rnng import CcgRnngError, Tree
from ccg_rnng.ccg.coindexation import OWN_WORD, coindexation, usual_coindexation
from ccg_rnng.ccg.dependencies import dependencies
from ccg_rnng.ccg.heads import head_index
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.semantics.logical_forms import formula, logical_form
from tests.semantics.derivations import RULES, C, combined, derivation

TV = r"(S[dcl]\NP)/NP"
TO_SING = r"< ? to:(S[to]\NP)/(S[b]\NP) sing:S[b]\NP >"

CONSTRUCTIONS = {
    "modifiers": (
        r"< ? < ? the:NP[nb]/N < ? < ? very:(N/N)/(N/N) old:N/N > owl:N > >"
        r" < ? slept:S[dcl]\NP < ? at:((S\NP)\(S\NP))/NP noon:NP > > >",
        "the 1 owl, very 2 old, old 1 owl, slept 1 owl, at 2 slept, at 3 noon",
        "at(noon,slept,the(very(old,owl)))",
    ),
    "possessive": (
        r"< ? < ? < ? Kim:NP 's:(NP[nb]/N)\NP > owl:N > slept:S[dcl]\NP >",
        "'s 1 owl, 's 2 Kim, slept 1 owl",
        "slept('s(Kim,owl))",
    ),
    "auxiliary": (
        r"< ? Kim:NP < ? will:(S[dcl]\NP)/(S[b]\NP) sing:S[b]\NP > >",
        "will 1 Kim, will 2 sing, sing 1 Kim",
        "will(sing,Kim)",
    ),
    "object control": (
        rf"< ? Kim:NP < ? < ? told:((S[dcl]\NP)/(S[to]\NP))/NP Lee:NP > {TO_SING} > >",
        "told 1 Kim, told 2 to, told 3 Lee, to 2 sing, sing 1 Lee",
        "told(Lee,to(sing),Kim)",
    ),
    "subject control, by the treebank's indices": (
        r"< ? Kim:NP < ? < ? promised:((S[dcl]\NP_7)/(S[to]_8\NP_7:B)_8)/NP_9 Lee:NP >"
        rf" {TO_SING} > >",
        "promised 1 Kim, promised 2 to, promised 3 Lee, to 2 sing, sing 1 Kim",
        "promised(Lee,to(sing),Kim)",
    ),
    "a phrase indexed like its result": (
        r"< ? < ? very:(N_5/N_4)_5/(N_5/N_4)_5 old:N_2/N_2 > owl:N >",
        "very 2 old, old 1 owl",
        "very(old,owl)",
    ),
    "object relative": (
        r"< ? mice:NP < ? that:(NP\NP)/(S[dcl]/NP)"
        rf" < S[dcl]/NP < S/(S\NP) owls:NP > eat:{TV} > > >",
        "that 1 mice, that 2 eat, eat 1 owls, eat 2 mice",
        r"that(\x1.eat(x1,owls),mice)",
    ),
    "free relative": (
        r"< ? what:NP/(S[dcl]\NP) fell:S[dcl]\NP >",
        "what 1 fell, fell 1 what",
        "what(fell)",
    ),
    "reduced relative": (
        r"< ? mice:NP < NP\NP caught:S[pss]\NP > >",
        "caught 1 mice",
        "_shift(caught,mice)",
    ),
    "gerund": (
        r"< ? < NP singing:S[ng]\NP > helps:S[dcl]\NP >",
        "helps 1 singing",
        "helps(_shift(singing))",
    ),
    "tough": (
        r"< ? owls:NP < ? hard:(S[adj]\NP)/((S[to]\NP)/NP)"
        r" < ? to:(S[to]\NP)/(S[b]\NP) see:(S[b]\NP)/NP > > >",
        "hard 1 owls, hard 2 to, to 2 see, see 2 owls",
        r"hard(\x1.to(see(x1)),owls)",
    ),
    "topicalisation": (
        rf"< S[dcl] < S/(S/NP) mice:NP > < S[dcl]/NP < S/(S\NP) owls:NP > eat:{TV} > >",
        "eat 1 owls, eat 2 mice",
        "eat(mice,owls)",
    ),
    "parasitic gap": (
        r"< ? < (S[b]\NP)/NP file:(S[b]\NP)/NP"
        r" < ? without:((S\NP)\(S\NP))/(S[ng]\NP) reading:(S[ng]\NP)/NP > > it:NP >",
        "file 2 it, without 2 file, without 3 reading, reading 2 it",
        "without(reading(it),file(it))",
    ),
    "a list": (
        r"< ? < NP Kim:NP < NP[conj] ,:, < NP < ? an:NP/N owl:N > < NP[conj] ,:,"
        r" < NP[conj] and:conj < ? the:NP/N cat:N > > > > > > left:S[dcl]\NP >",
        "an 1 owl, the 1 cat, left 1 Kim, left 1 owl, left 1 cat",
        "left(_conj(Kim,_and(an(owl),the(cat))))",
    ),
    "verb phrases, as C&C coordinates them": (
        r"< ? Kim:NP < ? sang:S[dcl]\NP < (S[dcl]\NP)\(S[dcl]\NP) or:conj left:S[dcl]\NP > > >",
        "sang 1 Kim, left 1 Kim",
        "_or(sang(Kim),left(Kim))",
    ),
    "unmarked conjuncts": (
        r"< NP < NP/NP old:NP/NP < NP/NP and:conj wise:NP/NP > > owls:NP >",
        "old 1 owls, wise 1 owls",
        "_and(old(owls),wise(owls))",
    ),
    "a conjunction that opens a sentence": (
        r"< S < S But:conj < S Kim:NP left:S\NP > > .:. >",
        "left 1 Kim",
        "But(left(Kim))",
    ),
    "argument clusters": (
        r"< S[dcl]\NP gave:((S[dcl]\NP)/NP)/NP < (S\NP)\(((S\NP)/NP)/NP)"
        r" < ? < ((S\NP)/NP)\(((S\NP)/NP)/NP) Kim:NP > < (S\NP)\((S\NP)/NP) tea:NP > >"
        r" < (S\NP)\(((S\NP)/NP)/NP)[conj] and:conj"
        r" < ? < ((S\NP)/NP)\(((S\NP)/NP)/NP) Lee:NP > < (S\NP)\((S\NP)/NP) jam:NP > > > > >",
        "gave 2 tea, gave 2 jam, gave 3 Kim, gave 3 Lee",
        r"\x1._and(gave(Kim,tea,x1),gave(Lee,jam,x1))",
    ),
    "a type change beside a comma": (
        r"< S < S/S yesterday:NP ,:, > < S Kim:NP left:S\NP > >",
        "left 1 Kim",
        "_shift(yesterday,left(Kim))",
    ),
    "a step that no rule explains": (
        r"< S well:NP < S Kim:NP left:S\NP > >",
        "left 1 Kim",
        "_join(well,left(Kim))",
    ),
    "a feature clash": (
        r"< S[q] Kim:NP[thr] left:S[dcl]\NP[expl] >",
        "left 1 Kim",
        "left(Kim)",
    ),
    "no parse": ("< X the:X the:X of:X >", "", "_join(the,the,of)"),
}


@pytest.mark.parametrize(("text", "wanted", "form"), CONSTRUCTIONS.values(), ids=CONSTRUCTIONS)
def test_construction(text, wanted, form):
    tree = derivation(text)
    words = tree.words
    found = [f"{words[d.functor]} {d.slot} {words[d.argument]}" for d in dependencies(tree, RULES)]
    assert ", ".join(found) == wanted
    assert formula(tree, RULES) == form
    assert logical_form(tree, RULES) == Expression.fromstring(form)


@pytest.mark.parametrize(
    ("step", "head"),
    [
        ("NP N", 0),
        ("NP NP[nb]/N N", 1),
        ("N N/N N", 1),
        (r"NP NP NP\NP", 0),
        (r"NP\NP (NP\NP)/NP NP", 0),
        (r"S[dcl] NP S[dcl]\NP", 1),
        (r"S[dcl]\NP (S[dcl]\NP)/(S[b]\NP) S[b]\NP", 0),
        (rf"S[dcl]/NP S/(S\NP) {TV}", 1),
        (rf"{TV} {TV} (S\NP)\(S\NP)", 0),
        (rf"{TV} {TV} ((S\NP)\(S\NP))/NP", 0),
        ("NP[conj] conj NP", 1),
        ("NP NP NP[conj]", 0),
        ("S[dcl] S[dcl] .", 0),
        ("NP LRB NP", 1),
    ],
)
def test_heads(step, head):
    parent, *children = map(C, step.split())
    assert head_index(RULES, parent, children) == head


def test_a_rule_set_says_what_punctuation_is():
    tree = derivation(r"< S < S Kim:NP left:S\NP > stop:PUNCT >")
    rules = RuleSet.load("basic").with_rule("mark", "X PUNCT => X", kind="punctuation")
    assert formula(tree, rules) == "left(Kim)"
    assert formula(tree, RULES) == "_join(left(Kim),stop)"


def test_a_formula_tells_attachments_apart_and_ignores_punctuation():
    high = derivation(r"< ? < ? old:NP/NP < ? owls:NP nearby:NP\NP > > !:NP\NP >")
    same = derivation(r"< ? old:NP/NP < ? owls:NP < ? nearby:NP\NP !:NP\NP > > >")
    low = derivation(r"< ? < ? < ? old:NP/NP owls:NP > nearby:NP\NP > !:NP\NP >")
    assert formula(high, RULES) == formula(same, RULES) != formula(low, RULES)


@given(st.text(min_size=1) | st.sampled_from(["a", "I", "x1", "all", "and", "f(x)", "_a", "->"]))
def test_any_word_is_one_constant(word):
    text = formula(Tree(C("NP"), word=word), RULES)
    assert isinstance(Expression.fromstring(text), ConstantExpression)
    assert unquote(text.removeprefix("_")) == word


def test_the_usual_coindexation_is_counted_whatever_the_numbers():
    leaves = ["NP{7}/NP{7}", "NP{1}/NP{2}", "NP{31}/NP{31}", "NP{4}", "PP/NP"]
    usual = usual_coindexation(derivation(f"word:{text}") for text in leaves)
    assert usual == {C("NP/NP"): "NP{1}/NP{1}"}


def test_indices_for_another_category_give_way_to_the_defaults(caplog):
    with caplog.at_level(logging.WARNING):
        assert coindexation(C("PP/PP"), r"(S_1\NP_2)/PP_3") == coindexation(C("PP/PP"))
    assert "default co-indexation" in caplog.text


def test_every_ccgbank_category_has_defaults(real_data):
    for text in (real_data / "categories/ccgbank-lexical-categories.txt").read_text().split():
        category = C(text)
        links, slots = coindexation(category)
        assert links[0] == OWN_WORD
        # The argument taken first always makes a dependency.
        assert [slot for slot, _ in slots[-1:]] == [category.arity] * bool(category.arity)


def test_a_deep_derivation():
    tree = Tree(C("N"), word="owl")
    for _ in range(2000):
        tree = combined(Tree(C("N/N"), word="old"), tree, 0)
    assert [d.argument for d in dependencies(tree, RULES)] == [2000] * 2000
    assert formula(tree, RULES) == "old(" * 2000 + "owl" + ")" * 2000


def test_a_form_that_would_explode_shares_its_arguments_instead():
    tree = Tree(C("N"), word="owl")
    for _ in range(40):
        tree = combined(derivation("< N/N old:N/N < N/N[conj] or:conj wise:N/N > >"), tree, 0)
    assert formula(tree, RULES) == "_or(old,wise," * 40 + "owl" + ")" * 40


def test_a_constituency_tree_is_refused():
    with pytest.raises(CcgRnngError, match="CCG derivation"):
        dependencies(Tree("NN", word="owl"), RULES)
