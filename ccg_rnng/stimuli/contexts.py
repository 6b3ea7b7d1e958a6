"""The words before a table's stimuli, and how much of them the model reads.

Each sentence is read afresh. Rows that differ only in an earlier sentence would get equal values,
which would pass for a finding that the context has no effect.
"""

import logging
from collections import defaultdict
from collections.abc import Sequence

from ccg_rnng.stimuli.layout import CONTEXT, Layout
from ccg_rnng.stimuli.marks import without_markers
from ccg_rnng.stimuli.passages import text_of
from ccg_rnng.text.english import SENTENCE_OPENERS, is_abbreviation
from ccg_rnng.text.sentences import ends_with_stop, paragraphs, sentence_spans

_LOG = logging.getLogger(__name__)
_AFRESH = "the model reads each sentence afresh"
_LEAVE_OUT = "To score the stimuli alone, give --context none"
_ELLIPSES = ("...", "…")
# Among targets drawn from a corpus, a few follow the same first words by chance.
_PASSAGES_PER_TWIN = 10


def contexts_of(layout: Layout, keep_marks: bool) -> list[str]:
    """For each passage, the words of its context that are in its own first sentence."""
    if not layout.context:
        return [""] * len(layout.passages)
    texts, given = layout.texts, [_given(layout, rows) for rows in layout.passages]
    _require_beginnings(layout, given, keep_marks)
    read = list(map(_in_same_sentence, given, texts))
    if (twin := _differs_only_in_unread(given, read, texts)) is not None:
        raise layout.table.error(
            f"this row differs from another only in an earlier sentence, and {_AFRESH}: it cannot "
            "measure that contrast. To score within the sentence, delete the earlier ones",
            layout.passages[twin][0],
        )
    if cut := sum(a != b for a, b in zip(given, read, strict=True)):
        _LOG.warning("%s: %d context(s) are cut short, as context_read shows", _AFRESH, cut)
    return read


def check_unread_contexts(layout: Layout, is_stated: bool) -> None:
    """A column that is named as a context plays no part unless the user asks for it."""
    for index in layout.named(CONTEXT):
        given = [text_of(layout.table.column(index), rows[:1]) for rows in layout.passages]
        if not any(" " in context for context in given):
            continue
        cause = f"'{layout.table.header[index]}' changes no value"
        twin = _differs_only_in_unread(given, [""] * len(given), layout.texts)
        if twin is not None and not is_stated:
            raise layout.table.error(
                f"{cause}, since {_AFRESH}, yet only it sets this stimulus apart from another. "
                f"{_LEAVE_OUT}",
                layout.passages[twin][0],
            )
        _LOG.warning("%s: it is not read", cause)


def _given(layout: Layout, passage: list[int]) -> str:
    columns, cells = [*map(layout.table.column, layout.context or ())], layout.cells
    first, *rest = ("\n\n".join(paragraphs(" ".join(c[row] for c in columns))) for row in passage)
    for at, (row, later) in enumerate(zip(passage[1:], rest, strict=True), 1):
        # A later row may repeat the context, or add the words so far to it.
        if later not in ("", first) and later != f"{first} {text_of(cells, passage[:at])}".strip():
            cause = "the context changes within a passage: add its column to --group"
            raise layout.table.error(f"{cause}, or give --rows targets", row)
    return first


def _require_beginnings(layout: Layout, given: list[str], keep_marks: bool) -> None:
    """Refuse contexts that the stimuli do not continue."""
    joins = {
        rows[0]: (context.split()[-1], text.split()[0])
        for rows, context, text in zip(layout.passages, given, layout.texts, strict=True)
        if context and text
    }
    prompts = [row for row, (last, _) in joins.items() if last.endswith(_ELLIPSES)]
    if 2 * len(prompts) > len(joins) and not keep_marks:
        cause = "the contexts end in '...', which the model would read as text: remove it"
        raise layout.table.error(f"{cause}. If participants saw it, give --keep-marks", prompts[0])
    if joins and all(_is_sentence_end(last) for last, _ in joins.values()):
        cause = f"the contexts are whole sentences, and {_AFRESH}: it cannot measure their effect"
        raise layout.table.error(f"{cause}. {_LEAVE_OUT}", min(joins))
    unstopped = [
        row for row, (last, first) in joins.items() if last.isalpha() and first in SENTENCE_OPENERS
    ]
    if 2 * len(unstopped) > len(joins):
        raise layout.table.error(
            f"'{' '.join(joins[unstopped[0]])}' would be read as one sentence. If the stimulus "
            "continues its context, drop its capital; if not, give --context none",
            unstopped[0],
        )


def _is_sentence_end(word: str) -> bool:
    return ends_with_stop(word) and not (is_abbreviation(word) or word.endswith(_ELLIPSES))


def _in_same_sentence(context: str, text: str) -> str:
    words = paragraphs(without_markers(context)[-1])[-1].split()
    start, _ = sentence_spans([*words, *(text.split()[:1] or ["-"])])[-1]
    return " ".join(words[start:])


def _differs_only_in_unread(
    given: Sequence[str], read: Sequence[str], texts: Sequence[str]
) -> int | None:
    """The first passage that would be read just as one with another context is, if many would."""
    # In a table that follows a text word by word, each context is an earlier row and its word.
    so_far = {f"{context} {text}".strip() for context, text in zip(given, texts, strict=True)}
    alike: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for at, (context, *reading) in enumerate(zip(given, read, texts, strict=True)):
        if context not in so_far and texts[at]:
            alike[reading[0], reading[1]].setdefault(context, at)
    twins = [at for found in alike.values() for at in [*found.values()][1:]]
    return min(twins) if twins and _PASSAGES_PER_TWIN * len(twins) >= len(so_far) else None
