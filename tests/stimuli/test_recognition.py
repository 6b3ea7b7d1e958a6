"""`parse` must know a table from sentences, and never take sentences for one."""

import pytest

from ccg_rnng.stimuli.recognition import is_plainly_table


def lines(text):
    return [f"{line}\n" for line in text.split(" / ")]


@pytest.mark.parametrize(
    "text",
    [
        "item,sentence / 1,Owls hunt.",
        "My items /  / Item No.;Text / 1;Owls hunt. / 2;Go.",
        'id,utterance / s1,"Well, owls hunt." / s2,Go on.',
        "sentence\tlabel / Owls hunt.\tgood",
        "sentence,label / Owls hunt.,good",
        "item\tzone\tword / 1\t1\tOwls / 1\t2\thunt.",
        "1\tOwls hunt. / 2\tMice hide.",
        "filler;1;Owls hunt. / filler;2;Mice hide.",
    ],
)
def test_a_table_is_known_under_any_name(text):
    assert is_plainly_table("<stdin>", lines(text))


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
@pytest.mark.parametrize(
    "text",
    [
        "Ring, text, or call. / Red, green, or blue.",
        "Ring,text,or call / Red,green,or blue",
        "First, list, text, or call. / Then, wait, sit, or go.",
        "1,000 owls sat. / 2,500,000 cats ran. / 3,5 Liter sind viel.",
        "In 1066, Ann left. / In 1067, Bo came. / 1068, they say, was calm.",
        "Owls\thunt mice. / 12\towls sat. / 13\tcats ran.",
        "\tOwls hunt. / \tMice hide.",
        "Yes,we did. / No,Ann did.",
        "One word; text; more / He had 2; 3; or 4.",
        "Sentence",
    ],
)
def test_sentences_are_no_table(name, text):
    assert not is_plainly_table(name, lines(text))


def test_a_name_can_settle_it():
    assert is_plainly_table("A.XLSX", map(pytest.fail, ["a workbook has no lines"]))
    assert is_plainly_table("a.csv", lines("sentence / Owls hunt."))
    assert not is_plainly_table("a.txt", lines("Text / Owls hunt."))
