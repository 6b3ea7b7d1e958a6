import sys

import pytest

from ccg_rnng import CcgRnngError, Tokenizer
from ccg_rnng.surprisal.files import surprisal_table
from ccg_rnng.text import japanese
from ccg_rnng.text.prose import lines_of, prose_sentences
from tests.surprisal.bigram import Bigram

PLAIN = Tokenizer(unspaced=True)


@pytest.fixture
def sudachi():
    pytest.importorskip("sudachipy")


@pytest.mark.parametrize("text", ["猫が魚を食べた。", "猫が 魚を 食べた。", "猫が\u3000魚を食べた"])
def test_raw_text_and_spaced_phrases_are_divided(sudachi, text):
    sentence = PLAIN.sentence(text)
    assert sentence.tokens[:6] == ("猫", "が", "魚", "を", "食べ", "た")
    assert tuple(text[start:end] for start, end in sentence.offsets) == sentence.tokens


@pytest.mark.parametrize("text", ["猫が魚を食べた。", "猫が 魚を 食べた。"])
def test_without_the_extra_they_are_refused(monkeypatch, text):
    monkeypatch.setitem(sys.modules, "sudachidict_core", None)
    japanese._dictionary.cache_clear()
    with pytest.raises(CcgRnngError, match=r"not divided into words.*'japanese' extra"):
        PLAIN.sentence(text)
    assert PLAIN.tokenize("猫 が 食べた 。") == ["猫", "が", "食べた", "。"]


@pytest.mark.parametrize("style", ["大学 教授 が {}た 。", "大学教授 が {} た 。"])
def test_words_are_joined_and_split_as_in_the_treebank(sudachi, style):
    learnt = Tokenizer.learn(style.format(verb).split() for verb in ("食べ", "見", "寝"))
    saved = Tokenizer.from_json(learnt.to_json())
    assert saved.tokenize("大学教授が起きた。") == style.format("起き").split()


def test_a_line_may_end_inside_a_word(sudachi):
    found = prose_sentences(lines_of("猫が魚を食\nべた。犬も\n寝た。\n"), PLAIN)
    assert [" ".join(each.sentence) for each in found] == [
        "猫 が 魚 を 食べ た 。",
        "犬 も 寝 た 。",
    ]


def test_surprisal_has_a_row_for_each_phrase_or_else_each_token(sudachi, tmp_path):
    parser, file = Bigram(), tmp_path / "a.tsv"
    parser.tokenizer = PLAIN
    file.write_text("item\tsentence\n1\t犬が寝た。\n2\t猫が 寝た。\n", encoding="utf-8")
    header, *rows = surprisal_table(parser, file, per_word=True)
    words = [f"{row[0]}{row[header.index('word')]}" for row in rows]
    assert words == ["1犬", "1が", "1寝", "1た", "1。", "1", "2猫が", "2寝た。", "2"]
