"""If an earlier sentence changes no value, that must never pass for an effect of zero."""

import pytest

from ccg_rnng.errors import CcgRnngError
from tests.surprisal.bigram import Bigram


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            "It was dark.,Owls hunt.\nIt was noon.,Hawks hunt.",
            "csv:2: .* reads each sentence alone.* lm:NAME",
        ),
        ("Who hunts?,the owl", "csv:2: .* reads each sentence alone"),
        ("It was dark. Owls,hunt\nIt was noon. Owls,hunt", "csv:3: .* reads each sentence alone"),
        ("It was dark. Owls,hunt\nOwls,hunt", "csv:3: .* reads each sentence alone"),
        ("It was dark,The owls hunt", "csv:2: 'dark The' would be read as one sentence"),
        ("Owls eat...,mice", "csv:2: .* --keep-marks"),
    ],
)
def test_a_context_that_could_mislead_is_refused(run, rows, message):
    table = f"lead,text\n{rows}\n"
    with pytest.raises(CcgRnngError, match=message):
        run(table, context="lead", rows="targets")
    assert "context_read" not in run(table, context="none", rows="targets")[0]


def test_whoever_asks_for_the_sentence_alone_is_only_warned(run, caplog):
    table = "lead,text\nIt was dark.,Owls hunt.\nIt was noon.,Owls hunt.\n"
    first, second = run(table, context="lead", rows="targets", window="sentence")
    assert first["surprisal"] == second["surprisal"] and "2 context(s) are cut" in caplog.text


def test_a_contrast_in_a_column_that_is_not_read_is_refused(run, caplog):
    table = "context,sentence\nIt was dark.,Owls hunt.\nIt was noon.,Owls hunt.\n"
    with pytest.raises(CcgRnngError, match=r"csv:3: 'context' changes no value.*--context none"):
        run(table)
    assert len(run(table, context="none")) == len(run(table, rows="sentences")) == 2
    assert "'context' changes no value" in caplog.text


def test_each_row_shows_how_much_of_its_context_was_read(run):
    table = "lead,word\n,We\nWe,sat.\nWe sat.,We\nWe sat. We,ran\nAsk Dr.,Lee\n"
    for per_word in (False, True):
        rows = run(table, context="lead", rows="targets", per_word=per_word)
        assert [row["context_read"] for row in rows] == ["", "We", "", "We", "Ask Dr."]


def test_a_tokenised_context_is_divided_into_sentences_too(run):
    run("lead,word\nGo . We,sat\n", parser=(parser := Bigram()), context="lead", pretokenized=True)
    assert [list(tokens) for tokens in parser.seen] == [["We", "sat"]]
