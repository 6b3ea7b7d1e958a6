"""What a table's stimuli hold that no participant saw."""

import re
from collections.abc import Sequence

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli.tables import Table, mostly

# How the inputs and outputs of language models mark where a sentence starts or ends.
END_MARKERS = frozenset({"<eos>", "</s>", "<|endoftext|>", "[sep]", "[eos]", "<end>"})
_MARKERS = END_MARKERS | {"<bos>", "<sos>", "<s>", "[cls]", "[bos]", "<start>"}
_MARKER = re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, _MARKERS))})(?!\S)", re.IGNORECASE)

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
    return _MARKER.split(text)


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
    marks, signs, words = [], [], 0
    for cells in map(table.column, columns):
        # One `NA` may be a word. Reshaping a table pads each short sentence with them.
        is_padded = cells.count("NA") > 1
        is_slashed = sum(map(bool, cells)) > 1 and mostly(_INNER_SLASH.search, cells)
        for row, cell in enumerate(cells):
            text = _MARKER.sub("", cell).strip()
            words += len(text.split())
            if cell in _MISSING and not are_words:
                marks.append((row, cell))
            elif cell == "NA" and is_padded:
                signs.append((row, cell))
            elif mark := _MARKUP.search(text) or (is_slashed and _INNER_SLASH.search(text)):
                marks.append((row, mark[0]))
            elif sign := _SIGN.search(text):
                signs.append((row, sign[0]))
    if found := marks + signs * (len(signs) * _WORDS_PER_SIGN > words):
        row, first = min(found)
        raise table.error(_refusal(first), row)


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
