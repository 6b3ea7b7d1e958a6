"""A sentence as it travels from the tokenizer to the result."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

Word = tuple[str, tuple[str, ...]]
"""As it was displayed, with its tokens."""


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
    context: str = ""
    """What stood before it in its passage."""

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
