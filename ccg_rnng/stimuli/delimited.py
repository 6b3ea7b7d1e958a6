"""Reading CSV and TSV files as spreadsheets, R and people write them."""

import csv
import re
from collections.abc import Collection, Sequence
from itertools import zip_longest

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli.tables import (
    NUMBER,
    TITLE_LINES,
    Cell,
    Row,
    Table,
    find_header,
    simplified,
    table_of,
)

_DELIMITERS = "\t,;"


def read_delimited(lines: Sequence[str], names: Collection[str], file: str) -> Table:
    """The table whose header has one of these names."""
    lines = [line.lstrip("\ufeff") for line in lines]  # each of several joined files has one
    delimiter, start = delimiter_and_header(lines[:TITLE_LINES], names)
    if start is None:
        return table_of(split_loosely(lines[:TITLE_LINES], delimiter), names, file)  # refuses
    if delimiter == "\t":
        rows = _tab_separated(lines, start, file)
    else:
        rows = _quoted(lines, start, delimiter, file)
    if _has_row_names(rows, lines[start]):
        rows[0].cells.insert(0, "")
    for row in rows:
        _require_width(row, len(rows[0].cells), lines[row.line - 1], delimiter, file)
    if delimiter == ";":
        _type_decimal_commas(rows[1:])
    return table_of([*split_loosely(lines[:start], delimiter), *rows], names, file)


def has_header(opening: Sequence[str], names: Collection[str]) -> bool:
    return delimiter_and_header(opening, names)[1] is not None


def delimiter_and_header(opening: Sequence[str], names: Collection[str]) -> tuple[str, int | None]:
    """The delimiter that gives the first header, and which line that is."""
    wanted = set(map(simplified, names))
    splits = {delimiter: split_loosely(opening, delimiter) for delimiter in _DELIMITERS}
    found = {d: i for d, rows in splits.items() if (i := find_header(rows, wanted)) is not None}
    if not found:
        return max(splits, key=lambda d: sum(len(row.cells) > 1 for row in splits[d])), None

    def fit(delimiter: str) -> tuple[bool, int]:
        """A sentence with commas is no header if the rows after it have fewer."""
        header, *below = (row.cells for row in splits[delimiter][found[delimiter] :] if row.filled)
        is_prose = any(cell.startswith(" ") for cell in opening[found[delimiter]].split(delimiter))
        has_rows = all(len(cells) > 1 for cells in below)
        return len(header) > 1 and has_rows and not is_prose, -found[delimiter]

    best = max(found, key=fit)
    return best, found[best]


def split_loosely(lines: Sequence[str], delimiter: str) -> list[Row]:
    """Each line on its own, whatever its faults."""
    return [
        Row(number, next(csv.reader([line[:50_000]], delimiter=delimiter, skipinitialspace=True)))
        for number, line in enumerate(lines, 1)
    ]


def _has_row_names(rows: Sequence[Row], header: str) -> bool:
    """R's `write.table` quotes the header, and gives its column of row numbers no title."""
    width = len(rows[0].cells) + 1
    are_named = (len(row.cells) == width and row.cells[0].isdecimal() for row in rows[1:])
    return header.startswith('"') and len(rows) > 1 and all(are_named)


def _type_decimal_commas(rows: Sequence[Row]) -> None:
    """A spreadsheet writes semicolons where the comma is the decimal mark."""
    for index, cells in enumerate(zip_longest(*(row.cells for row in rows), fillvalue="")):
        if all(NUMBER.fullmatch(cell) for cell in set(cells) - {"", "NA"}):
            for row, text in zip(rows, cells, strict=True):
                if "," in text:
                    row.cells[index] = cell = Cell(text)
                    cell.value = float(text.replace(",", "."))


def _require_width(row: Row, width: int, line: str, delimiter: str, file: str) -> None:
    extra = row.cells[width:]
    if any(map(str.strip, extra)) or (extra and delimiter != "\t" and f"{delimiter} " in line):
        cause = f"this row has {len(row.cells)} cells and the header has {width}"
        raise CcgRnngError(f'{cause}: put "..." around a cell with {delimiter!r}', file, row.line)


def _quoted(lines: Sequence[str], start: int, delimiter: str, file: str) -> list[Row]:
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: list[Row] = []
    line = start + 1
    try:
        for cells in reader:
            spanned = lines[line - 1 : start + reader.line_num]
            if rows and len(spanned) > 1 and _are_rows(spanned, len(rows[0].cells), delimiter):
                raise csv.Error("its quotation mark would swallow the next row")
            rows.append(Row(line, cells))
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise CcgRnngError(
            f'this row is not valid CSV ({error}): inside "...", write a quotation mark as ""',
            file,
            line,
        ) from None
    return rows


def _are_rows(lines: Sequence[str], width: int, delimiter: str) -> bool:
    """Whether the lines of a quoted cell look like rows, between two quotation marks of text."""
    if width == 1:  # there is no delimiter to go by, but nobody types a cell a word to a line
        return all(len(line.split()) == 1 for line in lines)
    between_cells = re.compile(f"{delimiter}(?! )")
    return all(len(between_cells.findall(line)) >= width - 1 for line in lines if line.strip())


def _tab_separated(lines: Sequence[str], start: int, file: str) -> list[Row]:
    """Spreadsheets quote cells in TSV; most scripts do not, and then a quotation mark is text."""
    literal = [Row(n, s.rstrip("\n").split("\t")) for n, s in enumerate(lines[start:], start + 1)]
    try:
        quoted = _quoted(lines, start, "\t", file)
    except CcgRnngError:
        return literal
    if len(quoted) < len(literal) or '"' in lines[start]:
        return quoted
    columns = zip_longest(*(row.cells for row in literal[1:]), fillvalue="")
    return literal if any(map(_quotes_are_text, columns)) else quoted


def _quotes_are_text(cells: Sequence[str]) -> bool:
    """A writer quotes all of a column's words, or only the cells that need it."""
    quoted = [cell[1:-1] for cell in cells if cell.startswith('"')]
    bare = "".join(cell for cell in cells if not cell.startswith('"') and cell != "NA")
    if not quoted or not any(map(str.isalpha, bare)) or any('""' in cell for cell in quoted):
        return False
    needs_quoting = {"\t", *(mark for mark in ",;" if mark not in bare)}
    return any(needs_quoting.isdisjoint(cell) and cell == cell.strip() != "" for cell in quoted)
