"""The legality rule as a deterministic automaton, built lazily as stacks reach its states.

A *state* is an item set's number, plus the words that the stack owes beyond what the item set
says. Both lie in one integer. A *mask* is the set of actions that are legal in a state; few differ,
so they are numbered too.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ccg_rnng.arrays import Flags, with_room
from ccg_rnng.constraints.action_set import FINISH_ID, REDUCE_ID, SHIFT_ID, ActionSet
from ccg_rnng.constraints.legality import ItemSet, Legality
from ccg_rnng.constraints.lengths import Lengths, at_least, settles_at
from ccg_rnng.constraints.productions import Productions
from ccg_rnng.constraints.yields import BitSet, flags_of
from ccg_rnng.transitions import Strategy

START = 0
NO_ACTIONS = 0  # the empty mask
NOT_FORCED = -1
_NUMBER_BITS = 24  # a state has the item set's number in these, and the words owed above them
_NUMBER = (1 << _NUMBER_BITS) - 1


@dataclass(frozen=True, slots=True)
class _Node:
    """All that has been worked out about one item set."""

    item_set: ItemSet
    moves: dict[Lengths, BitSet]
    """Its actions, by the numbers of words with which they can finish."""
    settled: int
    """The count of words from which its mask no longer changes."""
    legal: int
    windows: dict[tuple[int, int], int]
    """Its mask, for the fewest and the most words to come."""
    successors: dict[int, int]


class Automaton:
    """Top-down, in a grammar of noun phrases, with any number of words to come and with one:

    >>> from ccg_rnng.constraints.grammar import Grammar
    >>> from ccg_rnng.tree import Tree
    >>> tree = Tree("NP", (Tree("DT", word="the"), Tree("NN", word="cat")))
    >>> automaton = Grammar.learn([tree], Strategy.parse("top-down"), None).automaton(False)
    >>> def show(mask):
    ...     print(*(automaton.actions.actions[a] for a in automaton.masks[mask].nonzero()[0]))
    >>> opened = automaton.after(START, automaton.first_opening + 3)
    >>> show(automaton.legal(opened))
    SHIFT NT(NP;0)
    >>> show(automaton.legal_within(opened, 1, 1))
    SHIFT
    """

    def __init__(
        self, productions: Productions, strategy: Strategy, actions: ActionSet, roots: BitSet
    ) -> None:
        self.symbols = productions.symbols
        self.actions = actions
        self.masks: Flags = np.zeros((16, len(actions)), np.bool_)
        """[masks, actions] Which actions each mask allows."""
        self.forced: list[int] = []
        """[masks] Each one's only action, or `NOT_FORCED` if it has several or none."""
        self.first_opening = self.symbols.word + 1
        """An open node is pushed as this plus its `NT`, and a subtree as its symbol."""

        self._legality = Legality(productions, strategy)
        self._nodes: list[_Node] = []
        self._numbers: dict[ItemSet, int] = {}
        self._mask_numbers: dict[BitSet, int] = {}
        self._mask_number(0)
        self._number_of(ItemSet(roots=roots))

    def __len__(self) -> int:
        return len(self._nodes)

    def after(self, state: int, pushed: int) -> int:
        """The state of a stack once a subtree or an open node is pushed on it."""
        number = state & _NUMBER
        successors = self._nodes[number].successors
        if (successor := successors.get(pushed)) is None:
            successor = successors[pushed] = self._find_successor(number, pushed)
        return state - number + successor

    def legal(self, state: int) -> int:
        """The state's mask, whatever the length of the sentence."""
        return self._nodes[state & _NUMBER].legal

    def legal_within(self, state: int, fewest: int, most: int) -> int:
        """The state's mask, given bounds on the number of words still to come."""
        node, owed = self._nodes[state & _NUMBER], state >> _NUMBER_BITS
        if most < owed:
            return NO_ACTIONS
        # Counts past `settled` all give the same mask, so they share one key.
        low, high, settled = fewest - owed, most - owed, node.settled
        window = (low if low < settled else settled, high if high < settled else settled)
        if (mask := node.windows.get(window)) is None:
            counts = at_least(max(window[0], 0)) & ~at_least(window[1] + 1)
            mask = node.windows[window] = self._mask_within(node.moves, counts)
        return mask

    def _find_successor(self, number: int, pushed: int) -> int:
        item_set = self._nodes[number].item_set
        if pushed < self.first_opening:
            following = self._legality.push(item_set, pushed)
        else:
            label, n = self.actions.openings[pushed - self.first_opening]
            following = self._legality.open(item_set, label, n)
        following, owed = following.normalised()
        return owed << _NUMBER_BITS | self._number_of(following)

    def _number_of(self, item_set: ItemSet) -> int:
        number = self._numbers.setdefault(item_set, len(self._nodes))
        if number == len(self._nodes):
            moves: dict[Lengths, BitSet] = defaultdict(int)
            moves[self._legality.after_shift(item_set)] |= 1 << SHIFT_ID
            moves[item_set.after_reduce] |= 1 << REDUCE_ID
            moves[item_set.after_finish] |= 1 << FINISH_ID
            for n, lengths, labels in self._legality.openings(item_set):
                moves[lengths] |= labels << self.actions.first_with_n[n]
            legal, settled = self._mask_within(moves, at_least(0)), max(map(settles_at, moves))
            self._nodes.append(_Node(item_set, moves, settled, legal, {}, {}))
        return number

    def _mask_within(self, moves: dict[Lengths, BitSet], counts: Lengths) -> int:
        mask = 0
        for lengths, actions in moves.items():
            if lengths & counts:
                mask |= actions
        return self._mask_number(mask)

    def _mask_number(self, mask: BitSet) -> int:
        number = self._mask_numbers.setdefault(mask, len(self.forced))
        if number == len(self.forced):
            self.masks = with_room(self.masks, number + 1)
            self.masks[number] = flags_of(mask, len(self.actions))
            self.forced.append(mask.bit_length() - 1 if mask.bit_count() == 1 else NOT_FORCED)
        return number
