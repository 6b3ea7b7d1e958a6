import json
import random
from itertools import islice

import pytest

from ccg_rnng import CcgRnngError, Tree
from ccg_rnng.evaluation import Matches, Report, compare, evaluate, significance
from ccg_rnng.formats import read_treebank
from tests.semantics.derivations import RULES, C, derivation, rearranged

GOLD = derivation(r"< ? owls:NP < ? eat:(S[dcl]\NP)/NP mice:NP > >")
RAISED = derivation(r"< ? < S[dcl]/NP < S/(S\NP) owls:NP > eat:(S[dcl]\NP)/NP > mice:NP >")
MISTAGGED = derivation(r"< ? owls:NP < ? eat:(S[b]\NP)/NP mice:NP > >")
UNRULY = derivation(r"< S[dcl] owls:NP < PP eat:PP/NP mice:NP > >")
FLAT = derivation("< X owls:X eat:X mice:X >").noted(status="no-parse")


def relabelled(tree, label):
    return tree.fold(lambda node, children: Tree(label(node), tuple(children), node.word))


def test_spurious_ambiguity_costs_brackets_and_no_dependencies():
    report = evaluate([GOLD], [RAISED])
    assert report.by_sentence["bracket_f1"] == [Matches(4, 5, 6)]
    assert (report["exact_match"], report["dependency_f1"], report["consistent"]) == (0, 100, 100)


def test_a_wrong_category_costs_labelled_dependencies_only():
    report = evaluate([GOLD], [MISTAGGED])
    assert (report["dependency_f1"], report["unlabelled_dependency_f1"]) == (0, 100)
    assert report["supertag_accuracy"] == pytest.approx(200 / 3)
    rows = report["dependencies_by_category"]
    assert (rows[r"(S[dcl]\NP)/NP"]["gold"], rows[r"(S[b]\NP)/NP"]["predicted"]) == (2, 2)


def test_an_unparsed_sentence_is_in_every_denominator():
    report = evaluate([GOLD, GOLD], [GOLD, FLAT])
    shares = "coverage exact_match consistent supertag_accuracy bracket_recall dependency_recall"
    assert [report[key] for key in shares.split()] == [50] * 6
    assert report["bracket_precision"] == report["dependency_precision"] == 100


def test_steps_seen_in_training_are_accepted_and_counted_apart():
    assert evaluate([GOLD] * 2, [GOLD, UNRULY])["consistent"] == 50
    seen = {(C("S[dcl]"), (C("NP"), C("PP")))}
    report = evaluate([GOLD] * 2, [GOLD, UNRULY], RULES, seen_steps=seen)
    assert (report["consistent"], report["consistent_by_rules_alone"]) == (100, 50)
    assert report["nodes_on_seen_steps"] == 1


@pytest.mark.parametrize(
    ("count", "band"), [(0, "unseen"), (1, "1 to 9"), (9, "1 to 9"), (10, "10 to 99")]
)
def test_supertags_by_training_frequency(count, band):
    counts = {C("NP"): 100, C(r"(S[dcl]\NP)/NP"): count}
    bands = evaluate([GOLD], [MISTAGGED], category_counts=counts)["supertags_by_training_frequency"]
    assert bands["100 or more"] == {"words": 2, "accuracy": 100}
    assert bands[band] == {"words": 1, "accuracy": 0}


def test_a_model_without_lexical_categories_is_scored_on_inner_nodes():
    parse = relabelled(GOLD, lambda node: "XX" if node.is_leaf else str(node.label))
    flat = relabelled(FLAT, lambda node: "X").noted(status="no-parse")
    report = evaluate([GOLD, GOLD], [flat, parse])
    assert report.by_sentence["bracket_f1"] == [Matches(0, 2, 0), Matches(2, 2, 2)]
    assert report["supertag_accuracy"] is report["consistent"] is report["dependency_f1"] is None


def test_the_wrong_kind_of_tree_is_refused():
    other = relabelled(GOLD, lambda node: "NN")
    for gold, parse in [(GOLD, other), (other, GOLD)]:
        with pytest.raises(CcgRnngError, match="cannot be scored against"):
            evaluate([gold], [parse])


def test_an_untagged_constituency_tree_is_not_taken_for_ccg_nor_the_reverse():
    names = {"S[dcl]": "S", r"S[dcl]\NP": "VP"}
    phrases = relabelled(GOLD, lambda node: "XX" if node.is_leaf else names[str(node.label)])
    inner = relabelled(GOLD, lambda node: "XX" if node.is_leaf else str(node.label))
    for gold, parse in [(GOLD, phrases), (phrases, inner)]:
        with pytest.raises(CcgRnngError, match="cannot be scored against"):
            evaluate([FLAT, gold], [FLAT, parse])
    with pytest.raises(CcgRnngError, match="cannot be scored together"):
        evaluate([phrases, GOLD], [phrases, phrases])


@pytest.mark.parametrize("at", [0, 1])
def test_one_untagged_word_costs_only_itself(at):
    parses = [GOLD, GOLD]
    parses[at] = relabelled(GOLD, lambda node: C("XX") if node.word == "owls" else node.label)
    report = evaluate([GOLD, GOLD], parses)
    assert (report["supertag_accuracy"], report["consistent"]) == pytest.approx((500 / 6, 50))
    assert report["dependency_recall"] >= 50


@pytest.mark.parametrize("other", [derivation("Hello:NP"), MISTAGGED])
def test_systems_scored_on_different_gold_are_not_compared(other):
    with pytest.raises(CcgRnngError, match="sentence 2 or its analysis differs"):
        compare(evaluate([GOLD, GOLD], [GOLD, GOLD]), evaluate([GOLD, other], [GOLD, other]))


@pytest.mark.parametrize(
    "name",
    [
        "gum-ccg/dev.auto.gz",
        "geometry/geo-dev.auto",
        "sick/candc.pl.gz",
        "sick/easyccg.pl.gz",
        "ccgweb/it.parse.tags",
        "categories/japanese-derivation.txt",
    ],
)
def test_equal_trees_score_100_whatever_their_notes(real_data, name):
    gold = list(islice(read_treebank(real_data / name), 150))
    report = evaluate(gold, [relabelled(tree, lambda node: node.label) for tree in gold])
    assert report["dependency_f1"] == report["bracket_f1"] == report["exact_match"] == 100


def test_geometry_against_the_dependencies_that_candc_extracts(real_data, cli):
    gold, trees = real_data / "geometry/geo-dev.gold_deps", real_data / "geometry/geo-dev.auto"
    rival = real_data / "geometry/geo-dev.depccg_default.auto"
    command = "evaluate", gold, "--pred", trees, "--against", rival, "--json"
    assert "sentence 18" in cli(*command).stderr  # the gold files have a misprint there
    report = json.loads(cli(*command, "--ignore-spelling").stdout)
    assert (report["sentences"], report["dependency_f1"], report["bracket_f1"]) == (62, 100, None)
    assert report["against"]["dependency_f1"]["p"] < 0.001


def test_a_system_does_not_differ_from_itself():
    parses = [rearranged(GOLD, random.Random(seed)) for seed in range(8)]
    report = evaluate([GOLD] * 8, parses)
    compare(report, evaluate([GOLD] * 8, parses))
    assert {(row["low"], row["high"], row["p"]) for row in report["against"].values()} == {
        (0, 0, 1)
    }


def test_the_bootstrap_agrees_with_a_plain_one():
    chance, systems = random.Random(1), []
    for skill in (3, 2):
        counts = [Matches(chance.randint(skill, 9), 10, chance.randint(9, 12)) for _ in range(30)]
        systems.append(Report({"sentences": 30}))
        systems[-1].record("dependency_f1", counts)

    def difference(sample):
        a, b = ([each.by_sentence["dependency_f1"][at] for at in sample] for each in systems)
        return sum(a, Matches()).f1 - sum(b, Matches()).f1

    observed, rounds = difference(range(30)), significance.RESAMPLES // 4
    plain = sorted(difference(chance.choices(range(30), k=30)) for _ in range(rounds))
    compare(*systems)
    row = systems[0]["against"]["dependency_f1"]
    assert row["difference"] == pytest.approx(observed)
    assert (row["low"], row["high"]) == pytest.approx(
        (plain[rounds // 40], plain[-rounds // 40]), abs=1
    )
    extreme = sum(abs(each - observed) >= abs(observed) for each in plain)
    assert row["p"] == pytest.approx(extreme / rounds, abs=0.03)
