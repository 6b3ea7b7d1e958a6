"""One pass of the language model, turned into all that a stack needs to tilt it.

A token's probability includes that no more of it follows, as a word's does in `words.py`. But here
it ends where the treebank would end it.
"""

import numpy as np
from torch import Tensor
from torch.nn.functional import logsigmoid

from ccg_rnng.arrays import Ints, ranges
from ccg_rnng.nn.kernels.rows import rows_of, to_device
from ccg_rnng.nn.lm.causal import LanguageModel
from ccg_rnng.nn.lm.context import Stretches
from ccg_rnng.nn.lm.pieces import CLASSES, END, KINDS, SPACE, PieceTables
from ccg_rnng.nn.lm.words import TINY, WordPredictions
from ccg_rnng.vocab.text import NO_CLASS, LanguageModelReading


def read(
    model: LanguageModel,
    tables: PieceTables,
    stretches: Stretches,
    storage: type[np.floating] = np.float32,
) -> LanguageModelReading:
    predicted = WordPredictions(model, stretches, tables.kinds)
    gaps, inside = predicted.gaps, _inside_log_odds(predicted, tables)
    states = np.zeros((len(gaps.before), model.width), storage)
    class_log_probs = np.zeros((len(gaps.before), CLASSES), storage)
    opening_probs = np.zeros(len(gaps))  # that the next piece opens a token

    # Summing the pieces by class and kind together takes one sweep of the vocabulary.
    groups, group_of = (tables.classes.long() * KINDS + tables.kinds).unique(return_inverse=True)
    classes, kinds = groups // KINDS, groups % KINDS
    for rows, hidden, weights in predicted.run():
        by_group = _sums(weights, group_of, len(groups))
        by_group /= by_group.sum(1, keepdim=True)
        opening = by_group * (-inside[rows]).sigmoid()[:, kinds] * (kinds != END)
        by_class = _sums(opening, classes, CLASSES) + TINY
        total = by_class.sum(1)
        opening_probs[rows] = total.cpu().numpy()

        positions, found = _places(rows, gaps.before)
        class_log_probs[positions] = rows_of(by_class / total[:, None], found).log().cpu().numpy()
        positions, found = _places(rows, gaps.after)
        is_word = ~gaps.is_end[positions]
        own = rows_of(hidden, found[is_word]).cpu().numpy()
        if np.abs(own).max(initial=0) > np.finfo(states.dtype).max:
            states = states.astype(np.float32)  # some families' states overflow float16
        states[positions[is_word]] = own

    # A token's pieces, each inside it but the first, and then any piece that is outside it.
    log_inside, log_outside = (logsigmoid(odds).cpu().numpy() for odds in (inside, -inside))
    joins = np.where(gaps.is_inside[:, None], log_inside, log_outside)
    joins, has_pieces = joins[np.arange(len(gaps)), predicted.next_kinds], gaps.after > gaps.before
    ending = np.log((predicted.kind_probs * np.exp(log_outside)).sum(1) + TINY)
    log_probs = gaps.by_token(predicted.piece_log_probs + joins) + has_pieces * (
        ending[gaps.after] - np.log(opening_probs[gaps.before])
    )
    first_classes = tables.classes.cpu().numpy()[gaps.next[gaps.before]]
    return LanguageModelReading(
        states,
        class_log_probs,
        np.where(has_pieces, first_classes.astype(np.int64), NO_CLASS),
        log_probs.astype(np.float32),
        *predicted.in_bits(),
    )


def _inside_log_odds(predicted: WordPredictions, tables: PieceTables) -> Tensor:
    """[gaps, kinds] That such a piece would go on with a token.

    The grammar has decided that a sentence begins, and with it the space after the one before.
    """
    gaps = predicted.gaps
    inside = tables.inside[to_device(gaps.previous, tables.inside)]
    is_spaced = (gaps.previous >= 0) & (predicted.next_kinds == SPACE)
    is_ruled_out = is_spaced[gaps.openings, None] & (np.arange(KINDS) != SPACE)
    odds = np.where(is_ruled_out, -np.log(TINY), -np.inf).astype(np.float32)
    inside[to_device(gaps.openings, inside)] = to_device(odds, inside)
    return inside


def _places(values: Ints, ascending: Ints) -> tuple[Ints, Ints]:
    """Each place in `ascending` that has one of the values, and which of them it has.

    >>> [each.tolist() for each in _places(np.array([5, 1, 2]), np.array([0, 2, 2, 5]))]
    [[3, 1, 2], [0, 2, 2]]
    """
    firsts = np.searchsorted(ascending, values)
    counts = np.searchsorted(ascending, values, side="right") - firsts
    return ranges(firsts, counts), np.repeat(np.arange(len(values)), counts)


def _sums(values: Tensor, groups: Tensor, count: int) -> Tensor:
    """[n, count] The columns of each group, added up."""
    return values.new_zeros(len(values), count).scatter_add_(1, groups.expand_as(values), values)
