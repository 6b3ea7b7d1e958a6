"""The words before a table's stimuli, and how much of them the model reads."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from shlex import quote
from typing import NamedTuple

from ccg_rnng.stimuli.layout import CONTEXT, Layout
from ccg_rnng.stimuli.marks import without_markers
from ccg_rnng.stimuli.passages import text_of
from ccg_rnng.text.english import SENTENCE_OPENERS, is_abbreviation
from ccg_rnng.text.sentences import ends_with_stop, paragraphs, sentence_spans

_LOG = logging.getLogger(__name__)
_LEAVE_OUT = "To score the stimuli alone, give --context none"
_ELLIPSES = ("...", "…")
# Among targets drawn from a corpus, a few follow the same first words by chance.
_PASSAGES_PER_TWIN = 10


class Lead(NamedTuple):
    """What comes before a passage's stimuli."""

    earlier: str = ""
    """Whole sentences."""
    beginning: str = ""
    """Of the first stimulus's own sentence."""

    def __str__(self) -> str:
        return f"{self.earlier} {self.beginning}".strip()


def contexts_of(layout: Layout, keep_marks: bool) -> list[Lead]:
    """One for each passage."""
    if not layout.context:
        return [Lead()] * len(layout.passages)
    given = [_given(layout, rows) for rows in layout.passages]
    _require_beginnings(layout, given, keep_marks)
    return list(map(_divided, given, layout.texts))


def within_sentences(contexts: list[Lead]) -> list[Lead]:
    if cut := sum(bool(context.earlier) for context in contexts):
        _LOG.warning("%d context(s) are cut to the stimulus's sentence, as context_read shows", cut)
    return [Lead("", context.beginning) for context in contexts]


def refuse_unread_contrast(layout: Layout, contexts: list[Lead], could_read: bool) -> None:
    """For a model that reads each sentence alone. Rows that differ only in an earlier sentence
    would get equal values, which would pass for a finding that the context has no effect."""
    given, read = list(map(str, contexts)), [context.beginning for context in contexts]
    wholes = [at for at, context in enumerate(given) if context and layout.texts[at]]
    at = _differs_only_in_unread(given, read, layout.texts)
    if wholes and all(_is_sentence_end(given[at].split()[-1]) for at in wholes):
        at = wholes[0]
    if at is not None:
        remedy = (
            "Give --window passage" if could_read else "Use one with a language model, or lm:NAME"
        )
        raise layout.table.error(
            "this model reads each sentence alone, so it cannot measure the effect of an earlier "
            f"one. {remedy}. To score within the sentence, give --window sentence",
            layout.passages[at][0],
        )


def check_unread_contexts(layout: Layout, is_stated: bool) -> None:
    """A column that is named as a context plays no part unless the user asks for it."""
    for index in layout.named(CONTEXT):
        given = [text_of(layout.table.column(index), rows[:1]) for rows in layout.passages]
        if not any(" " in context for context in given):
            continue
        name = layout.table.header[index]
        cause, remedy = f"'{name}' changes no value", f"To read it, give --context {quote(name)}"
        twin = _differs_only_in_unread(given, [""] * len(given), layout.texts)
        if twin is not None and not is_stated:
            raise layout.table.error(
                f"{cause}, yet only it sets this stimulus apart from another. "
                f"{remedy}. {_LEAVE_OUT}",
                layout.passages[twin][0],
            )
        _LOG.warning("%s. %s", cause, remedy)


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


def _divided(context: str, text: str) -> Lead:
    words, whole = paragraphs(without_markers(context)[-1])[-1].split(), context.split()
    start, _ = sentence_spans([*words, *(text.split()[:1] or ["-"])])[-1]
    return Lead(" ".join(whole[: len(whole) - len(words[start:])]), " ".join(words[start:]))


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
