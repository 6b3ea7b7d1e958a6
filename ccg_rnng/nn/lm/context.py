"""What a language model has read when it comes to each token.

A sentence carries its own `Context`, so it gets the same values in any batch and in any order.
Neighbours' contexts overlap, and `LanguageModel.predict` reads what they share once.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ccg_rnng.arrays import Flags, Ints, Ragged, starts_of
from ccg_rnng.nn.lm.causal import LanguageModel, Text
from ccg_rnng.sentence import Context, Sentence
from ccg_rnng.text.detokenizer import closed_up, unspaced_edges, written
from ccg_rnng.text.tokenizer import Tokenizer


class Stretches(NamedTuple):
    """Runs of positions, each predicted from one beginning: sentences, or in a window of words,
    words."""

    tokens: Ragged
    """[positions, pieces of each]"""
    sizes: Ints
    """[stretches] In positions."""
    before: list[tuple[int, ...]]
    """[stretches] The pieces that are read first, and not scored."""
    lengths: Ints
    """[sentences] In tokens."""
    is_raw: Flags
    """[sentences] Whether it came as text."""
    is_unspaced: Flags
    """[sentences] Whether nothing marks where it begins."""
    ends_unmarked: Flags
    """[tokens] Whether nothing marks where it ends."""


class Splitter:
    """From sentences to a language model's pieces. Without a treebank's `tokenizer`, each token's
    own letters show whether it is written with spaces."""

    def __init__(self, model: LanguageModel, tokenizer: Tokenizer | None) -> None:
        self._model, self._tokenizer = model, tokenizer

    def context_after(self, sentence: Sentence) -> Context:
        """The next sentence's: as much of this one and its context as will be read."""
        context = sentence.context
        if context.window:
            words = *context.words, *(text for text, _ in self._words(sentence))
            return context._replace(words=words[-context.window :])
        if not sentence:
            return context
        own = self._model.encode([self._text(sentence)], [bool(context.pieces)]).values
        pieces = *(context.pieces or [self._model.start]), *own.tolist()
        return Context(pieces[self._model.window_start(len(pieces) - 1) :])

    def stretches(self, given: Sequence[Sequence[str]]) -> Stretches:
        sentences, model = list(map(Sentence.of, given)), self._model
        texts, before, sizes = list[Text](), list[tuple[int, ...]](), list[int]()
        for sentence in sentences:
            if not (window := sentence.context.window):
                texts.append(self._text(sentence))
                before.append(sentence.context.pieces or (model.start,))
                sizes.append(len(sentence) + 1)
                continue
            own, earlier = [*self._words(sentence), ("", [])], sentence.context.words
            seen: list[Text] = []
            for text, ends in own:
                seen.append(("".join(earlier).removeprefix(" "), []))
                earlier = (*earlier, text)[-window:]
                sizes.append(len(ends) or 1)
            pieces = model.encode(seen)
            rows = np.split(pieces.values, pieces.starts[1:])
            before += ((model.start, *row.tolist()) for row in rows)
            texts += own
        continuing = [pieces != (model.start,) for pieces in before]
        tokens, counts = model.encode(texts, continuing), np.array(sizes, np.int64)
        # A word has no position for its end, as a sentence has.
        slots = np.array([len(ends) + 1 for _, ends in texts], np.int64)
        kept = np.delete(np.arange(slots.sum()), (starts_of(slots) + counts)[slots > counts])
        edges = list(map(self._edges, sentences))
        return Stretches(
            tokens.take(kept),
            counts,
            before,
            np.array([len(sentence) for sentence in sentences], np.int64),
            np.array([bool(sentence.text) for sentence in sentences]),
            np.array([bool(own) and own[0][0] for own in edges]),
            np.array([end for own in edges for _, end in own], np.bool_),
        )

    def _text(self, sentence: Sentence) -> Text:
        """With the space that parts it from its context."""
        edges = self._edges(sentence)
        text, ends = closed_up(*written(sentence, self._tokenizer or Tokenizer()), edges)
        if not text or edges[0][0] or not (sentence.context.pieces or sentence.context.words):
            return text, ends
        return f" {text}", [end + 1 for end in ends]

    def _words(self, sentence: Sentence) -> Iterator[Text]:
        """As they are written: the tokens `did` and `n't` are one."""
        text, ends = self._text(sentence)
        starts, edges = [0, *ends], self._edges(sentence)
        spaced = (i for i, at in enumerate(starts[:-1]) if text[at : ends[i]].startswith(" "))
        displayed = accumulate(len(tokens) for _, tokens in sentence.words)
        firsts = sorted({0, *spaced, *(i for i in displayed if edges[i - 1][1]), len(ends)})
        for first, last in pairwise(firsts):
            start = starts[first]
            yield text[start : starts[last]], [end - start for end in ends[first:last]]

    def _edges(self, sentence: Sentence) -> list[tuple[bool, bool]]:
        if tokenizer := self._tokenizer:
            return [(tokenizer.unspaced, tokenizer.unspaced)] * len(sentence)
        return unspaced_edges(sentence)
