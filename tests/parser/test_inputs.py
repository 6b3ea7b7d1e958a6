"""What Python callers give as sentences."""

import io

import numpy as np
import pytest

from ccg_rnng import CcgRnngError, Parser
from tests.language_models import tilted
from tests.models import untrained

TEXTS = ["Cats chase mice.", "Dogs don't bark."]
TOKENS = [["Cats", "chase", "mice", "."], ["Dogs", "do", "n't", "."]]


@pytest.fixture(scope="module")
def parser():
    return Parser(untrained())


@pytest.fixture
def pandas():
    return pytest.importorskip("pandas")


def words_of(result):
    return [row.word for row in result] if isinstance(result, list) else result.tree.words


def require_same(parser, method, given, plain):
    one, several = getattr(parser, method), getattr(parser, f"{method}_all")
    expected = list(map(words_of, several(plain, 1)))
    found = list(map(words_of, several(given, 1)))
    assert found == expected == [words_of(one(each, beam=1)) for each in given]
    assert {type(word) for words in found for word in words} == {str}


@pytest.mark.parametrize("method", ["parse", "surprisal"])
@pytest.mark.parametrize("plain", [TEXTS, TOKENS], ids=["text", "tokens"])
def test_arrays(parser, method, plain):
    require_same(parser, method, np.array(plain), plain)


@pytest.mark.parametrize("method", ["parse", "surprisal"])
def test_columns_whatever_their_index(parser, method, pandas):
    require_same(parser, method, pandas.Series(TEXTS, index=["columns", "readline"]), TEXTS)
    require_same(parser, method, pandas.Series(map(np.array, TOKENS), index=[9, 4]), TOKENS)
    require_same(parser, method, [pandas.Series(TOKENS[0], index=[3, 2, 1, 0])], TOKENS[:1])


def test_a_files_blank_lines_keep_their_numbers(parser):
    text = "\ufeff\nCats chase mice.\n \t\n\nDogs bark.\n\n"
    parses = parser.parse_all(io.StringIO(text), 1)
    assert [(p.tree.notes["id"], len(p.tree.words)) for p in parses] == [("2", 4), ("5", 3)]
    assert list(map(len, parser.surprisal_all(io.StringIO(text), 1))) == [0, 4, 0, 0, 3, 0]
    with pytest.raises(CcgRnngError, match="sentence 2: a sentence must have words"):
        list(parser.parse_all(["Cats", ""]))


@pytest.mark.parametrize("method", ["parse", "surprisal"])
@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (None, "missing value"),
        (np.nan, "missing value"),
        (np.float64("nan"), "missing value"),
        (b"Cats sleep.", "not bytes"),
        (np.array("Cats"), "ndarray"),
        ({"text": "Cats"}, "dict"),
        (7, "int"),
    ],
    ids=repr,
)
def test_what_is_no_sentence(parser, method, bad, cause):
    one, several = getattr(parser, method), getattr(parser, f"{method}_all")
    for call in one, several:
        with pytest.raises(CcgRnngError, match=cause):
            call(bad)
    with pytest.raises(CcgRnngError, match="a token must be a string"):
        one(["Cats", bad])
    results = several([TEXTS[0], bad], 1)
    assert words_of(next(results))[0] == "Cats"
    with pytest.raises(CcgRnngError, match=f"sentence 2: .*{cause}"):
        next(results)


@pytest.mark.parametrize("method", ["parse", "parse_all", "surprisal", "surprisal_all"])
def test_a_data_frame_is_not_read_as_its_columns_names(parser, method, pandas):
    with pytest.raises(CcgRnngError, match="one of its columns"):
        getattr(parser, method)(pandas.DataFrame({"text": TEXTS}))


@pytest.mark.parametrize("method", ["parse_all", "surprisal_all"])
def test_what_came_before_a_generators_error_is_answered(parser, method):
    def sentences():
        yield from TEXTS
        raise ConnectionError

    found = []
    with pytest.raises(ConnectionError):
        found.extend(getattr(parser, method)(sentences(), 1))
    assert [words_of(each)[0] for each in found] == ["Cats", "Dogs"]


def test_a_language_model_reads_a_sentence_as_it_was_written():
    tight, spaced, tokens = tilted().parse_all(["Go.", "Go .", ["Go", "."]], 1)
    assert tight.log_prob == pytest.approx(tokens.log_prob, abs=1e-4) != spaced.log_prob


@pytest.mark.parametrize("sentence", ["Caf\udce9 owls", ["Caf\udce9", "owls"]])
def test_badly_decoded_text_is_refused(parser, sentence):
    for method in (parser.parse, parser.surprisal):
        with pytest.raises(CcgRnngError, match=r"udce9' is no character"):
            method(sentence)
