"""What a table's stimuli hold that no participant saw."""

import re
from collections.abc import Sequence

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli.tables import Table

# How the inputs and outputs of language models mark where a sentence starts or ends.
END_MARKERS = frozenset({"<eos>", "</s>", "<|endoftext|>", "[sep]", "[eos]", "<end>"})
_MARKERS = END_MARKERS | {"<bos>", "<sos>", "<s>", "[cls]", "[bos]", "<start>"}

# Never text: a bar between regions, a tag such as `<unk>` or `<b>`, a gap, a piece of a word.
_MARKUP = re.compile(
    r"\||</?[A-Za-z]\w* ?/?>|\[(?:UNK|MASK|PAD|END|START)\]|__|(?<!\S)(?:[▁Ġ]|##)\w|\\[nt]"
    r"|^(?:EOS|BOS|UNK)$"
)
# Sometimes text, and also how experiment software divides regions, joins words or stars a target.
_SIGN = re.compile(r"(?<!\S)[/*^_~#](?!\d)|[/*^_~#](?!\S)|(?<=[^\W_])[_^~](?=[^\W_])|[{}]")
# As in `and/or`, unless most of the stimuli have one.
_INNER_SLASH = re.compile(r"(?<=[^\d\s/:])/(?=[^\W\d])")
_MISSING = frozenset({"NA", "N/A", "n/a", "NaN", "nan", "NULL", "-", "--", "_", "∅", "Ø"})
_SPREADSHEET_ERROR = re.compile(r"#(?:NAME\?|N/A|REF!|VALUE!|DIV/0!|NUM!|ERROR!)|Err:\d+")
_WORDS_PER_SIGN = 100


def without_markers(text: str) -> list[str]:
    """The stretches of text between markers such as `<eos>`."""
    if "<" not in text and "[" not in text:
        return [text]
    stretches: list[list[str]] = [[]]
    for word in text.split():
        if is_marker(word):
            stretches.append([])
        else:
            stretches[-1].append(word)
    return [" ".join(words) for words in stretches]


def is_marker(word: str) -> bool:
    return word.lower() in _MARKERS


def require_typed_text(table: Table, columns: Sequence[int]) -> None:
    """A spreadsheet turns `true`, `5%` and `-ish` into things that are not what was typed."""
    for column in columns:
        for index, (row, cell) in enumerate(zip(table.rows, table.column(column), strict=True)):
            kind = "an error" if _SPREADSHEET_ERROR.fullmatch(cell) else row.converted.get(column)
            if kind:
                cause = f"the spreadsheet has made {kind} of '{table.header[column]}' here ({cell})"
                raise table.error(f"{cause}: format the column as Text, and type it again", index)


def refuse_marks(table: Table, columns: Sequence[int], are_words: bool) -> None:
    """Refuse markup, and signs that are too frequent to be part of the text."""
    found: list[tuple[int, str]] = []
    signs, words = [], 0
    for column in columns:
        # One `NA` may be a word. Reshaping a table pads each short sentence with them.
        is_padded = table.column(column).count("NA") > 1
        slashed = []
        for row, cell in enumerate(table.column(column)):
            text = " ".join(without_markers(cell))
            words += len(text.split())
            if cell in _MISSING and not are_words:
                found.append((row, cell))
            elif cell == "NA" and is_padded:
                signs.append((row, cell))
            elif markup := _MARKUP.search(text):
                found.append((row, markup[0]))
            elif sign := _SIGN.search(text):
                signs.append((row, sign[0]))
            elif _INNER_SLASH.search(text):
                slashed.append(row)
        if len(slashed) > 1 and 2 * len(slashed) > sum(map(bool, table.column(column))):
            found.append((slashed[0], "/"))
    if len(signs) * _WORDS_PER_SIGN > words:
        found += signs
    if found:
        row, mark = min(found)
        raise table.error(_refusal(mark), row)


def refuse_marked_lines(opening: Sequence[str], file: str) -> None:
    """Refuse plain text in which bars divide the first lines into regions."""
    lines = [line for line in opening if line.strip()]
    marked = [number for number, line in enumerate(opening, 1) if "|" in line]
    if len(marked) > 1 and 2 * len(marked) > len(lines):
        raise CcgRnngError(_refusal("|"), file, marked[0])


def _refusal(mark: str) -> str:
    return (
        f"the stimuli have marks such as '{mark}', which the model would read as text: remove "
        "them, or give each region a row or column of its own. If participants saw them, give "
        "--keep-marks"
    )
