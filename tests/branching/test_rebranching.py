import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ccg_rnng import CcgRnngError, Lexicon, RuleSet, Tree, dependencies, effort, read_treebank
from ccg_rnng.branching import rotations
from ccg_rnng.branching.licences import MAX_ARITY
from ccg_rnng.branching.rebranching import rebranch, rebranch_all
from ccg_rnng.ccg.audit import audit, is_consistent
from ccg_rnng.semantics.logical_forms import formula
from ccg_rnng.tree import failed_tree
from tests.branching.trees import (
    AT_NIGHT,
    OWLS_HUNT,
    RULES,
    brackets,
    chain,
    sentences,
    under_any_rules,
)
from tests.semantics.derivations import C, derivation

THE_MOUSE = r"< NP the:NP[nb]/N < ? grey:N/N mouse:N > >"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (
            rf"< ? Owls:NP < ? will:(S[dcl]\NP)/(S[b]\NP) < ? eat:(S[b]\NP)/NP {THE_MOUSE} > > >",
            "(((((Owls will) eat) the) grey) mouse)",
        ),
        (
            r"< ? Kim:NP < ? < ? gave:((S[dcl]\NP)/NP)/NP owls:NP > mice:NP > >",
            "(((Kim gave) owls) mice)",
        ),
        (
            r"< ? Kim:NP < ? said:(S[dcl]\NP)/S[dcl] < ? owls:NP hoot:S[dcl]\NP > > >",
            "(((Kim said) owls) hoot)",
        ),
        (
            r"< ? There:NP[thr] < ? are:(S[dcl]\NP[thr])/NP owls:NP > >",
            "((There are) owls)",
        ),
        (
            r"< S[dcl] < ? “:LQU < ? Owls:NP < ? hunt:(S[dcl]\NP)/NP mice:NP > > > ”:RQU >",
            "((((“ Owls) hunt) mice) ”)",
        ),
        (
            r"< ? < S/S Now:S/S ,:, > < ? owls:NP < ? hunt:(S[dcl]\NP)/NP mice:NP > > >",
            "((((Now ,) owls) hunt) mice)",
        ),
    ],
)
def test_left_joins_each_word_at_once_and_right_undoes_it(text, left):
    tree = derivation(text)
    assert brackets(rebranch(tree, "left")) == left
    assert rebranch(rebranch(tree, "left"), "right") == tree


def test_a_right_adjunct_keeps_its_phrase_whole():
    assert rebranch(AT_NIGHT, "left") == AT_NIGHT


def test_raising_that_extraction_needs_stays():
    clause = derivation(r"< S[dcl]/NP < S/(S\NP) owls:NP > hunt:(S[dcl]\NP)/NP >")
    tree = Tree(C(r"NP\NP"), (Tree(C(r"(NP\NP)/(S[dcl]/NP)"), word="that"), clause))
    assert rebranch(tree, "right") == tree


def test_the_rules_decide_how_far_it_goes(caplog):
    basic, gum = RuleSet.load("basic"), RuleSet.load("gum-ccg")
    assert rebranch(OWLS_HUNT, "left", basic) == OWLS_HUNT
    assert brackets(rebranch(OWLS_HUNT, "left", basic.with_rule(">T"))) == "((Owls hunt) mice)"
    with caplog.at_level(logging.WARNING):
        assert list(rebranch_all([OWLS_HUNT], "left", gum)) == [OWLS_HUNT]
    assert "no composition" in caplog.text


def test_a_mark_stays_where_the_rules_allow_no_other_place():
    rules = RuleSet.load("basic").with_rule("lp", ", X => X", kind="punctuation", forward=True)
    tree = derivation(r"< S[dcl] Owls:NP < S[dcl]\NP ,:, hoot:S[dcl]\NP > >")
    assert rebranch(tree, "left", rules) == tree


def test_notes_on_the_sentence_and_words_stay_and_those_on_changed_steps_go():
    subject, predicate = OWLS_HUNT.children
    tree = Tree(OWLS_HUNT.label, (subject.noted(tag="NNS"), predicate))
    left = rebranch(tree.noted(id="7", head=1, rule="ba"), "left")
    assert left.notes == {"id": "7"}
    assert left.leaves[0].notes == {"tag": "NNS"}
    assert rebranch(tree.noted(head=1), "right").notes == {"head": 1}


def test_a_sentence_with_no_parse_passes_through():
    failed = failed_tree(["of", "the"], "no-derivation", C("X"))
    assert rebranch(failed, "left") is failed


def test_bad_requests_are_named():
    with pytest.raises(CcgRnngError, match="left or right"):
        rebranch(OWLS_HUNT, "up")
    with pytest.raises(CcgRnngError, match="constituency tree"):
        rebranch(Tree("S", (Tree("VB", word="Go"),)), "left")


def assert_laws(tree, rules):
    for branching in ("left", "right"):
        turned = rebranch(tree, branching, rules)
        assert turned.label is tree.label
        assert turned.leaves == tree.leaves
        assert dependencies(turned, rules) == dependencies(tree, rules)
        assert formula(turned, rules) == formula(tree, rules)
        assert len(audit([turned], rules).violations) == len(audit([tree], rules).violations)
        assert rebranch(turned, branching, rules) == turned


@given(sentences())
def test_laws_on_sentences(tree):
    assert_laws(tree, RULES)


@given(under_any_rules())
def test_laws_under_any_rules(rules_and_tree):
    rules, tree = rules_and_tree
    assert is_consistent(tree, rules)
    assert_laws(tree, rules)


@given(sentences())
def test_right_undoes_left(tree):
    normal = rebranch(tree, "right")
    assert brackets(rebranch(rebranch(normal, "left"), "right")) == brackets(normal)


def plainly_rewritten(node, rewrite, rules):
    """By recursion, and with no memory of what is finished."""
    if other := node.composition and rewrite(node):
        return plainly_rewritten(other, rewrite, rules)
    children = [plainly_rewritten(child, rewrite, rules) for child in node.children]
    if children == list(node.children):
        return node
    return plainly_rewritten(node.over(children, rules), rewrite, rules)


@given(sentences(), st.sampled_from(["left", "right"]))
def test_rewriting_agrees_with_its_plain_twin(tree, branching):
    fast = rebranch(tree, branching)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rotations, "rewritten", plainly_rewritten)
        assert rebranch(tree, branching) == fast


def test_a_deep_chain_turns_round_in_one_rotation_a_word(monkeypatch):
    steps = []
    build = rotations.phrase
    monkeypatch.setattr(rotations, "phrase", lambda *parts: steps.append(1) or build(*parts))
    tree = chain(3000)
    left = rebranch(tree, "left")
    assert all(node.children[1].is_leaf for node in left.postorder() if node.children)
    assert rebranch(left, "right") == tree
    assert len(steps) <= 2 * 2 * 3000


@pytest.mark.parametrize("file", ["sick/candc.pl.gz", "sick/easyccg.pl.gz", "ccgweb/de.parse.tags"])
def test_laws_on_real_derivations(real_data, file):
    for tree, _ in zip(read_treebank(real_data / file), range(200), strict=False):
        assert_laws(tree, RULES)


@pytest.mark.parametrize("label", ["NP", "NP[nb]"])
def test_right_writes_noun_phrases_as_the_treebank_does(label):
    owl, mouse = (f"< {label} the:NP[nb]/N {noun}:N >" for noun in ("owl", "mouse"))
    tree = derivation(rf"< ? {owl} < ? ate:(S[dcl]\NP)/NP {mouse} > >")
    assert rebranch(rebranch(tree, "left"), "right") == tree


def test_categories_stop_growing_under_deep_embedding():
    tree = Tree(C("S"), word="go")
    for _ in range(150):
        verb_phrase = Tree(C("S/PP"), (Tree(C("(S/PP)/S"), word="say"), tree))
        tree = Tree(C("S"), (verb_phrase, Tree(C("PP"), word="there")))
    left = rebranch(tree, "left")
    assert max(node.label.arity for node in left.postorder()) == MAX_ARITY
    assert rebranch(left, "right") == tree


def test_a_rule_set_may_be_given_by_name():
    lexicon = Lexicon({"owls": "NP", "hunt": r"(S\NP)/NP", "mice": "NP"})
    [tree] = lexicon.derive("owls hunt mice", "basic")
    assert rebranch(tree, "left", "basic") == tree != rebranch(tree, "left", "nltk")
    assert effort(tree, "basic") == effort(tree, RuleSet.load("basic"))
