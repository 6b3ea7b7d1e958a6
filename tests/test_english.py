"""The bundled parsers, on sentences that they have never seen."""

import shutil
import socket

import pytest

from ccg_rnng import Parser, dependencies, read_treebank, resources


@pytest.fixture(scope="module")
def english():
    return Parser.load("english")


@pytest.fixture(scope="module", params=["english", "english-roberta"])
def either(request, bundled):
    return bundled(request.param)


def test_it_parses_from_any_folder_with_no_network(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(socket, "socket")
    result = cli("parse", "english", "--format", "ptb", input="Which ferry did you miss?\n")
    assert result.stdout.startswith("(S[wq] ")
    assert r"({S[b]\NP}/NP miss)" in result.stdout


def test_a_folder_of_the_same_name_comes_first(trained, tmp_path, monkeypatch):
    shutil.copytree(trained(), tmp_path / "english")
    monkeypatch.chdir(tmp_path)
    assert Parser.load("english").settings.generative


@pytest.mark.parametrize(
    ("sentence", "head", "slot", "argument"),
    [
        ("Which ferry did you miss?", "miss", 2, "ferry"),
        ("The letter that she wrote was lost.", "wrote", 2, "letter"),
        ("They persuaded the pilot to land.", "land", 1, "pilot"),
        ("The bridge was rebuilt in 1952.", "rebuilt", 1, "bridge"),
        ("Omar built and Ida painted the boat.", "built", 2, "boat"),
        ("Omar gave the owl a mouse and the cat a fish.", "gave", 2, "fish"),
        ("That the ferry sank worried the pilot.", "worried", 2, "pilot"),
        ("The harbour is hard to find.", "find", 2, "harbour"),
        ("The ferry was late, the pilot said.", "said", 2, "pilot"),
        ("No sailor smokes.", "smokes", 1, "sailor"),
        ("pilot repairs engine", "repairs", 2, "engine"),
    ],
)
def test_they_find_who_did_what(either, sentence, head, slot, argument):
    tree = either.parse(sentence).tree
    found = {
        (tree.words[each.functor], each.slot, tree.words[each.argument])
        for each in dependencies(tree, either.rules)
    }
    assert (head, slot, argument) in found


def test_an_apposition_may_lack_its_second_comma(english):
    tree = english.parse("The mayor, Ida Lund wanted to close the harbour.").tree
    assert ("NP", 0, 5) in [(str(node.label), start, end) for node, start, end in tree.spans()]


def test_they_give_parts_of_speech(either):
    leaves = either.parse("The ducks saw a saw.").tree.leaves
    assert [leaf.notes["tag"] for leaf in leaves] == ["DT", "NNS", "VBD", "DT", "NN", "."]


@pytest.mark.parametrize(
    ("name", "most"), [("english", 20e6), ("english-roberta", 15e6), ("english-gpt2", 15e6)]
)
def test_they_are_small_enough_to_ship(name, most):
    assert sum(path.stat().st_size for path in (resources.DATA / name).iterdir()) < most


def test_it_still_scores_as_documented(english, real_data):
    report = english.evaluate(read_treebank(real_data / "geometry/geo-dev.auto"))
    assert report.as_dict()["dependency_f1"] > 73.5


def test_it_can_be_evaluated_on_derivations_that_are_not_its_own(english):
    report = english.evaluate(read_treebank(resources.DATA / "sample-dev.auto"))
    assert report["coverage"] == 100 and 80 < report["dependency_f1"] < 100


@pytest.mark.parametrize("options", [{"beam": 1}, {"beam": 6}, {"nbest": 3}], ids=str)
def test_any_beam_widens_at_a_garden_path(english, options):
    sentence = "While the boy washed the car rolled away."
    assert english.parse(sentence, **options).log_prob > english.parse(sentence).log_prob - 3
