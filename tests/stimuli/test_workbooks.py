import datetime
import math

import pytest
from openpyxl import Workbook, load_workbook

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli.output import write_table


@pytest.fixture
def book(tmp_path):
    def book(*sheets, merge=None):
        made = Workbook()
        for number, rows in enumerate(sheets, 1):
            sheet = made.create_sheet(f"list {number}")
            for row in rows:
                sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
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
