"""Signs in a table's other columns that a passage's rows are fewer or more than its words."""

import re
import shlex

from ccg_rnng.stimuli.layout import Suggestions, TableLayout
from ccg_rnng.stimuli.passages import Passages, runs, text_of
from ccg_rnng.stimuli.tables import Table

_WORD = re.compile(r"\w+")


def require_every_word(table: Table, layout: TableLayout, passages: Passages) -> None:
    """Refuse rows that skip words of the sentence beside them, as after excluding some."""
    cells = table.column(layout.column)
    for index in sorted({*range(len(table.header))} - {layout.column, *(layout.context or ())}):
        beside = table.column(index)
        for rows in passages:
            if " " not in beside[rows[0]] or any(beside[row] != beside[rows[0]] for row in rows):
                continue
            words, whole = (
                _WORD.findall(text.casefold()) for text in (text_of(cells, rows), beside[rows[0]])
            )
            remaining = iter(whole)
            is_extract = len(words) > 1 and all(word in remaining for word in words)
            # With a context, the rows rightly begin partway through the sentence.
            start = whole.index(words[0]) if is_extract and layout.context else 0
            if is_extract and words != whole[start : start + len(words)]:
                title = table.header[index]
                raise table.error(
                    f"these rows skip words of '{title}', which would change the values of the "
                    f"rest: give every word a row, or give --column {shlex.quote(title)} "
                    "--per-word and pick from the result. --order none reads them anyway",
                    rows[0],
                )


def require_regions_once(
    table: Table,
    named: Suggestions,
    passages: Passages,
    joined: set[tuple[int, int]],
) -> None:
    """Refuse a sentence in which the regions' names all come round again."""
    for index in named.regions:
        labels = table.labels(index)
        for rows in passages:
            starts = [part[0] for part in runs([labels[row] for row in rows])]
            names = [labels[rows[at]] for at in starts]
            again = names.index(names[0], 1) if names[0] in names[1:] else 0
            if again and names[:again] == names[again : 2 * again]:
                before, row = rows[starts[again] - 1 : starts[again] + 1]
                if (before, row) in joined:
                    cause = f"'{table.header[index]}' starts again here, within a sentence"
                    raise table.error(f"{cause}: tell the passages apart with --group", row)
