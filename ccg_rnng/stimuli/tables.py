"""A table of stimuli: its header, which may stand below a title, and its rows."""

from __future__ import annotations

import logging
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.text.characters import visible

TITLE_LINES = 10
"""How far down a header may be."""
NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]
    converted: Mapping[int, str] = field(default_factory=dict)
    """What a workbook holds in place of text, such as `a date`, by column."""

    @property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := visible(cell).strip())]


class Table:
    """The rows below a header, each as wide as it. Blank rows and repeated headers are left out."""

    def __init__(self, file: str, header: Row, below: Sequence[Row]) -> None:
        self.file, self.header = file, header.cells
        self.rows: list[Row] = []
        self.blocks: list[int] = []
        """For each row, how many gaps there are above it."""
        self._columns: dict[int, list[str]] = {}
        self._labels: dict[int, list[str]] = {}
        width, titles, gaps = len(self.header), header.filled, 0
        for row in below:
            first = next((text for cell in row.cells if (text := visible(cell).strip())), None)
            if first is None or (len(titles) > 1 and first == titles[0] and row.filled == titles):
                gaps += 1
            else:
                self.rows.append(Row(row.line, (row.cells + [""] * width)[:width], row.converted))
                self.blocks.append(gaps)
        if not self.rows:
            raise CcgRnngError("this table has a header and no rows", file)

    def index(self, name: str) -> int:
        """Where the column that the user named is."""
        found = [i for i, title in enumerate(self.header) if title == name] or [
            i for i, title in enumerate(self.header) if simplified(title) == simplified(name)
        ]
        if len(found) != 1:
            fault = "more than one column is" if found else "no column is"
            raise CcgRnngError(f"{fault} named '{name}' in: {', '.join(self.header)}", self.file)
        return found[0]

    def column(self, index: int) -> list[str]:
        """The cells as a reader sees them."""
        if index not in self._columns:
            self._columns[index] = [visible(row.cells[index]).strip() for row in self.rows]
        return self._columns[index]

    def labels(self, index: int) -> list[str]:
        """The cells as names of passages. A blank continues the one above, as merged cells do."""
        if index not in self._labels:
            # NFKC makes full-width digits plain.
            cells = (unicodedata.normalize("NFKC", cell) for cell in self.column(index))
            above = ""
            self._labels[index] = [above := cell or above for cell in cells]
        return self._labels[index]

    def error(self, cause: str, row: int) -> CcgRnngError:
        return CcgRnngError(cause, self.file, self.rows[row].line)


def simplified(name: str) -> str:
    """A column's name without case or separators, so that `Item No.` is `item_no`."""
    return re.sub(r"[\W_]", "", name).casefold()


def find_header(opening: Sequence[Row], names: Collection[str]) -> int | None:
    """Which row has one of these simplified names, and only titles above it.

    A row of data can hold the word `word` too, but it has numbers, or as full a row above it.
    """
    filled = [row.filled for row in opening]
    found = []
    for index, cells in enumerate(filled):
        others = [cell for cell in cells if simplified(cell) not in names]
        if len(others) == len(cells):
            continue
        above = [row for row in filled[:index] if row]
        numbers = sum(bool(NUMBER.fullmatch(cell)) for cell in others)
        is_set_apart = not filled[index - 1] and all(
            len(row) > 1 or " " in row[0] or len(cells) > 1 for row in above
        )
        if above and (numbers or not (is_set_apart or max(map(len, above)) < len(cells))):
            continue
        if not 0 < numbers == len(others):
            found.append(index)
    # A title can hold such a name as well, but is shorter than the header below it.
    return max(found, key=lambda index: len(filled[index]), default=None)


def table_of(rows: Sequence[Row], names: Collection[str], file: str) -> Table:
    """The table whose header has one of these names."""
    start = find_header(rows[:TITLE_LINES], set(map(simplified, names)))
    if start is None:
        first = next((row for row in rows if row.filled), None)
        if first is None:
            raise CcgRnngError("this file is empty", file)
        # A title is shorter than the header, whose names are what the user needs to see.
        fullest = max([first, *rows[:TITLE_LINES]], key=lambda row: len(row.filled))
        shown = f"line {fullest.line} has: {', '.join(fullest.filled)[:200]}"
        wanted = " or ".join(f"'{name}'" for name in list(names)[:2])
        raise CcgRnngError(
            f"no header names a column {wanted} ({shown}). "
            "Name the column of stimuli with --column, repeated if each region has a column. "
            "A table needs a header; for plain text give --rows lines",
            file,
        )
    if any(row.filled for row in rows[:start]):
        logging.getLogger(__name__).info("%s: the table starts on line %d", file, rows[start].line)
    return Table(file, rows[start], rows[start + 1 :])


def unused_name(name: str, header: Collection[str]) -> str:
    """What to call a column that is added to this header."""
    while name in header:
        name = f"rnng_{name}"
    return name
