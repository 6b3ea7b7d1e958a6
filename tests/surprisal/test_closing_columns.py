"""Entropy reduction and the effort counts, which come after every other column."""

import csv
import io
import math

import pytest

from ccg_rnng import Parser, Tokenizer, effort
from ccg_rnng.surprisal.measures import Measures
from ccg_rnng.surprisal.words import sentence_rows

WORDS = Tokenizer().sentence("a b, c")


def reductions(entropies, last_status="ok"):
    statuses = [*["ok"] * 4, last_status]
    measures = [Measures(s, {}, entropy=h) for s, h in zip(statuses, entropies, strict=True)]
    return [row.entropy_reduction for row in sentence_rows(WORDS, measures, [])]


def test_entropy_reduction_is_the_fall_from_word_to_word():
    assert reductions([2, 0, 1.5, 3, 1]) == [0, 0.5, 0, 2]
    assert reductions([2, 0, 1.5, 3, 0], "reparsed")[-1] == 0
    assert all(map(math.isnan, reductions([math.nan] * 5)))


def test_they_follow_every_released_column(run):
    [row] = run("frame,target\nThe cat,sat\n", column="target", context="frame", per_word=True)
    assert list(row)[-3:] == ["part", "context_read", "entropy_reduction"]


@pytest.mark.parametrize("options", [{}, {"grammar": "cfg"}])
def test_effort_is_that_of_the_best_parse_summed_over_each_word(trained, options):
    parser, text = Parser.load(trained(**options)), "Cats didn't chase mice."
    rows = parser.surprisal(text, 20, effort=True)
    counts = effort(parser.parse(text, beam=20).tree, parser.rules)
    for name, (a, b, c, d, e, f) in counts.items():
        assert [row.as_dict()[f"lookahead_{name}"] for row in rows] == [a, b + c, d, e + f, 0]
    assert [row.surprisal for row in rows] == [row.surprisal for row in parser.surprisal(text, 20)]


def test_effort_joins_the_rows_of_a_table(cli, trained, tmp_path):
    (tmp_path / "own.csv").write_text("item,subject,rest\n1,The cat,chased mice.\n2,Dogs sleep.,\n")
    options = "--column", "subject", "--column", "rest", "--beam", 20, "--effort"
    result = cli("surprisal", trained(), tmp_path / "own.csv", *options)
    rows = list(csv.DictReader(io.StringIO(result.stdout), delimiter="\t"))
    parser = Parser.load(trained())
    counts = effort(parser.parse("The cat chased mice.", beam=20).tree, parser.rules)["revealing"]
    found = [row["lookahead_revealing"] for row in rows]
    assert found[:2] == [str(sum(counts[:2])), str(sum(counts[2:]))] and found[3] == "NaN"


def test_effort_undoes_a_given_tokens_escape_once(trained):
    rows = Parser.load(trained()).surprisal(["New-U+0020-York", "sleeps"], 2, effort=True)
    assert rows[0].tokens == ("New York",) and rows[0].lookahead
