"""One step of each of the network's parts. `nn/network.py` says what they compute.

Whatever depends only on the weights is worked out here, once for all searches.
"""

from copy import copy
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ccg_rnng.arrays import Flags, Floats
from ccg_rnng.nn.frozen.arithmetic import (
    Array,
    Product,
    array_of,
    library,
    lstm_cell,
    lstm_chains,
    tensor_of,
)
from ccg_rnng.nn.frozen.encoder import FrozenReader
from ccg_rnng.nn.frozen.speller import FrozenSpeller
from ccg_rnng.nn.network import Network
from ccg_rnng.nn.stack_lstm import StackLSTM
from ccg_rnng.nn.word_encoders import BiLSTMEncoder
from ccg_rnng.search.scorer import IMPOSSIBLE


class FrozenLSTM:
    """A state is one row: each layer's c and then its h."""

    def __init__(self, lstm: StackLSTM, actions: Tensor) -> None:
        self._size = actions.shape[1]
        self._inputs = [_halved(layer) for layer in lstm.inputs[1:]]
        self._recurrent = [Product(weight[0].T / 2) for weight in lstm.recurrent]
        self.width = 2 * self._size * len(self._recurrent)
        self.action_gates = array_of(lstm.inputs[0](actions) / 2)

    def push(self, gates: Array, earlier: Array, parents: list[int]) -> list[Array]:
        """The parts of the states that continue from `earlier[parents]`, given their inputs'
        share of the first layer's `gates`. A parent's own share is computed only once."""
        parts: list[Array] = []
        earlier = earlier[:, : self.width].reshape(len(earlier), -1, self._size)
        for layer, recurrent in enumerate(self._recurrent):
            if layer:
                gates = self._inputs[layer - 1](parts[-1])
            gates += recurrent(earlier[:, 2 * layer + 1])[parents]
            c = earlier[parents, 2 * layer]
            parts += c, lstm_cell(gates, c)
        return parts


class _Direction(NamedTuple):
    """Of the composition's BiLSTM."""

    columns: slice
    """Where a subtree's entry has its share of the gates."""
    label_gates: Array
    label_memories: Array
    """What reading each label hands on to the first child."""
    recurrent: Product


class FrozenNetwork:
    @torch.no_grad()
    def __init__(self, network: Network) -> None:
        self.size = size = network.settings.size
        labels, composition = network.label_vectors(), network.composition
        actions = network.action_inputs(labels)
        self.stack = FrozenLSTM(network.stack, actions)
        self.history = FrozenLSTM(network.history, actions) if network.history else None

        # An *entry* is a vector with its share of the stack LSTM's gates. A subtree's also has its
        # share of those of the composition's two directions.
        gates = tensor_of(self.stack.action_gates)
        self.action_entries = array_of(torch.cat([actions, gates], dim=1))
        self.shares = _halved(network.stack.inputs[0], composition.inputs)
        self.subtree_width = (1 + 4 + 2 * 4) * size

        gates, memories = composition.read_labels(labels)
        self._directions = [
            _Direction(
                slice((5 + 4 * side) * size, (9 + 4 * side) * size),
                array_of(gates[:, side] / 2),
                array_of(memories[:, side]),
                Product(weight.T / 2),
            )
            for side, weight in enumerate(composition.recurrent)
        ]
        self._output = Product(composition.output.weight.data, composition.output.bias.data)

        self._hidden = Product(network.action_hidden.weight.data, network.action_hidden.bias.data)
        self._logits = Product(network.action_outputs(), network.action_bias.data)

        self.speller = FrozenSpeller(network.speller) if network.speller else None
        self.network = _with_frozen_reader(network)

    def compose(self, labels: list[int], children: list[list[int]], entries: Array) -> Array:
        """[phrases, size] `children` are rows of `entries`, and those with most come first."""
        sizes, forwards, backwards = [], list[int](), list[int]()
        for nth in range(len(children[0])):
            children = [rows for rows in children if len(rows) > nth]
            sizes.append(len(children))
            forwards += [rows[nth] for rows in children]
            backwards += [rows[~nth] for rows in children]
        ends, numbers = [], np.array(labels)
        for rows, direction in zip((forwards, backwards), self._directions, strict=True):
            gates = entries[rows, direction.columns]
            gates[: len(labels)] += direction.label_gates[numbers]
            c = direction.label_memories[numbers]
            last, *later = lstm_chains(gates, c, direction.recurrent, sizes)
            for outputs in later:
                last[: len(outputs)] = outputs
            ends.append(last)
        xp = library(entries)
        return xp.tanh(self._output(xp.concatenate(ends, axis=1)))

    def action_log_probs(self, features: Array, buffer: Array | None, legal: Flags) -> Floats:
        """[n, actions] As `Network.action_log_probs`."""
        hidden = self._hidden(features)
        if buffer is not None:
            hidden += buffer
        hidden *= hidden > 0
        logits = self._logits(hidden)
        logits += library(logits).asarray(~legal, device=logits.device) * np.float32(IMPOSSIBLE)
        return tensor_of(logits).log_softmax(1).cpu().numpy()


def _halved(*layers: Any) -> Product:
    """These linear layers side by side, as `lstm_cell` wants them."""
    weight = torch.cat([layer.weight for layer in layers])
    return Product(weight / 2, torch.cat([layer.bias for layer in layers]) / 2)


def _with_frozen_reader(network: Network) -> Network:
    twin = copy(network)
    if network.pretrained:
        twin._modules = network._modules | {"pretrained": network.pretrained.frozen()}
    # A GPU's own LSTM is quick already.
    elif isinstance(network.reader, BiLSTMEncoder) and network.action_bias.is_cpu:
        twin._modules = network._modules | {"reader": FrozenReader(network.reader)}
    return twin
