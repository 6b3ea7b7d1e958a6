"""Sampling with a language model, whose next word depends on all the words so far."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from ccg_rnng.arrays import Floats, Ints, Ragged
from ccg_rnng.constraints.action_set import SHIFT_ID
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.nn.frozen.arithmetic import library, tensor_of
from ccg_rnng.nn.lm.pieces import END
from ccg_rnng.nn.scorer import NetworkScorer
from ccg_rnng.search.sampling import draw
from ccg_rnng.sentence import Sentence
from ccg_rnng.state.hypotheses import Hypothesis, Subtree
from ccg_rnng.text.tokenizer import Tokenizer

_MOST_PIECES = 20
_MOST_DRAWS = 5000


class Prefix(NamedTuple):
    tokens: Sentence
    buffer_row: int


class LanguageModelSampler(NetworkScorer):
    """A `Sampler`."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._prefixes: dict[Subtree | None, Prefix] = {None: Prefix(Sentence(()), 0)}

    def action_log_probs(self, hypotheses: list[Hypothesis], positions: Ints) -> Floats:
        rows = [self._prefix(hypothesis).buffer_row for hypothesis in hypotheses]
        return super().action_log_probs(hypotheses, np.array(rows))

    def sample_words(
        self, hypotheses: list[Hypothesis], random: np.random.Generator
    ) -> tuple[list[str], list[Subtree]]:
        assert self._network.tilt and self._buffer is not None
        before = [self._prefix(hypothesis).tokens for hypothesis in hypotheses]
        tilts = self._network.tilt(tensor_of(self._features(hypotheses)))
        after = list(map(_extended, before, self._draw_tokens(before, tilts, random)))
        text = self._model.numbered(after)
        (leaves, buffer), ends = self._add_words(text), text.starts + text.lengths
        assert buffer is not None
        leaves = [leaves[end - 1] for end in ends]
        for row, (leaf, tokens) in enumerate(zip(leaves, after, strict=True), len(self._buffer)):
            self._prefixes[leaf] = Prefix(tokens, row)
        self._buffer = library(buffer).concatenate([self._buffer, buffer[ends]])
        return [tokens[-1] for tokens in after], leaves

    def respelt(self, finished: Hypothesis, tokens: list[str]) -> list[str]:
        """Its tokens as the treebank spells them: pieces give `didn 't` for `did n't`."""
        drawn = self._prefix(finished).tokens.words
        if self._model.tokenizer.unspaced:
            return tokens
        split = self._model.tokenizer.split_displayed(" ".join(word for word, _ in drawn))
        tokens = []
        for (_, own), (_, usual) in zip(drawn, split, strict=True):
            tokens += usual if len(usual) == len(own) else own  # the tree has a leaf for each
        return tokens

    def _prefix(self, hypothesis: Hypothesis) -> Prefix:
        while hypothesis.previous and hypothesis.action != SHIFT_ID:
            hypothesis = hypothesis.previous
        return self._prefixes[hypothesis.subtree]

    def _draw_tokens(
        self, before: Sequence[Sentence], tilts: Tensor, random: np.random.Generator
    ) -> list[str]:
        """Each as it is written, with its space. What could be no token is drawn again."""
        model, tilt, causal = self._model, self._network.tilt, self._model.language_model
        assert tilt and causal
        tables, kinds = tilt.tables, tilt.tables.kinds.long()
        earlier = [model.pieces([tokens]).values.tolist() for tokens in before]
        texts, spelled = [""] * len(before), [list[int]() for _ in before]
        for _ in range(_MOST_DRAWS):
            if not (rows := [row for row, text in enumerate(texts) if not text]):
                return texts
            begun = Ragged.of([earlier[row] + spelled[row] for row in rows])
            for row, logits in zip(rows, causal.next_logits(begun, tilts.device), strict=True):
                so_far = earlier[row] + spelled[row]
                inside = tables.inside[so_far[-1], kinds] if so_far else logits - torch.inf
                if not spelled[row]:
                    logits = logits + logsigmoid(-inside) + tilts[row, tables.classes.long()]
                    logits[kinds == END] = -torch.inf
                [piece] = draw(logits[None].cpu().numpy(), random).tolist()
                if not spelled[row] or random.random() < inside[piece].sigmoid():
                    spelled[row].append(piece)
                    if len(spelled[row]) < _MOST_PIECES:
                        continue
                start, whole = causal.decode([earlier[row], so_far])
                if _is_token(text := whole.removeprefix(start), model.tokenizer):
                    texts[row] = text
                spelled[row] = []
        raise CcgRnngError("this language model writes nothing that the treebank has as a token")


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
