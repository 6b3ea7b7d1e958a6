"""Settling which columns tell passages apart, and which gives the order of their rows.

Column names suggest one layout. It stands if no rival that the cells allow gives other values.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import chain, groupby, pairwise

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli.completeness import require_every_word, require_regions_once
from ccg_rnng.stimuli.layout import Suggestions, TableLayout, doubt
from ccg_rnng.stimuli.passages import Passages, keys_of, links, passages_of, text_of, whole_number
from ccg_rnng.stimuli.tables import Table
from ccg_rnng.text.english import SENTENCE_OPENERS, is_abbreviation
from ccg_rnng.text.sentences import ends_with_stop, starts_lower, starts_upper

_ADVICE = "name every column that tells passages apart with --group"
# Real text has odd joins too, as in `read The Hobbit`, but far fewer than this.
_ROWS_PER_ODDITY = 40


def infer_passages(
    table: Table, stated: TableLayout, named: Suggestions
) -> tuple[TableLayout, Passages]:
    layout, passages = _suggested(table, stated, named)
    cells = table.column(layout.column)
    joined = links(cells, passages)
    rivals = chain(
        _rival_orders(table, layout, named, passages) if stated.order is None else (),
        _rival_groups(table, layout, named, passages) if stated.group is None else (),
    )
    for rival in rivals:
        other = _if_valid(table, rival)
        if other and (differing := joined ^ links(cells, other)):
            row = min(differing)[1]
            raise doubt(
                table,
                "this table can be read in two ways, and the values would differ",
                _described(table, layout, passages, row),
                _described(table, rival, other, row),
            )
    if layout.order is None:
        _require_adjacent_rows(table, layout, joined)
    if stated.group is None and layout.order is None:
        _require_no_hidden_passages(table, layout, joined)
        require_regions_once(table, named, passages, joined)
    if stated.order is None and not layout.order:
        require_every_word(table, layout, passages)
    return layout, passages


def _described(
    table: Table, layout: TableLayout, passages: Passages, row: int
) -> tuple[TableLayout, str]:
    """The layout in full, and what it would read as far as a row."""
    passage = next(rows for rows in passages if row in rows)
    words = text_of(table.column(layout.column), passage[: passage.index(row) + 1]).split()
    shown = " ".join(words if len(words) < 12 else ["...", *words[-10:]])
    meaning = f"{len(passages)} passage(s); line {table.rows[row].line} is the end of: {shown}"
    return replace(layout, order=layout.order or ()), meaning


def _if_valid(table: Table, layout: TableLayout) -> Passages | None:
    try:
        return passages_of(table, layout)
    except CcgRnngError:
        return None


def _suggested(
    table: Table, stated: TableLayout, named: Suggestions
) -> tuple[TableLayout, Passages]:
    layout = replace(stated, group=named.group if stated.group is None else stated.group)
    if layout.order is None:
        layout = replace(layout, order=_named_order(table, layout, named))
    if stated.group is None and named.conditions and layout.order and not _if_valid(table, layout):
        # Positions that count up through a change of condition show that it labels single words.
        cells, labels = table.column(layout.column), keys_of(table, named.conditions)
        by_item = replace(layout, group=named.items)
        passages = _if_valid(table, by_item) or []
        steps = (step for rows in passages for step in pairwise(rows))
        if any(labels[a] != labels[b] and starts_lower(cells[b]) for a, b in steps):
            return by_item, passages
    return layout, passages_of(table, layout)


def _named_order(table: Table, layout: TableLayout, named: Suggestions) -> tuple[int, ...] | None:
    for index in named.positions:
        if any(whole_number(cell) is not None for cell in table.column(index)):
            return (index,)  # and not a factor, such as `subject` or `object`
    for index in named.regions:
        keys, regions = keys_of(table, layout.group or ()), table.column(index)
        are_distinct = all(regions) and len({*zip(keys, regions, strict=True)}) == len(regions)
        if all(whole_number(region) is not None for region in regions):
            if are_distinct or layout.rows == "regions":
                return (index,)
        elif are_distinct and layout.group:
            return ()  # a reshaped table lists all first regions first, and is in order
    return None


def _unused(table: Table, layout: TableLayout) -> list[int]:
    used = {layout.column, *(layout.group or ()), *(layout.order or ())}
    return [index for index in range(len(table.header)) if index not in used]


def _factors(table: Table, layout: TableLayout, named: Suggestions) -> list[int]:
    """The unused columns that have few enough values to name passages."""
    others = (index for index in _unused(table, layout) if index not in named.regions)
    return [i for i in others if 1 < len(set(table.column(i)) - {""}) <= len(table.rows) / 2]


def _could_count(cells: list[str]) -> bool:
    """Whether the values are all the whole numbers from 0 or 1 up."""
    numbers = set(map(whole_number, set(cells)))
    return len(numbers) > 1 and any(numbers == {*range(n, n + len(numbers))} for n in (0, 1))


def _rival_orders(
    table: Table, layout: TableLayout, named: Suggestions, passages: Passages
) -> Iterator[TableLayout]:
    """Layouts in which a column of an unknown name gives the positions."""
    for index in [] if layout.order else _unused(table, layout):
        if not _could_count(table.column(index)):
            continue
        numbers = [whole_number(cell) or 0 for cell in table.column(index)]
        groups = [layout.group or ()]
        steps = {numbers[b] - numbers[a] for rows in passages for a, b in pairwise(rows)}
        if steps == {0, 1}:  # sorted by position, perhaps, with the passages dealt out like cards
            groups += [(*groups[0], i) for i in _factors(table, layout, named) if i != index]
        elif steps == {1}:
            continue  # it agrees with the file's order
        for group in groups:
            rival = replace(layout, group=group, order=(index,))
            other = _if_valid(table, rival)
            if other and min(map(len, other)) > 1:
                yield rival


def _rival_groups(
    table: Table, layout: TableLayout, named: Suggestions, passages: Passages
) -> Iterator[TableLayout]:
    """Layouts without the conditions, or with a column of an unknown name."""
    cells = table.column(layout.column)
    if named.conditions and not _are_versions(cells, passages, keys_of(table, named.items)):
        yield replace(layout, group=named.items)

    for index in layout.order or ():
        if len({table.column(index)[rows[0]] for rows in passages}) < len(passages):
            return  # the positions start again, and so show where each passage does
    for index in _factors(table, layout, named):
        if _could_start_passages(cells, passages, keys_of(table, [index])):
            yield replace(layout, group=(*(layout.group or ()), index))


def _are_versions(cells: list[str], passages: Passages, items: list[Hashable]) -> bool:
    """Whether the conditions of each item are versions of one text, and not stretches of it."""
    return all(
        _are_alike(text_of(cells, first), text_of(cells, second))
        for first, second in pairwise(passages)
        if items[first[0]] == items[second[0]]
    )


def _are_alike(one: str, other: str) -> bool:
    if ends_with_stop(one):
        return starts_lower(one) or not starts_lower(other)
    words, others = one.split(), other.split()
    if ends_with_stop(other) or min(len(words), len(others)) < 2:
        return False
    shared = set(words) & set(others)
    if starts_upper(one):
        return starts_upper(other) and bool(shared)
    return words[0] == others[0] and len(shared) > 1


def _could_start_passages(cells: list[str], passages: Passages, values: list[Hashable]) -> bool:
    """Whether a column changes at words that look as first words do, and then seldom at once."""
    starts = singles = changes = 0
    for rows in passages:
        parts = [list(part) for _, part in groupby(rows, values.__getitem__)]
        changes += len(parts) - 1
        singles += sum(len(part) == 1 for part in parts)
        is_lower = starts_lower(cells[rows[0]])
        starts += sum(is_lower or not starts_lower(cells[part[0]]) for part in parts[1:])
    return 2 * starts > changes and 4 * singles < changes + len(passages)


def _require_adjacent_rows(table: Table, layout: TableLayout, joined: set[tuple[int, int]]) -> None:
    keys = keys_of(table, layout.group or ())
    for first, second in sorted(joined):
        if any(keys[row] != keys[first] for row in range(first, second)):
            cause = f"the passage on line {table.rows[first].line} comes again here"
            raise table.error(
                f"{cause}: if it goes on, give --order none; if not, {_ADVICE}", second
            )


def _require_no_hidden_passages(
    table: Table, layout: TableLayout, joined: set[tuple[int, int]]
) -> None:
    """Refuse signs of passages, or of an order, that no column accounts for."""
    cells = table.column(layout.column)
    for first, second in sorted(joined):
        if table.blocks[first] != table.blocks[second] and starts_upper(cells[second]):
            raise table.error(f"the blank row above could part two passages: {_ADVICE}", second)
    odd = sorted((a, b) for a, b in joined if _is_odd(cells[a], cells[b]))
    if _unused(table, layout) and _ROWS_PER_ODDITY * len(odd) > len(joined):
        first, second = odd[0]
        raise table.error(
            f"'{cells[first]} {cells[second]}' reads as if passages were run together or out of "
            f"order: {_ADVICE}, and any that numbers their rows with --order",
            second,
        )


def _is_odd(cell: str, following: str) -> bool:
    """Whether one sentence would hardly have these in a row: `dog dog`, `ran The` or `ran. the`."""
    word, first = cell.split()[-1], following.split()[0]
    if cell == following:
        return word.isalpha() and word not in ("had", "that")
    if word.isalpha():
        return first in SENTENCE_OPENERS
    return word.endswith(".") and word[:-1].isalpha() and not is_abbreviation(word)
