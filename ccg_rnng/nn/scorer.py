"""The network as search's scorer: a few rows of work for each node that search keeps."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from torch import Tensor

from ccg_rnng.arrays import Flags, Floats, Ints, with_room
from ccg_rnng.constraints.automaton import Automaton
from ccg_rnng.nn.cells import Carry
from ccg_rnng.nn.composition import CompositionPlan
from ccg_rnng.nn.executor import illegal_actions
from ccg_rnng.nn.forest import ForestLSTM
from ccg_rnng.nn.hardware import beside, rows_of
from ccg_rnng.nn.network import Network
from ccg_rnng.search.stacks import NOTHING, Stacks
from ccg_rnng.vocab.text import Text


class LabelTables(NamedTuple):
    """What depends only on the weights, computed once for all searches."""

    inputs: Tensor
    outputs: Tensor
    carries: Carry

    @staticmethod
    def of(network: Network) -> "LabelTables":
        labels = network.label_vectors()
        carries = network.composition.read_labels(labels)
        return LabelTables(network.action_inputs(labels), network.action_outputs(), carries)


class Store:
    """Rows of a tensor that grows as they are written. Row -1 is always zero."""

    def __init__(self, like: Tensor, *shape: int) -> None:
        self.tensor = like.new_zeros((1, *shape))

    def __getitem__(self, rows: Ints) -> Tensor:
        return rows_of(self.tensor, rows + 1)

    def __setitem__(self, rows: Ints, values: Tensor) -> None:
        needed, old = rows.max(initial=0) + 2, self.tensor
        if needed > len(old):
            # Pages that are never written cost nothing, and room to spare saves copying.
            self.tensor = old.new_empty((4 * needed, *old.shape[1:]))
            self.tensor[: len(old)] = old
        self.tensor.index_copy_(0, beside(old, rows + 1), values)


class NetworkScorer:
    def __init__(
        self, network: Network, tables: LabelTables, text: Text, automata: Sequence[Automaton]
    ) -> None:
        self.stacks = Stacks(automata)
        self.word_items = network.word_items(text)
        self._network, self._tables, self._text = network, tables, text
        size, layers = network.settings.size, network.settings.layers
        self._states = Store(tables.inputs, layers, 2, size)
        self._histories = Store(tables.inputs, layers, 2, size)
        self._vectors = Store(tables.inputs, size)  # each action's input, then the items'
        self._filled = len(tables.inputs)
        self._vectors[np.arange(self._filled)] = tables.inputs
        self._item_rows: Ints = np.zeros(0, np.int64)
        self._composed = 0
        words, self._buffer = network.read(text)
        self._add_words(words)

    def notice(self, nodes: Ints, needed: Flags) -> None:
        stacks, network = self.stacks, self._network
        self._compose_new_phrases()
        if network.history:
            inputs, previous = stacks.action[nodes], stacks.previous[nodes]
            self._advance(network.history, self._histories, nodes, inputs, previous)
        if len(nodes := nodes[needed]):
            self._advance(network.stack, self._states, nodes, self._top(nodes), stacks.below[nodes])

    def keep_only(self, nodes: Ints) -> None:
        self._compose_new_phrases()
        items = np.union1d(self.stacks.keep_only(nodes), self.word_items)
        self._filled = len(self._tables.inputs)
        self._put(items, self._vectors[self._item_rows[items]])

    def action_log_probs(self, nodes: Ints, masks: Ints) -> Floats:
        features = self._features(nodes)
        buffer = None if self._buffer is None else rows_of(self._buffer, self.stacks.slot[nodes])
        illegal = illegal_actions(self.stacks.automata[0].masks, masks, features)
        log_probs = self._network.action_log_probs(features, buffer, self._tables.outputs, illegal)
        return log_probs.cpu().numpy()

    def word_log_probs(self, nodes: Ints) -> Floats:
        network, text = self._network, self._text
        if not network.speller:
            return np.zeros(len(nodes))
        pieces = text.pieces.take(text.slots[self.stacks.slot[nodes]])
        log_probs: Tensor = network.speller(self._features(nodes), pieces, network.pieces)
        return log_probs.cpu().numpy()

    def _add_words(self, vectors: Tensor) -> Ints:
        self._compose_new_phrases()
        items = self.stacks.items.add_words(len(vectors))
        self._put(items, vectors)
        self._composed = len(self.stacks.items)
        return items

    def _compose_new_phrases(self) -> None:
        items = self.stacks.items
        phrases, self._composed = np.arange(self._composed, len(items)), len(items)
        if len(phrases):
            children = np.unique(items.children(phrases).values)
            plan = CompositionPlan.of(items, phrases, np.zeros_like(phrases), children)
            given = self._vectors[self._item_rows[children]]
            carries = Carry(*(rows_of(part, plan.labels) for part in self._tables.carries))
            vectors = self._network.composition(given, carries, plan, 0.0)
            self._put(plan.phrases, vectors[len(children) :])

    def _put(self, items: Ints, vectors: Tensor) -> None:
        rows = np.arange(self._filled, self._filled + len(items))
        self._item_rows = with_room(self._item_rows, len(self.stacks.items))
        self._vectors[rows], self._item_rows[items] = vectors, rows
        self._filled += len(items)

    def _advance(
        self, lstm: ForestLSTM, store: Store, nodes: Ints, inputs: Ints, parents: Ints
    ) -> None:
        distinct, parents = np.unique(parents, return_inverse=True)
        store[nodes] = lstm.advance(self._vectors.tensor, inputs + 1, store[distinct], parents)

    def _top(self, nodes: Ints) -> Ints:
        items = self.stacks.item[nodes]
        return np.where(items == NOTHING, self.stacks.action[nodes], self._item_rows[items])

    def _features(self, nodes: Ints) -> Tensor:
        rows = beside(self._states.tensor, nodes + 1)
        stack = self._states.tensor[:, -1, 0].index_select(0, rows)
        history = self._histories.tensor[rows, -1, 0] if self._network.history else None
        return self._network.features(stack, self._vectors[self._top(nodes)], history)
