import csv
import json
from io import StringIO
from pathlib import Path

from ccg_rnng import Tree, write_treebank
from ccg_rnng.tree import failed_tree
from tests.branching.trees import OWLS_HUNT
from tests.semantics.derivations import C

SAMPLE = Path(__file__).parents[2] / "data" / "sample-dev.auto"
HEADER = ["sentence", "position", "word", "right_branching", "left_branching", "revealing"]


def output(cli, *arguments, input=None):
    result = cli(*arguments, input=input)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def rows(text):
    return list(csv.reader(StringIO(text), delimiter="\t"))


def as_json(*trees):
    text = StringIO()
    write_treebank(trees, "json", text)
    return text.getvalue()


def test_a_rebranched_treebank_passes_check_and_keeps_its_dependencies(cli, tmp_path):
    left = output(cli, "convert", SAMPLE, "--branching", "left")
    assert output(cli, "convert", "--branching", "left", input=left) == left
    (tmp_path / "left.auto").write_text(left, encoding="utf-8")
    output(cli, "check", tmp_path / "left.auto")
    scores = json.loads(output(cli, "evaluate", SAMPLE, "--pred", tmp_path / "left.auto", "--json"))
    assert scores["dependency_f1"] == scores["supertag_accuracy"] == scores["consistent"] == 100
    assert scores["bracket_f1"] < 90


def test_constituency_trees_are_not_rebranched(cli):
    result = cli("convert", "--branching", "left", "--format", "ptb", input="(S (VB Go))")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "constituency tree" in result.stderr


def test_effort_has_a_row_for_every_token_even_with_no_parse(cli):
    failed = failed_tree(['"', "a\tb"], "no-derivation", C("X"))
    assert rows(output(cli, "convert", "--format", "effort", input=as_json(failed, OWLS_HUNT))) == [
        HEADER,
        ["1", "1", '"', "NaN", "NaN", "NaN"],
        ["1", "2", "a\tb", "NaN", "NaN", "NaN"],
        ["2", "1", "Owls", "0", "1", "1"],
        ["2", "2", "hunt", "0", "1", "1"],
        ["2", "3", "mice", "2", "1", "1"],
    ]


def test_effort_of_constituency_trees(cli):
    text = "( (S (NP-SBJ (NNS Owls)) (VP (VBP hoot) (NP (-NONE- *)))))"
    assert rows(output(cli, "convert", "--format", "effort", input=text)) == [
        ["sentence", "position", "word", "top_down", "left_corner", "bottom_up"],
        ["1", "1", "Owls", "2", "2", "1"],
        ["1", "2", "hoot", "1", "1", "2"],
    ]


def test_effort_refuses_a_mixture(cli):
    mixture = as_json(OWLS_HUNT, Tree("S", (Tree("VB", word="Go"),)))
    result = cli("convert", "--format", "effort", input=mixture)
    assert result.exit_code == 2
    assert "only one kind" in result.stderr


def test_effort_of_parses_has_their_line_and_rank(cli, trained):
    text = "\nCats chase mice.\n"
    header, *best = rows(output(cli, "parse", trained(), "--format", "effort", input=text))
    assert header == HEADER
    assert [row[0] + row[2] for row in best] == ["2Cats", "2chase", "2mice", "2."]
    command = ("parse", trained(), "--format", "effort", "--nbest", 2)
    header, *ranked = rows(output(cli, *command, input=text))
    assert header == [*HEADER, "rank"]
    assert [row[-1] for row in ranked] == ["1"] * 4 + ["2"] * 4
