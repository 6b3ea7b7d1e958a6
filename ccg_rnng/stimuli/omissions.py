"""Words of the sentence that stand in other columns, and that a layout would leave unread.

Whoever wants only the critical region is apt to name only its column. It would be read without the
words before it, and conditions that differ only in those would seem to have no effect.
"""

import logging
import re
import shlex
from collections.abc import Sequence

from ccg_rnng.stimuli.layout import CONDITION, CONTEXT, TARGET, WIDE, Layout
from ccg_rnng.stimuli.tables import is_wording, mostly
from ccg_rnng.text.sentences import ends_with_stop, starts_lower, starts_upper

_WORD = re.compile(r"\w+")
_UNRELATED = "it is no part of the text"


def check_earlier_words(layout: Layout, stimuli: Sequence[int], may_refuse: bool) -> None:
    """Refuse, or warn of, a column that opens the sentence and any regions that are passed over."""
    if layout.context == ():
        return
    table, read = layout.table, [*(layout.context or ()), *stimuli]
    # A column with no title holds stray notes.
    titled = (i for i in layout.unused if table.header[i] or i < max(read))
    unread = [i for i in titled if i not in (*read, *layout.named(CONDITION))]
    # Whoever names several columns of a row has seen those to their right.
    near = (i for i in unread if len(read) == 1 or i < min(read))
    openers = (i for i in near if _opens(layout, i, read))
    opening = sorted(openers, key=lambda i: mostly(ends_with_stop, table.column(i)))[:1]
    passed = [i for i in unread if min(opening + read) < i < max(read)]
    omitted = opening + [i for i in passed if mostly(_is_region, table.column(i))]
    if not omitted:
        return
    titles = ", ".join(f"'{table.header[index]}'" for index in omitted)
    cause = f"{titles} could hold earlier words of the sentence, and would not be read"
    if not may_refuse:
        logging.getLogger(__name__).warning("%s", cause)
        return
    alone = "targets" if layout.is_running else layout.rows
    options = str(Layout(table, layout.column, alone, context=tuple(omitted)))
    if len(read) > 1 and max(omitted) > min(read):
        options = shlex.join(
            w for i in sorted(omitted + read) for w in ("--column", table.header[i])
        )
    without = f"{layout} --context none".strip()
    raise layout.doubt(cause, (options, "those words are read too"), WIDE, (without, _UNRELATED))


def _opens(layout: Layout, index: int, read: Sequence[int]) -> bool:
    """Whether a column could hold the words that come before those that are read."""
    cells, columns = layout.table.column(index), [*map(layout.table.column, read)]
    has_phrases = any(" " in cell for cell in cells)
    is_named = has_phrases and index in layout.named(CONTEXT)
    are_first_words = not layout.is_running and mostly(str.istitle, cells)
    if not (is_named or ((are_first_words or has_phrases) and mostly(is_wording, cells))):
        return False
    for rows in layout.passages:
        before = " ".join(cells[rows[0]].split())
        text = " ".join(word for row in rows for column in columns for word in column[row].split())
        # A copy of the stimulus is no context, and a whole sentence would change no value.
        is_copy = before.startswith(text) or (len(read) > 1 and f" {text}" in before)
        if is_copy or (ends_with_stop(before) and (len(read) > 1 or not starts_lower(text))):
            continue
        leads_in = before and (is_named or before.endswith(",") or starts_lower(text))
        if leads_in or (layout.is_running and len({cells[row] for row in rows}) == len(rows)):
            return True
    return False


def _is_region(cell: str) -> bool:
    return is_wording(cell) and not ends_with_stop(cell)


def refuse_blank_openings(layout: Layout, column: int) -> None:
    """People leave blank what is the same as above, and the sentence would lose its beginning."""
    table, above = layout.table, ""
    for rows, text in zip(layout.passages, layout.texts, strict=True):
        opening = table.column(column)[rows[0]]
        contexts = (table.column(index)[rows[0]] for index in layout.context or ())
        is_cut = not opening and starts_lower(" ".join([*contexts, text]))
        if is_cut and starts_upper(above) and not ends_with_stop(above):
            raise table.error(
                f"'{table.header[column]}' is blank here, so '{text}' would be read without it: "
                "fill it in. If nothing came before, give --keep-marks",
                rows[0],
            )
        above = opening or above


def refuse_frames(layout: Layout) -> None:
    """Sentences with no stops may be only frames, with their endings in another column."""
    table, frames = layout.table, layout.cells
    for index in () if any(map(ends_with_stop, frames)) else layout.named(TARGET):
        pairs, title = zip(table.column(index), frames, strict=True), table.header[index]
        if 2 * sum(starts_lower(cell) and cell not in frame for cell, frame in pairs) > len(frames):
            targets = Layout(table, index, "targets", context=(layout.column,))
            raise layout.doubt(
                f"'{title}' could hold the words that follow '{layout.title}'",
                (f"--column {shlex.quote(title)} {targets}", "it is the stimulus"),
                (layout, _UNRELATED),
            )


def refuse_skipped_words(layout: Layout) -> None:
    """A sentence beside its words shows if some have no row, as after excluding outliers."""
    for index in set(range(len(layout.table.header))) - {layout.column, *(layout.context or ())}:
        beside, title = layout.table.column(index), layout.table.header[index]
        for rows, text in zip(layout.passages, layout.texts, strict=True):
            if " " not in beside[rows[0]] or any(beside[row] != beside[rows[0]] for row in rows):
                continue
            words, whole = (_WORD.findall(each.casefold()) for each in (text, beside[rows[0]]))
            remaining = iter(whole)
            is_extract = len(words) > 1 and all(word in remaining for word in words)
            # With a context, the rows rightly begin partway through the sentence.
            start = whole.index(words[0]) if is_extract and layout.context else 0
            if is_extract and words != whole[start : start + len(words)]:
                raise layout.table.error(
                    f"these rows skip words of '{title}', which would change the values of the "
                    f"rest: give every word a row, or give --column {shlex.quote(title)} "
                    "--per-word and pick from the result. --order none reads them anyway",
                    rows[0],
                )
