"""Surprisal for a whole file: lines of text, or a table that comes back with columns added."""

from __future__ import annotations

import logging
import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import starmap
from typing import Any

from ccg_rnng.formats.files import FilePath, Pause
from ccg_rnng.sentence import Sentence, Window
from ccg_rnng.stimuli.contexts import Lead, contexts_of, refuse_unread_contrast, within_sentences
from ccg_rnng.stimuli.frames import DataFrame, values_of
from ccg_rnng.stimuli.layout import STIMULUS_NAMES, Layout
from ccg_rnng.stimuli.marks import (
    END_MARKERS,
    is_marker,
    without_markers,
)
from ccg_rnng.stimuli.plan import plan_table
from ccg_rnng.stimuli.sources import Source
from ccg_rnng.stimuli.tables import Table, unused_name
from ccg_rnng.surprisal.passages import Place, passage_sentences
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
from ccg_rnng.text.available_lines import answered
from ccg_rnng.text.lines import numbered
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
    stated = {"group": _listed(group), "order": _listed(order), "context": _listed(context)}
    columns, keep_marks = _listed(column), keep_marks or pretokenized
    source = Source(
        path=path,
        names=columns or STIMULUS_NAMES,
        has_layout=bool(columns or any(stated.values())),
        rows=rows,
        sheet=sheet,
        prose=prose,
        pretokenized=pretokenized,
        keep_marks=keep_marks,
    )
    job = _Job(
        parser,
        source.file,
        pretokenized,
        beam,
        word_beam,
        effort,
        window_of(parser.settings, window),
    )
    if not isinstance(stimuli := source.read(), Table):
        if prose:
            yield from job.prose(
                passage_sentences(parser, stimuli, job.file, window, pretokenized, keep_marks)
            )
        else:
            yield from job.lines(stimuli)
        return
    reads_context = job.window != "sentence"
    layout = plan_table(
        stimuli, columns, rows, keep_marks=keep_marks, reads_context=reads_context, **stated
    )
    contexts = contexts_of(layout, keep_marks)
    if not reads_context:
        if window is None:
            refuse_unread_contrast(layout, contexts, bool(parser.settings.language_model))
        contexts = within_sentences(contexts)
    results = job.table(layout, contexts, per_word)
    yield from map(values_of, results) if isinstance(path, DataFrame) else results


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
        texts = (x if isinstance(x, Pause) else (x[0], (x[0], "", x[1])) for x in numbered(lines))
        for line, rows in answered(texts, partial(self._measured, is_running=False)):
            yield from ([line, *row.as_dict().values()] for row in rows)

    def prose(self, sentences: Iterable[tuple[Place, Sentence] | Pause]) -> Iterator[list[Any]]:
        yield ["sentence", *self.word_columns, *self.closing_columns]
        for place, rows in answered(sentences, lambda some: self._rows([one] for one in some)):
            for row in rows:
                yield [place.number, *(row.as_dict() | {"part": place.part}).values()]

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

        return self._rows(starmap(sentences, texts))

    def _rows(self, texts: Iterable[list[Sentence]]) -> Iterator[list[WordRow]]:
        return measure(self.parser, texts, self.beam, self.word_beam, self.effort)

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
