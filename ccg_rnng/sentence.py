"""A sentence as it travels from the tokenizer to the result."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

Word = tuple[str, tuple[str, ...]]
"""As it was displayed, with its tokens."""
Window = int | str
"""What a language model sees before a word: its `passage`, its `sentence`, or this many words."""


class Context(NamedTuple):
    """As much of a sentence's passage as a language model reads before it."""

    pieces: tuple[int, ...] = ()
    """From the start of the model's own window."""
    window: int = 0
    """If set, each word is predicted from only this many, and `words` stands for `pieces`."""
    words: tuple[str, ...] = ()


NO_CONTEXT = Context()


@dataclass(frozen=True)
class Sentence(Sequence[str]):
    """A sequence of tokens that knows where they came from.

    >>> sentence = Sentence((("Don't", ("Do", "n't")), ("go.", ("go", "."))), "Don't go.")
    >>> list(sentence), sentence == Sentence.of(sentence.tokens)
    (['Do', "n't", 'go', '.'], False)
    """

    words: tuple[Word, ...]
    text: str = ""
    """As it was written. Empty if it came as tokens."""
    offsets: tuple[tuple[int, int], ...] = ()
    """Each token's range of characters in its source, where that is known."""
    context: Context = NO_CONTEXT

    @staticmethod
    def of(tokens: Iterable[str]) -> "Sentence":
        if isinstance(tokens, Sentence):
            return tokens
        return Sentence(tuple((token, (token,)) for token in tokens))

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        return tuple(token for _, tokens in self.words for token in tokens)

    def __len__(self) -> int:
        return len(self.tokens)

    def __iter__(self) -> Iterator[str]:
        return iter(self.tokens)

    def __getitem__(self, index: Any) -> Any:
        return self.tokens[index]


class Passage:
    """It gives each of a text's sentences in turn its context."""

    def __init__(self, context_after: Callable[[Sentence], Context], window: Window) -> None:
        self._context_after, self._window = context_after, window
        self._last: Sentence | None = None

    def read(self, sentence: Sentence) -> Sentence:
        if self._window == "sentence":
            return sentence
        if self._last is not None:
            sentence = replace(sentence, context=self._context_after(self._last))
        elif isinstance(self._window, int) and sentence.context == NO_CONTEXT:
            sentence = replace(sentence, context=Context(window=self._window))
        self._last = sentence
        return sentence
