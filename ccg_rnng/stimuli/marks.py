"""What stimuli hold that is no part of their text."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli.tables import Table, mostly
from ccg_rnng.text.english import AFTER_HANGING_HYPHEN
from ccg_rnng.text.sentences import starts_lower

# How the inputs and outputs of language models mark where a sentence starts or ends.
END_MARKERS = frozenset({"<eos>", "</s>", "<|endoftext|>", "[sep]", "[eos]", "<end>"})
_MARKERS = END_MARKERS | {"<bos>", "<sos>", "<s>", "[cls]", "[bos]", "<start>"}
_MARKER = re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, _MARKERS))})(?!\S)", re.IGNORECASE)

# Never text: a bar between regions, a tag such as `<unk>` or `<b>`, a gap, a piece of a word,
# the Maze task's first distractor or its `filler;1;`.
_MARKUP = re.compile(
    r"\||</?[A-Za-z]\w* ?/?>|\[(?:UNK|MASK|PAD|END|START)\]|__|(?<!\S)(?:[▁Ġ]|##)\w|\\[nt]"
    r"|^(?:EOS|BOS|UNK)$|\bx-x-x\b|^[^;]+;[\w.-]+;(?=\S)"
)
# Sometimes text, and also how experiment software divides regions, joins words or stars a target.
_SIGN = re.compile(r"(?<!\S)[/*^_~#](?!\d)|[/*^_~#](?!\S)|(?<=[^\W_])[_^~](?=[^\W_])|[{}]")
# Text, as in `and/or`, unless most of the stimuli have one.
_HABIT = re.compile(
    r"(?<=[^\d\s/:])/(?=[^\W\d])|(?<!\d)(?<!\d )[\[\\@+%](?! ?\d)"  # between regions
    r"|^(?:\(?\d{1,3}[a-z]?[.):]|\(?[a-h][.)]|[-•])(?=\s+\S)"  # `(1a)`, `b.` or a bullet
    r"|^\d{1,3}[a-z]?(?= +[A-Z][a-z ])"  # a bare number before a sentence
)
# An item's heading in Linger, its sentence in Ibex, its distractors in the Maze task, and the star
# of an ungrammatical sentence. One is enough.
_SCRIPT = re.compile(r"""^# \S+ \d+ \S+\s*$|\{\s*["']?s["']?\s*:|\bx-x-x\b|^\*(?=\w[^*]*$)""")
_BROKEN = re.compile(r"\b(\w+[-‐‑\xad¬])[^\S\n\r]*[\n\r]\s*(?=(\w[\w-]*))")
# Pasting makes a space of a line's end. Another hyphen follows in `short- as well as long-term`.
_PASTED_BREAK = re.compile(r"(?<=[^\W\d][-‐‑\xad¬]) (?=[a-z])(?!(?:\S+ ){1,3}\w+-\w)")
# What is typed for an empty region, or for the same as above.
_PLACEHOLDERS = frozenset({"NA", "N/A", "n/a", "NaN", "nan", "NULL", "--", *'-_∅Ø"〃'})
_WORDS_PER_SIGN = 100


def without_markers(text: str) -> list[str]:
    """The stretches of text between markers such as `<eos>`."""
    return _MARKER.split(text)


def is_marker(word: str) -> bool:
    return word.lower() in _MARKERS


def first_mark(text: str) -> str | None:
    found = _MARKER.search(text) or _MARKUP.search(text) or _SIGN.search(text)
    return found[0] if found else None


def refuse_marks(table: Table, columns: Sequence[int], are_words: bool) -> None:
    """Refuse markup, and signs that are too frequent to be part of the text."""
    marks, signs, words = [], [], 0
    for cells in map(table.column, columns):
        # One `NA` may be a word. Reshaping a table pads each short sentence with them.
        is_padded = cells.count("NA") > 1
        is_habit = sum(map(bool, cells)) > 1 and mostly(_HABIT.search, cells)
        for row, cell in enumerate(cells):
            text = _MARKER.sub("", cell).strip()
            words += len(text.split())
            if cell in _PLACEHOLDERS and not are_words:
                marks.append((row, cell))
            elif cell == "NA" and is_padded:
                signs.append((row, cell))
            elif mark := _MARKUP.search(text) or (is_habit and _HABIT.search(text)):
                marks.append((row, mark[0]))
            elif sign := _SIGN.search(text):
                signs.append((row, sign[0]))
    if len(signs) * _WORDS_PER_SIGN > words:
        marks += signs
    if marks:
        row, first = min(marks)
        raise table.error(_refusal(first), row)


def refuse_marked_lines(opening: Sequence[str], file: str) -> None:
    """Refuse plain text that is an experiment's script, or that has a mark in most first lines."""
    lines = {
        n: text for n, line in enumerate(opening, 1) if (text := _MARKER.sub("", line).strip())
    }
    for pattern in (_SCRIPT, re.compile(r"\|"), _SIGN, _HABIT):
        found = [(number, mark[0]) for number in lines if (mark := pattern.search(lines[number]))]
        if len(found) > (0 if pattern is _SCRIPT else max(len(lines) / 2, 1)):
            raise CcgRnngError(_refusal(found[0][1]), file, found[0][0])


def refuse_broken_word(text: str, file: str | None = None, line: int | None = None) -> None:
    """Only the user knows whether the hyphen at a line's end belongs to the word."""
    for found in _BROKEN.finditer(text):
        first, second = found.groups()
        if second.lower() not in AFTER_HANGING_HYPHEN:
            remedy = "give --keep-marks" if file else "put a space for the line break"
            raise CcgRnngError(
                f"'{first}' and '{second}' seem to be one word, and would be read as two: write "
                f"it whole, in one place. If they are two, {remedy}",
                file,
                line,
            )


def rewrapped(cell: str) -> str:
    """A cell with its line breaks put back, where a hyphen shows that it had one."""
    return _PASTED_BREAK.sub("\n", cell)


def with_whole_words(lines: Iterable[str], file: str) -> Iterator[str]:
    """The lines of plain text again, unless a word is broken between two."""
    previous, number = "", 0
    for line in lines:
        if starts_lower(line) or line.isupper():
            refuse_broken_word(previous + line, file, number)
        previous, number = line or previous, number + bool(line)  # a pause is empty
        yield line


def _refusal(mark: str) -> str:
    return (
        f"the stimuli have marks such as '{mark}', which the model would read as text: remove "
        "them, and give each region or label a column of its own. If participants saw them, give "
        "--keep-marks"
    )
