"""Sentences that a layout reads apart, though they could be one another's context.

A story's sentences may be numbered, or their words counted anew, and be one passage all the same.
"""

import logging
from collections import defaultdict
from dataclasses import replace

from ccg_rnng.stimuli.grouping import doubt_between
from ccg_rnng.stimuli.layout import GROUP, ITEM, ORDER, SENTENCE, STORY, Layout
from ccg_rnng.stimuli.passages import whole_number


def check_parted_sentences(stated: Layout, layout: Layout) -> None:
    """Refuse if a column names what they share. If none does, most such tables are lists."""
    if not layout.is_running and (stated.rows or layout.rows != "sentences"):
        return
    if stated.group is not None and stated.order is not None:
        return
    group = stated.group
    if group is None:
        named = layout.group if layout.is_running else layout.named(GROUP)
        group = tuple(i for i in named or () if i not in layout.named(SENTENCE))
    if not (_parts_texts(layout, group) and (rival := _joined(layout, group))):
        return
    if doubt := doubt_between(layout, rival):
        is_named = bool(group) if layout.is_running else bool({*group} & {*layout.named(ITEM)})
        if is_named or stated.group is not None:
            raise doubt
        logging.getLogger(__name__).warning(
            "no sentence is read as another's context. If they are one text, give %s. If not, "
            "%s says so",
            rival,
            replace(layout, order=layout.order or ()),
        )


def _parts_texts(layout: Layout, group: tuple[int, ...]) -> bool:
    """Whether some group has several passages, which are not just one shown again."""
    keys, texts = layout.table.keys(group), defaultdict(set)
    for rows, text in zip(layout.passages, layout.texts, strict=True):
        texts[keys[rows[0]]].add(text)
    return any(len(own - {""}) > 1 for own in texts.values())


def _joined(layout: Layout, group: tuple[int, ...]) -> Layout | None:
    """With a passage for each group, if anything suggests that."""
    whole = replace(layout, rows=layout.rows if layout.is_running else "regions", group=group)
    if layout.is_running:
        orders = [layout.order or ()]
    else:  # an item's unnumbered sentences are its versions
        orders = [(i,) for i in whole.unused if _numbers_sentences(whole, i)]
        if not (orders or layout.named(STORY)):
            return None
    for rival in (replace(whole, order=order) for order in orders):
        if rival.is_valid and not _parts_texts(rival, group):
            return rival
    return replace(whole, order=())


def _numbers_sentences(whole: Layout, column: int) -> bool:
    """By its name, or because it counts each group's rows from 0 or 1."""
    if column in whole.named(SENTENCE):
        return True
    counts = defaultdict(list)
    for key, cell in zip(
        whole.table.keys(whole.group or ()), whole.table.column(column), strict=True
    ):
        counts[key].append(whole_number(cell))
    return bool(whole.group or column in whole.named(ORDER)) and all(
        own in ([*range(first, first + len(own))] for first in (0, 1)) for own in counts.values()
    )
