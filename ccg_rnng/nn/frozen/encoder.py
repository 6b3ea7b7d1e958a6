"""The BiLSTM over a sentence's words, on a CPU."""

import numpy as np
import torch
from torch import Tensor

from ccg_rnng.arrays import ranges
from ccg_rnng.nn.frozen.arithmetic import Product, lstm_chains
from ccg_rnng.nn.word_encoders import BiLSTMEncoder, ContextEncoder, WordEncoding
from ccg_rnng.vocab.text import NumberedText


class FrozenReader(ContextEncoder):
    def __init__(self, encoder: BiLSTMEncoder) -> None:
        torch.nn.Module.__init__(self)
        uses = Product(encoder.uses.weight.data, encoder.uses.bias.data)
        self.uses = lambda contexts: torch.from_numpy(uses(contexts.numpy()))  # type: ignore[assignment]
        self._width = encoder.lstm.hidden_size
        halves = encoder.uses.bias.new_tensor([0.5, 0.5, 1, 0.5])  # g is a tanh
        halves = halves.repeat_interleave(self._width)
        self._directions = [
            (
                Product(inputs * halves[:, None], (bias + other_bias) * halves),
                Product(recurrent * halves[:, None]),
            )
            for inputs, recurrent, bias, other_bias in encoder.lstm.all_weights
        ]

    def forward(self, words: Tensor, text: NumberedText, rate: float) -> WordEncoding:
        counts = text.lengths + 1
        nth, each_count = ranges(np.zeros_like(counts), counts), np.repeat(counts, counts)
        # The positions in the order in which each direction reads them, longest sentence first.
        forwards = np.lexsort((-each_count, nth))
        backwards = forwards + (each_count - 1 - 2 * nth)[forwards]
        sizes, vectors, width = np.bincount(nth).tolist(), words.numpy(), self._width
        for layer in zip(self._directions[::2], self._directions[1::2], strict=True):
            outputs = np.empty((len(vectors), 2, width), vectors.dtype)
            for side, order in enumerate([forwards, backwards]):
                (inputs, recurrent), c = layer[side], np.zeros((sizes[0], width), vectors.dtype)
                steps = lstm_chains(inputs(vectors[order]), c, recurrent, sizes)
                outputs[order, side] = np.concatenate(steps)
            vectors = outputs.reshape(len(vectors), 2 * width)
        return self.project(torch.from_numpy(vectors), text, rate)
