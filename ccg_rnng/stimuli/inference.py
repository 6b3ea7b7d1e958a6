"""Settling what the user has not said of a table: its stimuli, what a row is, and any context.

A wrong guess would give wrong numbers that look right, so each doubt is a refusal.
"""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli.grouping import infer_passages
from ccg_rnng.stimuli.layout import (
    SENTENCE_NAMES,
    TARGET_NAME,
    WORD_NAMES,
    Suggestions,
    TableLayout,
    doubt,
    suggestions,
)
from ccg_rnng.stimuli.passages import Passages, keys_of, passages_of, runs, text_of
from ccg_rnng.stimuli.tables import Table, simplified
from ccg_rnng.text.sentences import ends_with_stop, starts_lower, starts_upper

_RUNNING = "the rows of a passage are read one after another"
_WITH_CONTEXT = ("--context NAME", "each row is read after the text in another column")
_WIDE = ("--column NAME --column NAME ...", "a row is a passage, with a column for each region")


def stimulus_column(table: Table) -> int:
    names = [simplified(title) for title in table.header]
    words = [i for i, name in enumerate(names) if name in WORD_NAMES]
    sentences = [i for i, name in enumerate(names) if name in SENTENCE_NAMES]
    # Beside a column of words, `sentence` usually holds a number.
    found = words + [i for i in sentences if _are_phrases(table.column(i))] or sentences
    if len(found) > 1:
        titles = " and ".join(f"'{table.header[i]}'" for i in found)
        raise CcgRnngError(f"{titles} could each be the stimuli: choose with --column", table.file)
    # Codes such as `s12`, or the names of files, stand for stimuli that are elsewhere.
    if all(_is_code(cell) for cell in table.column(found[0]) if cell):
        cause = f"'{table.header[found[0]]}' holds no words: name the stimuli with --column"
        raise CcgRnngError(cause, table.file)
    return found[0]


def settle(table: Table, stated: TableLayout) -> tuple[TableLayout, Passages]:
    """The whole layout, and the passages that it gives."""
    named = suggestions(table, stated.column)
    layout = replace(stated, rows=stated.rows or _kind_of_row(table, stated, named))
    is_grouped = stated.group is not None or stated.order is not None
    if is_grouped and not layout.is_running:
        raise CcgRnngError("--group and --order need --rows words or --rows regions")
    if layout.context and layout.is_running and not is_grouped:
        _require_rows_alone(table, layout, named)
        layout = replace(layout, rows="targets")

    if layout.is_running:
        layout, passages = infer_passages(table, layout, named)
    else:
        passages = passages_of(table, layout)
    passages_are_inferred = layout.is_running and not is_grouped
    if stated.context is None and (stated.rows is None or passages_are_inferred):
        _require_no_context(table, layout, named, passages)
    if stated.rows is None and layout.rows == "sentences" and stated.context is None:
        _require_no_targets(table, layout)
    if passages_are_inferred:
        _require_running_text(table, layout, named, passages)
    return layout, passages


def _is_code(cell: str) -> bool:
    return " " not in cell and any(map(str.isdigit, cell))


def _are_phrases(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return 2 * sum(len(cell.split()) > 1 for cell in filled) >= len(filled) > 0


def _kind_of_row(table: Table, layout: TableLayout, named: Suggestions) -> str:
    name = simplified(table.header[layout.column])
    cells = [cell for cell in table.column(layout.column) if cell]
    are_phrases = _are_phrases(cells)
    has_regions = bool(named.regions) and any(" " in cell for cell in cells)
    running = "regions" if are_phrases or has_regions else "words"
    if name in WORD_NAMES:
        return "words"
    if layout.group or layout.order:
        return running
    if all(map(ends_with_stop, cells)) and (are_phrases or name in SENTENCE_NAMES):
        return "sentences"
    if layout.context or not (are_phrases or name.startswith("sentence")):
        return running
    # A column named `region` can also say where a whole sentence's critical word is.
    are_parts = any(map(starts_lower, cells)) and 2 * sum(map(ends_with_stop, cells)) <= len(cells)
    if named.regions and (are_parts or _runs_on(cells)):
        return "regions"
    if _are_sentences(table, layout.column, named):
        return "sentences"
    raise doubt(
        table,
        f"the rows of '{table.header[layout.column]}' could be whole sentences or parts of them",
        (replace(layout, rows="sentences"), "each row is a whole sentence"),
        (replace(layout, rows=running, group=named.group), _RUNNING),
        _WITH_CONTEXT,
        _WIDE,
    )


def _runs_on(cells: Sequence[str]) -> bool:
    """Whether some cell with no stop is followed by one with no capital."""
    return any(not ends_with_stop(a) and not starts_upper(b) for a, b in pairwise(cells))


def _are_sentences(table: Table, column: int, named: Suggestions) -> bool:
    """Whether rows that do not all end in a stop are whole sentences all the same."""
    cells = [cell for cell in table.column(column) if cell]
    capitals = sum(starts_upper(cell) and not cell.isupper() for cell in cells)
    stops = sum(map(ends_with_stop, cells))
    lower = any(map(starts_lower, cells))
    if 2 * stops > len(cells) and (not _runs_on(cells) or (capitals and not lower)):
        return True

    is_numbered = bool(named.regions or named.positions)
    has_own_keys = len(set(keys_of(table, named.group))) == len(table.rows)
    if capitals:
        return not lower and (has_own_keys or not (is_numbered or _leads_on(table, column, named)))
    # The text itself tells nothing, so no other column may suggest that rows belong together.
    is_named = simplified(table.header[column]) in SENTENCE_NAMES
    stands_alone = len(table.header) == 1 or (has_own_keys and not is_numbered)
    if stops or not all(" " in cell for cell in cells):
        return False
    return stands_alone and (is_named or not _has_other_text(table, column, named))


def _leads_on(table: Table, column: int, named: Suggestions) -> bool:
    """Whether a row could run into the next of its item, though that starts with a name."""
    cells = table.column(column)
    return bool(named.group) and any(
        not ends_with_stop(cells[a]) and (ends_with_stop(cells[b]) or " " not in cells[a])
        for rows in runs(keys_of(table, named.group))
        for a, b in pairwise(row for row in rows if cells[row])
    )


def _has_other_text(table: Table, column: int, named: Suggestions) -> bool:
    others = set(range(len(table.header))) - {column, *named.group, *named.regions}
    return any(cell[:2].isalpha() and cell != "NA" for i in others for cell in table.column(i))


def _require_rows_alone(table: Table, layout: TableLayout, named: Suggestions) -> None:
    """Rows that share a context are rival targets, unless they look like one text."""
    cells, context = table.column(layout.column), layout.context or ()
    counts = [table.column(index) for index in (*named.positions, *named.regions)]
    for rows in runs(keys_of(table, (*named.group, *context))):
        is_numbered = any(len({count[row] for row in rows}) > 1 for count in counts)
        ends_once = ends_with_stop(cells[rows[-1]]) and not ends_with_stop(cells[rows[0]])
        lacks_context = not any(table.column(index)[rows[-1]] for index in context)
        if len(rows) > 1 and (is_numbered or ends_once or lacks_context):
            raise doubt(
                table,
                f"the rows from line {table.rows[rows[0]].line} may share a context",
                (replace(layout, rows="targets"), "each row comes straight after its own context"),
                (replace(layout, group=named.group or context), f"{_RUNNING}, after its context"),
            )


def _require_no_context(
    table: Table, layout: TableLayout, named: Suggestions, passages: Passages
) -> None:
    """Refuse if another column could hold the words that come before the stimuli."""
    texts = [text_of(table.column(layout.column), passage) for passage in passages]
    used = {layout.column, *named.conditions, *(layout.group or ())}
    for index in sorted(set(range(len(table.header))) - used):
        cells = table.column(index)
        is_named = index in named.contexts and any(" " in cell for cell in cells)
        opens_sentences = not layout.is_running and all(map(str.istitle, cells))
        if not (is_named or opens_sentences or _are_phrases(cells)):
            continue
        for rows, text in zip(passages, texts, strict=True):
            before = " ".join(cells[rows[0]].split())
            # A copy of the stimulus is no context, and a whole sentence would change no value.
            if before.startswith(text) or (ends_with_stop(before) and not starts_lower(text)):
                continue
            leads_in = before and (is_named or before.endswith(",") or starts_lower(text))
            if leads_in or (layout.is_running and len({cells[row] for row in rows}) == len(rows)):
                alone = "targets" if layout.is_running else layout.rows
                raise doubt(
                    table,
                    f"'{table.header[index]}' could hold the words before the stimuli",
                    (TableLayout(layout.column, alone, context=(index,)), "each row follows them"),
                    _WIDE,
                    (f"{layout.options(table)} --context none", "it is no part of the text"),
                )


def _require_no_targets(table: Table, layout: TableLayout) -> None:
    """Refuse sentences that are only frames, with their endings in another column."""
    frames = table.column(layout.column)
    if any(map(ends_with_stop, frames)):
        return
    for index, title in enumerate(table.header):
        pairs = zip(table.column(index), frames, strict=True)
        are_new = (starts_lower(cell) and cell not in frame for cell, frame in pairs)
        if TARGET_NAME.fullmatch(simplified(title)) and 2 * sum(are_new) > len(frames):
            targets = TableLayout(index, "targets", context=(layout.column,))
            raise doubt(
                table,
                f"'{title}' could hold the words that follow '{table.header[layout.column]}'",
                (f"--column {shlex.quote(title)} {targets.options(table)}", "it is the stimulus"),
                (layout, "it is no part of the text"),
            )


def _require_running_text(
    table: Table, layout: TableLayout, named: Suggestions, passages: Passages
) -> None:
    """Refuse what could as well be a list of separate words, or rows out of order."""
    cells = table.column(layout.column)
    are_single = len(cells) > 1 and 2 * sum(len(rows) == 1 for rows in passages) > len(cells)
    if are_single or (not layout.order and _could_be_a_list(table, layout, named, passages)):
        running = replace(layout, group=() if are_single else layout.group, order=())
        raise doubt(
            table,
            f"'{table.header[layout.column]}' does not read as running text",
            (replace(layout, rows="targets"), "each row is read on its own"),
            _WITH_CONTEXT,
            _WIDE,
            (running, f"{_RUNNING}; or name other columns with these options"),
        )


def _could_be_a_list(
    table: Table, layout: TableLayout, named: Suggestions, passages: Passages
) -> bool:
    cells, group = table.column(layout.column), layout.group or ()
    if len(cells) > 1 and all(cell.istitle() and cell.isalpha() for cell in cells):
        return True
    if len(table.header) == len(group) + 1:
        return False  # no other column could say more
    has_capitals = any(starts_upper(cell) and not cell.isupper() for cell in cells)
    starts_late = any(starts_lower(text_of(cells, rows)) for rows in passages)
    if group:
        return starts_late and (has_capitals or _has_other_text(table, layout.column, named))
    return starts_late or not (has_capitals or any(map(ends_with_stop, cells)))
