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
from ccg_rnng.text.conventions import UNSPACED_LETTER
from ccg_rnng.text.detokenizer import written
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
    is_unspaced: Flags
    """[sentences] Whether it came as text, and whether nothing marks where its words end."""


class Splitter:
    """From sentences to a language model's pieces. Without a treebank's `tokenizer`, a sentence's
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
        return Stretches(
            tokens.take(kept),
            counts,
            before,
            np.array([len(sentence) for sentence in sentences], np.int64),
            np.array([bool(sentence.text) for sentence in sentences]),
            np.array([self._conventions(sentence).unspaced for sentence in sentences]),
        )

    def _text(self, sentence: Sentence) -> Text:
        """With the space that parts it from its context."""
        tokenizer = self._conventions(sentence)
        text, ends = written(sentence, tokenizer)
        if tokenizer.unspaced or not (text and (sentence.context.pieces or sentence.context.words)):
            return text, ends
        return f" {text}", [end + 1 for end in ends]

    def _words(self, sentence: Sentence) -> Iterator[Text]:
        """As they are written: the tokens `did` and `n't` are one."""
        text, ends = self._text(sentence)
        starts = [0, *ends]
        if self._conventions(sentence).unspaced:
            firsts = [0, *accumulate(len(tokens) for _, tokens in sentence.words)]
        else:
            opening = (i for i, at in enumerate(starts) if text[at : at + 1] == " ")
            firsts = sorted({0, *(i for i in opening if starts[i] < starts[i + 1]), len(ends)})
        for first, last in pairwise(firsts):
            start = starts[first]
            yield text[start : starts[last]], [end - start for end in ends[first:last]]

    def _conventions(self, sentence: Sentence) -> Tokenizer:
        if self._tokenizer:
            return self._tokenizer
        letters = [*filter(str.isalpha, "".join(sentence))]
        unspaced = sum(bool(UNSPACED_LETTER.match(letter)) for letter in letters)
        # A Latin word has many letters, and a Chinese one few.
        return Tokenizer(unspaced=4 * unspaced > len(letters))
