"""Meanings that words, rules and templates state."""

from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.sem.logic import Expression

from ccg_rnng import CcgRnngError, Tree
from ccg_rnng.ccg.dependencies import dependencies
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.lexicon.lexicon import Lexicon
from ccg_rnng.semantics.logical_forms import formula, logical_form
from ccg_rnng.semantics.nltk_objects import meaning_from_nltk
from ccg_rnng.semantics.templates import Templates
from tests.semantics.derivations import RULES, C, derivation

BASIC = RuleSet.load("basic")


def meaning(text):
    return Tree(C("S"), word="it", notes={"meaning": text})


SIGNS = st.sampled_from(["&", "and", "^", "|", "or", "->", "implies", "<->", "iff", "=", "!="])
SHAPES = [
    *("{0}", "{0} {2} {1}", "{0} {2} {1}", "({0})", "-{0}", "not {0}"),
    *("all x.{0}", "exists y e.{0}", "some x1.{0}", "iota y.{0}"),
    *(r"says(x,\y P.({0}))", r"((\x y.({0}))(y,kim))"),
]


@st.composite
def formulas(draw, depth=4):
    if not depth:
        return draw(st.sampled_from(["x1", "y", "P(x)", "see(x,y)", "run(e)", "android"]))
    parts = draw(formulas(depth - 1)), draw(formulas(max(depth - 2, 0)))
    return draw(st.sampled_from(SHAPES)).format(*parts, draw(SIGNS))


@given(formulas())
def test_a_term_is_read_and_reduced_as_nltk_does(text):
    expected = Expression.fromstring(text)
    for written in (text, meaning_from_nltk(expected)):
        assert logical_form(meaning(written), RULES) == expected.simplify()
    assert Expression.fromstring(formula(meaning(text), RULES)) == expected.simplify()


@pytest.mark.parametrize(
    ("text", "reduced"),
    [
        (r"\x.owl(x)", r"\x1.owl(x1)"),
        (r"\x.P(x) & Q(x)", r"(\x1.P(x1) & Q(x))"),
        (r"exists e.all x.see(e,x,x1)", "exists e2.all x3.see(e2,x3,x1)"),
        ("(old & -(wise | grey))(kim)", "(old(kim) & -(wise(kim) | grey(kim)))"),
    ],
)
def test_reduction(text, reduced):
    assert formula(meaning(text), RULES) == reduced


@pytest.mark.parametrize(
    ("text", "limit"), [(r"(\F.F(F))(\F.F(F))", "reductions"), ("-" * 300 + "a", "levels deep")]
)
def test_a_term_past_a_limit_is_refused(text, limit):
    with pytest.raises(CcgRnngError, match=limit):
        formula(meaning(text), RULES)


def listed(tree, rules):
    words = tree.words
    return ", ".join(
        f"{words[d.functor]} {d.slot} {words[d.argument]}" for d in dependencies(tree, rules)
    )


SCRAMBLED = derivation(
    r"< S mice:NP[o] < S\NP[o] owls:NP[s] < (S\NP[o])\NP[s] eat:(S\NP[s])\NP[o] > > >"
)


@pytest.mark.parametrize(
    ("schema", "stated", "form"),
    [
        (r"(X\Y)\Z => (X\Z)\Y", None, "eat(mice,owls)"),
        (r"(S\NP[s])\NP[o] => (S\NP[o])\NP[s]", None, "eat(mice,owls)"),
        (r"(S\NP)\NP => (S\NP[o])\NP[s]", r"\V x y.V(y,x)", "eat(mice,owls)"),
        (r"(X\Y)\Z => (X\Z)\Y", r"\V x y.(V(y,x) & topic(y))", "(eat(mice,owls) & topic(mice))"),
    ],
)
def test_scrambling_keeps_who_did_what(schema, stated, form):
    rules = BASIC.with_rule("scrambling", schema, **({"meaning": stated} if stated else {}))
    assert formula(SCRAMBLED, rules) == form
    assert listed(SCRAMBLED, rules) == "eat 1 owls, eat 2 mice"


@pytest.mark.parametrize(
    ("schema", "text", "form", "wanted"),
    [
        (
            r"X/(Y/Z) Y/W => X/(W/Z)",
            r"< S < S/(PP/NP) what:S/(S/NP) counts:S/PP > on:PP/NP >",
            r"what(\x1.counts(on(x1)))",
            "what 1 counts, counts 1 on",
        ),
        (
            r"(X\Y)/Y => X\Y",
            r"< S Kim:NP < S\NP shaves:(S\NP)/NP > >",
            "shaves(Kim,Kim)",
            "shaves 1 Kim, shaves 2 Kim",
        ),
        ("Y X/Y => X", "< S Kim:NP left:S/NP >", "left(Kim)", "left 1 Kim"),
    ],
)
def test_a_new_combinator_gets_the_one_term_of_its_type(schema, text, form, wanted):
    tree, rules = derivation(text), BASIC.with_rule("new", schema)
    assert (formula(tree, rules), listed(tree, rules)) == (form, wanted)


def test_a_rule_that_its_schema_does_not_settle_says_so(caplog):
    tree = derivation("< S mice:NP run:PP >")
    assert formula(tree, BASIC.with_rule("clause", "NP PP => S")) == "_join(mice,run)"
    assert "rule clause means: give it a 'meaning'" in caplog.text
    assert (
        formula(tree, BASIC.with_rule("clause", "NP PP => S", meaning=r"\x P.P(x)")) == "run(mice)"
    )
    with pytest.raises(CcgRnngError, match=r"rule clause: .* is not a meaning"):
        BASIC.with_rule("clause", "NP PP => S", meaning=r"\x.")


def test_a_variable_has_the_dependencies_of_its_value():
    words = {"Kim": "NP", "left": r"S\NP", "and": r"(X\X)/X", "I": r"T/(T\NP)"}
    general = Lexicon(words).derive("I left and left", "basic")[0]
    words |= {"and": r"((S\NP)\(S\NP))/(S\NP)", "I": r"S/(S\NP)"}
    special = Lexicon(words).derive("I left and left", "basic")[0]
    assert dependencies(general, BASIC) == dependencies(special, BASIC) != []


TV = r"(S[dcl]\NP)/NP"


@pytest.mark.parametrize(
    ("text", "form"),
    [
        (
            rf"< ? < ? Every:NP[nb]/N owl:N > < ? eats:{TV} < NP mice:N > > >",
            "all x.(owl(x) -> exists y.(mouse(y) & eat(x,y)))",
        ),
        (
            r"< ? < ? < ? no:NP/N owl:N > < ? near:(NP\NP)/NP us:NP > > sleeps:S[dcl]\NP >",
            "-exists x.((owl(x) & near(x,we)) & sleep(x))",
        ),
        (
            r"< ? < ? < ? each:NP/N owl:N > < NP\NP fed:S[pss]\NP > >"
            r" < ? sang:S[dcl]\NP < S[dcl]\NP[conj] or:conj left:S[dcl]\NP > > >",
            "all x.((owl(x) & exists y.feed(y,x)) -> (sing(x) | leave(x)))",
        ),
        (
            r"< S But:conj < ? she:NP < ? < (S[dcl]\NP)/(S[b]\NP) did:(S[dcl]\NP)/(S[b]\NP)"
            r" not:(S\NP)\(S\NP) > go:S[b]\NP > > >",
            "-go(she)",
        ),
    ],
)
def test_the_english_templates_give_quantifiers(text, form):
    assert logical_form(derivation(text), RULES, Templates.load()) == Expression.fromstring(form)


def test_a_lexicons_own_meaning_comes_before_a_template():
    templates = Templates("[categories]\nNP = 'WORD'\n'S\\X' = '\\x.did(LEMMA,x)'")
    lexicon = Lexicon({"Kim": "NP", "I": ("NP", "speaker"), "RAN": r"S\NP"})
    for word, wanted in [("Kim", "did(ran,Kim)"), ("I", "did(ran,speaker)")]:
        derivations = lexicon.derive([word, "RAN"], templates=templates)
        for [tree] in (derivations, derivations.distinct()):
            assert formula(tree, BASIC) == wanted


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[nouns]", "not one of the tables"),
        ("[categories]\nN = 3", "should have a lambda term"),
        ("[categories]\nN = '(a'", "N: .* ends too soon"),
        ("[changes]\nN = 'a'", "should be 'CHILD => PARENT'"),
        ("[words]\nthe = 'a'", "should have a table of categories"),
    ],
)
def test_a_mistake_in_templates_is_named(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(CcgRnngError, match=f"mine.toml: .*{cause}"):
        Templates.load(tmp_path / "mine.toml")


@pytest.mark.parametrize(
    ("signs", "spelled"),
    [
        ("λP.λx.∀y.(P(y)→¬(x≠y))", r"\P x.all y.(P(y) -> -(x != y))"),
        ("∃x.((owl(x) ∧ old(x)) ↔ (p ∨ q))", "exists x.((owl(x) & old(x)) <-> (p | q))"),
        ("λx.λέξη(x)", r"\x.λέξη(x)"),
    ],
)
def test_a_textbooks_signs_mean_what_nltks_do(signs, spelled):
    [one], [other] = (Lexicon({"w": ("S", text)}).derive("w") for text in (signs, spelled))
    assert logical_form(one, RULES) == logical_form(other, RULES)
    assert formula(one, RULES) == formula(other, RULES)


@pytest.mark.parametrize("word", ["→", "¬p", "λx"])
def test_a_word_that_is_a_sign_stays_a_constant_in_a_template(word):
    [tree] = Lexicon.parse(f"{word} => S {{f(WORD)}}").derive([word])
    assert unquote(formula(tree, RULES)) == f"f({word})"


def test_templates_may_be_a_path(tmp_path):
    (tmp_path / "own.toml").write_text("[categories]\nS = 'true(WORD)'")
    [tree] = Lexicon({"yes": "S"}).derive("yes", templates=tmp_path / "own.toml")
    assert formula(tree, RULES) == "true(yes)"
