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


def texts(text, tokenizer=None):
    return [
        each.sentence.text for each in prose_sentences(lines_of(text), tokenizer or Tokenizer())
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["第一章", "猫が寝た。"],
        ["はじめに", "この本では港町の歴史を調べる。", "港の朝", "船は六時に出た。"],
        ["「おはよう」", "「まだ眠いよ」", "「そうか？」", "彼は窓を開けて外を見た。"],
    ],
)
def test_headings_and_speech_need_no_stop(lines):
    assert texts("\n".join(lines)) == lines


def test_a_short_line_may_run_on():
    assert texts("「おはよう」\nと猫が\n窓の外の小さな鳥に言った。") == [
        "「おはよう」と猫が窓の外の小さな鳥に言った。"
    ]


@pytest.mark.parametrize("tokenizer", [PLAIN, Tokenizer()])
def test_wrapping_beside_latin_letters_and_digits_adds_no_space(sudachi, tokenizer):
    sentences = [
        "姉は2019年に新しいiPadを駅前で買った。",
        "iPadは「速い。」と評判だ。",
        "「貸して。」",
        "弟が頼んだ。",
    ]
    text = "".join(sentences)
    for width in range(6, len(text) + 1):
        wrapped = "\n".join(text[at : at + width] for at in range(0, len(text), width))
        assert texts(wrapped, tokenizer) == sentences, width


@pytest.mark.parametrize(
    "text", ["猫 が 魚\nを 見 た 。", "We call a cat 猫\nwhen we are in Osaka."]
)
def test_among_spaces_a_lines_end_is_one(text):
    assert texts(text) == [text.replace("\n", " ")]


def test_surprisal_has_a_row_for_each_phrase_or_else_each_token(sudachi, tmp_path):
    parser, file = Bigram(), tmp_path / "a.tsv"
    parser.tokenizer = PLAIN
    file.write_text("item\tsentence\n1\t犬が寝た。\n2\t猫が 寝た。\n", encoding="utf-8")
    header, *rows = surprisal_table(parser, file, per_word=True)
    words = [f"{row[0]}{row[header.index('word')]}" for row in rows]
    assert words == ["1犬", "1が", "1寝", "1た", "1。", "1", "2猫が", "2寝た。", "2"]
