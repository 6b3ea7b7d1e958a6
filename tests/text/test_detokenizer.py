import pytest
from hypothesis import given
from hypothesis import strategies as st

from ccg_rnng.text.detokenizer import written
from ccg_rnng.text.tokenizer import Tokenizer

HYPHENS = Tokenizer(split_at="-")
NO_QUOTES = Tokenizer(spellings={"“": "", "”": "", "—": "--"})


@pytest.mark.parametrize(
    "text",
    [
        "I can't pay $5 (or 10%), Mr. Lee.",
        'She said, "Don\'t go!" and left.',
        "The dogs' bowls aren't John's; they're 'ours' now.",
        "We're gonna see a well-known owl...",
        'That was all."',
    ],
)
def test_tokens_are_written_as_their_text_was(text):
    assert written(HYPHENS.tokenize(text), HYPHENS)[0] == text


def test_a_language_without_spaces_gets_none():
    assert written(["猫", "が", "寝る"], Tokenizer(unspaced=True)) == ("猫が寝る", [1, 2, 4])


def test_marks_that_the_treebank_respells_or_drops_stay_as_they_were_written():
    text, ends = written(NO_QUOTES.sentence("“No—stop,” he said"), NO_QUOTES)
    parts = [text[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    assert parts == ['"No', "—", "stop", ',"', " he", " said"]


def test_an_escape_in_raw_text_is_read_as_its_token_is():
    tokens = HYPHENS.sentence("-LRB-a-RRB- 1\\/2")
    assert written(tokens, HYPHENS) == ("(a) 1/2", [1, 2, 3, 7])


MARKS = ["a", "dogs", "n't", "'s", "'", '"', "``", "''", "(", ")", "-", ".", ",", "$", "gon", "na"]


@given(st.lists(st.sampled_from(MARKS), min_size=2, max_size=8))
def test_no_later_token_changes_how_one_is_written(tokens):
    (text, ends), (before, earlier) = written(tokens, HYPHENS), written(tokens[:-1], HYPHENS)
    assert (text[: len(before)], ends[:-1]) == (before, earlier)


@given(st.text("ab.,—…-“”\"'’()$ ", min_size=1, max_size=12).filter(str.strip))
def test_raw_text_keeps_every_character(raw):
    tokens = NO_QUOTES.sentence(raw)
    text, ends = written(tokens, NO_QUOTES)
    assert len(ends) == len(tokens) and ends == sorted(ends) and ends[-1] == len(text)
    assert [c for c in text if c not in "\"' "] == [c for c in raw if c not in "“”\"'’ "]
