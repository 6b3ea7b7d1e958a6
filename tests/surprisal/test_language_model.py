"""What a model with a pretrained language model is given, and the column that it adds."""

import math
import pickle

import pytest

from ccg_rnng.settings import Settings
from tests.surprisal.bigram import Bigram, word_rows


class WithLanguageModel(Bigram):
    """Its language model finds a bit in each character of a token."""

    settings = Settings(language_model="any")

    def _measures(self, tokens):
        self.last = tokens
        rows = super()._measures(tokens)
        for row, bits in zip(rows, [*map(len, tokens), math.nan], strict=True):
            row.lm_surprisal = row.lm_entropy = float(bits)
        return rows


def test_only_raw_text_reaches_the_model_as_written(run):
    parser = WithLanguageModel()
    run("Don’t go.\n", "plain.txt", parser)
    copy = pickle.loads(pickle.dumps(parser.last))
    assert (list(copy), copy.text) == (["Do", "n't", "go", "."], "Don’t go.")
    run("Do n't go .\n", "plain.txt", parser, pretokenized=True)
    assert (list(parser.last), parser.last.text) == (list(copy), "")
    assert parser.last != copy


def test_a_word_sums_its_tokens_and_the_end_has_no_value():
    [rows] = word_rows(WithLanguageModel(), ["Don't go."])
    assert [row.as_dict()["lm_surprisal"] for row in rows] == pytest.approx(
        [5, 3, math.nan], nan_ok=True
    )


def test_the_end_does_not_spoil_a_total(run):
    table = "item,sentence\n1,Cats sleep. Dogs bark.\n2,\n3,Go now.\n"
    rows = run(table, parser=WithLanguageModel())
    assert [row["lm_surprisal"] for row in rows] == pytest.approx([19, math.nan, 6], nan_ok=True)
    assert "lm_surprisal" not in run(table)[0]
