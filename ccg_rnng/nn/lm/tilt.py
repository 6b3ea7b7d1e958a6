"""The word model of a pretrained language model: its own probabilities, tilted by the stack.

    p(word | prefix, stack) = p_LM(word | prefix) exp r[class(word)] / Z
                          Z = sum over classes c of p_LM(c | prefix) exp r[c]

The sum is over a few hundred classes, so it is exact and cheap. r comes from the stack, and is zero
at first, so training begins from the language model.
"""

import numpy as np
import torch
from torch import Tensor, nn

from ccg_rnng.arrays import Ints
from ccg_rnng.nn.kernels.cell import dropout
from ccg_rnng.nn.kernels.products import Linear, linear
from ccg_rnng.nn.kernels.rows import to_device
from ccg_rnng.nn.lm.causal import LanguageModel
from ccg_rnng.nn.lm.pieces import CLASSES, PieceTables
from ccg_rnng.nn.word_encoders import WordEncoding
from ccg_rnng.vocab.text import NO_CLASS, LanguageModelReading, NumberedText

_STATES_FOR_STATISTICS = 20_000


class Tilt(nn.Module):
    """A `WordModel`."""

    def __init__(self, features: int, size: int, language_model: LanguageModel) -> None:
        super().__init__()
        self.tables = PieceTables(language_model.pieces)
        self.hidden = Linear(features, size)
        self.classes = nn.Parameter(torch.zeros(CLASSES, size))

    def start_from(self, text: NumberedText) -> None:
        """The language model is start enough."""

    def forward(self, features: Tensor) -> Tensor:
        """[n, classes] r."""
        return linear(self.hidden(features).relu(), self.classes)

    def log_probs(self, features: Tensor, text: NumberedText, positions: Ints) -> Tensor:
        reading, tilts = _reading(text), self.forward(features)
        classes = to_device(reading.classes[positions], features)
        before = to_device(reading.class_log_probs[positions], features).float()
        change = (before + tilts).log_softmax(1) - before.log_softmax(1)
        own = change.gather(1, classes.clamp(min=0)[:, None]).squeeze(1)
        return to_device(reading.log_probs[positions], features) + own * (classes != NO_CLASS)


class PrefixEncoder(nn.Module):
    """From the language model's states to what `SHIFT` pushes, and to the actions' buffer term."""

    mean: Tensor
    scale: Tensor

    def __init__(self, size: int, language_model: LanguageModel) -> None:
        super().__init__()
        # A few of a transformer's dimensions are hundreds of times as large as the rest.
        self.register_buffer("mean", torch.zeros(language_model.width))
        self.register_buffer("scale", torch.ones(language_model.width))
        self.word = Linear(language_model.width, size)
        self.last = Linear(size, size, bias=False)
        self.expected = Linear(CLASSES, size, bias=False)

    def start_from(self, text: NumberedText) -> None:
        assert text.reading
        positions = np.arange(len(text.word_ids))[
            :: len(text.word_ids) // _STATES_FOR_STATISTICS + 1
        ]
        some = torch.from_numpy(text.reading.take(positions).states).float()
        self.mean.copy_(some.mean(0))
        self.scale.copy_(1 / (some.std(0) + 1e-3))

    def forward(self, embeddings: Tensor, text: NumberedText, rate: float) -> WordEncoding:
        """`embeddings` is [positions, size]: the words' own, which tell apart tokens in one piece.
        The buffer term is the last word's vector, and the classes that are expected next."""
        reading = _reading(text)
        states = (to_device(reading.states, self.mean) - self.mean) * self.scale
        words = dropout(self.word(dropout(states, rate / 2)) + embeddings, rate)
        expected = (to_device(reading.class_log_probs, states).to(states.dtype) / 2).exp()
        # Before a sentence's first word comes another's end, and all ends are alike.
        return WordEncoding(words, self.last(words.roll(1, 0)) + self.expected(expected))


def _reading(text: NumberedText) -> LanguageModelReading:
    reading = text.whole_reading
    assert reading
    return reading
