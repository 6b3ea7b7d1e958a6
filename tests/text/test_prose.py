"""Running text, and where its tokens stood."""

import textwrap
import tracemalloc
from collections import deque

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ccg_rnng import CcgRnngError, Tokenizer, split_sentences
from ccg_rnng.formats.files import Pause
from ccg_rnng.text.characters import visible_places
from ccg_rnng.text.lines import has_paragraphs, is_wrapped
from ccg_rnng.text.prose import lines_of, prose_sentences

PENN = Tokenizer.learn([["``", "well", "-", "fed", "--", "and", "/", "or", "...", "''"]])
PARAGRAPH = [
    "The ferry that Dr. Amara Okoye takes to Port Ellen was built in 1990.",
    "It carries 12 cars - or so the well-known guide says - and calls at Pier 4.",
    "“Is it safe?” she asked the Harbour Board, which had lost ferry No. 2.",
    "Nobody from the U.S. Navy knew. [3]",
    "They sailed at 6.",
]


def read(text, tokenizer=PENN, **options):
    return [found.sentence for found in prose_sentences(lines_of(text), tokenizer, **options)]


def texts(text):
    return [sentence.text for sentence in read(text)]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", " \n  "])
def test_wrapping_changes_no_sentence(ending):
    assert split_sentences(" ".join(PARAGRAPH)) == PARAGRAPH
    for width in range(36, 121):
        assert texts(ending.join(textwrap.wrap(" ".join(PARAGRAPH), width))) == PARAGRAPH, width


@pytest.mark.parametrize(
    "lines",
    [
        ["The Ferry", "It leaves the harbour at six, whatever the weather."],
        ["# The ferry and all who sail in it", "it leaves at six"],
        ["The Ferry", "=========", "It leaves."],
        ["It left.", "Later Years", "Nobody has seen the ferry since that winter."],
        ["You will need:", "- a ticket", "* a warm coat", "• boots"],
        ["1. Buy a ticket", "2. Board the ferry.", "3. Sleep", "(a) soundly", "(b) long"],
        ["# 1. Tickets", "## Part II. Boarding", "- 1. Queue"],
    ],
)
def test_headings_and_items_need_no_blank_line(lines):
    assert texts("\n".join(lines)) == lines


@pytest.mark.parametrize(
    ("heading", "first", "width"),
    [
        ("Why the ferry no longer calls at the island in winter", "The harbour silts up.", 60),
        ("Winter Sailings from Port Ellen and Other Harbours", "Gales stop them.", 60),
        ("Why the ferry no longer calls at the island in the depths of winter", "Gales blow.", 999),
    ],
)
def test_a_long_heading_is_no_part_of_its_paragraph(heading, first, width):
    lines = [heading, *textwrap.wrap(" ".join([first, *PARAGRAPH]), width)]
    assert texts("\n".join(lines)) == [heading, first, *PARAGRAPH]


def test_an_item_may_be_wrapped_and_hold_sentences():
    text = "- Board the ferry that goes to\n  Islay. Then sleep.\n- Wake"
    assert texts(text) == ["- Board the ferry that goes to Islay.", "Then sleep.", "- Wake"]


@pytest.mark.parametrize(
    ("broken", "whole"),
    [("well-\nknown", "well-known"), ("fer\xad\nry", "ferry"), ("pre-\nand post", "pre- and post")],
)
def test_a_word_broken_at_a_lines_end_is_one_word(broken, whole):
    assert texts(f"A {broken} boat.") == [f"A {whole} boat."]


@pytest.mark.parametrize("margin", ["> ", ">> ", " > > "])
def test_a_quotation_reads_as_it_would_without_its_margin(margin):
    lines = [*textwrap.wrap(" ".join(PARAGRAPH), 50), "", "- a ticket", "- boots"]
    text = "".join(["She wrote:\n", *(f"{margin}{line}\n" for line in lines), "\nWe went."])
    assert texts(text) == ["She wrote:", *PARAGRAPH, "- a ticket", "- boots", "We went."]
    assert text[slice(*read(text)[1].offsets[1])] == "ferry"


def test_a_sign_that_was_wrapped_to_a_lines_start_is_kept():
    assert texts("The wind was\n> 40 knots.") == ["The wind was > 40 knots."]


def test_a_passage_begins_with_the_text_and_at_each_marked_heading():
    found = prose_sentences(lines_of("Go. Stay.\n\nLater\n\n# Owls\nThey hunt."), PENN)
    marks = [(each.line, each.begins_passage) for each in found]
    assert marks == [(1, True), (1, False), (3, False), (5, True), (6, False)]


def test_a_paragraph_is_answered_before_the_next_arrives():
    found = prose_sentences(["Go. We\n", Pause(), "stay.\n", "\n", Pause(), "No.\n"], PENN)
    shown = [each if isinstance(each, Pause) else each.sentence.text for each in found]
    assert shown == ["Go.", "", "We stay.", "", "No."]


def test_offsets_give_the_tokens_as_written():
    text = " “Don’t—cafe\u0301…” f-LRB-x ba\xadrk\u200b."
    [sentence] = read(text)
    assert sentence.tokens == (
        "``",
        "Do",
        "n't",
        "--",
        "café",
        "...",
        "''",
        "f",
        "(",
        "x",
        "bark",
        ".",
    )
    written = "“|Do|n’t|—|cafe\u0301|…|”|f|-LRB-|x|ba\xadrk|."
    assert "|".join(text[start:end] for start, end in sentence.offsets) == written
    assert PENN.sentence(text).offsets == sentence.offsets


PARTS = [
    *"aZé1.,-/'\"’“”—–…()$`#*•。猫 \n\r\t\xa0\xad\u200b\u0301\u0344\u2029\ufeff",
    *(
        "\n\n",
        "n't",
        "Mr.",
        "cannot",
        "goin'",
        "-LRB-",
        "\\/",
        "1. ",
        "[1]",
        "www.a.org/b",
        "👩🏽\u200d🔬",
    ),
]


@given(
    st.lists(
        st.sampled_from(PARTS) | st.characters(codec="utf-8", exclude_characters=">"), max_size=40
    ).map("".join),
    st.sampled_from([PENN, Tokenizer()]),
    st.booleans(),
)
def test_offsets_cover_every_visible_character_once_in_order(text, tokenizer, pretokenized):
    shown = [i for i in visible_places(text) if not text[i].isspace()]
    sentences = read(text, tokenizer, pretokenized=pretokenized)
    assert all(len(sentence.offsets) == len(sentence) for sentence in sentences)
    spans = [span for sentence in sentences for span in sentence.offsets]
    assert [i for span in spans for i in range(*span) if i in shown] == shown
    assert all(start < end and start in shown and end - 1 in shown for start, end in spans)


def test_memory_does_not_grow_with_the_text():
    def peak(copies):
        lines = (f"{line}\n" for _ in range(copies) for line in PARAGRAPH)
        tracemalloc.start()
        deque(prose_sentences(lines, PENN), maxlen=0)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    small = peak(10)
    assert peak(100) < small + 200_000  # the longer text's sentences would take 2 MB


def test_text_in_which_no_sentence_ends_is_refused():
    with pytest.raises(CcgRnngError, match="no sentence ends"):
        read(f"{'o' * 70} and\n" * 3000)


@pytest.mark.parametrize("width", [30, 50, 72, 100])
def test_wrapped_text_is_recognised(width):
    assert is_wrapped(["The Ferry", "", *textwrap.wrap(" ".join(PARAGRAPH), width)])


@pytest.mark.parametrize(
    "lines",
    [
        PARAGRAPH,
        ["the ferry left at six", "nobody was on board", "it came back empty"],
        ["the ferry left at six", "nobody was on board ."],
        ["The ferry left at six", "Nobody was on board.", "iPhones were found."],
        ["The", "ferry", "left."],
        [],
    ],
)
def test_a_list_is_not_running_text(lines):
    assert not is_wrapped(lines) and not has_paragraphs(lines)
