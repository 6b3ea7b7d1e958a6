"""`surprisal` and `probe` with a real network and real search."""

import csv
import io
import json
import math

import pytest

from ccg_rnng import CcgRnngError, Parser
from ccg_rnng.limits import MAX_SENTENCE_WORDS
from ccg_rnng.nn.storage import WEIGHTS, save_description, save_tensors
from tests.models import untrained

NUMBERS = ("surprisal", "syntactic", "lexical", "entropy", "open_nodes", "actions")


@pytest.fixture(scope="module", params=["ccg", "cfg"])
def model(request, tmp_path_factory):
    folder, made = tmp_path_factory.mktemp("model"), untrained(grammar=request.param)
    save_description(made, folder)
    save_tensors(folder / WEIGHTS, made.network.state_dict())
    return folder


@pytest.fixture
def surprisal(cli, model):
    def run(text, *options):
        result = cli("surprisal", model, "--beam", 4, *options, input=text.encode())
        assert result.exit_code == 0, result.stderr
        return read(result.stdout)

    return run


def read(tsv):
    return list(csv.DictReader(io.StringIO(tsv), delimiter="\t"))


def numbers(rows):
    return [float(row[name]) for row in rows for name in NUMBERS]


def test_displayed_words_sum_to_the_sentence(surprisal, model):
    text = '"Unbelievably," she hasn\'t.'
    rows = surprisal(text)
    assert [row["word"] for row in rows] == [*text.split(), ""]
    assert all(map(math.isfinite, numbers(rows))) and float(rows[0]["surprisal"]) > 0
    parser = Parser.load(model)
    [tokens] = parser.token_measures([parser.tokenize(text)], beam=4)
    total = sum(token.surprisal for token in tokens)
    assert sum(float(row["surprisal"]) for row in rows) == pytest.approx(total)


def test_a_row_depends_on_neither_later_words_nor_neighbours(surprisal):
    alone = surprisal("The cat didn't")[:3]
    rows = surprisal("the the of\r\n\r\nThe\u00a0cat  didn’t chase 🐁 (really).\nGo\n")
    among = [row for row in rows if row["sentence"] == "3"][:3]
    assert numbers(among) == pytest.approx(numbers(alone), abs=1e-3)
    assert all(map(math.isfinite, numbers(rows)))


def test_a_sentence_past_the_limit_is_flagged_alone(surprisal):
    rows = surprisal(f"Cats sleep.\n{'cats ' * (MAX_SENTENCE_WORDS + 1)}\nCats sleep.\n")
    assert {row["status"] for row in rows[3:-3]} == {"too-long"}
    assert numbers(rows[-3:]) == pytest.approx(numbers(surprisal("Cats sleep.")), abs=1e-3)


def test_a_table_of_words_gives_what_its_text_gives(surprisal):
    rows = surprisal("\ufeffitem;word\r\n1;Cats\r\n1;sleep.\r\n2;Dogs\r\n")
    words = [row for row in surprisal("Cats sleep.\nDogs") if row["word"]]
    assert numbers(rows) == pytest.approx(numbers(words), abs=1e-3)


def test_probe_agrees_with_surprisal(cli, model, surprisal, tmp_path):
    texts = ["Cats sleep.", "The the dogs of barks."]
    good, bad = sorted(texts, key=lambda t: sum(float(row["surprisal"]) for row in surprisal(t)))
    pairs = [{"sentence_good": a, "sentence_bad": b} for a, b in [(good, bad)] * 3 + [(bad, good)]]
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, pairs)))
    result = cli("probe", model, tmp_path / "pairs.jsonl", "--beam", 4, "--json")
    assert json.loads(result.stdout)["blimp"] == 75


@pytest.mark.parametrize("command", ["surprisal", "probe"])
def test_a_missing_file_is_named(cli, model, command):
    result = cli(command, model, "absent.csv")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "absent.csv: no such file" in result.stderr


def test_out_writes_a_file_and_never_over_the_stimuli(cli, model, tmp_path):
    stimuli, out = tmp_path / "in.csv", tmp_path / "out.tsv"
    stimuli.write_text("sentence\nCats sleep.\n")
    assert cli("surprisal", model, stimuli, "--beam", 4, "--out", out).stdout == ""
    assert out.read_text() == cli("surprisal", model, stimuli, "--beam", 4).stdout
    assert cli("surprisal", model, stimuli, "--out", stimuli).exit_code == 2
    assert stimuli.read_text() == "sentence\nCats sleep.\n"


def test_a_word_broken_at_a_lines_end_is_refused_in_python_as_in_a_cell(cli, model):
    parser, broken = Parser.load(model), "The well-\nknown actor left."
    cause = "'well-' and 'known' seem to be one word"
    assert cause in cli("surprisal", model, input=f'item,sentence\n1,"{broken}"\n').stderr
    for measure in (parser.surprisal, parser.beam_view):
        with pytest.raises(CcgRnngError, match=f"{cause}.*put a space"):
            measure(broken)
    for text in ("The well- known actor left.", "Both pre-\nand post-war\nactors left."):
        assert [row.word for row in parser.surprisal(text, beam=4)] == [*text.split(), ""]
