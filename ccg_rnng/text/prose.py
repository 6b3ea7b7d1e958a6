"""Running text as sentences: wrapped lines, paragraphs, headings and lists, read as they arrive."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, count
from typing import NamedTuple

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats.files import Pause
from ccg_rnng.limits import MAX_SENTENCE_CHARACTERS
from ccg_rnng.sentence import Sentence
from ccg_rnng.text.blocks import HEADING, MARKER, Blocks
from ccg_rnng.text.characters import visible
from ccg_rnng.text.conventions import UNSPACED
from ccg_rnng.text.english import AFTER_HANGING_HYPHEN
from ccg_rnng.text.places import PlacedWord, placed_words
from ccg_rnng.text.quotations import Quotations
from ccg_rnng.text.sentences import AFTER_WIDE_STOP, Boundaries, ends_with_stop
from ccg_rnng.text.tokenizer import Tokenizer

_LINE = re.compile(r"[^\r\n\v\f\x85\u2028\u2029]*(?:\r\n|[\r\n\v\f\x85\u2028\u2029])|.+")
_HYPHENATED = re.compile(r"\w[-‐]$")
_SPACED_OUT = re.compile(rf"(?![。！？])(?:{UNSPACED.pattern}) +(?={UNSPACED.pattern})")
_SECTION_NUMBER = re.compile(r"(?:[\d.]+|[IVXLC]+|[A-Z])\.")
_SOFT_HYPHEN = "\xad"
_LONGEST_WITHOUT_AN_END = 10 * MAX_SENTENCE_CHARACTERS


class ProseSentence(NamedTuple):
    sentence: Sentence
    """Its offsets count characters from the start of the whole text."""
    line: int
    begins_passage: bool
    """A passage is the whole text, but that each Markdown heading, as `# Owls`, begins another."""


def lines_of(text: str) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text))


def prose_sentences(
    lines: Iterable[str], tokenizer: Tokenizer, pretokenized: bool = False, file: str | None = None
) -> Iterator[ProseSentence | Pause]:
    r"""Each sentence, once the next word or a blank line has come. Lines keep their line ends.

    >>> for found in prose_sentences(["Owls hunt. Mice\n", "hide.\n"], Tokenizer()):
    ...     print(found.sentence.text, found.sentence.offsets)
    Owls hunt. ((0, 4), (5, 9), (9, 10))
    Mice hide. ((11, 15), (16, 20), (20, 21))
    """
    reader = _Reader(tokenizer, pretokenized, file)
    for given in lines:
        if isinstance(given, Pause):
            yield given
        for line in lines_of(given):
            yield from reader.read(line)
    yield from reader.finish()


def numbered_prose(
    lines: Iterable[str], tokenizer: Tokenizer, pretokenized: bool = False, file: str | None = None
) -> Iterator[tuple[int, Sentence] | Pause]:
    """As `prose_sentences`, with each one's number from 1."""
    numbers = count(1)
    for each in prose_sentences(lines, tokenizer, pretokenized, file):
        yield each if isinstance(each, Pause) else (next(numbers), each.sentence)


class _Reader:
    def __init__(self, tokenizer: Tokenizer, pretokenized: bool, file: str | None) -> None:
        self._tokenizer, self._pretokenized, self._file = tokenizer, pretokenized, file
        self._blocks, self._quotations = Blocks(), Quotations()
        self._place = self._line = 0
        self._words: list[PlacedWord] = []  # of the sentence so far
        self._first_line, self._boundaries, self._begins_passage = 0, Boundaries(), True
        self._is_softly_broken = self._has_noted_hyphen = False
        self._lines = "", ""  # the last and the present

    def read(self, line: str) -> Iterator[ProseSentence]:
        self._line += 1
        line, begins_quotation = self._quotations.unquoted(line)
        shown = visible(line).strip()
        self._lines = self._lines[1], shown
        if begins_block := self._blocks.begins_at(shown, begins_quotation):
            yield from self._end_block()
        is_heading = bool(HEADING.match(shown))
        self._begins_passage |= is_heading
        words = placed_words(line, self._place)
        if first := next(words, None):
            if self._words and not self._pretokenized and (whole := self._rejoined(first)):
                whole, *rest = self._cut(whole, len(self._words[-1].text))
                self._words[-1], self._boundaries = whole, Boundaries(whole.text)
                words = chain(rest, words)
            else:
                words = chain([first], words)
        is_mark = begins_block
        for word in chain.from_iterable(map(self._cut, words)):
            is_mark = is_mark and bool(MARKER.fullmatch(word.text))
            if self._boundaries.before(word.text):
                yield from self.finish()
            self._add(word)
            if is_mark or (is_heading and _SECTION_NUMBER.fullmatch(word.text)):
                self._boundaries = Boundaries()  # the stop of `1.` ends no sentence
        self._place += len(line)
        self._is_softly_broken = line.rstrip().endswith(_SOFT_HYPHEN)
        if line.endswith("\u2029"):  # the paragraph separator
            yield from self._end_block()

    def _end_block(self) -> Iterator[ProseSentence]:
        self._boundaries = Boundaries()
        return self.finish()

    def finish(self) -> Iterator[ProseSentence]:
        if words := self._words:
            try:
                sentence = self._sentence(words)
            except CcgRnngError as error:
                raise CcgRnngError(error.cause, self._file, self._first_line) from error
            yield ProseSentence(sentence, self._first_line, self._begins_passage)
            self._words, self._begins_passage = [], False

    def _sentence(self, words: list[PlacedWord]) -> Sentence:
        if not self._pretokenized:
            return self._tokenizer.placed(words, " ".join(word.text for word in words))
        offsets = tuple((word.places[0], word.places[-1] + 1) for word in words)
        return replace(self._tokenizer.sentence(word.text for word in words), offsets=offsets)

    def _cut(self, word: PlacedWord, since: int = 0) -> Iterator[PlacedWord]:
        """Where a sentence ends with no space after it."""
        start = 0
        for cut in () if self._pretokenized else AFTER_WIDE_STOP.finditer(word.text, since):
            yield word.part(start, start := cut.start())
        yield word.part(start, len(word.text)) if start else word

    def _add(self, word: PlacedWord) -> None:
        if not self._words:
            self._first_line = self._line
        self._words.append(word)
        self._require_an_end(word)

    def _require_an_end(self, word: PlacedWord) -> None:
        if self._words and word.places[-1] - self._words[0].places[0] > _LONGEST_WITHOUT_AN_END:
            cause = f"no sentence ends in the next {_LONGEST_WITHOUT_AN_END:,} characters"
            raise CcgRnngError(f"{cause}: is this running text?", self._file, self._first_line)

    def _rejoined(self, rest: PlacedWord) -> PlacedWord | None:
        """The word that the last line's end broke, if it broke one."""
        self._require_an_end(rest)
        last = self._words[-1]
        if self._is_softly_broken or self._is_unspaced(last.text, rest.text):
            return last.joined(rest)
        if not (_HYPHENATED.search(last.text[-2:]) and rest.text[0].isalnum()):
            return None
        if rest.text.lower() in AFTER_HANGING_HYPHEN:
            return None
        if not self._has_noted_hyphen:
            self._has_noted_hyphen = True
            note = "a word that is broken at a line's end keeps its hyphen, as '%s%s' on line %d"
            logging.getLogger(__name__).info(note, last.text, rest.text, self._line - 1)
        return last.joined(rest)

    def _is_unspaced(self, last: str, rest: str) -> bool:
        """Whether a line's end stands for no space, since the sentence is written without any."""
        if sum(len(_SPACED_OUT.findall(line)) for line in self._lines) > 1:
            return False
        if UNSPACED.match(last[-1]) and UNSPACED.match(rest):
            return True
        # Beside a Latin word or a number, only the sentence so far can show that.
        is_known = self._tokenizer.unspaced or UNSPACED.search(last) or UNSPACED.search(rest[1:])
        return len(self._words) == 1 and bool(is_known) and not ends_with_stop(last)
