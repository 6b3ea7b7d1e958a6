"""Stimuli that a spreadsheet, or pandas, has made into something other than what was typed."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli.layout import Layout
from ccg_rnng.stimuli.tables import Cell, Row, Table, mostly
from ccg_rnng.text.english import SENTENCE_OPENERS
from ccg_rnng.text.sentences import ends_with_stop, starts_lower, starts_upper

_ERROR = re.compile(r"#(?:NAME\?|N/A|REF!|VALUE!|DIV/0!|NUM!|ERROR!)|Err:\d+")
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
# What becomes of `true`, `1/2`, a long number, `5:30` and `5%` when they are saved as CSV.
_SAVED = re.compile(
    rf"TRUE|FALSE|\d\d?-{_MONTH}|{_MONTH}-\d\d|\d(?:\.\d+)?E\+\d\d"
    r"|\d\d?:\d\d:00(?: [AP]M)?|\d+\.00%"
)
_RETYPE = "format the column as Text, and type it again"
_AS_SEEN = "If participants saw it so, give --keep-marks"


def refuse_converted(table: Table, columns: Sequence[int], keep_marks: bool) -> None:
    """A spreadsheet turns `true`, `5%` and `-ish` into values that do not say what was typed."""
    for column in columns:
        title, texts = table.header[column], table.column(column)
        may_be_typed = keep_marks or mostly(str.isupper, filter(str.isalpha, texts))
        for at, (row, text) in enumerate(zip(table.rows, texts, strict=True)):
            cell = row.cells[column]
            kind = cell.conversion if isinstance(cell, Cell) else None
            if _ERROR.fullmatch(text):
                kind = "an error"
            if kind:
                cause = f"'{title}' has become {kind} here ({text})"
                raise table.error(f"{cause}: {_RETYPE}", at)
            if not may_be_typed and _SAVED.fullmatch(text):
                cause = f"a spreadsheet seems to have changed '{title}' here ({text})"
                raise table.error(f"{cause}: {_RETYPE}. {_AS_SEEN}", at)


def refuse_lost_stops(layout: Layout, keep_marks: bool) -> None:
    """A spreadsheet takes `1990.` for the number 1990, and two sentences would be read as one."""
    cells = layout.cells
    has_stops, has_capitals = any(map(ends_with_stop, cells)), any(map(starts_upper, cells))
    others_end = mostly(ends_with_stop, layout.texts)
    for passage in layout.passages:
        rows = [row for row in passage if cells[row]]
        for row, after in zip(rows, [*(cells[row] for row in rows[1:]), ""], strict=False):
            if not cells[row].isdecimal():
                continue
            cell = layout.table.rows[row].cells[layout.column]
            cause = f"a spreadsheet may have made the number {cell} of '{cell}.' here: {_RETYPE}"
            if not isinstance(cell, Cell):
                # CSV does not say what was a number, so it takes a surer sign than a capital.
                has_ended = after.split()[0] in SENTENCE_OPENERS if after else others_end
                if has_ended and not keep_marks:
                    raise layout.table.error(f"{cause}. {_AS_SEEN}", row)
            elif not isinstance(cell.value, str):
                # A missing capital shows nothing in text that has stops and no capitals at all.
                goes_on = starts_lower(after) and (has_capitals or not has_stops)
                is_punctuated = not any(map(str.isalnum, after))
                may_have_ended = not (goes_on or is_punctuated) if after else has_stops
                if may_have_ended:
                    raise layout.table.error(cause, row)


def refuse_merged_rows(layout: Layout) -> None:
    """A merged cell counts in each of its rows, which is wrong if they are read in turn."""
    for rows in layout.passages:
        cells = [layout.table.rows[row].cells[layout.column] for row in rows]
        for row, (cell, following) in zip(rows, pairwise(cells), strict=False):
            if isinstance(cell, Cell) and cell is following and layout.cells[row]:
                raise layout.table.error(
                    f"'{layout.cells[row]}' is merged over rows of one passage, and would be read "
                    "twice: unmerge it, and leave it in the row that should get its values",
                    row,
                )


def refuse_merged_columns(table: Table, columns: Sequence[int]) -> None:
    """A title over several columns names only the first, and a heading would be read as text."""
    for column in columns:
        title = table.header[column]
        if isinstance(title, Cell) and title.is_spread:
            cause = f"'{title}' is merged over several columns, and only the first would be read: "
            cause += "give each a name of its own, and repeat --column"
            raise CcgRnngError(cause, table.file, table.header_line)
        for at, row in enumerate(table.rows):
            cell = row.cells[column]
            if isinstance(cell, Cell) and cell.is_spread and len(row.filled) == 1:
                cause = f"'{cell}' is merged across its row, as a heading is: delete it, or "
                raise table.error(f"{cause}unmerge it if it is a stimulus", at)


def refuse_missing_words(layout: Layout) -> None:
    """pandas reads the words `None`, `null` and `NA` as missing values."""
    if layout.rows == "words":
        _refuse_missing(layout.table, layout.table.rows, layout.column)


def refuse_emptied_rows(table: Table, column: int) -> None:
    """Only another column that all stimuli fill shows that a row with no value is a gap."""
    if not any(all(table.column(i)) for i in range(len(table.header)) if i != column):
        _refuse_missing(table, table.left_out, column)


def _refuse_missing(table: Table, rows: Sequence[Row], column: int) -> None:
    for row in rows:
        if isinstance(cell := row.cells[column], Cell) and cell.is_missing:
            raise CcgRnngError(
                f"'{table.header[column]}' is missing here, as pandas makes words such as 'None': "
                "read the file with keep_default_na=False, or make the cell an empty string",
                table.file,
                row.line,
            )
