"""Writing a table of results."""

import csv
import io
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TextIO

from ccg_rnng.atomic import write_atomically
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats.files import FilePath
from ccg_rnng.stimuli.frames import GivenFloat, is_missing

_DELIMITERS = {".tsv": "\t", ".txt": "\t", ".csv": ","}


def write_table(rows: Iterable[Sequence[Any]], out: FilePath | TextIO) -> None:
    """Write a header and rows to a stream as TSV, or to a `.tsv`, `.csv` or `.xlsx` file."""
    if not isinstance(out, str | PathLike):
        _write_delimited(rows, out, "\t")
        return
    path, suffix = Path(out), Path(out).suffix.lower()
    # Rows are measured as they are read, so these come before the work.
    if suffix not in (*_DELIMITERS, ".xlsx"):
        raise CcgRnngError("the output's name must end in .tsv, .csv or .xlsx", path)
    if not path.parent.is_dir():
        raise CcgRnngError("there is no such folder", path.parent)
    if suffix == ".xlsx":
        from ccg_rnng.stimuli.workbooks import workbook_bytes

        write_atomically(path, workbook_bytes(list(rows), str(path)))
    else:
        _write_delimited(rows, text := io.StringIO(), _DELIMITERS[suffix])
        write_atomically(path, text.getvalue().encode())


def _write_delimited(rows: Iterable[Sequence[Any]], stream: TextIO, delimiter: str) -> None:
    """With a spreadsheet's quoting, which R and pandas expect too."""
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    for row in rows:
        writer.writerow(map(_text, row))


def _text(cell: Any) -> Any:
    if isinstance(cell, str) or cell is None:
        return cell
    if is_missing(cell):
        return "NaN"
    return f"{cell:z.6f}" if isinstance(cell, float) and not isinstance(cell, GivenFloat) else cell
