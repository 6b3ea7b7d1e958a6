"""Array bookkeeping that masks, stacks and batch plans share."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.floating[Any]]
Flags: TypeAlias = NDArray[np.bool_]


def with_room(array: NDArray[Any], rows: int) -> NDArray[Any]:
    """The array, or a copy at least twice as long if it has fewer rows than this."""
    if rows <= len(array):
        return array
    larger = np.zeros((max(rows, 2 * len(array)), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


def starts_of(counts: Ints) -> Ints:
    """Where runs of these lengths begin, when they are laid end to end."""
    return np.cumsum(counts) - counts


def ranges(starts: Ints, counts: Ints) -> Ints:
    """
    >>> ranges(np.array([5, 0]), np.array([3, 2])).tolist()
    [5, 6, 7, 0, 1]
    """
    return np.repeat(starts - starts_of(counts), counts) + np.arange(counts.sum())


def indices_in(distinct: Ints, wanted: Ints) -> Ints:
    """
    >>> indices_in(np.array([30, 10, 20]), np.array([20, 30, 20])).tolist()
    [2, 0, 2]
    """
    order = np.argsort(distinct)
    return order[np.searchsorted(distinct, wanted, sorter=order)]


class Ragged(NamedTuple):
    """A ragged array: rows that differ in length, stored flat.

    >>> rows = Ragged.of([[7, 8], [], [9]])
    >>> rows.values.tolist(), rows.owners.tolist(), rows.take(np.array([2, 0])).values.tolist()
    ([7, 8, 9], [0, 0, 2], [9, 7, 8])
    """

    values: Ints
    starts: Ints
    sizes: Ints

    @staticmethod
    def of(rows: Sequence[Sequence[int]]) -> "Ragged":
        sizes = np.fromiter(map(len, rows), np.int64, len(rows))
        return Ragged(np.fromiter(chain.from_iterable(rows), np.int64), starts_of(sizes), sizes)

    def take(self, rows: Ints) -> "Ragged":
        sizes = self.sizes[rows]
        return Ragged(self.values[ranges(self.starts[rows], sizes)], starts_of(sizes), sizes)

    @property
    def owners(self) -> Ints:
        """The row of each value."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)
