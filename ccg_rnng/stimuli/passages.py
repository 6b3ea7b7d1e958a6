"""Which rows of a table are read as one passage, and in what order."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, groupby

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli.tables import Table
from ccg_rnng.text.english import is_abbreviation
from ccg_rnng.text.sentences import ends_with_stop, starts_lower, starts_upper

Passages = list[list[int]]
"""The indices of each passage's rows, in reading order."""

_WHOLE_NUMBER = re.compile(r"(-?\d{1,9})(?:[.,]0+)?")


def runs(keys: Sequence[Hashable]) -> Passages:
    return [list(rows) for _, rows in groupby(range(len(keys)), keys.__getitem__)]


def stretches(keys: Sequence[Hashable]) -> list[Passages]:
    """For each key, its runs of adjacent rows."""
    found = defaultdict(list)
    for rows in runs(keys):
        found[keys[rows[0]]].append(rows)
    return list(found.values())


@lru_cache(maxsize=4096)
def whole_number(cell: str) -> int | None:
    return int(match[1]) if (match := _WHOLE_NUMBER.fullmatch(cell)) else None


def text_of(cells: Sequence[str], passage: Iterable[int]) -> str:
    return " ".join(word for row in passage for word in cells[row].split())


def is_final(cell: str) -> bool:
    """Whether a cell ends in a stop, other than that of an abbreviation."""
    return ends_with_stop(cell) and not is_abbreviation(cell.split()[-1])


def in_file_order(table: Table, cells: list[str], group: Sequence[int]) -> Passages:
    """The rows of each group. With no groups, a blank row ends a passage."""
    passages: Passages = []
    for parts in stretches(table.keys(group) if group else table.blocks):
        # The same words again, further down, are a second showing and not a continuation.
        is_repeated = len({text_of(cells, rows) for rows in parts}) == 1
        passages += parts if is_repeated else [[*chain(*parts)]]
    return sorted(passages)


def in_numbered_order(
    table: Table, cells: list[str], group: Sequence[int], order: int, may_skip: bool
) -> Passages:
    """Rows may come in any order, unless positions repeat: then each passage counts up anew."""
    name, positions = table.header[order], {}
    for row, cell in enumerate(table.column(order)):
        if (position := whole_number(cell)) is not None:
            positions[row] = position
        elif cells[row]:
            cause = f"'{name}' orders the words, and is not a whole number here"
            raise table.error(f"{cause}: mend it, or give --order none", row)
    # A row with neither a word nor a number is a heading, a note or a total.
    asides = [[row] for row in range(len(cells)) if row not in positions]

    def fault(row: int, what: str) -> CcgRnngError:
        return table.error(
            f"'{name}' is {positions[row]} here, {what}: give every word a row, and name each "
            "column that tells passages apart with --group. --order none keeps the file's order",
            row,
        )

    passages: Passages = []
    for parts in stretches(table.keys(group)):
        rows = [row for row in chain(*parts) if row in positions]
        if not rows:
            continue
        if not may_skip:
            rows = _dealt_out(rows, positions, cells)
        if len({positions[row] for row in rows}) == len(rows):
            rows.sort(key=positions.__getitem__)
        first, previous = min(positions[row] for row in rows), None
        for row in rows:
            if positions[row] == first != previous:
                passages.append([row])
            elif previous is None or positions[row] <= previous:
                raise fault(row, "which is out of turn")
            elif positions[row] == previous + 1 or may_skip:
                passages[-1].append(row)
            else:
                raise fault(row, "and the word before it is missing")
            previous = positions[row]
    if late := _late_starts(cells, positions, passages, may_skip):
        raise fault(late[0], "and the words before it are missing")
    return sorted(passages + asides)


def _dealt_out(rows: list[int], positions: dict[int, int], cells: list[str]) -> list[int]:
    """Rows that give each word once for each reader, as one whole copy after another.

    A reader whose row was excluded borrows another's. A word that half or more lack may be one
    that only some conditions have, so such rows are left as they are.
    """
    words = [list(same) for _, same in groupby(rows, positions.__getitem__)]
    readers = max(map(len, words))
    if readers == 1 or not 1 < len(words) == len({positions[row] for row in rows}):
        return rows
    if any(2 * len(same) <= readers or len({cells[row] for row in same}) > 1 for same in words):
        return rows
    words.sort(key=lambda same: positions[same[0]])
    return [same[reader % len(same)] for reader in range(readers) for same in words]


def _late_starts(
    cells: list[str], positions: dict[int, int], passages: Passages, may_skip: bool
) -> list[int]:
    """The first row of each passage that has lost its beginning."""
    ends = {positions[passage[-1]] for passage in passages}
    lowest = min(positions.values(), default=0)
    first = 0 if lowest == 0 else 1
    has_capitals = any(map(starts_upper, cells))
    late = []
    for row, *_ in passages:
        is_lower = starts_lower(cells[row])
        if may_skip:
            is_late = is_lower and (has_capitals or lowest > 1)
        else:  # one count may also run through all the passages
            runs_on = positions[row] - 1 in ends and not (is_lower and has_capitals)
            is_late = not runs_on and (is_lower or positions[row] == first + 1)
        if is_late and positions[row] > first:
            late.append(row)
    return late
