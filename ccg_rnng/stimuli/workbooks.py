"""Excel workbooks, in and out. Import this only when it is needed: openpyxl is slow to load."""

from __future__ import annotations

import datetime
import io
import math
import re
import warnings
from collections.abc import Sequence
from itertools import chain
from numbers import Real
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.utils.escape import unescape

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli.frames import is_missing
from ccg_rnng.stimuli.layout import GROUP
from ccg_rnng.stimuli.tables import Cell, Row, mostly, simplified

MAX_CELLS = 20_000_000
# Excel's own limits.
_MAX_ROWS, _MAX_CHARACTERS = 1_048_576, 32_767
# A spreadsheet keeps 15 digits of a whole number, and would drop the zeros of `007`.
_NUMBER = re.compile(r"-?(?:(?:0|[1-9]\d{0,14})(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d\d?)?", re.ASCII)
_NO_NUMBER = frozenset({"", "NA", "N/A", "#N/A", "NaN", "nan", "NULL", "."})
_TIMES = (datetime.date, datetime.time, datetime.timedelta)


def read_sheet(file: str, name: str | None) -> list[Row]:
    """A sheet's rows, less its empty columns. A merged cell is in each of its rows."""
    sheet = _choose(_load(file, data_only=False), name, file)
    filled = _filled(sheet)
    formulas = {at for at, cell in filled.items() if cell.data_type == "f"}
    saved = _load(file, data_only=True)[sheet.title] if formulas else sheet
    cells = {at: _read(saved.cell(*at), at in formulas, file) for at in filled}
    columns = sorted({column for _, column in cells})
    for merged in sheet.merged_cells.ranges:
        if cell := cells.get((merged.min_row, merged.min_col)):
            cell.is_spread = any(merged.min_col < column <= merged.max_col for column in columns)
            cells |= dict.fromkeys(merged.left, cell)
    lines = {line for line, _ in cells}
    if len(lines) * len(columns) > MAX_CELLS:
        raise CcgRnngError(f"this sheet spans over {MAX_CELLS:,} cells: save it as CSV", file)
    lines |= {line + 1 for line in lines}  # one blank row stands for each gap
    return [Row(n, [cells.get((n, column), "") for column in columns]) for n in sorted(lines)]


def _filled(sheet: Any) -> dict[tuple[int, int], Any]:
    """The cells that hold something, by row and column."""
    # Each public way through a sheet makes every cell as far as the last that has a format.
    cells = sheet._cells.items()
    return {at: cell for at, cell in cells if cell.value is not None and str(cell.value).strip()}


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
        sheets = [s for s in shown if len(_filled(s)) > 1] or book.worksheets[:1]
    else:
        sheets = [sheet for sheet in book.worksheets if sheet.title == name]
    if len(sheets) != 1:
        titles = ", ".join(sheet.title for sheet in sheets or book.worksheets)
        fault = "" if name is None else f"no sheet is named '{name}': "
        raise CcgRnngError(f"{fault}choose a sheet with --sheet: {titles}", file)
    return sheets[0]


def _read(saved: Any, is_formula: bool, file: str) -> Cell:
    """A formula gives its saved value."""
    if saved.value is None and saved.data_type == "n":
        cause = f"{saved.coordinate} is a formula with no saved value: make it text, or save "
        raise CcgRnngError(f"{cause}the workbook from a spreadsheet program", file, saved.row)
    cell = Cell("" if saved.value is None else unescape(str(saved.value)))
    cell.value, cell.number_format = "" if saved.value is None else saved.value, saved.number_format
    if saved.data_type == "e":
        cell.conversion = "an error"
    elif not isinstance(cell.value, str):
        cell.conversion = "a formula" if is_formula else _conversion(saved)
    return cell


def _conversion(saved: Any) -> str | None:
    if saved.data_type != "n":
        return "a date" if saved.is_date else "a truth value"
    # `(5)` becomes -5.
    is_plain = str(saved.value).isdecimal() and saved.number_format in ("General", "0", "@")
    return None if is_plain else "a number"


def workbook_bytes(rows: Sequence[Sequence[Any]], file: str) -> bytes:
    """A workbook in which no word is a formula. The user's cells keep their types."""
    if len(rows) > _MAX_ROWS:
        raise CcgRnngError(f"a sheet holds at most {_MAX_ROWS:,} rows: write .tsv", file)
    if any(isinstance(cell, str) and len(cell) > _MAX_CHARACTERS for cell in chain(*rows)):
        raise CcgRnngError(f"a cell holds at most {_MAX_CHARACTERS:,} characters: write .tsv", file)
    book = Workbook(write_only=True)
    sheet = book.create_sheet("surprisal")

    numeric = [_holds_numbers(str(title), cells) for title, *cells in zip(*rows, strict=True)]
    sheet.append([_written(sheet, title, is_numeric=False) for title in rows[0]])
    for row in rows[1:]:
        sheet.append([_written(sheet, *pair) for pair in zip(row, numeric, strict=True)])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def _holds_numbers(title: str, cells: Sequence[Any]) -> bool:
    """Whether cells with no type, as in CSV, are numbers, but for a few such as `timeout`."""
    untyped = [c.strip() for c in cells if isinstance(c, str) and not isinstance(c, Cell)]
    texts = [text for text in untyped if text not in _NO_NUMBER]
    if title.removeprefix("rnng_").lower() in ("word", "tokens"):
        return False
    if not texts:
        return any(isinstance(cell, Cell) for cell in cells)
    numbers = set(filter(_NUMBER.fullmatch, texts))
    has_codes = any(map(str.isdigit, "".join(set(texts) - numbers)))
    # Items 1.1 and 1.10 must stay apart.
    are_labels = GROUP.fullmatch(simplified(title)) and len({*map(float, numbers)}) < len(numbers)
    return mostly(numbers.__contains__, texts) and not (has_codes or are_labels)


def _written(sheet: Any, given: Any, is_numeric: bool) -> Any:
    value = given.value if isinstance(given, Cell) else given
    if is_numeric and isinstance(given, str) and not isinstance(given, Cell):
        if given.strip() in _NO_NUMBER:
            return None
        if _NUMBER.fullmatch(given.strip()):
            return float(given)
    if is_missing(value) or str(value) == "" or (isinstance(value, float) and math.isinf(value)):
        return None
    is_error = isinstance(given, Cell) and given.conversion == "an error"
    # Excel has no time zones.
    if is_error or (isinstance(value, (Real, *_TIMES)) and not getattr(value, "tzinfo", None)):
        if not isinstance(given, Cell):
            return value
        cell = WriteOnlyCell(sheet, value)
        cell.number_format = given.number_format
        return cell
    # `_x0041_` is how the format itself escapes a character.
    text = re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", ILLEGAL_CHARACTERS_RE.sub("", str(given)))
    cell = WriteOnlyCell(sheet, text)
    cell.data_type, cell.number_format = "s", "@"
    return cell
