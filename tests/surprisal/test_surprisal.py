import csv
import io
import math
import random
from itertools import count, islice

import pytest

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli.output import write_table
from ccg_rnng.surprisal.files import surprisal_table
from ccg_rnng.text.tokenizer import Tokenizer
from tests.surprisal.bigram import LONGEST, Bigram, cost, costs, word_rows

SENTENCES = [["item", "sentence"], ["1", '"Go," he said; we went.'], ["2", "Café cats sleep."]]


def saved(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


def column(rows, name="surprisal"):
    return [row[name] for row in rows]


def test_a_word_sums_its_tokens():
    [rows] = word_rows(Bigram(), ['"Unbelievably," she hasn\'t!'])
    bits = costs(['"', "Unbelievably", ",", '"', "she", "has", "n't", "!"])
    assert [row.word for row in rows] == ['"Unbelievably,"', "she", "hasn't!", ""]
    assert [row.surprisal for row in rows] == [sum(bits[:4]), bits[4], sum(bits[5:8]), bits[8]]
    assert [row.status for row in rows] == ["ok", "ok", "fallback", "ok"]
    first = rows[0]
    assert first.syntactic + first.lexical == first.surprisal
    assert (first.entropy, first.open_nodes, first.actions) == (3, 6, 12)
    assert first.rules == {">": 2, "<": 0}


def test_there_is_one_result_for_each_text():
    long = "a " * (LONGEST + 1)
    empty, tokens, unmeasured, two = word_rows(Bigram(), ["", ["-LRB-", "it's"], long, "Go. Run."])
    assert empty == []
    assert [row.tokens for row in tokens] == [("(",), ("it's",), ()]
    assert {row.status for row in unmeasured} == {"too-long"}
    assert math.isnan(unmeasured[0].surprisal) and math.isnan(unmeasured[0].rules[">"])
    assert [(row.part, row.position) for row in two] == [(1, 1), (1, 2), (2, 1), (2, 2)]


def test_texts_stream():
    assert len(list(islice(word_rows(Bigram(), map(str, count())), 5))) == 5


def test_untidy_lines_keep_their_numbers(run):
    clean = run("Cats sleep.\nIn a word, text, no.\n", "a.txt")
    untidy = run("\ufeff\r\n Cats\u00a0 sleep. \r\n\r\nIn\ta word, text, no.", "a.txt")
    assert list(clean[0])[:5] == ["sentence", "position", "word", "surprisal", "status"]
    assert column(untidy) == column(clean)
    assert column(untidy, "sentence") == [2] * 3 + [4] * 6


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + saved(SENTENCES, delimiter=";"),
        "sep=;\n" + saved(SENTENCES, delimiter=";", quoting=csv.QUOTE_ALL),
        saved(SENTENCES, delimiter="\t"),
        "\n".join(map("\t".join, SENTENCES)),
        saved([["Stimuli", ""], ["", ""], *SENTENCES, ["", ""], []]),
        saved(SENTENCES, lineterminator="\r"),
    ],
)
def test_a_table_is_the_same_however_it_is_saved(run, text):
    clean = run(saved(SENTENCES))
    assert [[row["item"], row["sentence"]] for row in clean] == SENTENCES[1:]
    assert clean[1]["surprisal"] == sum(costs(["Café", "cats", "sleep", "."]))
    assert run(text) == clean


def test_per_word_repeats_the_row(run):
    rows = run(saved(SENTENCES), per_word=True)
    assert column(rows, "item") == ["1"] * 6 + ["2"] * 4
    assert column(rows[6:], "word") == ["Café", "cats", "sleep.", ""]
    assert sum(column(rows[6:])) == run(saved(SENTENCES))[1]["surprisal"]


def test_words_run_on_until_the_sentence_or_the_item_ends(run):
    rows = run("Item No.\tWord\n1\tMr.\n1\tLee\n\tleft.\n1\t\n1\tWe\n2\tgo on\n", "stories.tok")
    assert column(rows, "status") == ["ok", "ok", "ok", "empty", "ok", "ok"]
    assert column(rows[:3] + rows[4:]) == [
        cost("", "Mr."),
        cost("Mr.", "Lee"),
        cost("Lee", "left") + cost("left", "."),
        cost("", "We"),
        cost("", "go") + cost("go", "on"),
    ]


def test_a_blank_row_ends_a_passage_when_nothing_else_can(run):
    assert column(run("word\na\nb\n\nc\n")) == [cost("", "a"), cost("a", "b"), cost("", "c")]


def test_a_quotation_over_several_rows_swallows_none(run):
    for text in ('word\n"Go\non"\n', 'word\titem\n"Go\t1\non"\t1\n'):
        assert column(run(text, "a.tsv"), "word") == ['"Go', 'on"']


def test_rows_in_any_order_come_back_in_that_order_and_repeats_are_measured_once(run):
    words = list(enumerate(["Cats", "sleep.", "Dogs", "don't."], 1))
    rows = [[subject, zone, word] for subject in "abc" for zone, word in words]
    expected = run(saved([["subject", "zone", "word"], *rows]))
    order = random.Random(0).sample(range(len(rows)), len(rows))
    parser = Bigram()
    shuffled = run(saved([["subject", "zone", "word"], *(rows[i] for i in order)]), parser=parser)
    assert shuffled == [expected[i] for i in order]
    assert len(parser.seen) == 2


def test_a_position_that_starts_again_starts_a_passage(run):
    rows = run("item,position,word\n1,1,a\n1,2,b\n1,1,c\n")
    assert column(rows) == [cost("", "a"), cost("a", "b"), cost("", "c")]


def test_named_columns_and_clashing_names(run):
    rows = run("set,chunk,status\nx,a b,new\nx,c d,old\n", column="chunk", group=["set"])
    assert column(rows, "status") == ["new", "old"]
    assert column(rows, "rnng_status") == ["ok", "ok"]
    assert rows[1]["surprisal"] == cost("b", "c") + cost("c", "d")


@pytest.mark.parametrize(
    "text",
    [
        "item,region,text\n1,1,a b\n1,2,c d\n2,1,e f\n2,3,g h\n",
        "item,Region No.,text\n2,10,g h\n1,2,c d\n1,1,a b\n2,9,e f\n",
        "item,segment,stimulus\n1,subject,a b\n2,subject,e f\n1,verb,c d\n2,verb,g h\n",
    ],
)
def test_regions_are_read_as_running_text_in_their_order(run, text):
    before = {"a": "", "c": "b", "e": "", "g": "f"}
    for row in run(text):
        first, second = row["tokens"].split()
        assert row["surprisal"] == cost(before[first], first) + cost(first, second)


def test_a_column_of_regions_leaves_words_and_whole_sentences_as_they_are(run):
    words = run("item,region,word\n1,1,a\n1,1,b\n1,2,c\n")
    assert column(words) == [cost("", "a"), cost("a", "b"), cost("b", "c")]
    sentences = run("item,region,text\n1,1,a b.\n1,2,a b.\n2,1,c d\n")
    assert column(sentences[:2]) == [sum(costs(["a", "b", "."]))] * 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("item,phrase\n1,Go on\n", "no header names a column 'word' or 'sentence'"),
        ("item,sentence\n", "no rows"),
        ("item,sentence\n1,Yes.\n2,Well, no.\n", r"csv:3: this row has 3 cells"),
        ('item,sentence\n1,"Go\n2,on\n', "csv:2: this row is not valid CSV"),
        ("word,sentence\ncats,Cats sleep.\n", "choose with --column"),
        ("word,zone\na,1\nc,\n", "csv:3: 'zone' orders the words"),
        ("word,word\na,b\n", "choose with --column"),
        ("word,zone\na,1\nc,3\n", "csv:3: 'zone' is 3 here, and the word before it is missing"),
    ],
)
def test_an_unclear_table_is_refused(run, text, message):
    with pytest.raises(CcgRnngError, match=message):
        run(text)


def test_undivided_chinese_is_refused_with_its_line(run):
    parser = Bigram()
    parser.tokenizer = Tokenizer(unspaced=True)
    with pytest.raises(CcgRnngError, match=r"a\.txt:2: .* not divided"):
        run("猫 が 寝る 。\n狗在花园里跑。\n", "a.txt", parser)


def test_written_cells_read_back():
    stream = io.StringIO()
    write_table([['"Go,"', "a\tb\nc", 1, -1e-9, math.nan]], stream)
    stream.seek(0)
    assert list(csv.reader(stream, delimiter="\t")) == [
        ['"Go,"', "a\tb\nc", "1", "0.000000", "NaN"]
    ]


def test_natural_stories_comes_back_row_for_row(real_data):
    path = real_data / "natural-stories" / "all_stories.tok"
    rows = list(surprisal_table(Bigram(), path))
    assert ["\t".join(row[:3]) for row in rows] == path.read_text(encoding="utf-8").splitlines()
    assert all(math.isfinite(row[3]) for row in rows[1:])
