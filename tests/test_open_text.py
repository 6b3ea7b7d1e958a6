"""The open text that the English models learn from, and the test sets that are kept out of it."""

import json
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest


@pytest.fixture
def english(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "examples/english")
    return import_module


@pytest.fixture
def book(english, tmp_path):
    """Sources for a textbook with this content."""

    def write(content, **amounts):
        module = tmp_path / "book/modules/m1/index.cnxml"
        module.parent.mkdir(parents=True)
        module.write_text(
            '<document xmlns="http://cnx.rice.edu/cnxml"><title>Tides</title>'
            f"<content>{content}</content></document>",
            encoding="utf-8",
        )
        return [replace(english("text_sources").SOURCES[0], repository="press/book", **amounts)]

    return write


def tides(start, stop):
    """Sentences of ten words."""
    return [f"The tide of day {day} rose over the harbour wall." for day in range(start, stop)]


def paragraphs(sentences):
    return "".join(f"<para>{text}</para>" for text in sentences)


def test_overlap_is_a_whole_sentence_or_eight_words(english, tmp_path):
    (tmp_path / "a.stagged").write_text("Why|WRB|X ca|MD|X n't|RB|X owls|NNS|N swim|VB|X ?|.|.\n")
    (tmp_path / "b.ptb").write_text(f"(S {' '.join(f'(NN {word})' for word in 'abcdefghi')})")
    held_out = english("held_out").HeldOut.from_files(sorted(tmp_path.iterdir()))
    assert "why can’t owls swim" in held_out
    assert "Why can't owls swim far?" not in held_out
    assert "So B, c d (e) f g h i, too." in held_out
    assert "So c d e f g h i, too." not in held_out


REGIONS = [
    {"region_number": 1, "content": "Well, owls"},
    {"region_number": 2, "content": "never swim"},
]
SUITE = {
    "meta": {"name": "owls", "metric": "sum"},
    "predictions": [{"type": "formula", "formula": "(1;%a%) > (2;%a%)"}],
    "items": [{"item_number": 1, "conditions": [{"condition_name": "a", "regions": REGIONS}]}],
}
TEST_SETS = {
    "a.tsv": 'id\ttext\n1\t"Well, owls never swim\tS\n',
    "a.txt": "Herons wade. Well, owls never swim.\n",
    "a.csv": 'id,text\n1,"Well, owls\nnever swim."\n',
    "a.jsonl": json.dumps({"id": 1, "premises": ["Herons wade.", "Well, owls never swim."]}),
    "a.tok": "word\tzone\nWell,\t1\nowls\t2\nnever\t3\nswim.\t4\nWhy?\t5\n",
    "a.json": json.dumps(SUITE),
    "a.xml": "<fracas-problems><problem><p>Well, owls never swim.</p></problem></fracas-problems>",
}


@pytest.mark.parametrize("name", TEST_SETS)
def test_each_kind_of_test_set_is_held_out(english, tmp_path, name):
    (tmp_path / name).write_text(TEST_SETS[name])
    held_out = english("held_out").HeldOut.from_files([tmp_path / name])
    assert "Well, owls never swim." in held_out
    assert "Owls never fly." not in held_out


def test_open_text_is_whole_sentences_once_each(english, book, tmp_path):
    sources = book(
        """<para>The <term>tide</term> turns twice (<link target-id="f1"/>).<footnote>See the
        notes.</footnote> Its height is <math>h</math> metres. The tide turns twice.</para>
        <para>A Heading Without a Stop</para><para>Owls never swim. Why does it turn?</para>
        <quote><para>These words are borrowed.</para></quote>
        <para>“Come in. It is cold,” she said.</para>"""
    )
    held_out = english("held_out").HeldOut(["owls never swim"])
    found = list(english("open_text").open_text(tmp_path, held_out, sources=sources))
    assert sorted((one.text, one.is_question) for one in found) == [
        ("Come in.", False),
        ("The tide turns twice.", False),
        ("Why does it turn?", True),
    ]
    assert english("open_text").credits_table(found).endswith("| CC BY 4.0 (LICENSE) | 10 |\n")


def passages(english, folder, sources, held_out=()):
    found = english("open_text").open_passages(
        folder, english("held_out").HeldOut(held_out), sources=sources
    )
    return sorted(passage.text.split("\n") for passage in found)


@pytest.mark.parametrize(
    "gap",
    [
        "<para>Its height is <math>h</math> metres.</para>",
        "<para>A Heading Without a Stop</para>",
        "<quote><para>These words are borrowed.</para></quote>",
        "<list><item>Neap</item></list>",
        "<section><title>Ebb</title></section>",
    ],
)
def test_a_passage_never_spans_a_gap(english, book, tmp_path, gap):
    runs = tides(0, 31), tides(31, 40), tides(40, 75)
    sources = book(gap.join(map(paragraphs, runs)))
    assert passages(english, tmp_path, sources) == [runs[0], runs[2]]


def test_a_passage_ends_with_a_paragraph_unless_that_is_too_long(english, book, tmp_path):
    sources = book(paragraphs(map(" ".join, (tides(0, 40), tides(40, 50), tides(50, 150)))))
    assert passages(english, tmp_path, sources) == [tides(0, 50), tides(120, 150), tides(50, 120)]


@pytest.mark.parametrize(
    ("test_sentence", "kept"), [("Owls never swim.", 1), ("Owls never swim at all.", 0)]
)
def test_only_a_commonplace_is_shared_with_a_test_set(english, book, tmp_path, test_sentence, kept):
    sources = book(paragraphs([*tides(0, 20), test_sentence, *tides(20, 40)]))
    assert len(passages(english, tmp_path, sources, [test_sentence])) == kept


def test_a_missing_source_is_refused(english, tmp_path):
    with pytest.raises(FileNotFoundError, match="holds no text of World History"):
        passages(english, tmp_path, english("text_sources").SOURCES)


def test_a_story_needs_an_open_licence_in_its_file_and_in_the_index(english, tmp_path):
    (tmp_path / "en").mkdir()
    licences = [("CC-BY", "CC-BY"), ("CC-BY", "CC-BY-NC"), ("CC-BY-NC", "CC-BY")]
    index = ""
    for number, (own, listed) in enumerate(licences):
        story = f"# Title\n\n##\nStory {number} ends.\n\n##\n* License: [{own}]\n* Text: Anon\n"
        (tmp_path / f"en/{number}_title.md").write_text(story)
        index += f"{number} | [Title](link) | [{listed}](link)\n"
    (tmp_path / "en/README.md").write_text(index)
    readers = english("text_readers")
    assert " ".join(readers.read_storybooks(tmp_path)).split() == [
        "Story",
        "0",
        "ends.",
        readers.LOST,
    ]


def test_a_novel_loses_its_plain_text_markup_and_gives_its_speech(english, tmp_path):
    (tmp_path / "original").mkdir()
    (tmp_path / "original/7_owls.txt").write_text(
        'She woke--and _ran_. "Who is there?" she said.\n\n  A line\n  of verse.\n'
    )
    readers = english("text_readers")
    prose, *rest = readers.read_litbank(tmp_path, [7])
    assert prose.startswith("She woke—and ran.") and set(rest) == {readers.LOST}
    assert list(readers.read_litbank_speech(tmp_path, [7])) == ["Who is there?"]


def test_factbook_surnames_get_ordinary_case(english, tmp_path):
    (tmp_path / "north").mkdir()
    background = {"text": "<p>Ada MORROW led Ys &amp; Lyonesse into the UN.</p>"}
    (tmp_path / "north/ys.json").write_text(
        json.dumps({"Introduction": {"Background": background}})
    )
    readers = english("text_readers")
    text = "".join(readers.read_factbook(tmp_path))
    assert text == "Ada Morrow led Ys & Lyonesse into the UN." + readers.LOST
