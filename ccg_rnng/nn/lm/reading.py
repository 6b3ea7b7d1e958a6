"""One pass of the language model, turned from predictions of pieces into predictions of tokens.

Its pieces mark where a word starts, and not where it ends. So a token's probability must include
that no more of it follows (Oh and Schuler 2024; Pimentel and Meister 2024), and the next token's
is conditioned on that.
"""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid
from tqdm import tqdm

from ccg_rnng.arrays import Flags, Floats, Ints, Ragged, ranges, starts_of
from ccg_rnng.nn.kernels.rows import rows_of, to_device
from ccg_rnng.nn.lm.causal import LanguageModel
from ccg_rnng.nn.lm.pieces import CLASSES, DIGIT, END, KINDS, LETTER, SPACE, PieceTables
from ccg_rnng.sentence import Sentence
from ccg_rnng.vocab.text import NO_CLASS, LanguageModelReading

_TINY = 1e-30
_SECONDS_BEFORE_PROGRESS = 10


class Contexts:
    """The places between a batch's pieces, numbered as in `Predictions`."""

    def __init__(self, tokens: Ragged, lengths: Ints) -> None:
        sentence_of = np.repeat(np.arange(len(lengths)), lengths + 1)
        counts = np.bincount(sentence_of, tokens.sizes, len(lengths)).astype(np.int64)
        self.sentences = Ragged(tokens.values, starts_of(counts), counts)
        self.before = tokens.starts + sentence_of
        """[positions] The context before the token's first piece."""
        self.after = self.before + tokens.sizes
        self.is_end = np.diff(sentence_of, append=-1) != 0
        """[positions] Whether it is a sentence's end."""
        self.previous = np.insert(tokens.values, self.sentences.starts, -1)
        """[contexts] The piece before it, or -1."""
        self.next = np.roll(self.previous, -1)
        self.is_inside = np.ones(len(self.next), np.bool_)
        """[contexts] Whether both those pieces are in one token."""
        self.is_inside[self.before] = False

    def __len__(self) -> int:
        return len(self.next)

    def by_token(self, values: Floats) -> Floats:
        """[positions] The sum over the contexts in which each token's pieces are predicted."""
        totals = np.concatenate([[0], np.cumsum(values, dtype=np.float64)])
        sums: Floats = totals[self.after] - totals[self.before]
        return sums


class _Predicted(NamedTuple):
    """The language model's output. Its wide parts are kept for each token, not each piece."""

    states: Floats
    """[positions, width] After the token."""
    class_log_probs: Floats
    """[positions, classes] Before the token."""
    piece_log_probs: Floats
    """[contexts] Of the piece that does come next."""
    kind_probs: Floats
    """[contexts, kinds] Of the next piece."""
    opening_probs: Floats
    """[contexts] That the next piece opens a token."""


def read(
    model: LanguageModel,
    tables: PieceTables,
    sentences: Sequence[Sequence[str]],
    tokens: Ragged,
    storage: type[np.floating] = np.float32,
    unspaced: bool = False,
) -> LanguageModelReading:
    """`tokens` has the pieces at each position. In `unspaced` text, nothing marks a word's end."""
    contexts = Contexts(tokens, np.array([len(words) for words in sentences], np.int64))
    inside = tables.inside[to_device(contexts.previous, tables.inside)]
    inside[to_device(contexts.previous < 0, inside)] = -torch.inf
    predicted = _predict(model, tables, contexts, inside, storage)
    next_kinds = np.where(contexts.next < 0, END, tables.kinds.cpu().numpy()[contexts.next])

    # A token's pieces, each inside it but the first, and then any piece that is outside it.
    log_inside, log_outside = (logsigmoid(odds).cpu().numpy() for odds in (inside, -inside))
    everywhere, has_pieces = np.arange(len(contexts)), tokens.sizes > 0
    joins = np.where(contexts.is_inside[:, None], log_inside, log_outside)[everywhere, next_kinds]
    ending = np.log((predicted.kind_probs * np.exp(log_outside)).sum(1) + _TINY)
    log_probs = contexts.by_token(predicted.piece_log_probs + joins) + has_pieces * (
        ending[contexts.after] - np.log(predicted.opening_probs[contexts.before])
    )

    costs = -predicted.piece_log_probs
    if not unspaced:
        is_raw = np.array([bool(Sentence.of(words).text) for words in sentences])
        ends = _word_end_log_probs(contexts, predicted.kind_probs, next_kinds, is_raw)
        costs += ends - np.roll(ends, -1)
    first_classes = tables.classes.cpu().numpy()[contexts.next[contexts.before]]
    return LanguageModelReading(
        predicted.states,
        predicted.class_log_probs,
        np.where(has_pieces, first_classes.astype(np.int64), NO_CLASS),
        log_probs.astype(np.float32),
        np.where(contexts.is_end, np.nan, contexts.by_token(costs) / log(2)),
    )


def _predict(
    model: LanguageModel,
    tables: PieceTables,
    contexts: Contexts,
    inside: Tensor,
    storage: type[np.floating],
) -> _Predicted:
    """`inside` is [contexts, kinds]: the log-odds that such a piece would go on with a token."""
    states = np.zeros((len(contexts.before), model.width), storage)
    class_log_probs = np.zeros((len(contexts.before), CLASSES), storage)
    kind_probs = np.zeros((len(contexts), KINDS))
    piece_log_probs, opening_probs = np.zeros((2, len(contexts)))

    # Summing the pieces by class and kind together takes one sweep of the vocabulary.
    groups, group_of = (tables.classes.long() * KINDS + tables.kinds).unique(return_inverse=True)
    classes, kinds = groups // KINDS, groups % KINDS
    bar = tqdm(
        total=len(contexts), unit="piece", leave=False, disable=None, delay=_SECONDS_BEFORE_PROGRESS
    )
    with bar:
        for rows, hidden, logits in model.predict(contexts.sentences, inside.device):
            probs = logits.softmax(1)
            actual = probs[torch.arange(len(rows)), to_device(contexts.next[rows], probs)]
            by_group = _sums(probs, group_of, len(groups))
            opening = by_group * (-inside[rows]).sigmoid()[:, kinds] * (kinds != END)
            by_class = _sums(opening, classes, CLASSES) + _TINY
            total = by_class.sum(1)
            opening_probs[rows] = total.cpu().numpy()
            piece_log_probs[rows] = (actual + _TINY).log().cpu().numpy()
            kind_probs[rows] = _sums(by_group, kinds, KINDS).cpu().numpy()

            positions, found = _places(rows, contexts.before)
            class_log_probs[positions] = (
                rows_of(by_class / total[:, None], found).log().cpu().numpy()
            )
            positions, found = _places(rows, contexts.after)
            is_word = ~contexts.is_end[positions]
            own = rows_of(hidden, found[is_word]).cpu().numpy()
            if np.abs(own).max(initial=0) > np.finfo(states.dtype).max:
                states = states.astype(np.float32)  # some families' states overflow float16
            states[positions[is_word]] = own
            bar.update(len(rows))
    return _Predicted(states, class_log_probs, piece_log_probs, kind_probs, opening_probs)


def _places(values: Ints, ascending: Ints) -> tuple[Ints, Ints]:
    """Each place in `ascending` that has one of the values, and which of them it has.

    >>> [each.tolist() for each in _places(np.array([5, 1, 2]), np.array([0, 2, 2, 5]))]
    [[3, 1, 2], [0, 2, 2]]
    """
    firsts = np.searchsorted(ascending, values)
    counts = np.searchsorted(ascending, values, side="right") - firsts
    return ranges(firsts, counts), np.repeat(np.arange(len(values)), counts)


def _word_end_log_probs(
    contexts: Contexts, kind_probs: Floats, next_kinds: Ints, is_raw: Flags
) -> Floats:
    """[contexts] Where a word has ended, the log-probability that it would, by the language model
    alone. In a sentence that `is_raw` a word ends before a space, and a given token before all but
    letters and digits. The first piece is conditioned on having a space or not, as it does."""
    kinds, is_start = np.arange(KINDS), contexts.previous < 0
    is_space, is_word = np.isin(kinds, (END, SPACE)), np.isin(kinds, (LETTER, DIGIT))
    allowed = np.where(np.repeat(is_raw, contexts.sentences.sizes + 1)[:, None], is_space, ~is_word)
    allowed[is_start] = is_space == is_space[next_kinds[is_start], None]
    has_ended = allowed[np.arange(len(contexts)), next_kinds] & ~contexts.is_inside
    return np.where(has_ended, np.log((kind_probs * allowed).sum(1) + _TINY), 0)


def _sums(values: Tensor, groups: Tensor, count: int) -> Tensor:
    """[n, count] The columns of each group, added up."""
    return values.new_zeros(len(values), count).scatter_add_(1, groups.expand_as(values), values)
