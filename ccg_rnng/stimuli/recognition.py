"""Telling a table from plain text by its opening lines.

Prose has no line of column names, no column of numbers, and a space after its commas.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import islice, zip_longest

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli.delimited import delimiter_and_header, split_loosely
from ccg_rnng.stimuli.layout import GROUP, ORDER, STIMULUS_NAMES, WORD_NAMES
from ccg_rnng.stimuli.tables import NUMBER, TITLE_LINES, has_suffix, mostly, simplified
from ccg_rnng.text.characters import visible
from ccg_rnng.text.sentences import ends_with_stop, starts_upper

DELIMITED = (".csv", ".tsv")
WORKBOOKS = (".xlsx", ".xlsm")
OTHER_WORKBOOKS = (".xls", ".ods", ".numbers")

# Not the comma of `1,000`, nor one with a space after it.
_BETWEEN_CELLS = re.compile(r'\t+|(?:;|(?<!\d),|,(?!\d))(?="?\w)')
_SPACED_ID = re.compile(r"\S+; \d+; ")
_LABEL = re.compile(r'"?\w[\w.,-]*"?')


def is_plainly_table(file: str, opening: Iterable[str]) -> bool:
    r"""Whether a file is surely a table and not sentences. A workbook's lines are never read.

    >>> is_plainly_table("a.txt", ["id,sentence\n", "1,Owls hunt.\n"])
    True
    >>> is_plainly_table("a.csv", ["Ring, text, or call.\n", "1,000 owls\thunt.\n"])
    False
    """
    if has_suffix(file, *WORKBOOKS, *OTHER_WORKBOOKS):
        return True
    lines = _filled(islice(opening, TITLE_LINES))
    if len(lines) < 2:
        return False
    delimiter, start = delimiter_and_header(lines, STIMULUS_NAMES)
    if start is not None:
        header, *rows = (row.filled for row in split_loosely(lines[start:], delimiter))
        is_bare = not any(" " in title for title in header) and ", " not in lines[start]
        has_phrases = any(" " in cell for row in rows for cell in row)
        signs = _signs_of_columns(lines[start:], delimiter, STIMULUS_NAMES)
        if len(signs) > 1 or (is_bare and has_phrases and (signs or has_suffix(file, *DELIMITED))):
            return True
    # The first line may be a header of names that we do not know.
    return any(mark in lines[0] for mark in "\t,;") and all(map(_has_an_id, lines[1:]))


def is_table(opening: Sequence[str], names: Collection[str], file: str) -> bool:
    """Whether a file that is not named as a table is one. Where it could be either, refuse."""
    delimiter, start = delimiter_and_header(opening, names)
    lines = _filled(opening[start or 0 :])
    signs = _signs_of_columns(lines, delimiter, names)
    if start is not None and len(signs) > 1:
        return True
    if start is None:  # `1,000 people` opens with a number and a comma too
        has_columns = len(signs) > 1 and ("labels" in signs or delimiter == "\t")
    else:
        has_columns = bool(signs)
    has_labels = mostly(lambda s: _has_an_id(s) or (len(lines) > 1 and _has_a_label(s)), lines)
    if has_columns or has_labels or (len(lines) > 1 and _has_bare_header(lines, names)):
        raise CcgRnngError(
            "this could be a table or plain text. For a table, name its columns in a first line, "
            "such as 'condition;item;sentence', and give --column sentence. If all of each line "
            "is text, give --rows lines",
            file,
        )
    return False


def _filled(lines: Iterable[str]) -> list[str]:
    return [text for text in map(visible, lines) if text.strip()]


def _signs_of_columns(lines: Sequence[str], delimiter: str, names: Collection[str]) -> set[str]:
    if len(lines) < 2:
        return set()
    header, *rows = split_loosely(lines, delimiter)
    if len(header.filled) < 2 or 2 * sum(len(row.cells) > 1 for row in rows) <= len(rows):
        return set()
    others = set(map(simplified, header.filled)) - set(names)
    columns = zip_longest(*(row.cells for row in rows), fillvalue="")
    signs = {
        "labels": any(GROUP.fullmatch(name) or ORDER.fullmatch(name) for name in others),
        "numbers": any(map(_are_numbers, columns)),
        "no spaces": delimiter == "\t" or f"{delimiter} " not in lines[0],
    }
    return {sign for sign, is_there in signs.items() if is_there}


def _are_numbers(cells: Sequence[str]) -> bool:
    return any(cells) and all(NUMBER.fullmatch(cell.strip()) for cell in cells if cell)


def _has_an_id(line: str) -> bool:
    """As in `7,Owls hunt.`, or the Maze task's `filler;7;Owls hunt.`"""
    cells = _BETWEEN_CELLS.split(line.strip())
    has_id = any(_LABEL.fullmatch(cell) and any(map(str.isdigit, cell)) for cell in cells)
    # One tab, or one space that was forgotten, can stand beside a number in prose.
    is_row = len(cells) > 2 or any(" " in cell and starts_upper(cell) for cell in cells[1:])
    return (has_id and is_row and any(map(str.isalpha, line))) or bool(_SPACED_ID.match(line))


def _has_a_label(line: str) -> bool:
    """As in `filler;Owls hunt.` or `Owls hunt.;filler`"""
    first, *rest = _BETWEEN_CELLS.split(line.strip())
    if not rest:
        return False
    is_before = (
        _LABEL.fullmatch(first) and " " in rest[-1] and (starts_upper(rest[-1]) or ";" in line)
    )
    return bool(is_before or (ends_with_stop(first) and _LABEL.fullmatch(rest[-1])))


def _has_bare_header(lines: Sequence[str], names: Collection[str]) -> bool:
    """A list of words under its title, or a table whose columns only spaces divide."""
    titles, *rows = map(str.split, lines)
    if len(titles) == 1:
        return simplified(titles[0]) in WORD_NAMES and all(len(row) == 1 for row in rows)
    is_header = any(simplified(title) in names for title in titles)
    return is_header and all(NUMBER.fullmatch(row[0].strip('"')) for row in rows)
