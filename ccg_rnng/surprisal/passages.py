"""Running text as passages: each sentence with its place, and its language model's context."""

import logging
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ccg_rnng.formats.files import Pause
from ccg_rnng.sentence import Sentence, Window
from ccg_rnng.stimuli.marks import first_mark
from ccg_rnng.surprisal.words import Measurer, new_passage, window_of
from ccg_rnng.text.blocks import MARKER
from ccg_rnng.text.prose import ProseSentence, prose_sentences

_LOG = logging.getLogger(__name__)


class Place(NamedTuple):
    number: int
    part: int
    """Which sentence this is of the whole text, and of its passage. Both count from 1."""


def passage_sentences(
    parser: Measurer,
    lines: Iterable[str],
    file: str,
    window: Window | None,
    pretokenized: bool,
    keep_marks: bool,
) -> Iterator[tuple[Place, Sentence] | Pause]:
    passage, place, noted = new_passage(parser, window), Place(0, 0), set[str]()
    should_note_window = window is None and window_of(parser.settings, None) == "sentence"
    for each in prose_sentences(lines, parser.tokenizer, pretokenized, file):
        if isinstance(each, Pause):
            yield each
            continue
        if each.begins_passage:
            passage = new_passage(parser, window)
        place = Place(place.number + 1, 1 if each.begins_passage else place.part + 1)
        if should_note_window and place.part > 1:
            should_note_window = False
            remedy = "--window passage" if parser.settings.language_model else "a language model"
            _LOG.info("each sentence is read alone: only with %s do earlier ones count", remedy)
        if not keep_marks:
            _note_marks(each, file, noted)
        yield place, passage.read(each.sentence)


def _note_marks(found: ProseSentence, file: str, noted: set[str]) -> None:
    """Once for each kind. Stimuli with marks are refused, but most documents have some."""
    text = found.sentence.text
    marker = MARKER.match(text)
    marks = {
        "the marks of headings and lists": marker[0] if marker else None,
        "marks": first_mark(text[marker.end() :] if marker else text),
    }
    for kind, mark in marks.items():
        if mark and kind not in noted:
            noted.add(kind)
            _LOG.warning(
                "%s:%d: %s, such as '%s', are read as text, and change the values after them: "
                "remove any that readers did not see",
                *(file, found.line, kind, mark),
            )
