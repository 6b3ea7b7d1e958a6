"""Settling which columns tell passages apart, and which gives the order of their rows.

Column names suggest one layout. It stands if no rival that the cells allow gives other values.
"""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import chain, groupby, pairwise

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli.layout import (
    CONDITION,
    GROUP,
    ITEM,
    POSITION,
    REGION,
    Layout,
)
from ccg_rnng.stimuli.passages import is_final, text_of, whole_number
from ccg_rnng.text.english import SENTENCE_OPENERS
from ccg_rnng.text.sentences import ends_with_stop, starts_lower, starts_upper

Seams = Iterator[tuple[int, str]]
"""Rows that seem not to continue the sentence that they would be read in, each with the reason."""

# Real text has odd joins too, as in `read The Hobbit`, but far fewer than this.
_ROWS_PER_ODDITY = 40


def settle_passages(stated: Layout) -> Layout:
    layout = replace(stated, group=stated.named(GROUP) if stated.group is None else stated.group)
    if stated.order is None:
        layout = replace(layout, order=_named_order(layout))
    if stated.group is None and _conditions_label_words(layout):
        layout = replace(layout, group=layout.named(ITEM))
    rivals = chain(
        _other_orders(layout) if stated.order is None and not layout.order else (),
        _other_groups(layout) if stated.group is None else (),
    )
    for rival in rivals:
        if doubt := doubt_between(layout, rival):
            raise doubt
    if stated.group is None and stated.order != ():
        _refuse_uncased_sentences(layout)
    if layout.order is None:
        _refuse_seams(layout, is_grouped=stated.group is not None)
    return layout


def doubt_between(layout: Layout, rival: Layout) -> CcgRnngError | None:
    """A refusal, if the cells allow the rival and it gives other values."""
    if not (rival.is_valid and (differing := layout.influences ^ rival.influences)):
        return None
    readings = (_described(each, min(differing)[1]) for each in (layout, rival))
    return layout.doubt(
        "this table can be read in two ways, and the values would differ", *readings
    )


def _refuse_uncased_sentences(layout: Layout) -> None:
    """A stop ends a sentence only before a capital, so text with none would be one sentence."""
    cells = layout.cells
    stops = [(a, b) for a, b in layout.links if is_final(cells[a]) and starts_lower(cells[b])]
    if stops and not any(map(starts_upper, cells)):
        a, b = min(stops)
        raise layout.table.error(
            f"'{cells[a]} {cells[b]}' would be read as one sentence, since no capital follows the "
            "stop: number the sentences in a column, and name it with --group. To read on, give "
            f"{replace(layout, order=layout.order or ())}",
            b,
        )


def _refuse_seams(layout: Layout, is_grouped: bool) -> None:
    """With nothing to number the rows, only the joins themselves can show a mistake."""
    seams = _scattered_rows(layout)
    if not is_grouped:
        seams = chain(seams, _blank_rows(layout), _odd_joins(layout), _repeated_regions(layout))
    for row, cause in seams:
        raise layout.table.error(
            f"{cause}: name every column that tells passages apart with --group, and any that "
            "numbers their rows with --order. --order none reads the rows as they are, and "
            "--rows targets reads each on its own",
            row,
        )


def _named_order(layout: Layout) -> tuple[int, ...] | None:
    for index in layout.named(POSITION):
        if any(whole_number(cell) is not None for cell in layout.table.column(index)):
            return (index,)  # and not a factor, such as `subject` or `object`
    for index in layout.named(REGION):
        labels, keys = layout.table.column(index), layout.table.keys((*(layout.group or ()), index))
        rows = [row for row, cell in enumerate(layout.cells) if cell or labels[row]]
        regions, keys = [labels[row] for row in rows], [keys[row] for row in rows]
        are_distinct = all(regions) and len(set(keys)) == len(keys)
        if None not in map(whole_number, regions):
            if are_distinct or layout.rows == "regions":
                return (index,)
        elif are_distinct and layout.group:
            return ()  # a reshaped table lists all first regions first, and is in order
    return None


def _conditions_label_words(layout: Layout) -> bool:
    """Whether positions count up through a change of condition, in the middle of a sentence."""
    by_item = replace(layout, group=layout.named(ITEM))
    if layout.is_valid or not by_item.is_valid:
        return False
    labels = layout.table.keys(layout.named(CONDITION))
    return any(labels[a] != labels[b] and starts_lower(layout.cells[b]) for a, b in by_item.links)


def _described(layout: Layout, row: int) -> tuple[Layout, str]:
    """The layout in full, and what it would read as far as a row."""
    passage = next(rows for rows in layout.passages if row in rows)
    words = text_of(layout.cells, passage[: passage.index(row) + 1]).split()
    shown = " ".join(words if len(words) < 12 else ["...", *words[-10:]])
    line, count = layout.table.rows[row].line, len(layout.passages)
    meaning = f"{count} passage(s); line {line} is the end of: {shown}"
    return replace(layout, order=layout.order or ()), meaning


def _factors(layout: Layout) -> list[int]:
    """The unused columns that have few enough values to name passages."""
    values = {index: set(layout.table.column(index)) - {""} for index in layout.unused}
    few = (index for index in values if 1 < len(values[index]) <= len(layout.cells) / 2)
    return [index for index in few if index not in layout.named(REGION)]


def _other_orders(layout: Layout) -> Iterator[Layout]:
    """A column of any name could give the positions, if it has all the numbers from 0 or 1 up."""
    for index in layout.unused:
        values = set(map(whole_number, set(layout.table.column(index))))
        if len(values) < 2 or values not in ({*range(n, n + len(values))} for n in (0, 1)):
            continue
        numbers = [whole_number(cell) or 0 for cell in layout.table.column(index)]
        groups = [layout.group or ()]
        steps = {numbers[b] - numbers[a] for rows in layout.passages for a, b in pairwise(rows)}
        if steps == {0, 1}:  # sorted by position, perhaps, with the passages dealt out like cards
            groups += [(*groups[0], i) for i in _factors(layout) if i != index]
        for rival in (replace(layout, group=group, order=(index,)) for group in groups):
            if rival.is_valid and min(map(len, rival.passages)) > 1:
                yield rival


def _other_groups(layout: Layout) -> Iterator[Layout]:
    """Conditions could label stretches of one text, and a column of any name could part two."""
    items = layout.table.keys(layout.named(ITEM))
    neighbours = pairwise(zip(layout.passages, layout.texts, strict=True))
    if layout.named(CONDITION) and any(
        items[a[0]] == items[b[0]] and len(a + b) > 2 and not _are_versions(one, other)
        for (a, one), (b, other) in neighbours
    ):
        yield replace(layout, group=layout.named(ITEM))
    firsts = [layout.table.column(i)[r[0]] for i in layout.order or () for r in layout.passages]
    if len(set(firsts)) < len(firsts):
        return  # the positions start again, and so show where each passage does
    for index in _factors(layout):
        if _could_start_passages(layout, layout.table.keys([index])):
            yield replace(layout, group=(*(layout.group or ()), index))


def _are_versions(one: str, other: str) -> bool:
    """Whether two texts begin alike, and the first is finished or they are much the same."""
    if starts_lower(other) and not starts_lower(one):
        return False
    shared = set(one.split()) & set(other.split())
    needed = 1 if starts_upper(one) else 2  # without capitals, one shared word shows little
    return ends_with_stop(one) or (not ends_with_stop(other) and len(shared) >= needed)


def _could_start_passages(layout: Layout, values: list[Hashable]) -> bool:
    """Whether a column changes at words that look as first words do, and then seldom at once."""
    starts = singles = changes = 0
    for rows in layout.passages:
        parts = [list(part) for _, part in groupby(rows, values.__getitem__)]
        first, *later = (starts_lower(layout.cells[part[0]]) for part in parts)
        changes += len(later)
        singles += sum(len(part) == 1 for part in parts)
        starts += sum(first or not is_lower for is_lower in later)
    return 2 * starts > changes and 4 * singles < changes + len(layout.passages)


def _scattered_rows(layout: Layout) -> Seams:
    keys = layout.table.keys(layout.group or ())
    for first, second in sorted(layout.links):
        if any(keys[row] != keys[first] for row in range(first, second)):
            yield second, f"the passage on line {layout.table.rows[first].line} comes again here"


def _blank_rows(layout: Layout) -> Seams:
    blocks = layout.table.blocks
    for first, second in sorted(layout.links):
        if blocks[first] != blocks[second] and starts_upper(layout.cells[second]):
            yield second, "the blank row above could part two passages"


def _odd_joins(layout: Layout) -> Seams:
    cells, links = layout.cells, layout.links
    odd = [(a, b) for a, b in links if _is_odd(cells[a].split()[-1], cells[b].split()[0])]
    # English doubles a word now and then. Rows sorted by position double nearly all of them.
    doubled = [(a, b) for a, b in links if cells[a] == cells[b]]
    odd += doubled if 3 * len(doubled) > len(links) else []
    if _ROWS_PER_ODDITY * len(odd) > len(links):
        a, b = min(odd)
        yield b, f"'{cells[a]} {cells[b]}' reads as if passages were run together or out of order"


def _is_odd(word: str, following: str) -> bool:
    """A first word with no stop before it, or a stop with no first word after it."""
    if word.isalpha():
        return following in SENTENCE_OPENERS and not (word + following).isupper()
    return word.endswith(".") and word[:-1].isalpha() and is_final(word)


def _repeated_regions(layout: Layout) -> Seams:
    """A sentence may go back to its first region's name, but not to its first two in turn."""
    for index in layout.named(REGION):
        names, title = layout.table.keys([index]), layout.table.header[index]
        for rows in layout.passages:
            turns = [(a, b) for a, b in pairwise(rows) if names[a] != names[b]]
            for into, (a, b) in pairwise(turns):
                if into in layout.links and [names[a], names[b]] == [names[i] for i in turns[0]]:
                    yield into[1], f"'{title}' starts again here, within a sentence"
