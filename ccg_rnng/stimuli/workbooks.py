"""Excel workbooks, in and out. Import this only when it is needed: openpyxl is slow to load."""

from __future__ import annotations

import io
import math
import re
import warnings
from collections.abc import Sequence
from itertools import chain
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.utils.escape import unescape

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli.tables import NUMBER, Row

MAX_CELLS = 20_000_000
# Excel's own limits.
_MAX_ROWS, _MAX_CHARACTERS = 1_048_576, 32_767


def read_sheet(file: str, name: str | None) -> list[Row]:
    """A sheet's rows. A formula gives its value, and a merged cell is in each of its rows."""
    sheet = _choose(_load(file, data_only=False), name, file)
    if sheet.max_row * sheet.max_column > MAX_CELLS:
        raise CcgRnngError(f"this sheet spans over {MAX_CELLS:,} cells: save it as CSV", file)
    formulas = [cell.coordinate for cell in chain(*sheet.rows) if cell.data_type == "f"]
    if formulas:
        sheet = _load(file, data_only=True)[sheet.title]
    for cell in map(sheet.__getitem__, formulas):
        if cell.value is None and cell.data_type == "n":
            cause = f"{cell.coordinate} is a formula with no saved value: make it text, or save "
            raise CcgRnngError(f"{cause}the workbook from a spreadsheet program", file, cell.row)

    grid = [list(cells) for cells in sheet.rows]
    for merged in sheet.merged_cells.ranges:
        for cells in grid[merged.min_row : merged.max_row]:
            cells[merged.min_col - 1] = grid[merged.min_row - 1][merged.min_col - 1]
    computed = set(formulas)
    return [
        Row(
            number,
            [_text(cell.value) for cell in cells],
            {i: kind for i, cell in enumerate(cells) if (kind := _conversion(cell, computed))},
        )
        for number, cells in enumerate(grid, 1)
    ]


def _load(file: str, data_only: bool) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and charts that it leaves out
            return load_workbook(file, data_only=data_only)
    except OSError as error:
        raise CcgRnngError(str(error.strerror or error).lower(), file) from error
    except Exception as error:  # a damaged file raises whatever its zip or XML reader does
        raise CcgRnngError(f"this is not a readable .xlsx workbook ({error})", file) from error


def _choose(book: Any, name: str | None, file: str) -> Any:
    if name is None:
        shown = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
        sheets = [s for s in shown if s.dimensions != "A1:A1"] or book.worksheets[:1]
    else:
        sheets = [sheet for sheet in book.worksheets if sheet.title == name]
    if len(sheets) != 1:
        titles = ", ".join(sheet.title for sheet in sheets or book.worksheets)
        fault = "" if name is None else f"no sheet is named '{name}': "
        raise CcgRnngError(f"{fault}choose a sheet with --sheet: {titles}", file)
    return sheets[0]


def _text(value: object) -> str:
    return "" if value is None else str(unescape(str(value)))


def _conversion(cell: Any, formulas: set[str]) -> str | None:
    """What the spreadsheet made of the typed text, if that text cannot be had back."""
    if cell.value is None or isinstance(cell.value, str):
        return None
    if cell.coordinate in formulas:
        return "a formula"
    if cell.data_type == "n":
        is_plain = isinstance(cell.value, int) and cell.number_format in ("General", "0", "@")
        return None if is_plain else "a number"
    return "a date" if cell.is_date else "a truth value"


def workbook_bytes(rows: Sequence[Sequence[Any]], file: str) -> bytes:
    """A workbook in which no word is a formula. Columns of plain numbers stay numbers."""
    if len(rows) > _MAX_ROWS:
        raise CcgRnngError(f"a sheet holds at most {_MAX_ROWS:,} rows: write .tsv", file)
    if any(isinstance(cell, str) and len(cell) > _MAX_CHARACTERS for cell in chain(*rows)):
        raise CcgRnngError(f"a cell holds at most {_MAX_CHARACTERS:,} characters: write .tsv", file)
    book = Workbook(write_only=True)
    sheet = book.create_sheet("surprisal")

    def cell_of(value: Any, is_numeric: bool) -> Any:
        if not isinstance(value, str):
            return value if math.isfinite(value) else None
        if not value or is_numeric:
            return float(value) if value else None
        # `_x0041_` is how the format itself escapes a character.
        text = re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", ILLEGAL_CHARACTERS_RE.sub("", value))
        cell = WriteOnlyCell(sheet, text)
        cell.data_type, cell.number_format = "s", "@"
        return cell

    numeric = [_holds_numbers(title, cells) for title, *cells in zip(*rows, strict=True)]
    sheet.append([cell_of(title, False) for title in rows[0]])
    for row in rows[1:]:
        sheet.append(list(map(cell_of, row, numeric)))
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def _holds_numbers(title: str, cells: Sequence[Any]) -> bool:
    """Whether every cell would read the same as a number, which `007` would not."""
    texts = {cell for cell in cells if isinstance(cell, str) and cell}
    return title.removeprefix("rnng_").lower() not in ("word", "tokens") and all(
        NUMBER.fullmatch(text) and "," not in text and f"{float(text):.15g}" == text
        for text in texts
    )
