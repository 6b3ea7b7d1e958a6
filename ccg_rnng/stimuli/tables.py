"""A table of stimuli: its header, which may stand below a title, and its rows."""

import logging
import re
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from unicodedata import normalize

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.text.characters import visible

TITLE_LINES = 10
"""How far down a header may be."""
NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")


class Cell(str):
    """The text of a cell that also has a type. All the rows of a merged cell hold the same one."""

    value: object = None
    number_format = "General"
    conversion: str | None = None
    """What it holds in place of text that cannot be had back, such as `a date`."""
    is_spread = False
    """Whether it is merged across several of the table's columns. Only the first holds it."""
    is_missing = False
    """Whether a data frame has no value here."""


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := visible(cell).strip())]


class Table:
    """The rows below a header, each as wide as it. Blank rows and repeated headers are left out."""

    def __init__(self, file: str, header: Row, below: Sequence[Row]) -> None:
        self.file, self.header, self.header_line = file, header.cells, header.line
        self.rows: list[Row] = []
        self.blocks: list[int] = []
        """For each row, how many gaps there are above it."""
        self.left_out: list[Row] = []
        width, titles, gaps, seen = len(self.header), header.filled, 0, []
        for row in below:
            cells = (row.cells + [""] * width)[:width]
            texts = [visible(cell).strip() for cell in cells]
            is_header = len(titles) > 1 and [*filter(None, texts)] == titles
            if any(texts) and not (is_header or _continues(header, row)):
                self.rows.append(Row(row.line, cells))
                self.blocks.append(gaps)
                seen.append(texts)
            else:
                self.left_out.append(Row(row.line, cells))
                gaps += 1
        self._columns = [list(cells) for cells in zip(*seen, strict=True)]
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
        return self._columns[index]

    def keys(self, columns: Sequence[int]) -> list[Hashable]:
        """Each row's labels in these columns. A blank continues the one above."""
        filled = []
        for cells in map(self.column, columns):
            above = ""  # NFKC makes full-width digits plain
            filled.append([above := normalize("NFKC", cell) or above for cell in cells])
        return [*zip(*filled, strict=True)] or [()] * len(self.rows)

    def error(self, cause: str, row: int) -> CcgRnngError:
        return CcgRnngError(cause, self.file, self.rows[row].line)


def _continues(header: Row, row: Row) -> bool:
    """Whether a title is merged down into this row, which is then the header's second line."""
    first = zip(header.cells, row.cells, strict=False)
    return any(title is cell and isinstance(cell, Cell) and cell for title, cell in first)


def has_suffix(file: str, *suffixes: str) -> bool:
    return file.lower().removesuffix(".gz").endswith(suffixes)


def mostly(holds: Callable[[str], object], cells: Iterable[str]) -> bool:
    """Whether something holds of over half of the cells that are not blank."""
    verdicts = [bool(holds(cell)) for cell in cells if cell]
    return 2 * sum(verdicts) > len(verdicts)


def are_phrases(cells: Sequence[str]) -> bool:
    return any(cells) and not mostly(lambda cell: len(cell.split()) == 1, cells)


def is_wording(cell: str) -> bool:
    """Words, and not a number or a code such as `s12` or `NN`."""
    is_code = " " not in cell and (any(map(str.isdigit, cell)) or cell[1:].isupper())
    return any(map(str.isalpha, cell)) and not is_code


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
        # In any other file, --rows lines would take delimiters and quoting for text, or be refused.
        could_be_text = not (has_suffix(file, ".csv", ".tsv", ".xlsx", ".xlsm") or first.line == 0)
        as_text = ". For plain text, give --rows lines" if could_be_text else ""
        raise CcgRnngError(
            f"no header names a column {wanted} ({shown}). If that line is the header, name the "
            "column of stimuli with --column, repeated if each region has a column. If not, add a "
            "first row of names, with 'sentence' or 'word' above the stimuli"
            f"{as_text}",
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
