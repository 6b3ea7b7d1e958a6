"""Running text, for surprisal and the beam."""

import json
import logging

import pytest

from ccg_rnng import Parser
from ccg_rnng.nn.lm.causal import LanguageModel
from tests.language_models import tilted


@pytest.fixture
def said(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("ccg_rnng"), "handlers", [])
    caplog.set_level(logging.INFO, "ccg_rnng")
    return caplog


def test_part_counts_the_sentences_of_a_passage(run):
    rows = run("Go. Stay.\n\n# Owls\nThey hunt.", "a.txt", prose=True)
    places = [(row["sentence"], row["part"]) for row in rows if not row["word"]]
    assert places == [(1, 1), (2, 2), (3, 1), (4, 2)]


@pytest.mark.parametrize(
    ("line", "mark"),
    [("- We ran.", "-"), ("We | ran.", "|"), ("We ran. <eos>", "<eos>"), ("We *ran*.", "*")],
)
def test_marks_get_one_warning_unless_they_are_kept(run, said, line, mark):
    text = f"Go.\n\n{line}\n\n{line}\n"
    assert run(text, "a.txt", prose=True) == run(text, "a.txt", prose=True, keep_marks=True)
    [warning] = [record.message for record in said.records if record.levelname == "WARNING"]
    assert "a.txt:3: " in warning and f"'{mark}'" in warning


def test_a_model_that_reads_no_context_says_so_unless_that_was_asked(run, said):
    for parser, window in [(tilted(), None), (tilted(window="sentence"), "sentence")]:
        run("Go. Stay. Sit.", "a.txt", parser, prose=True, beam=1, window=window)
    assert "read alone" not in said.text
    run("Go. Stay. Sit.", "a.txt", tilted(window="sentence"), prose=True, beam=1)
    assert said.text.count("--window passage") == 1


def test_the_beam_reads_a_passage_once_and_gives_its_surprisals(cli, monkeypatch):
    parser, text, run, read = tilted(), "Owls hunt. Mice hide. " * 3, LanguageModel.run, []
    monkeypatch.setattr(Parser, "load", lambda *_: parser)
    monkeypatch.setattr(
        LanguageModel, "run", lambda self, x, **kw: read.append(x.numel()) or run(self, x, **kw)
    )
    expected = parser.surprisal(text, beam=2)
    once = sum(read)
    output = cli("beam", "-", "--prose", "--beam", 2, "--format", "json", input=text).stdout
    steps = [step for line in output.splitlines() for step in json.loads(line)["steps"]]
    assert sum(read) == 2 * once
    assert [step["part"] for step in steps] == [row.part for row in expected]
    found = [step["surprisal"] for step in steps]
    assert found == pytest.approx([row.surprisal for row in expected], abs=1e-2)


def test_the_beam_shows_what_comes_before_a_sentence_that_is_too_long(cli, monkeypatch):
    monkeypatch.setattr(Parser, "load", lambda *_: tilted())
    result = cli("beam", "-", "--prose", "--beam", 1, input="Go. Owls" + " hunt" * 200)
    assert "1. Go." in result.stdout and "sentence 2: this sentence has 201" in result.stderr
