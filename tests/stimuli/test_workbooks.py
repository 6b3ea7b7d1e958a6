import datetime
import math

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.styles import Font

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli.output import write_table
from ccg_rnng.surprisal.files import surprisal_table
from tests.surprisal.bigram import Bigram


@pytest.fixture
def book(tmp_path):
    def book(*sheets, merge="", bold=""):
        made = Workbook()
        for number, rows in enumerate(sheets, 1):
            sheet = made.create_sheet(f"list {number}")
            for row in rows:
                sheet.append(row)
        for cells in merge.split():
            sheet.merge_cells(cells)
        for cell in bold.split():
            sheet[cell].font = made.worksheets[0][cell].font = Font(bold=True)
        made.save(tmp_path / "a.xlsx")

    return book


def test_a_workbook_gives_what_its_csv_gives(run, book):
    book(
        [
            ["My stimuli"],
            [],
            ["item", "word"],
            [1, "Page"],
            [1, 12],
            [],
            [2, "Go_x000D_"],
            [2, "on"],
        ]
    )
    rows, plain = run(None, "a.xlsx"), run("item,word\n1,Page\n1,12\n2,Go\n2,on\n")
    assert [row | {"word": row["word"].strip()} for row in rows] == plain


def test_a_merged_cell_is_in_each_of_its_rows(run, book):
    book([["who", "did"], ["An owl", "sat"], [None, "ran"]], merge="A2:A3")
    rows = run(None, "a.xlsx", column=["who", "did"])
    assert [row["text"] for row in rows] == ["An owl", "sat", "An owl", "ran"]


@pytest.mark.parametrize("title", ["word", "text"])
def test_a_cell_that_is_merged_within_a_passage_is_refused(run, book, title):
    rows = [[1, n, word] for n, word in enumerate(["Owls", "hunt", None, "mice."], 1)]
    book([["item", "region", title], *rows], merge="C3:C4")
    with pytest.raises(CcgRnngError, match=r"xlsx:3: 'hunt' is merged"):
        run(None, "a.xlsx")


def test_conditions_may_share_a_merged_region(run, book):
    rows = [["a", 1, "An owl"], ["b", 1, None], ["a", 2, "sat."], ["b", 2, "ran."]]
    book([["condition", "region", "text"], *rows], merge="C2:C3")
    assert [row["tokens"] for row in run(None, "a.xlsx")] == ["An owl", "An owl", "sat .", "ran ."]


def test_a_cell_that_is_merged_across_regions_is_read_once(run, book):
    book([["a", "b", "c"], ["Owls", "hunt.", None]], merge="B2:C2")
    rows = run(None, "a.xlsx", column=["a", "b", "c"])
    assert [row["tokens"] for row in rows] == ["Owls", "hunt .", ""]


def test_a_title_over_several_columns_is_refused(run, book):
    book([["sentence"], ["An owl", "sat."], ["A cat", "ran."]], merge="A1:B1")
    with pytest.raises(CcgRnngError, match=r"xlsx:1: 'sentence' is merged over several columns"):
        run(None, "a.xlsx")


def test_a_heading_among_the_stimuli_is_refused(run, book):
    book([["word", "rt"], ["Go.", 300], ["Part two"], ["Sit.", 400]], merge="A3:B3")
    with pytest.raises(CcgRnngError, match=r"xlsx:3: 'Part two' is merged across its row"):
        run(None, "a.xlsx")


def test_cells_may_be_merged_to_make_them_wider(run, book):
    book([["sentence"], ["Go on."]], merge="A1:C1 A2:C2")
    assert run(None, "a.xlsx") == run("sentence\nGo on.\n")


def test_a_header_may_be_merged_over_two_rows(run, book):
    book([["sentence", "time"], [None, "in ms"], ["Go on.", 300]], merge="A1:A2")
    assert [row["tokens"] for row in run(None, "a.xlsx")] == ["Go on ."]


def test_cells_that_have_only_a_format_change_nothing(run, book):
    book([["item", "sentence"], [1, "Go on."]], bold="XFD1048576 C900000 Z1")
    assert run(None, "a.xlsx") == run("item,sentence\n1,Go on.\n")


def test_a_note_in_the_last_column_adds_one_column(run, book):
    book([["sentence"], {"A": "Go on.", "XFD": "ask Bo"}, {"XFD": " "}])
    [row] = run(None, "a.xlsx")
    assert list(row.values())[:2] == ["Go on.", "ask Bo"]


@pytest.mark.parametrize(
    "words",
    [
        ["It", "was", 1066, "Ann", "left."],
        ["It", "was", 1066, "20 men", "left."],
        ["We", "left.", "In", 1066],
        ["it", "was", 1066, "we", "left."],
        ["See", "note", -5, "below."],
    ],
)
@pytest.mark.parametrize("keep_marks", [False, True])
def test_a_number_that_may_have_lost_a_mark_is_refused(run, book, words, keep_marks):
    book([["word"], *([word] for word in words)])
    line = next(n for n, word in enumerate(words, 2) if isinstance(word, int))
    with pytest.raises(CcgRnngError, match=rf"xlsx:{line}: .* format the column as Text"):
        run(None, "a.xlsx", keep_marks=keep_marks)
    book([["word"], *([str(word)] for word in words)])
    assert len(run(None, "a.xlsx")) == len(words)


def test_a_number_within_a_sentence_is_a_word(run, book):
    book([["word"], ["All"], [12], ["left."]])
    assert [row["tokens"] for row in run(None, "a.xlsx")] == ["All", "12", "left ."]


def test_a_workbook_with_no_header_is_told_to_add_one(run, book):
    book([["Go on."], ["Sit down."]])
    with pytest.raises(CcgRnngError, match="add a first row of names") as refusal:
        run(None, "a.xlsx")
    assert "--rows lines" not in str(refusal.value)


def saved_columns(source, count):
    write_table(surprisal_table(Bigram(), source), source.with_name("out.xlsx"))
    return list(load_workbook(source.with_name("out.xlsx")).active.columns)[:count]


def test_a_workbooks_cells_keep_their_types(tmp_path, book):
    values = ["Go on.", 2 / 3, "12", True, datetime.datetime(2021, 3, 4), datetime.time(9), "#N/A"]
    book([["sentence", *"abcdef"], values, ["Sit.", "lost", 12]])
    given = load_workbook(tmp_path / "a.xlsx").worksheets[1].columns
    for before, after in zip(given, saved_columns(tmp_path / "a.xlsx", 7), strict=True):
        assert [(c.value, c.data_type) for c in after] == [(c.value, c.data_type) for c in before]
        assert after[1].data_type == "s" or after[1].number_format == before[1].number_format


@pytest.mark.parametrize(
    ("title", "cells", "values"),
    [
        ("rt", "312.0 0.6666666666666666 -1e-05 .50", [312, 2 / 3, -1e-5, 0.5]),
        ("rt", "312 NA", [312, None]),
        ("rt", "312,5 NA 7", [312.5, None, 7]),
        ("rt", "312 timeout 290", [312, "timeout", 290]),
        ("code", "007 12 13", ["007", "12", "13"]),
        ("code", "12345678901234567 1", ["12345678901234567", "1"]),
        ("item", "1.1 1.10", ["1.1", "1.10"]),
        ("region_of_world", "NA EU", ["NA", "EU"]),
    ],
)
def test_the_numbers_of_csv_are_saved_as_numbers(tmp_path, title, cells, values):
    lines = [f"{title};sentence", *(f"{cell};Go on." for cell in cells.split())]
    (tmp_path / "a.csv").write_text("\n".join(lines))
    [(_, *saved)] = saved_columns(tmp_path / "a.csv", 1)
    assert [cell.value for cell in saved] == values


def test_one_of_several_sheets_must_be_chosen(run, book):
    book([["sentence"], ["Go."]], [["sentence"], ["Sit."]])
    with pytest.raises(CcgRnngError, match="--sheet: list 1, list 2"):
        run(None, "a.xlsx")
    with pytest.raises(CcgRnngError, match=r"no sheet is named 'list2': .* list 1, list 2"):
        run(None, "a.xlsx", sheet="list2")
    assert run(None, "a.xlsx", sheet="list 2")[0]["sentence"] == "Sit."


@pytest.mark.parametrize("value", [True, 0.05, datetime.date(2020, 1, 2), "#NAME?", "=2*3"])
def test_a_word_that_the_spreadsheet_changed_is_refused(run, book, value):
    book([["word"], ["Say"], [value]])
    with pytest.raises(CcgRnngError, match=r"a\.xlsx:3: .*[Tt]ext"):
        run(None, "a.xlsx")


def test_a_damaged_workbook_is_named(run):
    with pytest.raises(CcgRnngError, match=r"a\.xlsx: this is not a readable"):
        run("word\nGo\n", "a.xlsx")


def test_words_are_written_as_text_and_numbers_as_numbers(tmp_path, run):
    words = ["=2*3", "-ness", "@home", "#N/A", "007", "12", "TRUE"]
    rows = [[str(n), "07", word, n / 2 or math.nan] for n, word in enumerate(words)]
    write_table([["=n", "code", "word", "bits"], *rows], tmp_path / "a.xlsx")
    header, *saved = load_workbook(tmp_path / "a.xlsx").active.rows
    assert {cell.data_type for cell in [*header, *(row[2] for row in saved)]} == {"s"}
    assert [[cell.value for cell in row] for row in saved] == [
        [n, "07", word, n / 2 or None] for n, word in enumerate(words)
    ]


def test_a_failure_leaves_the_old_output(tmp_path):
    def rows():
        yield ["word"]
        raise CcgRnngError("stopped")

    (tmp_path / "a.tsv").write_text("old")
    with pytest.raises(CcgRnngError, match="stopped"):
        write_table(rows(), tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_text() == "old"
