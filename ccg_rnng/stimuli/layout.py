"""How a table is laid out, in the terms of the command's options."""

from __future__ import annotations

import re
import shlex
from dataclasses import dataclass

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli.tables import Table, simplified

ROWS = ("sentences", "words", "regions", "targets", "lines")
NONE = "none"
"""In place of a column's name: there is no such column."""

# Names that suggest a column's part. A suggestion stands only if the cells bear it out.
WORD_NAMES = ("word", "words", "token")
SENTENCE_NAMES = ("sentence", "sentences", "text", "stimulus", "stimuli")
STIMULUS_NAMES = (WORD_NAMES[0], *SENTENCE_NAMES, *WORD_NAMES[1:])
_NUMBER = "(?:id|no|nr|num|number|index|idx)"
_ITEM = re.compile(
    "(?:item|story|passage|paragraph|text|doc|document|sent|sentence|stimulus|list|trial|subj"
    f"|subject|participant){_NUMBER}?"
)
_CONDITION = re.compile(f"(?:cond|condition)(?:{_NUMBER}|name)?")
_POSITION = re.compile(f"zone|(?:word)?position|wordpos|(?:word|token){_NUMBER}")
REGION_NAME = re.compile(f"(?:region|segment|chunk|roi)(?:{_NUMBER}|name)?")
TARGET_NAME = re.compile(
    "(?:target|critical|final|last|next)(?:word)?|continuation|completion|ending"
)
_CONTEXT = re.compile(".*(?:context|frame|carrier|prefix|preamble|prompt|before).*|pre|stem|leadin")


@dataclass(frozen=True)
class TableLayout:
    """Columns go by their indices. None stands for what has not been settled."""

    column: int
    rows: str | None = None
    group: tuple[int, ...] | None = None
    order: tuple[int, ...] | None = None
    """One column, or none for the order of the file."""
    context: tuple[int, ...] | None = None

    @property
    def is_running(self) -> bool:
        """Whether the text runs on from row to row."""
        return self.rows in ("words", "regions")

    def options(self, table: Table) -> str:
        """As it would be typed."""
        words = ["--rows", self.rows] if self.rows else []
        parts = {"--group": self.group, "--order": self.order} if self.is_running else {}
        for option, columns in {**parts, "--context": self.context or None}.items():
            for name in [] if columns is None else [table.header[i] for i in columns] or [NONE]:
                words += [option, name]
        return shlex.join(words)


@dataclass(frozen=True)
class Suggestions:
    """The columns beside the stimuli, by the part that their names suggest."""

    items: tuple[int, ...]
    conditions: tuple[int, ...]
    positions: tuple[int, ...]
    regions: tuple[int, ...]
    contexts: tuple[int, ...]

    @property
    def group(self) -> tuple[int, ...]:
        return (*self.items, *self.conditions)


def is_label(title: str) -> bool:
    """Whether this names a column that goes with stimuli, as `item` does."""
    patterns = (_ITEM, _CONDITION, _POSITION, REGION_NAME)
    return any(pattern.fullmatch(simplified(title)) for pattern in patterns)


def suggestions(table: Table, stimuli: int) -> Suggestions:
    names = {i: simplified(title) for i, title in enumerate(table.header) if i != stimuli}
    return Suggestions(
        *(
            tuple(index for index, name in names.items() if pattern.fullmatch(name))
            for pattern in (_ITEM, _CONDITION, _POSITION, REGION_NAME, _CONTEXT)
        )
    )


def doubt(table: Table, question: str, *readings: tuple[TableLayout | str, str]) -> CcgRnngError:
    """A refusal that shows the options for each way to read the table."""
    lines = [
        f"  {way if isinstance(way, str) else way.options(table)}\n      {meaning}"
        for way, meaning in readings
    ]
    return CcgRnngError("\n".join([f"{question}. Say which is meant:", *lines]), table.file)
