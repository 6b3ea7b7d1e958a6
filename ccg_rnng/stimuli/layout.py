"""How a table is laid out, in the terms of the command's options."""

import re
import shlex
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli.marks import is_marker
from ccg_rnng.stimuli.passages import Passages, in_file_order, in_numbered_order, text_of
from ccg_rnng.stimuli.tables import Table, are_phrases, simplified
from ccg_rnng.text.sentences import is_boundary

ROWS = ("sentences", "words", "regions", "targets", "lines")
NONE = "none"
"""In place of a column's name: there is no such column."""

# Names that suggest a column's part. A suggestion stands only if the cells bear it out.
WORD_NAMES = ("word", "words", "token")
SENTENCE_NAMES = ("sentence", "sentences", "text", "stimulus", "stimuli")
STIMULUS_NAMES = (WORD_NAMES[0], *SENTENCE_NAMES, *WORD_NAMES[1:])
_NUMBER = "(?:id|no|nr|num|number|index|idx)"
ITEM = re.compile(
    "(?:item|story|passage|paragraph|text|doc|document|sent|sentence|stimulus|list|trial|subj"
    f"|subject|participant){_NUMBER}?"
)
STORY = re.compile(f"(?:story|passage|paragraph|text|doc|document){_NUMBER}?")
SENTENCE = re.compile(f"(?:sent|sentence){_NUMBER}?")
CONDITION = re.compile(f"(?:cond|condition)(?:{_NUMBER}|name)?")
POSITION = re.compile(f"zone|(?:word)?position|wordpos|(?:word|token){_NUMBER}")
REGION = re.compile(f"(?:region|segment|chunk|roi)(?:{_NUMBER}|name)?")
TARGET = re.compile("(?:target|critical|final|last|next)(?:word)?|continuation|completion|ending")
CONTEXT = re.compile(".*(?:context|frame|carrier|prefix|preamble|prompt|before).*|pre|stem|leadin")
GROUP = re.compile(f"{ITEM.pattern}|{CONDITION.pattern}")
ORDER = re.compile(f"{POSITION.pattern}|{REGION.pattern}")

# Ways to read a table for which only the user can name the columns.
WITH_CONTEXT = ("--context NAME", "each row is read after the text in another column")
WIDE = ("--column NAME --column NAME ...", "a row is a passage, with a column for each region")


@dataclass(frozen=True)
class Layout:
    """One way to read a table. Columns go by their indices, and None is what is not settled."""

    table: Table
    column: int
    rows: str | None = None
    group: tuple[int, ...] | None = None
    order: tuple[int, ...] | None = None
    """One column, or none for the order of the file."""
    context: tuple[int, ...] | None = None
    reads_context: bool = False
    """Whether the model sees a passage's earlier sentences."""

    def __str__(self) -> str:
        """The options, as they would be typed."""
        words = ["--rows", self.rows] if self.rows else []
        parts = {"--group": self.group, "--order": self.order} if self.is_running else {}
        for option, columns in {**parts, "--context": self.context or None}.items():
            if columns is not None:
                for name in [self.table.header[index] for index in columns] or [NONE]:
                    words += [option, name]
        return shlex.join(words)

    @property
    def is_running(self) -> bool:
        """Whether the text runs on from row to row."""
        return self.rows in ("words", "regions")

    @property
    def title(self) -> str:
        return self.table.header[self.column]

    @property
    def cells(self) -> list[str]:
        return self.table.column(self.column)

    @property
    def has_regions(self) -> bool:
        """Whether a column is named as regions are, and some row has several words."""
        return bool(self.named(REGION)) and any(" " in cell for cell in self.cells)

    @property
    def has_single_words(self) -> bool:
        return not (are_phrases(self.cells) or self.has_regions)

    @property
    def unused(self) -> list[int]:
        used = {self.column, *(self.group or ()), *(self.order or ()), *(self.context or ())}
        return [index for index in range(len(self.table.header)) if index not in used]

    def named(self, part: re.Pattern[str]) -> tuple[int, ...]:
        """The columns beside the stimuli whose names suggest this part."""
        names = enumerate(map(simplified, self.table.header))
        return tuple(i for i, name in names if i != self.column and part.fullmatch(name))

    @cached_property
    def passages(self) -> Passages:
        if not self.is_running:
            return [[row] for row in range(len(self.cells))]
        if not self.order:
            return in_file_order(self.table, self.cells, self.group or ())
        may_skip = self.rows == "regions" or self.order[0] in self.named(REGION)
        return in_numbered_order(self.table, self.cells, self.group or (), self.order[0], may_skip)

    @property
    def is_valid(self) -> bool:
        try:
            return bool(self.passages)
        except CcgRnngError:
            return False

    @cached_property
    def texts(self) -> list[str]:
        return [text_of(self.cells, rows) for rows in self.passages]

    @cached_property
    def links(self) -> set[tuple[int, int]]:
        """Each row that a sentence runs on from, with the row that it runs into."""
        cells = self.cells
        return {
            (a, b) for a, b in self._steps if not _breaks(cells[a].split()[-1], cells[b].split()[0])
        }

    @property
    def influences(self) -> set[tuple[int, int]]:
        """Each row with the next, if that is read after it. Where these agree, so do the values."""
        return self._steps if self.reads_context else self.links

    @cached_property
    def _steps(self) -> set[tuple[int, int]]:
        cells = self.cells
        return {pair for rows in self.passages for pair in pairwise(r for r in rows if cells[r])}

    def doubt(self, question: str, *readings: tuple["Layout | str", str]) -> CcgRnngError:
        """A refusal that shows the options for each way to read the table."""
        ways = "".join(f"\n  {options}\n      {meaning}" for options, meaning in readings)
        return CcgRnngError(f"{question}. Say which is meant:{ways}", self.table.file)


def _breaks(word: str, following: str) -> bool:
    return is_boundary(word, following) or is_marker(word) or is_marker(following)
