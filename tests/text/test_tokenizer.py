import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats import read_treebank
from ccg_rnng.text.characters import visible
from ccg_rnng.text.lines import numbered_words
from ccg_rnng.text.sentences import sentence_spans, split_sentences
from ccg_rnng.text.tokenizer import Tokenizer


def learn(*sentences):
    return Tokenizer.learn(sentence.split() for sentence in sentences)


PENN = learn("`` It 's a well-fed cat , ` Tom ' , '' she said -- twice ...")
WEB = learn("“ It ’s a well - fed - up - and non-stop non-stop cat / dog ” , viz. Tom — viz. him")
WORDS = st.lists(st.text("ab'’\"“”`.,-/(!sMr1", min_size=1, max_size=6), min_size=1, max_size=8)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("She didn't go.", "She did n't go ."),
        ("She didn’t go.", "She did n't go ."),
        ("I CAN'T, and shouldn't've!", "I CA N'T , and should n't 've !"),
        ("We cannot.", "We can not ."),
        ('"Go," he said.', "`` Go , '' he said ."),
        ("“Go,” he said.", "`` Go , '' he said ."),
        ("``Go,'' he said.", "`` Go , '' he said ."),
        ('" Go " , he said .', "`` Go '' , he said ."),
        ("\"'Go,' he said.\"", "`` ` Go , ' he said . ''"),
        (
            "the dogs' bowls at six o’clock in the '90s",
            "the dogs ' bowls at six o'clock in the '90s",
        ),
        ("the dog 's bowl", "the dog 's bowl"),
        ("(see above)", "( see above )"),
        (r"-LRB- 1\/2 -RRB-", "( 1/2 )"),
        ("Dr. J. Lee left the U.S. So did I.", "Dr. J. Lee left the U.S. So did I ."),
        ("$1,200.50, or 3%, at 9:30 or -4.", "$ 1,200.50 , or 3 % , at 9:30 or -4 ."),
        ("Wait…no—well-fed, pre- or not?!", "Wait ... no -- well-fed , pre- or not ?!"),
        (
            "See https://example.org/a-b, jo@example.org.",
            "See https://example.org/a-b , jo@example.org .",
        ),
        (r"a\b < > & _ 🐈 猫 हिन्दी", r"a\b < > & _ 🐈 猫 हिन्दी"),
        ("cafe\u0301", "caf\u00e9"),
        (
            "Acme Corp.'s and the U.K.’s Hill Bros.' van",
            "Acme Corp. 's and the U.K. 's Hill Bros. ' van",
        ),
        ("an L.A.-born anti-U.N. e\u2011mail", "an L.A.-born anti-U.N. e-mail"),
        ("(Acme)'s and \"Emma\"'s", "( Acme ) 's and `` Emma '' 's"),
        ("We wouldn 't, 'cos fish ‘n’ chips ’appen", "We wouldn 't , 'cos fish 'n' chips 'appen"),
        ("somethin' o' the '80s-style, in '07", "somethin' o' the '80s-style , in '07"),
        ("'round the 'burbs, the U.N.'ll go", "'round the 'burbs , the U.N. 'll go"),
        ("the cats ' toys, 6' long", "the cats ' toys , 6 ' long"),
        ("the 'cause' of 'Go, Colin'", "the ` cause ' of ` Go , Colin '"),
        ("isn´t, isn`t, isnʼt", "is n't , is n't , is n't"),
        ("US$2, $.75, (-3) or 80¢ in 2001–04", "US$ 2 , $ .75 , ( -3 ) or 80 ¢ in 2001-04"),
        ("Nice :-) (note:)", "Nice :-) ( note : )"),
        ("Room No. 4, p. 9. Say no.", "Room No. 4 , p. 9 . Say no ."),
        (
            "<http://a.org/b?c=1> (a.org/Cat_(film))—go",
            "< http://a.org/b?c=1 > ( a.org/Cat_(film) ) -- go",
        ),
        ("<al@a.org>, al@a.org's", "< al@a.org > , al@a.org 's"),
        ("“…so---well....”", "`` ... so -- well ... . ''"),
        (" a\u00a0 b\tc\r\n", "a b c"),
    ],
)
def test_penn_conventions(text, tokens):
    assert PENN.tokenize(text) == tokens.split()


def test_conventions_come_from_the_treebank():
    text = '"It\'s well-fed and/or non-stop," viz. 1/2.'
    assert " ".join(WEB.tokenize(text)) == "“ It ’s well - fed and / or non-stop , ” viz. 1/2 ."
    assert learn("I don't wanna").tokenize("He doesn’t wanna.") == ["He", "doesn't", "wanna", "."]


def test_quotation_marks_are_left_out_only_if_a_large_treebank_has_none():
    text = "\"The dogs' 'bowls',\" he said."
    sentences = ["the dogs ' bowls"] * 4000
    assert learn(*sentences).tokenize(text) == ["The", "dogs", "'", "bowls", ",", "he", "said", "."]
    assert learn(*sentences[:300]).tokenize(text).count('"') == 4


def test_japanese_that_is_divided_into_words_stays_so():
    japanese = learn("猫 が （ 庭 で ） 寝る 。")
    assert japanese.tokenize("犬 が (外 で) 走る。") == [
        "犬",
        "が",
        "（",
        "外",
        "で",
        "）",
        "走る",
        "。",
    ]


@pytest.mark.parametrize("tokenizer", [PENN, WEB])
def test_json_round_trip(tokenizer):
    assert Tokenizer.from_json(json.loads(json.dumps(tokenizer.to_json()))) == tokenizer


@given(WORDS, WORDS, st.sampled_from([PENN, WEB]))
def test_later_words_change_nothing(words, more, tokenizer):
    alone = tokenizer.split_displayed(" ".join(words))
    assert tokenizer.split_displayed(" ".join(words + more))[: len(words)] == alone
    starts = [start for start, _ in sentence_spans(words + more) if start < len(words)]
    assert starts == [start for start, _ in sentence_spans(words)]


@given(WORDS, st.sampled_from([PENN, WEB]))
def test_every_word_has_tokens_that_keep_its_letters(words, tokenizer):
    for word, tokens in tokenizer.split_displayed(" ".join(words)):
        assert tokens and all(tokens)
        assert re.findall(r"\w", "".join(tokens)) == re.findall(r"\w", word)


@pytest.mark.parametrize(
    "sentences",
    [
        [],
        ["No stop"],
        ["Mr. J. Lee won.", "(He paid 3.5 pounds, e.g. for No. 5.)", "‘Really?’ she asked."],
        ["Stop!", '"Why?"', "42 people know."],
        ['"Run!" Maria cried.', '"Who?" I asked.', 'She said "Go!"', "They went."],
        ["Look at p. 12, ch. 3 and fig. 4.", "Wait... Maria (really!) Smith came."],
        ["We met the U.K. Navy in the U.K.", "It's Ann vs. The Sea, by J. A. Dunn."],
        ["`` Go . ''", "`` Stay . ''"],
        ["猫が寝る。", "「犬も寝る。」"],
    ],
)
def test_sentences(sentences):
    assert split_sentences("\n".join(sentences)) == sentences


@pytest.mark.parametrize("gap", ["\n\n", "\r\n \r\n"])
def test_a_blank_line_ends_a_sentence(gap):
    assert split_sentences(f"Scope{gap}Every owl\nhunts.{gap}") == ["Scope", "Every owl hunts."]


@pytest.mark.parametrize(
    "unseen", [*"\ufeff\u200b\xad\u2060\u200e\u202a\u200c\u200d\ufe0f\x1a", "\x1b[1m"]
)
def test_invisible_characters_change_nothing(unseen, tmp_path):
    text = '"Dr. Lee didn\'t go." We did.'
    littered = unseen + unseen.join(text) + f" {unseen}"
    assert PENN.split_displayed(littered) == PENN.split_displayed(text)
    assert split_sentences(littered) == split_sentences(text)
    assert PENN.tokenize([f"ca{unseen}fe\u0301 "]) == ["caf\u00e9"]
    (tmp_path / "a.txt").write_text(f"{unseen}\n{littered}\n", encoding="utf-8")
    assert list(numbered_words(tmp_path / "a.txt")) == [(2, text.split())]


@pytest.mark.parametrize(
    "word", ["می\u200cروم", "क्\u200dष", "👩🏽\u200d🔬", "❤\ufe0f\u200d🔥", "葛\U000e0100"]
)
def test_joiners_that_a_script_needs_stay(word):
    assert visible(word) == word


@pytest.mark.parametrize("tokens", [["Cats sleep.", "Go."], ["Go", ""], [["Go"]], ["a\xa0b"]])
def test_what_is_not_one_sentences_tokens_is_refused(tokens):
    with pytest.raises(CcgRnngError):
        PENN.sentence(tokens)


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 3001), ("utf-16", 1), ("utf-16-le", 1)])
def test_an_undecodable_file_is_refused_with_its_line(tmp_path, encoding, line):
    (tmp_path / "a.txt").write_text("Go on.\n" * 3000 + "A café.\n", encoding=encoding)
    with pytest.raises(CcgRnngError, match=f"a.txt:{line}: this is not UTF-8"):
        list(numbered_words(tmp_path / "a.txt"))


def test_natural_stories_comes_out_as_its_treebank(real_data):
    folder = real_data / "natural-stories"
    trees = [tree.words for tree in read_treebank(folder / "all-parses.txt.penn")]
    lines = (folder / "all_stories.tok").read_text(encoding="utf-8").splitlines()
    text = " ".join(line.split("\t")[0] for line in lines[1:])
    tokenizer = Tokenizer.learn(trees)
    tokens = [token for sentence in split_sentences(text) for token in tokenizer.tokenize(sentence)]
    gold = [word for words in trees for word in words]
    # The corpus itself spells one word differently in its two files.
    assert sum(ours != theirs for ours, theirs in zip(tokens, gold, strict=True)) == 1
