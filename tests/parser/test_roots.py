import pytest

from ccg_rnng import CcgRnngError, Parser
from ccg_rnng.parser.roots import root_numbers
from tests.models import untrained


def meant(model, root):
    return {str(model.grammar.labels[number]) for number in root_numbers(model, root)}


@pytest.mark.parametrize("options", [{}, {"unconstrained": True}, {"lexical_categories": False}])
def test_s_is_any_sentence(options):
    model = untrained(**options)
    assert {"S[dcl]", "S[q]", "S[wq]"} <= meant(model, "S")
    assert not any("/" in label or "\\" in label for label in meant(model, "S"))
    assert meant(model, ["S[q]", "S[wq]"]) == {"S[q]", "S[wq]"}


def test_in_constituency_trees_too():
    model = untrained(grammar="cfg")
    assert meant(model, "S") == {"S", "SQ", "SBARQ", "SINV"} & set(model.grammar.labels) != {"S"}
    assert meant(model, "NP") == {"NP"}


@pytest.mark.parametrize("root", [[], ["S", "Q"], "N/N"])
def test_a_root_that_cannot_be_is_refused(root):
    with pytest.raises(CcgRnngError):
        root_numbers(untrained(), root)


def test_a_sentence_keeps_its_parse(cli):
    parser, sentences = Parser.load("english"), ["The ferry left.", "Did the ferry leave?"]
    free = [parse.tree for parse in parser.parse_all(sentences)]
    assert [parse.tree for parse in parser.parse_all(sentences, root="S")] == free
    options = "--root", "NP", "--root", "S[q]", "--format", "ptb"
    trees = cli("parse", "english", *options, input="The old ferry\nDid it leave?").stdout
    assert [line.removeprefix("(TOP-CCG ").split()[0] for line in trees.splitlines()] == [
        "(NP",
        "(S[q]",
    ]
