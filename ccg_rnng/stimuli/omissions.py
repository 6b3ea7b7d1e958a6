"""Regions that have a column each, and that the user's options leave out.

Whoever wants only the critical region is apt to name only its column. It would be read without the
words before it, and conditions that differ only in those would seem to have no effect.
"""

import logging
import shlex
from collections.abc import Callable, Sequence

from ccg_rnng.stimuli.layout import TableLayout, doubt, suggestions
from ccg_rnng.stimuli.tables import Table
from ccg_rnng.text.sentences import ends_with_stop, starts_lower, starts_upper


def check_omitted_regions(table: Table, stimuli: Sequence[int], stated: TableLayout) -> None:
    """Refuse to leave out earlier words of the sentence. If the layout is stated, only warn."""
    named = suggestions(table, stated.column)
    is_numbered = bool(named.positions or named.regions)
    could_run_on = stated.is_running or stated.group or stated.order or is_numbered
    if stated.context == () or (len(stimuli) == 1 and could_run_on):
        return
    read = [*(stated.context or ()), *stimuli]
    unread = [
        index
        for index in range(max(read))
        if index not in (*read, *named.conditions) and _mostly(_is_region, table.column(index))
    ]
    before = _beginning(table, read, [index for index in unread if index < min(read)])
    between = [index for index in unread if index > min(read)]
    if not (before or between):
        return
    titles = ", ".join(f"'{table.header[index]}'" for index in [*before, *between])
    cause = f"{titles} could hold earlier words of the sentence, and would not be read"
    if stated.rows or stated.context:
        logging.getLogger(__name__).warning("%s", cause)
        return
    if between:
        whole = sorted([*before, *between, *read])
        options = shlex.join(word for i in whole for word in ("--column", table.header[i]))
        reading: tuple[TableLayout | str, str] = (options, "every region is read, in this order")
    else:
        rows = "targets" if len(stimuli) == 1 else None
        reading = (TableLayout(stated.column, rows, context=tuple(before)), "they are read first")
    raise doubt(table, cause, reading, ("--context none", "they are no part of the text"))


def _beginning(table: Table, read: Sequence[int], unread: Sequence[int]) -> list[int]:
    """If what is read starts in mid-sentence, the unread columns from the one that starts it."""
    texts = [" ".join(filter(None, cells)) for cells in zip(*map(table.column, read), strict=True)]
    # One column can also be running text, a word to a row, in which only a few have capitals.
    is_alone = len(read) == 1
    if not _mostly(starts_lower, texts) or (is_alone and any(map(starts_upper, texts))):
        return []
    for index in unread:
        cells = table.column(index)
        copies = sum(f" {text} " in f" {cell} " for cell, text in zip(cells, texts, strict=True))
        is_phrase = _mostly(lambda cell: " " in cell, cells)
        is_start = _mostly(starts_upper, cells) and (is_phrase or not is_alone)
        if is_start and 2 * copies <= len(cells):
            return [later for later in unread if later >= index]
    return []


def _is_region(cell: str) -> bool:
    """Words that could go on: not a number, a code such as `s12` or `NN`, or a whole sentence."""
    is_code = " " not in cell and (any(map(str.isdigit, cell)) or cell[1:].isupper())
    return any(map(str.isalpha, cell)) and not (is_code or ends_with_stop(cell))


def _mostly(holds: Callable[[str], bool], cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return 2 * sum(map(holds, filled)) > len(filled)
