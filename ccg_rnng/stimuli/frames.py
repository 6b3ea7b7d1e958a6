"""A pandas data frame as a table, without importing pandas."""

from numbers import Integral
from typing import Any, Protocol, runtime_checkable

from ccg_rnng.stimuli.tables import Cell, Row

FRAME_NAME = "<data frame>"
"""What messages call it. They count its rows from 1."""


@runtime_checkable
class DataFrame(Protocol):
    def itertuples(self, *, index: bool, name: None) -> Any: ...


class GivenFloat(float):
    """One of the user's own numbers, which is written out in full, as no measure is."""


def read_frame(frame: Any) -> list[Row]:
    """The header and the rows. An index with a name is a column like any other."""
    if levels := [name for name in frame.index.names if name not in (None, *frame.columns)]:
        frame = frame.reset_index(levels)
    rows = enumerate(frame.itertuples(index=False, name=None), 1)
    return [Row(0, [*map(str, frame.columns)]), *(Row(n, [*map(_cell, row)]) for n, row in rows)]


def values_of(cells: list[Any]) -> list[Any]:
    """A row of results, with the frame's own values in place of their text."""
    return [c.value if isinstance(c, Cell) and not isinstance(c.value, str) else c for c in cells]


def is_missing(value: Any) -> bool:
    """None, or what does not equal itself: NaN, and pandas' `NA` and `NaT`."""
    return value is None or str(value != value) in ("True", "<NA>")


def _cell(value: Any) -> Cell:
    if getattr(value, "ndim", None) == 0:  # one of NumPy's numbers or truth values
        value = value.item()
    cell = Cell("" if is_missing(value) else str(value))
    cell.value = GivenFloat(value) if isinstance(value, float) else value
    cell.is_missing = is_missing(value)
    is_plain = isinstance(value, Integral) and not isinstance(value, bool)
    if not (cell.is_missing or is_plain or isinstance(value, str)):
        cell.conversion = f"a {type(value).__name__}"
    return cell
