"""A language model's own surprisal and entropy, for words where it predicts pieces.

Its pieces mark where a word starts, and not where it ends. So a word's probability must include
that no more of it follows (Oh and Schuler 2024; Pimentel and Meister 2024), and the next word's
is conditioned on that.
"""

from collections.abc import Iterator
from math import log

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import one_hot
from tqdm import tqdm

from ccg_rnng.arrays import Floats, Ints, Ragged, starts_of
from ccg_rnng.nn.kernels.rows import to_device
from ccg_rnng.nn.lm.causal import LanguageModel
from ccg_rnng.nn.lm.context import Stretches
from ccg_rnng.nn.lm.pieces import DIGIT, END, KINDS, LETTER, SPACE

TINY = 1e-30
_SECONDS_BEFORE_PROGRESS = 10


class Gaps:
    """The places between a batch's pieces, numbered as in `Predictions`."""

    def __init__(self, stretches: Stretches, start: int) -> None:
        tokens, lengths = stretches.tokens, stretches.lengths
        stretch_of = np.repeat(np.arange(len(stretches.sizes)), stretches.sizes)
        counts = np.bincount(stretch_of, tokens.sizes, len(stretches.sizes)).astype(np.int64)
        self.texts = Ragged(tokens.values, starts_of(counts), counts)
        self.before = tokens.starts + stretch_of
        """[positions] The gap before the token's first piece."""
        self.after = self.before + tokens.sizes
        self.openings = self.before[starts_of(lengths + 1)]
        """[sentences] The gap before each."""
        self.is_end = np.zeros(len(self.before), np.bool_)
        """[positions] Whether it is a sentence's end."""
        self.is_end[np.cumsum(lengths + 1) - 1] = True
        lasts = [-1 if pieces == (start,) else pieces[-1] for pieces in stretches.before]
        self.previous = np.insert(tokens.values, self.texts.starts, lasts)
        """[gaps] The piece before it, or -1 where the text begins."""
        self.next = np.insert(tokens.values, counts.cumsum(), -1)
        self.is_inside = self.next >= 0
        """[gaps] Whether both those pieces are in one token."""
        self.is_inside[self.before] = False
        self.sentence = np.repeat(np.arange(len(lengths)), np.diff(self.openings, append=len(self)))
        self.is_unmarked = np.zeros(len(self), np.bool_)
        """[gaps] Whether a word may end here with nothing to show it."""
        self.is_unmarked[self.openings] = stretches.is_unspaced
        tokens_at = np.flatnonzero(~self.is_end)
        # In a window of words, the gap after one token is not the gap before the next.
        for places in (self.after[tokens_at], self.before[tokens_at + 1]):
            self.is_unmarked[places] = stretches.ends_unmarked

    def __len__(self) -> int:
        return len(self.next)

    def by_token(self, values: Floats) -> Floats:
        """[positions] The sum over the gaps at which each token's pieces are predicted."""
        totals = np.concatenate([[0], np.cumsum(values, dtype=np.float64)])
        sums: Floats = totals[self.after] - totals[self.before]
        return sums


class WordPredictions:
    """One pass of the language model, of which a few numbers are kept for each gap."""

    def __init__(self, model: LanguageModel, stretches: Stretches, kinds: Tensor) -> None:
        self._model, self._stretches, self._kinds = model, stretches, kinds
        self.gaps = gaps = Gaps(stretches, model.start)
        self.next_kinds: Ints = np.where(gaps.next < 0, END, kinds.cpu().numpy()[gaps.next])
        self.piece_log_probs = np.zeros(len(gaps))
        """[gaps] Of the piece that does come next."""
        self.kind_probs = np.zeros((len(gaps), KINDS))
        """[gaps, kinds] Of the next piece."""
        self._information = np.zeros((len(gaps), KINDS))  # the sum of -p log p

    def run(self) -> Iterator[tuple[Ints, Tensor, Tensor]]:
        """Some gaps at a time, with their states and their next pieces' unnormalised weights."""
        gaps, by_kind = self.gaps, one_hot(self._kinds.long(), KINDS).float()
        predictions = self._model.predict(gaps.texts, by_kind.device, self._stretches.before)
        options = {"leave": False, "disable": None, "delay": _SECONDS_BEFORE_PROGRESS}
        with tqdm(total=len(gaps), unit="piece", **options) as bar:
            for rows, states, logits in predictions:
                logits = (logits - logits.amax(1, keepdim=True)).clamp_(min=log(TINY))
                actual = logits[torch.arange(len(rows)), to_device(gaps.next[rows], logits)]
                weights = logits.exp()
                sums, weighted = (
                    (each @ by_kind).cpu().double().numpy()
                    for each in (weights, logits.mul_(weights))
                )
                total = sums.sum(1, keepdims=True)
                self.piece_log_probs[rows] = actual.cpu().numpy() - np.log(total[:, 0])
                self.kind_probs[rows] = sums / total
                self._information[rows] = (sums * np.log(total) - weighted) / total
                yield rows, states, weights
                bar.update(len(rows))

    def in_bits(self) -> tuple[Floats, Floats]:
        """[positions] Once it has run: each token's surprisal, and the entropy of the first piece
        of the word after it. A sentence's end has neither."""
        gaps, allowed = self.gaps, self._word_openers()
        opening = (self.kind_probs * allowed).sum(1) + TINY
        has_ended = allowed[np.arange(len(gaps)), self.next_kinds] & ~gaps.is_inside
        ends = np.where(has_ended & ~gaps.is_unmarked, np.log(opening), 0)
        surprisals = gaps.by_token(ends - np.roll(ends, -1) - self.piece_log_probs)
        entropies = np.maximum((self._information * allowed).sum(1) / opening + np.log(opening), 0)
        columns = surprisals, entropies[np.roll(gaps.before, -1)]
        surprisals, entropies = (np.where(gaps.is_end, np.nan, x / log(2)) for x in columns)
        return surprisals, entropies

    def _word_openers(self) -> np.ndarray:
        """[gaps, kinds] What shows that a word has ended: in raw text a space, and after a given
        token all but letters and digits. A text's first piece is conditioned on having a space or
        not, as it does."""
        gaps, stretches, kinds = self.gaps, self._stretches, np.arange(KINDS)
        is_space, is_word = np.isin(kinds, (END, SPACE)), np.isin(kinds, (LETTER, DIGIT))
        allowed = np.where(stretches.is_raw[gaps.sentence, None], is_space, ~is_word)
        is_start = gaps.previous < 0
        allowed[is_start] = is_space == is_space[self.next_kinds[is_start], None]
        allowed[gaps.is_unmarked] = True
        return allowed
