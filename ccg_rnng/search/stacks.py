"""Many stacks at once, sharing whatever they have in common.

A stack is the number of its top node. An action adds one node and copies nothing. Training
walks the gold actions through this same arena, so its trees and search's cannot drift apart.
"""

from collections.abc import Sequence

import numpy as np

from ccg_rnng.arrays import Ints, starts_of, with_room
from ccg_rnng.constraints.action_set import FINISH_ID, FIRST_NT, REDUCE_ID, SHIFT_ID
from ccg_rnng.constraints.automaton import START, Automaton
from ccg_rnng.search.items import Items

NOTHING = -1
START_ACTION = FINISH_ID  # no stack is made by FINISH, so its number is free for the empty stack

_COLUMNS = 10


class Stacks:
    """Each automaton follows every stack. The first is the one that the model was trained under."""

    def __init__(self, automata: Sequence[Automaton]) -> None:
        self.automata = automata
        self.items = Items(automata[0].symbols)
        self._actions = automata[0].actions
        self._size = 0
        self._free: Ints = np.zeros(0, np.int64)
        self._table = np.zeros((0, _COLUMNS + len(automata)), np.int64)
        self._name_columns()

    def _name_columns(self) -> None:
        columns = self._table.T
        self.below: Ints = columns[0]
        self.previous: Ints = columns[1]  # the stack on which this one's action was taken
        self.action: Ints = columns[2]
        self.item: Ints = columns[3]  # NOTHING for an NT or the empty stack
        self.slot: Ints = columns[4]  # of the next word
        self.depth: Ints = columns[5]
        self.open_count: Ints = columns[6]
        self.open_action: Ints = columns[7]  # the NT of the innermost open node
        self.base: Ints = columns[8]  # the stack under that node's first child
        self.item_start: Ints = columns[9]  # the slot where the last finished item began
        self.places: Ints = self._table[:, _COLUMNS:]

    def __len__(self) -> int:
        return self._size

    def empty(self, slots: Ints) -> Ints:
        """New empty stacks, about to read these slots."""
        nodes = self._allocate(len(slots))
        self._table[nodes] = NOTHING
        self.action[nodes] = START_ACTION
        self.slot[nodes] = self.item_start[nodes] = slots
        self.depth[nodes] = self.open_count[nodes] = 0
        self.places[nodes] = START
        return nodes

    def apply(self, stacks: Ints, actions: Ints, words: Ints) -> Ints:
        """The stacks after these actions. `words` is the item that each would shift."""
        shifts, reduces, opens = actions == SHIFT_ID, actions == REDUCE_ID, actions >= FIRST_NT
        below = np.where(reduces, self.base[stacks], stacks)
        items = np.where(shifts, words, NOTHING)
        if reduces.any():
            items[reduces] = self._reduce(stacks[reduces])

        nodes = self._allocate(len(stacks))
        self._table[nodes] = self._table[below]
        self.below[nodes], self.previous[nodes] = below, stacks
        self.action[nodes], self.item[nodes] = actions, items
        self.slot[nodes] = self.slot[stacks] + shifts
        self.depth[nodes] += 1
        self.item_start[nodes] = np.where(opens, self.item_start[below], self.slot[below])

        opened = nodes[opens]
        self.open_count[opened] += 1
        self.open_action[opened] = actions[opens]
        self.base[opened] = self.descend(stacks[opens], self._actions.n[actions[opens]])

        inputs = np.where(opens, self.automata[0].opening(actions), self.items.symbol[items])
        for i, automaton in enumerate(self.automata):
            self.places[nodes, i] = automaton.advance(self.places[below, i], inputs)
        return nodes

    def keep_only(self, stacks: Ints) -> Ints:
        """The items that these stacks hold. Any node that they do not hold may be used again."""
        held = np.zeros(self._size + 1, np.bool_)
        held[NOTHING] = True
        while len(stacks := np.unique(stacks[~held[stacks]])):
            held[stacks] = True
            stacks = self.below[stacks]
        self._free = np.flatnonzero(~held)
        self.items.stop_sharing()
        return np.setdiff1d(self.item[np.flatnonzero(held[:NOTHING])], NOTHING)

    @property
    def in_use(self) -> int:
        return self._size - len(self._free)

    def _allocate(self, count: int) -> Ints:
        reused, self._free = self._free[:count], self._free[count:]
        fresh = np.arange(self._size, self._size + count - len(reused))
        self._size += len(fresh)
        if self._size > len(self._table):
            self._table = with_room(self._table, self._size)
            self._name_columns()
        return np.concatenate([reused, fresh])

    def descend(self, stacks: Ints, counts: Ints) -> Ints:
        for step in range(counts.max(initial=0)):
            stacks = np.where(counts > step, self.below[stacks], stacks)
        return stacks

    def _reduce(self, stacks: Ints) -> Ints:
        labels = self._actions.label[self.open_action[stacks]]
        arities = self.depth[stacks] - self.depth[self.base[stacks]] - 1
        children = np.empty(arities.sum(), np.int64)
        first = starts_of(arities)
        place = first + arities
        while len(stacks):
            items = self.item[stacks]
            is_child = items != NOTHING
            place -= is_child
            children[place[is_child]] = items[is_child]
            more = place > first
            stacks, place, first = self.below[stacks[more]], place[more], first[more]
        return self.items.add_phrases(labels, arities, children)
