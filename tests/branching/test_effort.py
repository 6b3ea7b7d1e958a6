import math

import pytest
from hypothesis import given

from ccg_rnng import CcgRnngError, RuleSet, Tree
from ccg_rnng.branching.effort import effort, effort_by_word
from ccg_rnng.branching.punctuation import as_nodes, as_tree
from ccg_rnng.branching.rotations import Rotations
from ccg_rnng.tree import failed_tree
from tests.branching.trees import (
    AT_NIGHT,
    OWLS_HUNT,
    RULES,
    chain,
    completed,
    sentences,
    under_any_rules,
)
from tests.semantics.derivations import C, derivation

FREE = RULES.with_rule(">B2").with_rule(">T")


def counts(tree, rules=None):
    return tuple(effort(tree, rules).values())


def test_left_branching_works_at_every_word():
    assert effort(OWLS_HUNT) == {
        "right_branching": [0, 0, 2],
        "left_branching": [1, 1, 1],
        "revealing": [1, 1, 1],
    }


def test_only_revealing_does_not_wait_for_a_right_adjunct():
    assert counts(AT_NIGHT) == ([0, 0, 1, 2], [0, 0, 1, 2], [1, 1, 1, 1])


@pytest.mark.parametrize("conjunct", ["NP[conj]", r"NP\NP"])
def test_a_conjunct_is_revealed_however_it_is_written(conjunct):
    subject = f"< NP Owls:NP < {conjunct} and:conj bats:NP > >"
    tree = derivation(rf"< ? {subject} < ? hunt:(S[dcl]\NP)/NP mice:NP > >")
    assert counts(tree) == ([0, 0, 2, 0, 2], [0, 0, 3, 1, 1], [1, 0, 2, 1, 1])


def test_right_branching_composes_a_modifier_with_the_predicate():
    tree = derivation(r"< ? < NP Owls:NP here:NP\NP > hoot:S[dcl]\NP >")
    assert effort(tree)["right_branching"] == [0, 0, 2]


def test_a_noun_phrase_is_built_before_it_is_joined():
    tree = derivation(r"< ? Owls:NP < ? hunt:(S[dcl]\NP)/NP < ? the:NP[nb]/N mice:N > > >")
    assert effort(tree)["left_branching"] == [1, 1, 0, 2]


def test_marks_put_off_only_the_right_branching_count():
    stop, quote = Tree(C("."), word="."), Tree(C("LQU"), word="“")
    tree = Tree(OWLS_HUNT.label, (Tree(OWLS_HUNT.label, (quote, OWLS_HUNT)), stop))
    assert counts(tree) == ([0, 0, 0, 0, 4], [0, 2, 1, 1, 1], [0, 2, 1, 1, 1])


def test_rules_without_composition_count_the_same():
    assert effort(OWLS_HUNT, RuleSet.load("gum-ccg")) == effort(OWLS_HUNT)


def test_one_word_completes_nothing():
    assert counts(Tree(C("S"), word="Go")) == counts(Tree("VB", word="Go")) == ([0], [0], [0])


@given(sentences())
def test_left_branching_counts_the_nodes_of_a_tree(tree):
    root = Rotations(FREE, as_in_ccgtools=True).left_branching(as_nodes(tree, FREE)[0])
    left = as_tree(root, tree.leaves, FREE, opening_first=True)
    assert effort(tree)["left_branching"] == completed(left)


@given(under_any_rules())
def test_every_word_is_joined_and_none_before_it_comes(rules_and_tree):
    rules, tree = rules_and_tree
    unary = sum(len(node.children) == 1 for node in tree.postorder())
    length = len(tree.leaves)
    for by_token in counts(tree, rules):
        assert len(by_token) == length and min(by_token) >= 0
        assert sum(by_token) >= length - 1
        assert by_token[0] <= unary + 1


def test_constituency_counts():
    def phrase(label, *parts):
        return Tree(label, tuple(Tree("W", word=p) if isinstance(p, str) else p for p in parts))

    subject = phrase("NP", phrase("NP", "An", "owl", "'s"), "eyes")
    tree = phrase("S", subject, phrase("VP", "see", phrase("NP", "mice")), ".")
    assert effort(tree) == {
        "top_down": [3, 0, 0, 0, 1, 1, 0],
        "left_corner": [1, 0, 1, 1, 1, 1, 0],
        "bottom_up": [0, 0, 1, 1, 0, 2, 1],
    }


def test_a_deep_derivation_is_counted():
    assert counts(chain(3000)) == ([0] * 3000 + [3000], [0] + [1] * 3000, [0] + [1] * 3000)


def test_displayed_words_sum_their_tokens():
    assert [row["revealing"] for row in effort_by_word(AT_NIGHT, [1, 3, 0])] == [1, 3, 0]
    with pytest.raises(ValueError, match="4 tokens"):
        effort_by_word(AT_NIGHT, [1, 1])


def test_no_parse_gives_no_number():
    failed = failed_tree(["of", "the"], "no-derivation", C("X"))
    assert all(map(math.isnan, effort_by_word(failed, [2])[0].values()))
    with pytest.raises(CcgRnngError, match="no parse"):
        effort(failed)
