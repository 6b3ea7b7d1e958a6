"""Sampling with a language model, whose next word depends on all the words so far."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from ccg_rnng.arrays import Floats, Ints
from ccg_rnng.constraints.action_set import SHIFT_ID
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.nn.frozen.arithmetic import library, tensor_of
from ccg_rnng.nn.lm.continuing import Continuer, Prefix
from ccg_rnng.nn.lm.pieces import CLASSES, END
from ccg_rnng.nn.scorer import NetworkScorer
from ccg_rnng.sentence import Sentence
from ccg_rnng.state.hypotheses import Hypothesis, Subtree
from ccg_rnng.text.tokenizer import Tokenizer
from ccg_rnng.vocab.text import LanguageModelReading, NumberedText

_MOST_PIECES = 20
_MOST_DRAWS = 5000


class _Written(NamedTuple):
    """A sample's words so far."""

    tokens: Sentence
    prefix: Prefix
    buffer_row: int


class LanguageModelSampler(NetworkScorer):
    """A `Sampler`."""

    words_are_costly = True

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        assert self._model.language_model and self._network.tilt
        self._causal, self._tilt = self._model.language_model, self._network.tilt
        self._kinds, self._classes = (
            self._tilt.tables.kinds.long(),
            self._tilt.tables.classes.long(),
        )
        self._continuer = Continuer(self._causal, self._kinds.device)
        nothing = _Written(Sentence(()), self._continuer.empty, 0)
        self._by_last_leaf: dict[Subtree | None, _Written] = {None: nothing}

    def action_log_probs(self, hypotheses: list[Hypothesis], positions: Ints) -> Floats:
        rows = [self._written(hypothesis).buffer_row for hypothesis in hypotheses]
        return super().action_log_probs(hypotheses, np.array(rows))

    def sample_words(
        self, hypotheses: list[Hypothesis], random: np.random.Generator
    ) -> tuple[list[str], list[Subtree]]:
        before = [self._written(hypothesis) for hypothesis in hypotheses]
        tilts = self._tilt(tensor_of(self._features(hypotheses))).to(self._kinds.device)
        texts, drawn = self._draw_tokens([each.prefix for each in before], tilts, random)
        after = [_extended(each.tokens, text) for each, text in zip(before, texts, strict=True)]
        # The tokenizer may split the text otherwise than it was drawn.
        pieces = [self._model.pieces([tokens]).values.tolist() for tokens in after]
        prefixes, words = self._continuer.continued(drawn, pieces), [each[-1] for each in after]
        leaves, buffer = self._add_words(self._alone(words, prefixes))
        assert buffer is not None and self._buffer is not None
        for hypothesis in hypotheses:
            if last := _last_leaf(hypothesis):
                del self._by_last_leaf[last]  # a prefix is large
        for i, leaf in enumerate(leaves[::2]):
            self._by_last_leaf[leaf] = _Written(after[i], prefixes[i], len(self._buffer) + i)
        self._buffer = library(buffer).concatenate([self._buffer, buffer[1::2]])
        return words, leaves[::2]

    def respelt(self, finished: Hypothesis, tokens: list[str]) -> list[str]:
        """Its tokens as the treebank spells them: pieces give `didn 't` for `did n't`."""
        drawn = self._written(finished).tokens.words
        if self._model.tokenizer.unspaced:
            return tokens
        split = self._model.tokenizer.split_displayed(" ".join(word for word, _ in drawn))
        tokens = []
        for (_, own), (_, usual) in zip(drawn, split, strict=True):
            tokens += usual if len(usual) == len(own) else own  # the tree has a leaf for each
        return tokens

    def _written(self, hypothesis: Hypothesis) -> _Written:
        return self._by_last_leaf[_last_leaf(hypothesis)]

    def _alone(self, words: list[str], prefixes: list[Prefix]) -> NumberedText:
        """Each word as a sentence, with the state after it and the classes expected after that."""
        states = np.zeros((2 * len(words), self._causal.width), np.float32)
        expected, unused = np.zeros((len(states), CLASSES), np.float32), np.zeros(len(states))
        states[::2] = torch.stack([prefix.state for prefix in prefixes]).cpu().numpy()
        for row, prefix in zip(expected[1::2], prefixes, strict=True):
            probs = self._opening(prefix).softmax(0)
            row[:] = (
                probs.new_zeros(CLASSES).index_add_(0, self._classes, probs).log().cpu().numpy()
            )
        reading = LanguageModelReading(states, expected, unused.astype(np.int64), *[unused] * 3)
        text = NumberedText.of([[word] for word in words], self._model.vocabulary)
        return replace(text, reading=reading)

    def _opening(self, prefix: Prefix) -> Tensor:
        """[pieces] The logits of the next token's first piece."""
        odds = self._tilt.tables.inside[prefix.pieces[-1:]].sum(0)  # at the start, all are alike
        outside = logsigmoid(-odds)
        outside[END] = -torch.inf
        return prefix.logits + outside[self._kinds]

    def _draw_tokens(
        self, before: Sequence[Prefix], tilts: Tensor, random: np.random.Generator
    ) -> tuple[list[str], list[Prefix]]:
        """Each as it is written, with its space. What could be no token is drawn again."""
        texts, latest, going = [""] * len(before), list(before), list(range(len(before)))
        for _ in range(_MOST_DRAWS):
            sequences = [prefix.pieces for prefix in latest]
            for row in going:
                start, so_far = before[row].pieces, latest[row].pieces
                if len(so_far) > len(start):
                    piece = _drawn(latest[row].logits, random)
                    inside = self._tilt.tables.inside[so_far[-1], self._kinds[piece]].sigmoid()
                    if random.random() < inside and len(so_far) < len(start) + _MOST_PIECES:
                        sequences[row] = [*so_far, piece]
                        continue
                    earlier, whole = self._causal.decode([start, so_far])
                    if _is_token(text := whole.removeprefix(earlier), self._model.tokenizer):
                        texts[row] = text
                        continue
                logits = self._opening(before[row]) + tilts[row, self._classes]
                sequences[row] = [*start, _drawn(logits, random)]
            if not (going := [row for row in going if not texts[row]]):
                return texts, latest
            latest = self._continuer.continued(latest, sequences)
        raise CcgRnngError("this language model writes nothing that the treebank has as a token")


def _last_leaf(hypothesis: Hypothesis) -> Subtree | None:
    while hypothesis.previous and hypothesis.action != SHIFT_ID:
        hypothesis = hypothesis.previous
    return hypothesis.subtree


def _drawn(logits: Tensor, random: np.random.Generator) -> int:
    """By one random number, where `draw` would take one for each of the many pieces."""
    totals = logits.softmax(0).cumsum(0, dtype=torch.float64).cpu().numpy()
    return int(totals.searchsorted(random.random() * totals[-1], side="right"))


def _is_token(text: str, tokenizer: Tokenizer) -> bool:
    word = text.removeprefix(" ")
    is_plain = word.isprintable() and word.split() == [word] and "\ufffd" not in word
    return is_plain and (tokenizer.unspaced or len(tokenizer.tokenize(word)) == 1)


def _extended(sentence: Sentence, text: str) -> Sentence:
    words = *sentence.words, (text.strip(), (text.strip(),))
    if sentence and not text.startswith(" "):
        word, own = sentence.words[-1]
        words = *sentence.words[:-1], (word + text, (*own, text))
    return Sentence(words, sentence.text + text)
