"""Finished subtrees, each stored once however many stacks hold it."""

import numpy as np

from ccg_rnng.arrays import Ints, ranges, starts_of, with_room
from ccg_rnng.constraints.productions import Symbols
from ccg_rnng.vocab.bags import Bags

WORD = -1


class Items:
    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        self._size = self._child_count = 0
        self._numbers: dict[tuple[int, ...], int] = {}
        self._children: Ints = np.zeros(16, np.int64)
        self._table = np.zeros((16, 6), np.int64)
        self._add(0)

    def __len__(self) -> int:
        return self._size

    def add_words(self, count: int) -> Ints:
        items = self._add(count)
        self.label[items], self.symbol[items] = WORD, self._symbols.word
        return items

    def add_phrases(self, labels: Ints, arities: Ints, children: Ints) -> Ints:
        """The item for each label over its run of `children`, made if it is new."""
        starts, flat, numbers = starts_of(arities), children.tolist(), self._numbers
        first_new, unshared = self._size, self._size - len(numbers)
        runs = zip(labels.tolist(), starts.tolist(), (starts + arities).tolist(), strict=True)
        keys = [(label, *flat[start:end]) for label, start, end in runs]
        items = np.array([numbers.setdefault(key, unshared + len(numbers)) for key in keys])

        distinct, rows = np.unique(items, return_index=True)
        if len(rows := rows[distinct >= first_new]):
            self._describe(labels[rows], Bags(children, starts, arities).take(rows))
        return items

    def stop_sharing(self) -> None:
        """No phrase made so far will be handed out again, so its vector may be let go."""
        self._numbers.clear()

    def children(self, items: Ints) -> Bags:
        arities = self.arity[items]
        values = self._children[ranges(self._first_child[items], arities)]
        return Bags(values, starts_of(arities), arities)

    def _describe(self, labels: Ints, children: Bags) -> None:
        items = self._add(len(labels))
        self.label[items], self.arity[items] = labels, children.sizes
        self.height[items] = np.maximum.reduceat(self.height[children.values], children.starts) + 1
        chains = (children.sizes == 1) * (self._chain[children.values[children.starts]] + 1)
        self._chain[items], self.symbol[items] = chains, chains * self._symbols.labels + labels

        start, self._child_count = self._child_count, self._child_count + len(children.values)
        self._children = with_room(self._children, self._child_count)
        self._children[start : self._child_count] = children.values
        self._first_child[items] = start + children.starts

    def _add(self, count: int) -> Ints:
        self._size += count
        self._table = with_room(self._table, self._size)
        columns = self._table.T
        self.label: Ints = columns[0]
        self.symbol: Ints = columns[1]
        self.arity: Ints = columns[2]
        self.height: Ints = columns[3]
        self._chain: Ints = columns[4]
        self._first_child: Ints = columns[5]
        return np.arange(self._size - count, self._size)
