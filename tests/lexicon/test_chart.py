"""The chart, against plain enumeration and on sentences whose answers are known."""

from collections import Counter
from functools import cache
from itertools import islice, product
from math import comb

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from ccg_rnng.ccg.audit import is_consistent
from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.dependencies import dependencies
from ccg_rnng.ccg.features import unify
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.lexicon.lexicon import Lexicon
from ccg_rnng.lexicon.limits import TooMuchWork
from ccg_rnng.resources import RULE_SETS
from ccg_rnng.semantics.logical_forms import formula
from ccg_rnng.strategies import categories, lexicons_with_sentences
from ccg_rnng.tree import Tree

BASIC, NLTK = RuleSet.load("basic"), RuleSet.load("nltk")
RICH = BASIC.with_rule(">Bx").with_rule("<Bx").with_rule(">B2").with_rule("<Sx").with_rule(">S")
RAISING = BASIC.with_rule(">T", where={"X": ["NP"], "T": ["S"]}).with_rule("drop", r"S/NP => S")
SCRAMBLING = BASIC.with_rule("scrambling", r"(X\Y)\Z => (X\Z)\Y")
PARTS = categories(["NP", "S", "S[a]", "S[b]"], max_atoms=2)
TEXTBOOK = [r"(var\var)/var", r"(var\*var)/*var", r"S/^S", r"S\xS", r"var/(var\NP)", r"S/_S"]

ENGLISH = Lexicon.parse(r"""
    :- S, NP, N
    Kim => NP {kim}
    Lee => NP {lee}
    the => NP/N {\P.the(P)}
    owl => N {owl}
    saw => (S\NP)/NP {\y x.see(x,y)}
    fed => (S\NP)/NP {\y x.feed(x,y)}
    left => S\NP {\x.leave(x)}
    near => (NP\NP)/NP {\y x.near(x,y)}
    that => (N\N)/(S/NP) {\P Q x.(Q(x) & P(x))}
    and => (X\*X)/*X {\Q P.(P & Q)}
""")


def enumerated(lexicon, words, rules):
    """Every tree, built by trying each rule on each pair of subtrees."""

    def with_unary(tree, held):
        yield tree
        for result in {step.result for step in rules.combine(tree.label)}:
            if held.count(result) <= (result is tree.label):
                yield from with_unary(Tree(result, (tree,)), [*held, result])

    @cache
    def over(start, end):
        trees = []
        if end == start + 1:
            trees = [Tree(entry.category, word=words[start]) for entry in lexicon[words[start]]]
        for middle in range(start + 1, end):
            for pair in product(over(start, middle), over(middle, end)):
                results = {step.result for step in combine(pair[0].label, pair[1].label)}
                trees += [Tree(result, pair) for result in results]
        assume(len(trees) < 300)
        return [top for tree in trees for top in with_unary(tree, [tree.label])]

    combine = cache(rules.combine)
    whole = over(0, len(words))
    return [t for t in whole if unify(t.label, lexicon.starts[0]) and not t.label.is_variable]


@st.composite
def sentences(draw, rules):
    """In some, one word may also be a variable or have a modality."""
    lexicon, words = draw(lexicons_with_sentences(rules, PARTS))
    if extra := draw(st.lists(st.sampled_from(TEXTBOOK), max_size=1)):
        word = draw(st.sampled_from(words))
        lexicon = Lexicon({**lexicon, word: [*lexicon[word], *extra]}, rules=rules)
    return lexicon, words


@pytest.mark.parametrize("rules", [BASIC, RICH, RAISING], ids=["basic", "rich", "raising"])
@given(data=st.data())
def test_the_chart_is_what_enumeration_finds(rules, data):
    lexicon, words = data.draw(sentences(rules))
    taken = {a.name for word in words for e in lexicon[word] for a in e.category.atoms[1:]}
    assume(rules is not RAISING or "NP" in taken)  # else the chart has no reason to raise
    expected, derivations = enumerated(lexicon, words, rules), lexicon.derive(words)
    assert derivations.count == len(expected)
    assert Counter(derivations) == Counter(expected)


@pytest.mark.parametrize("rules", [*map(RuleSet.load, RULE_SETS), RICH, SCRAMBLING], ids=repr)
@settings(max_examples=settings().max_examples // 3)
@given(data=st.data())
def test_each_derivation_is_consistent_and_no_meaning_is_lost(rules, data):
    lexicon, words = data.draw(sentences(rules))
    derivations = lexicon.derive(words, max_steps=10**8)
    assume(derivations.count < 300)
    for tree in derivations:
        assert tree.words == words and is_consistent(tree, rules)
    meanings = [formula(tree, rules) for tree in derivations.distinct()]
    assert sorted(meanings) == sorted({formula(tree, rules) for tree in derivations})


@given(lexicons_with_sentences(RICH))
def test_the_drawn_sentence_has_a_derivation(drawn):
    assert drawn[0].derive(drawn[1])


def catalan(number):
    return comb(2 * number, number) // (number + 1)


def attachments(count):
    return "Kim saw Lee" + " near Lee" * count


def test_billions_are_counted_and_any_one_can_be_had():
    only_application = RuleSet('name = "a"\n[[rules]]\nname = ">"\n[[rules]]\nname = "<"')
    derivations = ENGLISH.derive(attachments(21), only_application)
    assert derivations.count == catalan(21) > 10**9
    some = [*derivations[:10], derivations[10**9], derivations[-1]]
    assert len(set(some)) == 12 and all(is_consistent(tree, BASIC) for tree in some)
    assert len({formula(tree, BASIC) for tree in islice(derivations.distinct(), 20)}) == 20
    with pytest.raises(IndexError):
        derivations[derivations.count]


def test_each_attachment_is_one_meaning():
    derivations = ENGLISH.derive(attachments(5))
    meanings = [formula(tree, NLTK) for tree in derivations.distinct()]
    assert derivations.count > len(meanings) == len(set(meanings)) >= catalan(5)
    assert len(list(ENGLISH.derive(attachments(5), "basic").distinct())) == catalan(5)


def test_the_first_derivation_is_the_plainest():
    derivations = ENGLISH.derive("Kim saw the owl")
    plain = r"(S (NP Kim) (S\NP ((S\NP)/NP saw) (NP (NP/N the) (N owl))))"
    assert str(derivations[0]) == str(next(derivations.distinct())) == plain


def test_entries_that_differ_only_in_meaning_are_both_used():
    lexicon = Lexicon({"banks": [("NP", "shores"), ("NP", "lenders")], "fail": r"S\NP"})
    for trees in (lexicon.derive("banks fail"), lexicon.derive("banks fail").distinct()):
        assert [formula(tree, NLTK) for tree in trees] == ["fail(shores)", "fail(lenders)"]


@pytest.mark.parametrize("rules", [NLTK, BASIC.with_rule(">T"), RuleSet.load()], ids=repr)
def test_right_node_raising(rules):
    [tree] = ENGLISH.derive("Kim saw and Lee fed the owl", rules).distinct()
    assert formula(tree, rules) == "(see(kim,the(owl)) & feed(lee,the(owl)))"
    found = {(tree.words[d.functor], tree.words[d.argument]) for d in dependencies(tree, rules)}
    assert {("saw", "Kim"), ("fed", "Lee"), ("fed", "owl")} <= found


def test_argument_clusters_are_raised_over_the_verb():
    lexicon = Lexicon({**ENGLISH, "gave": (r"((S\NP)/NP)/NP", r"\y z x.give(x,y,z)")})
    trees = lexicon.derive("Kim gave Lee Kim and Kim Lee", "ccgbank").distinct()
    meanings = {formula(tree, RuleSet.load()) for tree in trees}
    assert "(give(kim,lee,kim) & give(kim,kim,lee))" in meanings


def test_scrambling_two_like_arguments_gives_both_meanings():
    lexicon = Lexicon({"Kim": "NP", "Lee": "NP", "saw": (r"(S\NP)\NP", r"\y x.see(x,y)")})
    trees = lexicon.derive("Kim Lee saw", SCRAMBLING)
    assert [formula(tree, SCRAMBLING) for tree in trees] == ["see(Kim,Lee)", "see(Lee,Kim)"]


def test_two_rules_with_one_result_and_two_meanings_are_two_derivations():
    rules = BASIC.with_rule("wrap", r"(X/Y)/Z Y => X/Z")
    trees = Lexicon({"show": "(S/NP)/NP", "Kim": "NP", "Lee": "NP"}).derive("show Kim Lee", rules)
    assert [formula(tree, rules) for tree in trees] == ["show(Kim,Lee)", "show(Lee,Kim)"]


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("kim saw Max", "the lexicon has no 'kim', 'Max' (it has 'Kim')"),
        ("kim saw the owls", "the lexicon has no 'kim', 'owls' (it has 'Kim', 'owl')"),
        ("the owl", "the words make NP, but a sentence is S"),
        ("", "there are no words"),
        ("Kim left the owl", "the largest pieces are 'Kim left' as S, 'the owl' as NP\n"),
        ("Kim saw owl", r"'Kim saw' and 'owl' do not combine: S/NP wants NP on its right"),
    ],
)
def test_why_there_is_none(sentence, reason):
    derivations = ENGLISH.derive(sentence)
    assert not derivations and list(derivations) == list(derivations.distinct()) == []
    assert reason in derivations.explain()


def test_a_missing_type_raising_is_named():
    reasons = ENGLISH.derive("the owl that Kim saw left", BASIC).explain()
    assert "NP is on the other side; >T, which basic lacks, would join them" in reasons
    assert ENGLISH.derive("the owl that Kim saw left", BASIC.with_rule(">T"))
    assert ">T" not in ENGLISH.derive("left Kim Lee", BASIC).explain()


def test_a_missing_rule_for_conj_is_named():
    lexicon = Lexicon({"Kim": "NP", "and": "conj", "left": r"S\NP"})
    assert "nltk has no rule for conj" in lexicon.derive("Kim and Kim left").explain()
    assert lexicon.derive("Kim and Kim left", "ccgbank")
    assert "no rule for conj" not in lexicon.derive("Kim left and", "ccgbank").explain()


def test_a_long_sentence_needs_no_recursion():
    lexicon = Lexicon({"old": "N/*N", "owl": "N"}, start="N")
    derivations = lexicon.derive("old " * 249 + "owl")
    assert list(derivations) == list(derivations.distinct()) == [derivations[0]]


def test_what_would_explode_is_refused():
    with pytest.raises(TooMuchWork, match="251 words"):
        ENGLISH.derive(["Kim"] * 251)
    with pytest.raises(TooMuchWork, match="20 steps in a row"):
        ENGLISH.derive("Kim left", BASIC.with_rule("grow", "X => X/NP"))
    growing = Lexicon({"a": ["(S/NP)/S", "(S/N)/S", r"(S\NP)/S"]})
    with pytest.raises(TooMuchWork, match="limit of 1,000,000 steps"):
        growing.derive(["a"] * 40, RICH.with_rule(">B3").with_rule(">B4"), max_steps=10**6)
    with pytest.raises(TooMuchWork, match="listing these meanings"):
        list(ENGLISH.derive(attachments(21), "basic", max_steps=10**6).distinct())


def test_a_sentence_may_have_features_but_not_in_nltk():
    lexicon = Lexicon({"rains": "S[dcl]"})
    assert lexicon.derive("rains", "basic") and not lexicon.derive("rains")
    assert lexicon.derive("rains", start=Category.parse("S[dcl]"))
