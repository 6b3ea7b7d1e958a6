"""From a table and the user's options to the layout that will be measured."""

import logging
from collections.abc import Sequence
from itertools import pairwise

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli import alterations
from ccg_rnng.stimuli.contexts import check_unread_contexts
from ccg_rnng.stimuli.inference import settle, stimulus_column
from ccg_rnng.stimuli.layout import NONE, Layout
from ccg_rnng.stimuli.marks import refuse_broken_word, refuse_marks, rewrapped
from ccg_rnng.stimuli.omissions import check_earlier_words, refuse_blank_openings
from ccg_rnng.stimuli.tables import Row, Table, unused_name
from ccg_rnng.text.sentences import sentence_spans, starts_upper

_LOG = logging.getLogger(__name__)


def plan_table(
    table: Table,
    columns: Sequence[str],
    rows: str | None,
    *,
    group: Sequence[str],
    order: Sequence[str],
    context: Sequence[str],
    keep_marks: bool,
    reads_context: bool = False,
) -> Layout:
    stimuli = [*map(table.index, columns)] or [stimulus_column(table)]
    groups, orders, contexts = (_indices(table, names) for names in (group, order, context))
    stated = Layout(table, stimuli[0], rows, groups, orders, contexts, reads_context)
    texts = [*stimuli, *(stated.context or ())]
    if len(set(texts)) < len(texts):
        raise CcgRnngError("a column is named twice in --column and --context", table.file)
    alterations.refuse_merged_columns(table, texts)
    alterations.refuse_converted(table, texts, keep_marks)
    if not keep_marks:
        refuse_marks(table, texts, are_words=len(stimuli) == 1 and _could_be_words(stated))
    if len(stimuli) > 1:
        layout = _row_for_each_region(stated, stimuli)
        _LOG.info("reading %s as --rows %s", ", ".join(f"'{c}'" for c in columns), layout.rows)
    else:
        alterations.refuse_emptied_rows(table, stated.column)
        layout = settle(stated)
        _LOG.info("reading '%s' as %s: %d passage(s)", layout.title, layout, len(layout.passages))
        if stated.context is None:
            check_unread_contexts(layout, is_stated=rows is not None)
    alterations.refuse_merged_rows(layout)
    alterations.refuse_missing_words(layout)
    alterations.refuse_lost_stops(layout, keep_marks)
    if not keep_marks:
        _refuse_broken_words(layout)
        refuse_blank_openings(layout, [*(stated.context or ()), *stimuli][0])
    if not reads_context and any(len(sentence_spans(text.split())) > 1 for text in layout.texts):
        _LOG.info("each sentence is read alone: no value depends on an earlier sentence")
    return layout


def _indices(table: Table, names: Sequence[str]) -> tuple[int, ...] | None:
    if list(names) == [NONE]:
        return ()
    return tuple(map(table.index, names)) or None


def _could_be_words(stated: Layout) -> bool:
    """Among words, `NA` and `-` may be text. Elsewhere they stand for an empty cell."""
    if stated.rows in ("words", "regions"):
        return stated.rows == "words"
    return stated.has_single_words and not stated.context


def _refuse_broken_words(layout: Layout) -> None:
    """A word may be broken within a cell, between two rows, or after its context."""
    table = layout.table
    for passage in layout.passages:
        first = table.rows[passage[0]]
        parts = [(first.line, first.cells[index]) for index in layout.context or ()]
        parts += [(table.rows[at].line, table.rows[at].cells[layout.column]) for at in passage]
        parts = [(line, text.strip()) for line, text in parts if text.strip()]
        for (line, text), (_, following) in pairwise([*parts, (0, ".")]):
            refuse_broken_word(f"{rewrapped(text)}\n{following.split()[0]}", table.file, line)


def _row_for_each_region(stated: Layout, regions: list[int]) -> Layout:
    """A table with a column for each region, reshaped so that `region` and `text` give each."""
    if stated.group or stated.order:
        raise CcgRnngError(
            "with a column for each region, a row is a passage: leave out --group and --order"
        )
    table = stated.table
    check_earlier_words(stated, regions, may_refuse=not (stated.rows or stated.context))
    cells = [cell for index in regions for cell in table.column(index) if cell]
    if stated.rows is None and all(starts_upper(cell) and " " in cell for cell in cells):
        raise stated.doubt(
            "each of these columns begins as a sentence does",
            ("--rows sentences", "each cell is a whole sentence"),
            ("--rows regions", "the cells of a row are read one after another"),
        )
    header = [*table.header, *(unused_name(name, table.header) for name in ("region", "text"))]
    rows = []
    for row in table.rows:
        rows += [Row(row.line, [*row.cells, table.header[i], row.cells[i]]) for i in regions]
        rows.append(Row(row.line, []))  # a blank row ends a passage
    long = Table(table.file, Row(0, header), rows)
    return Layout(long, len(header) - 1, stated.rows or "regions", context=stated.context)
