"""Widening and reranking against their definitions, with look-up tables as scorers."""

from copy import copy
from dataclasses import replace
from math import inf, log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ccg_rnng.constraints.grammar import Grammar
from ccg_rnng.decoding import reranking
from ccg_rnng.decoding.reranking import rescored
from ccg_rnng.decoding.trees import best_trees, reranked_trees
from ccg_rnng.decoding.widening import Policy, beam_settings
from ccg_rnng.search.batch import beam_search
from ccg_rnng.search.pruning import BeamSettings
from ccg_rnng.settings import Settings
from ccg_rnng.transitions import Strategy
from tests.search.test_beam import UNBOUNDED, Table, enumerated, grammars, prefix_scores

NARROW = BeamSettings(1, 1, margin=0.5)
OWN = Settings.of(model="discriminative", beam=4, word_beam=3, margin=2.0)
GRAMMAR = Grammar([*"AB"], Strategy(None), None, 2, 1, 20, [0, 1], True, [0], [], [])
LENGTHS = range(2, 14)


def policy_of(own, widen=True, **asked):
    return Policy.of(own, beam_settings(own, **asked), widen)


def scores_of(finished):
    return {each.actions(): each.score for each in finished}


def table(generative, lengths=LENGTHS, grammar=GRAMMAR):
    return Table(grammar, [[0] * length for length in lengths], generative)


def costliest(hypothesis):
    return max(step.previous.score - step.score for step in hypothesis.path())


class Scripted(list):
    """An outcome whose costs are its items."""

    def costs(self):
        return self or [inf]

    def joined(self, wider):
        return wider


def scripted(policy, outcomes):
    """The result, and each search's settings and sentences. A sentence is known by its length."""
    calls = []

    def search(scorer, settings, is_widened):
        assert is_widened == bool(calls)
        calls.append((settings, scorer.lengths.tolist()))
        return [Scripted(outcomes(length, settings)) for length in scorer.lengths.tolist()]

    return policy.decode(table(True, [1, 2, 3]), search), calls


def test_only_lost_sentences_are_searched_again_once_and_more_widely():
    costs = {1: [0, 4, 0], 2: [1, 4.1, 9], 3: [inf, 0, 0]}
    found, calls = scripted(policy_of(OWN), lambda n, s: costs[n] if s.beam == 4 else [7, 8, 9])
    assert found == [[0, 4, 0], [7, 8, 9], [7, 8, 9]]
    assert calls == [(BeamSettings(4, 3, 2.0), [1, 2, 3]), (BeamSettings(40, 30, 6.0), [2, 3])]


def test_finding_nothing_widens_until_there_is_something_or_the_limit():
    enough = {1: 4, 2: 400, 3: inf}
    found, calls = scripted(policy_of(OWN), lambda n, s: [0] * (s.beam >= enough[n]))
    assert found == [[0], [0], []]
    assert [(s.beam, lengths) for s, lengths in calls[1:]] == [
        (40, [2, 3]),
        (400, [2, 3]),
        (2000, [3]),
    ]


@pytest.mark.parametrize(
    "asked", [{"beam": 1}, {"beam": 6}, {"margin": 9.0}, {"word_beam": 5}], ids=str
)
def test_any_beam_is_widened_by_the_same_sign_unless_it_is_fixed(asked):
    _, [(first, _), (second, _)] = scripted(policy_of(OWN, **asked), lambda *_: [4.1])
    assert (second.beam, second.word_beam) == (10 * first.beam, 10 * first.word_beam)
    assert second.margin >= first.margin + log(10)
    assert scripted(policy_of(OWN, widen=False, **asked), lambda *_: [])[1] == [(first, [1, 2, 3])]


def test_a_costly_parse_gives_way_only_to_a_better_one():
    policy, outcomes = Policy(NARROW, tolerance=1.0), set()
    wide = BeamSettings(10, 10, 0.5 + log(10))
    searches = [beam_search(table(False), settings) for settings in (NARROW, wide)]
    for found, first, second in zip(best_trees(table(False), policy), *searches, strict=True):
        is_lost = costliest(first[0]) > 1.0
        assert scores_of(found) == pytest.approx(scores_of(first + second * is_lost))
        assert found[0].score == max(each.score for each in found)
        outcomes.add((is_lost, found[0].score > first[0].score))
    assert (True, True) in outcomes


def test_a_wider_search_that_does_worse_takes_nothing_away(monkeypatch):
    monkeypatch.setattr(Policy, "_wider", lambda *_: NARROW)
    first = beam_search(table(False), BeamSettings(20, 20))
    found = best_trees(table(False), Policy(BeamSettings(20, 20), tolerance=0.0))
    assert [own[0].score for own in found] == [own[0].score for own in first]
    worse = beam_search(table(False), NARROW)
    assert any(a[0].score < b[0].score for a, b in zip(worse, first, strict=True))


def test_a_generative_models_costly_action_is_no_sign_of_an_error():
    found = best_trees(table(True), Policy(NARROW, tolerance=0.0))
    assert list(map(scores_of, found)) == list(map(scores_of, beam_search(table(True), NARROW)))


@pytest.mark.parametrize("asked", [{"beam": 2}, {"word_beam": 2}, {"margin": 0}], ids=str)
def test_asking_for_more_never_gives_a_worse_tree_than_the_default(asked):
    own = replace(OWN, beam=1, word_beam=1, margin=0.7)
    wider = policy_of(own, **asked)
    usual, alone, found = (
        np.array([trees[0].score for trees in best_trees(table(False), policy)])
        for policy in (policy_of(own), replace(wider, default=None), wider)
    )
    assert found == pytest.approx(np.maximum(usual, alone))


@given(grammars, st.integers(1, 4), st.booleans(), st.sampled_from([1, 2048]))
def test_rescoring_gives_each_step_its_score_and_changes_nothing(grammar, length, joint, at_once):
    expected = prefix_scores(grammar, length, joint)
    found = beam_search(table(not joint, [length] * 2, grammar), UNBOUNDED)
    before = [copy(step) for own in found for each in own for step in each.path()]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reranking, "_STACKS_AT_ONCE", at_once)
        again = rescored(table(joint, [length] * 2, grammar), found)
    for old, new in zip(found, again, strict=True):
        assert [each.actions() for each in new] == [each.actions() for each in old]
        for step in (step for each in new for step in each.path()):
            assert step.score == pytest.approx(expected[step.actions()])
    after = [step for own in found for each in own for step in each.path()]
    assert [(s.score, s.word_score) for s in after] == [(s.score, s.word_score) for s in before]


@given(grammars, st.integers(2, 4))
def test_trees_are_ranked_by_the_product_and_scored_by_the_joint(grammar, length):
    proposal, joint = (enumerated(grammar, length, kind) for kind in (False, True))
    scorers = (table(kind, [length], grammar) for kind in (False, True))
    [found] = reranked_trees(*scorers, Policy(UNBOUNDED))
    assert scores_of(found) == pytest.approx(joint)
    products = [proposal[each.actions()] + joint[each.actions()] for each in found]
    assert products == pytest.approx(sorted(products, reverse=True))


def test_the_joint_model_adds_its_own_trees_where_the_proposal_was_lost():
    policy, added = Policy(BeamSettings(8, 8, 2.0), tolerance=1.0), 0
    first, joint = (beam_search(table(kind), policy.first) for kind in (False, True))
    found, proposed = (
        reranked_trees(table(False), table(True), policy),
        best_trees(table(False), policy),
    )
    for own, narrow, wide, others in zip(found, first, proposed, joint, strict=True):
        expected = scores_of(wide + others * (costliest(narrow[0]) > 1.0))
        assert scores_of(own).keys() == expected.keys()
        added += len(expected) > len(wide)
    assert added
