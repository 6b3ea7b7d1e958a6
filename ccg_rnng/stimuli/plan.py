"""From a table and the user's options to the passages that will be measured."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli.contexts import check_unread_contexts, contexts_of
from ccg_rnng.stimuli.inference import settle, stimulus_column
from ccg_rnng.stimuli.layout import NONE, TableLayout, doubt
from ccg_rnng.stimuli.marks import refuse_marks, require_typed_text
from ccg_rnng.stimuli.omissions import check_omitted_regions
from ccg_rnng.stimuli.passages import Passages, passages_of, runs, text_of
from ccg_rnng.stimuli.tables import Row, Table, unused_name
from ccg_rnng.text.sentences import sentence_spans, starts_upper

_LOG = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    table: Table
    layout: TableLayout
    passages: Passages
    contexts: list[str]
    """What is read, and not reported, before each passage."""


def plan_table(
    table: Table,
    columns: Sequence[str],
    rows: str | None,
    *,
    group: Sequence[str],
    order: Sequence[str],
    context: Sequence[str],
    keep_marks: bool,
) -> Plan:
    stimuli = [*map(table.index, columns)] or [stimulus_column(table)]
    stated = TableLayout(stimuli[0], rows, *(_indices(table, n) for n in (group, order, context)))
    texts = [*stimuli, *(stated.context or ())]
    if len(set(texts)) < len(texts):
        raise CcgRnngError("a column is named twice in --column and --context", table.file)
    require_typed_text(table, texts)
    if columns:
        check_omitted_regions(table, stimuli, stated)
    if len(stimuli) > 1:
        long, layout, passages = _row_for_each_region(table, stimuli, stated)
        _LOG.info("reading %s as --rows %s", ", ".join(f"'{c}'" for c in columns), layout.rows)
    else:
        long, (layout, passages) = table, settle(table, stated)
        _LOG.info(
            "reading '%s' as %s: %d passage(s)",
            *(table.header[layout.column], layout.options(table), len(passages)),
        )
        if stated.context is None:
            check_unread_contexts(table, layout, passages, is_stated=rows is not None)
    if not keep_marks:
        is_wordlike = not any(" " in cell for i in texts for cell in table.column(i))
        refuse_marks(table, texts, layout.rows == "words" or (is_wordlike and len(stimuli) == 1))
    contexts = contexts_of(long, layout, passages, keep_marks)
    cells = long.column(layout.column)
    if any(len(sentence_spans(text_of(cells, passage).split())) > 1 for passage in passages):
        _LOG.info("each sentence is read afresh: no value depends on an earlier sentence")
    return Plan(long, layout, passages, contexts)


def _indices(table: Table, names: Sequence[str]) -> tuple[int, ...] | None:
    if list(names) == [NONE]:
        return ()
    return tuple(map(table.index, names)) or None


def _row_for_each_region(
    table: Table, regions: list[int], stated: TableLayout
) -> tuple[Table, TableLayout, Passages]:
    """A table with a column for each region, reshaped so that `region` and `text` give each."""
    if stated.group or stated.order:
        raise CcgRnngError(
            "with a column for each region, a row is a passage: leave out --group and --order"
        )
    cells = [cell for index in regions for cell in table.column(index) if cell]
    if stated.rows is None and all(starts_upper(cell) and " " in cell for cell in cells):
        raise doubt(
            table,
            "each of these columns begins as a sentence does",
            ("--rows sentences", "each cell is a whole sentence"),
            ("--rows regions", "the cells of a row are read one after another"),
        )
    header = [*table.header, *(unused_name(name, table.header) for name in ("region", "text"))]
    rows = [
        Row(row.line, [*row.cells, table.header[index], row.cells[index]])
        for row in table.rows
        for index in regions
    ]
    long = Table(table.file, Row(0, header), rows)
    layout = TableLayout(len(header) - 1, stated.rows or "regions", context=stated.context)
    by_row = runs([row.line for row in long.rows])
    return long, layout, by_row if layout.is_running else passages_of(long, layout)
