"""Surprisal for a whole file: lines of text, or a table that comes back with columns added."""

from __future__ import annotations

import logging
import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import starmap, tee
from typing import Any

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats.files import FilePath, display_name, read_arriving_lines
from ccg_rnng.sentence import Sentence, Window
from ccg_rnng.stimuli.contexts import Lead, contexts_of, refuse_unread_contrast, within_sentences
from ccg_rnng.stimuli.delimited import has_header, read_delimited
from ccg_rnng.stimuli.frames import FRAME_NAME, DataFrame, read_frame, values_of
from ccg_rnng.stimuli.layout import ROWS, STIMULUS_NAMES, Layout
from ccg_rnng.stimuli.marks import (
    END_MARKERS,
    is_marker,
    refuse_marked_lines,
    with_whole_words,
    without_markers,
)
from ccg_rnng.stimuli.plan import plan_table
from ccg_rnng.stimuli.recognition import (
    DELIMITED,
    OTHER_WORKBOOKS,
    WORKBOOKS,
    is_plainly_table,
    is_table,
)
from ccg_rnng.stimuli.tables import TITLE_LINES, has_suffix, table_of, unused_name
from ccg_rnng.surprisal.words import (
    Measurer,
    WordRow,
    closing_columns,
    closing_measures_of,
    divide,
    measure,
    measure_columns,
    measures_of,
    new_passage,
    window_of,
)
from ccg_rnng.text.available_lines import as_available, opening_of, with_opening_checked
from ccg_rnng.text.lines import noting_prose, numbered, require_text
from ccg_rnng.text.prose import numbered_prose
from ccg_rnng.text.sentences import paragraphs, sentence_spans, split_sentences

Names = str | Sequence[str] | None


def surprisal_table(
    parser: Measurer,
    path: FilePath | DataFrame,
    *,
    column: Names = None,
    rows: str | None = None,
    group: Names = (),
    order: str | None = None,
    context: Names = None,
    sheet: str | None = None,
    per_word: bool = False,
    effort: bool = False,
    keep_marks: bool = False,
    pretokenized: bool = False,
    prose: bool = False,
    window: Window | None = None,
    beam: int | None = None,
    word_beam: int | None = None,
) -> Iterator[list[Any]]:
    """What `ccg-rnng surprisal` prints for a file or a data frame: the header, then each row.

    The keywords are the command's options, with a list for one that is repeated.
    """
    file = FRAME_NAME if isinstance(path, DataFrame) else display_name(path)
    stated = {"group": _listed(group), "order": _listed(order), "context": _listed(context)}
    columns = _listed(column)
    names, is_workbook = columns or STIMULUS_NAMES, has_suffix(file, *WORKBOOKS)
    has_layout = bool(columns or any(stated.values()))
    keep_marks = keep_marks or pretokenized
    if rows not in (None, *ROWS):
        raise CcgRnngError(f"rows must be one of {', '.join(ROWS)}, not '{rows}'")
    if rows == "lines" and (has_layout or is_workbook or file == FRAME_NAME):
        cause = "--rows lines is for plain text, which has no columns"
        raise CcgRnngError(f"{cause}: give a table a header, and --rows sentences", file)
    if prose and (has_layout or rows or file == FRAME_NAME or is_plainly_table(file, ())):
        raise CcgRnngError("--prose is for running text, which has no rows or columns", file)
    if has_suffix(file, *OTHER_WORKBOOKS):
        raise CcgRnngError("only an .xlsx workbook can be read: save this as one", file)
    if sheet and not is_workbook:
        raise CcgRnngError("only an .xlsx workbook has sheets: leave out --sheet", file)

    job = _Job(
        parser, file, pretokenized, beam, word_beam, effort, window_of(parser.settings, window)
    )
    if isinstance(path, DataFrame):
        table = table_of(read_frame(path), names, file)
    elif is_workbook:
        from ccg_rnng.stimuli.workbooks import read_sheet

        table = table_of(read_sheet(file, sheet), names, file)
    elif prose:

        def refuse_table(opening: list[str]) -> None:
            if is_plainly_table(file, opening):
                raise CcgRnngError("this is a table, not running text: leave out --prose", file)

        lines = with_opening_checked(read_arriving_lines(path), TITLE_LINES, refuse_table)
        yield from job.prose(require_text(lines, path))
        return
    else:

        def can_answer(opening: list[str]) -> bool:
            """At a pause in a pipe. After a table's header, the rows are still to come."""
            return any(map(str.strip, opening)) and (
                rows == "lines" or not has_header(opening, names)
            )

        def require_plain_text(opening: list[str]) -> None:
            if rows != "lines" and is_table(opening, names, file):
                raise CcgRnngError("this began as text and is a table: give --column", file)
            if not keep_marks:
                refuse_marked_lines(opening, file)

        opening, lines = opening_of(read_arriving_lines(path), TITLE_LINES, can_answer)
        is_declared = has_layout or rows or has_suffix(file, *DELIMITED)
        if rows == "lines" or not (is_declared or is_table(opening, names, file)):
            require_plain_text(opening)
            lines = with_opening_checked(lines, TITLE_LINES, require_plain_text)
            lines = lines if rows else noting_prose(lines, file, divides_lines=not pretokenized)
            lines = lines if keep_marks else with_whole_words(lines, file)
            yield from job.lines(require_text(lines, path))
            return
        table = read_delimited(list(filter(None, lines)), names, file)
    reads_context = job.window != "sentence"
    layout = plan_table(
        table, columns, rows, keep_marks=keep_marks, reads_context=reads_context, **stated
    )
    contexts = contexts_of(layout, keep_marks)
    if not reads_context:
        if window is None:
            refuse_unread_contrast(layout, contexts, bool(parser.settings.language_model))
        contexts = within_sentences(contexts)
    results = job.table(layout, contexts, per_word)
    yield from map(values_of, results) if file == FRAME_NAME else results


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


@dataclass(frozen=True)
class _Job:
    parser: Measurer
    file: str
    pretokenized: bool
    beam: int | None
    word_beam: int | None
    effort: bool
    window: Window

    @property
    def measure_columns(self) -> list[str]:
        return measure_columns(self.parser.rule_names, self.parser.has_grammar)

    @property
    def word_columns(self) -> list[str]:
        return ["position", "word", *self.measure_columns, "part"]

    @property
    def closing_columns(self) -> list[str]:
        return closing_columns(self.parser, self.effort)

    def lines(self, lines: Iterable[str]) -> Iterator[list[Any]]:
        yield ["sentence", *self.word_columns, *self.closing_columns]
        for behind, ahead in map(tee, as_available(numbered(lines))):
            measured = self._measured(((line, "", text) for line, text in ahead), is_running=False)
            for (line, _), rows in zip(behind, measured, strict=True):
                yield from ([line, *row.as_dict().values()] for row in rows)

    def prose(self, lines: Iterable[str]) -> Iterator[list[Any]]:
        yield ["sentence", *self.word_columns, *self.closing_columns]
        passages = partial(new_passage, self.parser, self.window)
        sentences = numbered_prose(
            lines, self.parser.tokenizer, self.pretokenized, self.file, passages
        )
        for behind, ahead in map(tee, as_available(sentences)):
            texts = ([sentence] for _, sentence in ahead)
            measured = measure(self.parser, texts, self.beam, self.word_beam, self.effort)
            for (number, _), rows in zip(behind, measured, strict=True):
                yield from ([number, *row.as_dict().values()] for row in rows)

    def table(self, layout: Layout, contexts: list[Lead], per_word: bool) -> Iterator[list[Any]]:
        """`contexts` are read, and not reported, before each passage."""
        table = layout.table
        if not per_word and layout.rows == "sentences":
            logging.getLogger(__name__).info("totals for each row; --per-word gives each word's")
        added = self.word_columns if per_word else self.measure_columns
        added += ["context_read"] * bool(layout.context) + self.closing_columns
        yield [*table.header, *(unused_name(name, table.header) for name in added)]
        empty = dict.fromkeys(added, math.nan) | {"status": "empty", "word": "", "tokens": ""}
        for row, (context, words) in zip(table.rows, self._by_row(layout, contexts), strict=True):
            if not words:
                results = [empty]
            elif per_word:
                results = [word.as_dict() for word in words]
            else:
                results = [measures_of(words) | closing_measures_of(words)]
            for values in results:
                values["context_read"] = context
                yield [*row.cells, *(values[name] for name in added)]

    def _measured(
        self, texts: Iterable[tuple[int, str, str]], is_running: bool
    ) -> Iterator[list[WordRow]]:
        """Measure passages. Each comes after its line number, and the sentences that are only its
        language model's context."""

        def sentences(line: int, earlier: str, text: str) -> list[Sentence]:
            passage = new_passage(self.parser, self.window)
            for sentence in self._divided(earlier, line, is_running=True):
                passage.read(sentence)
            return list(map(passage.read, self._divided(text, line, is_running)))

        divided = starmap(sentences, texts)
        return measure(self.parser, divided, self.beam, self.word_beam, self.effort)

    def _divided(self, text: str, line: int, is_running: bool) -> list[Sentence]:
        return [
            sentence
            for paragraph in paragraphs(text)
            for stretch in without_markers(paragraph)
            for part in (_token_lists(stretch, is_running) if self.pretokenized else [stretch])
            for sentence in divide(self.parser.tokenizer, part, self.file, line)
        ]

    def _words(self, text: str) -> list[str]:
        """In raw text a stop such as `。` ends a word, though no space follows it."""
        return (text if self.pretokenized else " ".join(split_sentences(text))).split()

    def _by_row(self, layout: Layout, contexts: list[Lead]) -> Iterator[tuple[str, list[WordRow]]]:
        """Each row's context and words, once the rows above are done. Repeats are measured once."""
        copies: dict[tuple[str, str], list[tuple[Lead, list[int]]]] = {}
        for context, passage in zip(contexts, layout.passages, strict=True):
            text = " ".join([context.beginning, *(layout.cells[row] for row in passage)])
            copies.setdefault((context.earlier, text), []).append((context, passage))
        texts = ((layout.table.rows[found[0][1][0]].line, *key) for key, found in copies.items())
        measured = self._measured(texts, layout.is_running)

        done: dict[int, tuple[str, list[WordRow]]] = {}
        next_row, with_ends = 0, layout.rows == "sentences"
        for found, words in zip(copies.values(), measured, strict=True):
            for context, passage in found:
                remaining = deque(words)
                _take(self._words(context.beginning), remaining, with_ends=False)
                seen = str(context).split()[-self.window if isinstance(self.window, int) else 0 :]
                read = " ".join(seen)
                for row in passage:
                    done[row] = read, _take(self._words(layout.cells[row]), remaining, with_ends)
            while next_row in done:
                yield done.pop(next_row)
                next_row += 1


def _token_lists(text: str, is_running: bool) -> list[list[str]]:
    """A line or a cell of tokens is one sentence, but running text has several."""
    tokens = text.split()
    return [tokens[i:j] for i, j in sentence_spans(tokens)] if is_running else [tokens]


def _take(words: list[str], remaining: deque[WordRow], with_ends: bool) -> list[WordRow]:
    """Remove the rows of these words from the front of a passage's.

    In running text only the next word shows that a sentence has ended, so the cost of the end
    goes to no row, unless a marker such as `<eos>` stands for it.
    """
    taken: list[WordRow] = []
    for word in words:
        at_end = bool(remaining) and not remaining[0].word
        if is_marker(word):
            if at_end and word.lower() in END_MARKERS:
                taken.append(remaining.popleft())
            continue
        if at_end:
            remaining.popleft()
        unread = len(word)
        while unread > 0:  # Japanese without spaces has a row for each token
            taken.append(remaining.popleft())
            unread -= len(taken[-1].word)
        if with_ends and not remaining[0].word:
            taken.append(remaining.popleft())
    return taken
