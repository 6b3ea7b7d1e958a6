"""Settling what the user has not said of a table: which column holds stimuli, and what a row is.

A wrong guess would give wrong numbers that look right. So names and cells only suggest a layout,
and it stands if it passes the rules in `settle`, each of which refuses one way of being wrong.
"""

from dataclasses import replace
from itertools import chain, pairwise

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli import grouping, omissions, stories
from ccg_rnng.stimuli.layout import (
    GROUP,
    ORDER,
    REGION,
    SENTENCE_NAMES,
    WIDE,
    WITH_CONTEXT,
    WORD_NAMES,
    Layout,
)
from ccg_rnng.stimuli.marks import is_marker
from ccg_rnng.stimuli.passages import is_final, runs, stretches
from ccg_rnng.stimuli.tables import Table, are_phrases, is_wording, mostly, simplified
from ccg_rnng.text.sentences import ends_with_stop, starts_lower, starts_upper

_RUNNING = "the rows of a passage are read one after another"
_LONG_SENTENCE = 40  # words; a participant's list of words is longer


def stimulus_column(table: Table) -> int:
    names = [simplified(title) for title in table.header]
    words = [i for i, name in enumerate(names) if name in WORD_NAMES]
    sentences = [i for i, name in enumerate(names) if name in SENTENCE_NAMES]
    # Beside a column of words, `sentence` usually holds a number.
    found = words + [i for i in sentences if are_phrases(table.column(i))] or sentences
    if len(found) > 1:
        titles = " and ".join(f"'{table.header[i]}'" for i in found)
        raise CcgRnngError(f"{titles} could each be the stimuli: choose with --column", table.file)
    # Codes such as `s12`, or the names of files, stand for stimuli that are elsewhere.
    if not any(is_wording(cell.lower()) for cell in table.column(found[0])):
        cause = f"'{table.header[found[0]]}' holds no words: name the stimuli with --column"
        raise CcgRnngError(cause, table.file)
    return found[0]


def settle(stated: Layout) -> Layout:
    """The whole layout. A rule questions only what the user has left unsaid."""
    layout = replace(stated, rows=stated.rows or _kind_of_row(stated))
    is_grouped = stated.group is not None or stated.order is not None
    if is_grouped and not layout.is_running:
        raise CcgRnngError("--group and --order need --rows words or --rows regions")
    if layout.is_running and layout.context and not is_grouped:
        _refuse_shared_context(layout)
        layout = replace(layout, rows="targets")
    if layout.is_running:
        layout = grouping.settle_passages(layout)
        if stated.order is None and not layout.order:
            omissions.refuse_skipped_words(layout)
    is_guessed = layout.is_running and not is_grouped
    may_refuse = stated.context is None and (stated.rows is None or is_guessed)
    if may_refuse or not layout.is_running:
        omissions.check_earlier_words(layout, [layout.column], may_refuse)
    if may_refuse and layout.rows == "sentences":
        omissions.refuse_frames(layout)
    if is_guessed:
        _refuse_lists(layout)
    if layout.reads_context:
        stories.check_parted_sentences(stated, layout)
    return layout


def _kind_of_row(stated: Layout) -> str:
    name, cells = simplified(stated.title), list(filter(None, stated.cells))
    running = "words" if stated.has_single_words else "regions"
    if name in WORD_NAMES:
        return "words"
    if stated.group or stated.order:
        return running
    if all(map(ends_with_stop, cells)) and (are_phrases(cells) or name in SENTENCE_NAMES):
        return "sentences"
    if stated.context or not (are_phrases(cells) or name.startswith("sentence")):
        return running
    # The cells must run on, for `region` can also say where a whole sentence's critical word is.
    following = [b for a, b in pairwise(cells) if not ends_with_stop(a)]
    runs_on = any(not starts_upper(b) or (stated.has_regions and b.isupper()) for b in following)
    has_parts = any(map(starts_lower, cells)) and not mostly(ends_with_stop, cells)
    if stated.named(REGION) and (runs_on or has_parts):
        return "regions"
    if (mostly(ends_with_stop, cells) and not runs_on) or _stand_alone(stated, cells):
        return "sentences"
    raise stated.doubt(
        f"the rows of '{stated.title}' could be whole sentences or parts of them",
        (replace(stated, rows="sentences"), "each row is a whole sentence"),
        (replace(stated, rows=running, group=stated.named(GROUP)), _RUNNING),
        WITH_CONTEXT,
        WIDE,
    )


def _stand_alone(stated: Layout, cells: list[str]) -> bool:
    """Whether rows that lack their stops are whole sentences all the same."""
    items = stretches(stated.table.keys(stated.named(GROUP)))
    steps = [(stated.cells[a], stated.cells[b]) for i in items for a, b in pairwise(chain(*i))]
    if not _has_capitals(cells):
        # The text itself tells nothing, so no other column may suggest that rows belong together.
        are_bare = all(" " in cell and not ends_with_stop(cell) for cell in cells)
        is_named = simplified(stated.title) in SENTENCE_NAMES
        are_apart = len(stated.table.header) == 1 or not (steps or stated.named(ORDER))
        return are_bare and are_apart and (is_named or not _has_other_text(stated))
    # A capital may be a name's, and then a row of the same item could run into it.
    leads_on = any(not ends_with_stop(a) and (ends_with_stop(b) or " " not in a) for a, b in steps)
    are_joined = steps and (stated.named(ORDER) or (stated.named(GROUP) and leads_on))
    return not any(map(starts_lower, cells)) and (mostly(ends_with_stop, cells) or not are_joined)


def _refuse_shared_context(layout: Layout) -> None:
    """Rows with the same context are rival targets, unless they look like one text."""
    table, cells, context = layout.table, layout.cells, layout.context or ()
    for rows in runs(table.keys((*layout.named(GROUP), *context))):
        counts = map(table.column, layout.named(ORDER))
        is_numbered = any(len({count[row] for row in rows}) > 1 for count in counts)
        ends_once = ends_with_stop(cells[rows[-1]]) and not ends_with_stop(cells[rows[0]])
        lacks_context = not any(table.column(index)[rows[-1]] for index in context)
        if len(rows) > 1 and (is_numbered or ends_once or lacks_context):
            running = replace(layout, group=layout.named(GROUP) or context)
            raise layout.doubt(
                f"the rows from line {table.rows[rows[0]].line} may share a context",
                (replace(layout, rows="targets"), "each row comes straight after its own context"),
                (running, f"{_RUNNING}, after its context"),
            )


def _refuse_lists(layout: Layout) -> None:
    """Rows that do not read as running text could as well be separate words, or out of order."""
    rows = len(layout.cells)
    are_single = rows > 1 and 2 * sum(len(passage) == 1 for passage in layout.passages) > rows
    if are_single or (not layout.order and _could_be_a_list(layout)):
        running = replace(layout, group=() if are_single else layout.group, order=())
        raise layout.doubt(
            f"'{layout.title}' does not read as running text",
            (replace(layout, rows="targets"), "each row is read on its own"),
            WITH_CONTEXT,
            WIDE,
            (running, f"{_RUNNING}; or name other columns with these options"),
        )


def _could_be_a_list(layout: Layout) -> bool:
    cells = layout.cells
    are_names = all(cell.istitle() and cell.isalpha() for cell in cells)
    return (are_names and len(cells) > 1) or _lacks_sentences(layout) or _lacks_openings(layout)


def _lacks_sentences(layout: Layout) -> bool:
    """No row ends a sentence, and the passages do not look like single ones."""
    cells, texts = [*filter(None, layout.cells)], layout.texts
    if len(cells) < 2 or any(is_final(cell) or is_marker(cell) for cell in cells):
        return False
    if mostly(lambda text: len(text.split()) > _LONG_SENTENCE, texts):
        return True
    if layout.group:  # an item may be a prime and its target, or a word for each condition
        return any(map(starts_lower, texts)) and mostly(lambda text: len(text.split()) <= 2, texts)
    is_undivided = len(texts) == 1
    return is_undivided and (not starts_upper(cells[0]) or any(map(starts_upper, cells[1:])))


def _lacks_openings(layout: Layout) -> bool:
    """A passage starts without a capital, and another column might say why."""
    if not (layout.unused and any(map(starts_lower, layout.texts))):
        return False
    return not layout.group or _has_capitals(layout.cells) or _has_other_text(layout)


def _has_capitals(cells: list[str]) -> bool:
    """Whether the text is cased, so that a missing capital means something."""
    return any(starts_upper(cell) and not cell.isupper() for cell in cells)


def _has_other_text(layout: Layout) -> bool:
    others = set(layout.unused) - {*layout.named(GROUP), *layout.named(REGION)}
    return any(
        len(cell) > 1 and is_wording(cell) for i in others for cell in layout.table.column(i)
    )
