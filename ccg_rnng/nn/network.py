"""A Recurrent Neural Network Grammar (Dyer, Kuncoro, Ballesteros and Smith 2016).

These are its parts, as training and search both use them. By default only the stack is encoded,
as in Kuncoro et al. (2017). docs/model.md has the equations, and an attribute's name is the name
of its saved tensors.
"""

from typing import Protocol, cast

import numpy as np
import torch
from torch import Tensor, nn

from ccg_rnng.arrays import Ints, Ragged
from ccg_rnng.constraints.action_set import FIRST_NT, ActionSet
from ccg_rnng.nn.composition import Composition
from ccg_rnng.nn.kernels.cell import dropout
from ccg_rnng.nn.kernels.products import Linear, linear
from ccg_rnng.nn.kernels.rows import INPUT_SCALE, bag_vectors, rows_of, to_device
from ccg_rnng.nn.lm.causal import LanguageModel
from ccg_rnng.nn.lm.tilt import PrefixEncoder, Tilt
from ccg_rnng.nn.pretrained import PretrainedEncoder
from ccg_rnng.nn.speller import Speller
from ccg_rnng.nn.stack_lstm import StackLSTM
from ccg_rnng.nn.tagger import Tagger
from ccg_rnng.nn.word_encoders import BiLSTMEncoder, BufferEncoder, WordEncoding
from ccg_rnng.settings import Settings
from ccg_rnng.vocab.text import NumberedText
from ccg_rnng.vocab.words import Vocabulary


class WordModel(Protocol):
    """p(word | stack): all that training and search ask of a generative model's words."""

    def start_from(self, text: NumberedText) -> None:
        """Before training, take whatever is quick to learn from counts."""

    def log_probs(self, features: Tensor, text: NumberedText, positions: Ints) -> Tensor:
        """[n] Of the word at each position, given the features [n, features] of its stack."""


def _table(rows: int, size: int) -> nn.Parameter:
    return nn.Parameter(torch.randn(rows, size) * 0.03)


class Network(nn.Module):
    def __init__(
        self,
        settings: Settings,
        actions: ActionSet,
        label_parts: list[list[int]],
        vocabulary: Vocabulary,
        pretrained: PretrainedEncoder | None = None,
        tags: int = 0,
        language_model: LanguageModel | None = None,
    ) -> None:
        super().__init__()
        self.settings = settings
        size, layers = settings.size, settings.layers
        self._label_parts = Ragged.of(label_parts)
        parts = int(self._label_parts.values.max(initial=0)) + 1
        features = size * (1 + settings.top_item + settings.action_history)

        # An action has one vector as an input, and another that it is scored against.
        self.label_inputs, self.label_outputs = _table(parts, size), _table(parts, size)
        self.plain_inputs, self.plain_outputs = _table(FIRST_NT, size), _table(FIRST_NT, size)
        self.n_inputs = _table(len(actions.ns), size)
        self.n_outputs = _table(len(actions.ns), size)
        self.n_scales = nn.Parameter(torch.ones(len(actions.ns), size))
        self.action_bias = nn.Parameter(torch.zeros(len(actions)))
        self.action_hidden = Linear(features, size)

        self.composition = Composition(size)
        self.stack = StackLSTM(size, layers)
        self.history = StackLSTM(size, layers) if settings.action_history else None

        # A generative model predicts the words; a discriminative one encodes them all beforehand.
        self.pretrained = pretrained
        self.pieces = _table(0 if pretrained else len(vocabulary.pieces), size)
        self.clues = _table(0 if pretrained else len(vocabulary.clues), size)
        spells = settings.generative and not language_model
        self.speller = Speller(features, self.pieces, vocabulary) if spells else None
        self.tilt = Tilt(features, size, language_model) if language_model else None
        self.prefix = PrefixEncoder(size, language_model) if language_model else None
        self.reader: BufferEncoder | BiLSTMEncoder | None = None
        if not (spells or pretrained):
            self.end = _table(1, size)
            depth = settings.reader_layers or layers
            self.reader = (
                BufferEncoder(size, depth)
                if settings.reader == "buffer"
                else BiLSTMEncoder(size, settings.reader_size, depth, settings.dropout)
            )
        context = pretrained.uses.in_features if pretrained else 2 * settings.reader_size
        self.tagger = Tagger(context, size, len(label_parts), tags) if settings.tagging else None
        self.float()  # whatever PyTorch's default

    @property
    def word_model(self) -> WordModel | None:
        return self.tilt or self.speller

    @property
    def pretrained_part(self) -> nn.Module | None:
        """It may be on another device than the rest. A language model runs where its tables are."""
        if self.pretrained:
            return cast(nn.Module, self.pretrained.encoder)
        return self.tilt.tables if self.tilt else None

    @property
    def has_proposal(self) -> bool:
        """Whether this generative model is also a parser: see `proposal.py`."""
        return bool(self.word_model and self.reader)

    @property
    def dropout_rate(self) -> float:
        return self.settings.dropout * self.training

    def encode_words(self, text: NumberedText) -> WordEncoding:
        rate = self.dropout_rate
        if self.pretrained:
            return self.pretrained.forward(text, rate)
        words = self._embed(text)
        if self.prefix:
            return self.prefix.forward(rows_of(words, text.word_ids), text, rate)
        if not self.reader:
            return WordEncoding(dropout(words, rate), None)
        words = rows_of(torch.cat([self.end * INPUT_SCALE, words[1:]]), text.word_ids)
        return self.reader.forward(dropout(words, rate), text, rate)

    def vector_rows(self, text: NumberedText) -> Ints:
        """[positions] Which row of `encode_words(text).words` is the vector of the word there.

        Without context, all uses of a word share a vector, and so can the phrases over them.
        """
        return text.word_ids if self.speller else np.arange(len(text.word_ids))

    def _embed(self, text: NumberedText) -> Tensor:
        """[types, size] Word dropout hides a word's pieces, so that its spelling clues must do."""
        vectors = bag_vectors(self.pieces, text.pieces)
        if self.training and self.settings.word_dropout:
            vectors = vectors * (torch.rand_like(vectors[:, :1]) >= self.settings.word_dropout)
        if len(self.clues):
            vectors = vectors + bag_vectors(self.clues, text.clues)
        return vectors * INPUT_SCALE

    def label_vectors(self) -> Tensor:
        """[labels, size]"""
        return bag_vectors(self.label_inputs, self._label_parts) * INPUT_SCALE

    def action_inputs(self, labels: Tensor) -> Tensor:
        """[actions, size] The vector for `FINISH` begins the stack and the history."""
        openings = labels + self.n_inputs[:, None] * INPUT_SCALE
        return torch.cat([self.plain_inputs * INPUT_SCALE, openings.flatten(0, 1)])

    def label_targets(self) -> Tensor:
        """[labels, size] The vectors that labels are scored against."""
        return bag_vectors(self.label_outputs, self._label_parts)

    def action_outputs(self) -> Tensor:
        """[actions, size]"""
        openings = self.label_targets() * self.n_scales[:, None] + self.n_outputs[:, None]
        return torch.cat([self.plain_outputs, openings.flatten(0, 1)])

    def features(self, stack: Tensor, top: Tensor, history: Tensor | None) -> Tensor:
        """[n, features] From the stack LSTM's output, its last input and the history LSTM's
        output, each [n, size]."""
        states = [stack] if history is None else [stack, history]
        parts = [dropout(state, self.dropout_rate) for state in states]
        return torch.cat([*parts, top] if self.settings.top_item else parts, dim=1)

    def action_log_probs(
        self, features: Tensor, buffer: Tensor | None, outputs: Tensor, illegal: Tensor
    ) -> Tensor:
        """[n, actions] A softmax over the legal actions. `buffer` is [n, size], `outputs` are
        `action_outputs`, and `illegal` is [n, actions]."""
        hidden = self.action_hidden(features)
        hidden = (hidden if buffer is None else hidden + buffer).relu()
        logits = linear(hidden, outputs, self.action_bias).masked_fill_(illegal, -torch.inf)
        return logits.log_softmax(1, torch.promote_types(logits.dtype, torch.float32))

    @torch.no_grad()
    def start_from(self, actions: Ints, text: NumberedText) -> None:
        """Set the biases from training counts, which would otherwise take an epoch to learn."""
        counts = np.bincount(actions, minlength=len(self.action_bias))
        self.action_bias.copy_(to_device(np.log(counts + 0.5), self.action_bias))
        for part in (self.word_model, self.prefix):
            if part:
                part.start_from(text)
