"""The network as search's `Scorer`.

Nothing is computed until a score depends on it, so most hypotheses never get an LSTM state, nor
most phrases a vector.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Self, TypeVar

from torch import Tensor

from ccg_rnng.arrays import Floats, Ints
from ccg_rnng.constraints.automaton import Automaton
from ccg_rnng.nn.frozen.arithmetic import Array, Rows, array_of, library, tensor_of
from ccg_rnng.nn.frozen.network import FrozenNetwork
from ccg_rnng.nn.frozen.speller import TextSpeller
from ccg_rnng.nn.model import Model
from ccg_rnng.nn.word_encoders import WordEncoding
from ccg_rnng.state.hypotheses import NO_ROW, Hypothesis, Subtree
from ccg_rnng.vocab.text import NumberedText

_Item = TypeVar("_Item")
# A step must be large enough to be worth reading the weights for, and on a CPU any more only
# overflows the caches.
_LEAST_AT_ONCE = {"cpu": 256, "cuda": 1 << 16}
_BEFORE_ALL = 0  # the row of zeros from which the empty stack continues


class NetworkScorer:
    _scores_words = True

    def __init__(
        self,
        model: Model,
        frozen: FrozenNetwork,
        text: NumberedText,
        automata: Sequence[Automaton],
        encoding: WordEncoding | None = None,
    ) -> None:
        self._model, self._network, self._frozen = model, model.network, frozen
        self.text, self.automata = text, automata
        self.generative = self._scores_words and model.settings.generative
        self.starts, self.lengths, self.word_ids = text.starts, text.lengths, text.word_ids

        size, like = frozen.size, frozen.action_entries
        self._subtrees = Rows(like, frozen.subtree_width)
        self._states = _states(like, frozen.stack.width + size)  # with the vector on top
        self._histories = _states(like, frozen.stack.width)
        self._xp = library(like)
        device = self._network.action_bias.device
        self.most_at_once = max(_LEAST_AT_ONCE[device.type], frozen.stack.width * 3 // 4)
        self._word_vectors: dict[Subtree, Array] = {}
        self._stored: list[Subtree] = []  # those that have a row
        self._speller = frozen.speller and TextSpeller(frozen.speller, text)
        self.leaves, self._buffer = self._add_words(text, encoding)

    def take(self, sentences: Ints) -> Self:
        text, positions = self.text.take(sentences)
        encoding = None
        if (buffer := self._encoding.buffer) is not None:  # without context, encoding is quick
            encoding = WordEncoding(self._encoding.words[positions], buffer[positions])
        return type(self)(self._model, self._frozen, text, self.automata, encoding)

    def action_log_probs(self, hypotheses: list[Hypothesis], positions: Ints) -> Floats:
        self._encode_stacks(hypotheses)
        if self._frozen.history:
            self._encode_histories(hypotheses)
        buffer = None if self._buffer is None else self._buffer[positions]
        legal = self.automata[0].masks.take([hypothesis.legal for hypothesis in hypotheses], 0)
        return self._frozen.action_log_probs(self._features(hypotheses), buffer, legal)

    def word_log_probs(self, hypotheses: list[Hypothesis], positions: Ints) -> Floats:
        word_model, features = self._network.word_model, self._features(hypotheses)
        if self._speller:
            return self._speller.log_probs(features, positions)
        assert word_model
        return word_model.log_probs(tensor_of(features), self.text, positions).cpu().numpy()

    def keep_only(self, hypotheses: list[Hypothesis]) -> None:
        self._compose(hypotheses)  # since a phrase's children may be on no stack now
        held = {hypothesis.subtree: None for hypothesis in hypotheses if hypothesis.subtree}
        for subtree in self._stored:
            if subtree not in held:
                subtree.row = NO_ROW
        self._stored = list(held)
        self._subtrees.keep_only(subtree.row for subtree in held)
        self._states.keep_only([_BEFORE_ALL, *(hypothesis.row for hypothesis in hypotheses)])
        if self._frozen.history:
            self._encode_histories([h for h in hypotheses if h.history_row == NO_ROW])
            self._histories.keep_only([_BEFORE_ALL, *(h.history_row for h in hypotheses)])

    @property
    def contexts(self) -> Tensor | None:
        """[positions, context] Each word in its whole sentence, if the model reads that."""
        return self._encoding.contexts

    def vectors(self, subtrees: list[Subtree]) -> Floats:
        """[subtrees, size] Of this text's `leaves`, and of phrases over them."""
        below = {child for subtree in subtrees for child in subtree.children}
        self._compose_subtrees([subtree for subtree in subtrees if subtree not in below])
        rows = [subtree.row for subtree in subtrees]
        return tensor_of(self._subtrees.array[rows, : self._frozen.size]).cpu().numpy()

    def _encode(self, text: NumberedText) -> WordEncoding:
        return self._frozen.network.encode_words(text)

    def _add_words(
        self, text: NumberedText, encoding: WordEncoding | None = None
    ) -> tuple[list[Subtree], Array | None]:
        """The leaf at each position, and the buffer's term there."""
        vectors, buffer, _ = self._encoding = encoding or self._encode(text)
        distinct = [Subtree(self.automata[0].symbols.word) for _ in range(len(vectors))]
        self._word_vectors.update(zip(distinct, array_of(vectors), strict=True))
        leaves = [distinct[row] for row in self._network.vector_rows(text).tolist()]
        return leaves, None if buffer is None else array_of(buffer)

    def _features(self, hypotheses: list[Hypothesis]) -> Array:
        """As `Network.features`. A state's row ends with the last layer's h, then the top item."""
        size, end = self._frozen.size, self._frozen.stack.width
        columns = slice(end - size, end + size * self._model.settings.top_item)
        features = self._states.array[[hypothesis.row for hypothesis in hypotheses], columns]
        if not self._frozen.history:
            return features
        history = self._histories.array[[h.history_row for h in hypotheses], -size:]
        return self._xp.concatenate([features[:, :size], history, features[:, size:]], axis=1)

    def _encode_stacks(self, hypotheses: list[Hypothesis]) -> None:
        levels = _levels(hypotheses, _unencoded_below)
        self._compose([hypothesis for level in levels for hypothesis in level])
        for level in levels:
            self._push(level)

    def _push(self, hypotheses: list[Hypothesis]) -> None:
        frozen, size = self._frozen, self._frozen.size
        opening = [h for h in hypotheses if not h.subtree]
        others = [h for h in hypotheses if h.subtree]
        parts = []
        if opening:
            parts.append(frozen.action_entries[[h.action for h in opening]])
        if others:
            rows = [h.subtree.row for h in others if h.subtree]
            parts.append(self._subtrees.array[rows, : frozen.action_entries.shape[1]])
        entries = self._xp.concatenate(parts) if opening and others else parts[0]
        hypotheses = opening + others
        below, parents = _distinct(h.below.row if h.below else _BEFORE_ALL for h in hypotheses)
        state = frozen.stack.push(entries[:, size:], self._states.array[below], parents)
        rows = self._states.add(*state, entries[:, :size])
        for hypothesis, row in zip(hypotheses, rows, strict=True):
            hypothesis.row = row

    def _encode_histories(self, hypotheses: list[Hypothesis]) -> None:
        lstm = self._frozen.history
        assert lstm
        for level in _levels(hypotheses, _unencoded_previous):
            rows = (h.previous.history_row if h.previous else _BEFORE_ALL for h in level)
            previous, parents = _distinct(rows)
            gates = lstm.action_gates[[hypothesis.action for hypothesis in level]]
            state = lstm.push(gates, self._histories.array[previous], parents)
            added = self._histories.add(*state)
            for hypothesis, row in zip(level, added, strict=True):
                hypothesis.history_row = row

    def _compose(self, hypotheses: list[Hypothesis]) -> None:
        """Give a vector to the subtree on top of each stack."""
        wanted = [h.subtree for h in hypotheses if h.subtree and h.subtree.row == NO_ROW]
        self._compose_subtrees(wanted)

    def _compose_subtrees(self, wanted: list[Subtree]) -> None:
        frozen = self._frozen
        for level in _levels(wanted, _uncomposed_children):
            words = [subtree for subtree in level if not subtree.children]
            parts = [self._word_vectors[word][None] for word in words]
            if phrases := sorted((s for s in level if s.children), key=lambda s: -len(s.children)):
                children = [[child.row for child in phrase.children] for phrase in phrases]
                labels = [phrase.label for phrase in phrases]
                parts.append(frozen.compose(labels, children, self._subtrees.array))
            vectors = self._xp.concatenate(parts)
            self._stored += words + phrases
            rows = self._subtrees.add(vectors, frozen.shares(vectors))
            for subtree, row in zip(words + phrases, rows, strict=True):
                subtree.row = row


def _states(like: Array, width: int) -> Rows:
    states = Rows(like, width)
    states.add(library(like).zeros((1, width), dtype=like.dtype, device=like.device))
    return states


def _levels(wanted: list[_Item], needs: Callable[[list[_Item]], list[_Item]]) -> list[list[_Item]]:
    """What is wanted and all that it needs, each once, in groups that need only earlier groups."""
    depths: dict[_Item, int] = {}
    levels: list[list[_Item]] = []
    while wanted:
        depths |= dict.fromkeys(wanted, len(levels))
        levels.append([])
        wanted = needs(wanted)
    for item, depth in depths.items():
        levels[~depth].append(item)
    return levels


def _unencoded_below(level: list[Hypothesis]) -> list[Hypothesis]:
    return [h.below for h in level if h.below and h.below.row == NO_ROW]


def _unencoded_previous(level: list[Hypothesis]) -> list[Hypothesis]:
    return [h.previous for h in level if h.previous and h.previous.history_row == NO_ROW]


def _uncomposed_children(level: list[Subtree]) -> list[Subtree]:
    return [child for phrase in level for child in phrase.children if child.row == NO_ROW]


def _distinct(rows: Iterable[int]) -> tuple[list[int], list[int]]:
    """Each once, and where each of them stands among those."""
    places: dict[int, int] = {}
    where = [places.setdefault(row, len(places)) for row in rows]
    return list(places), where
