"""What a Python caller may give as a sentence, and as several."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from io import TextIOBase
from typing import Any, TypeVar

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.parser.files import checked
from ccg_rnng.sentence import Sentence
from ccg_rnng.text.characters import visible
from ccg_rnng.text.prose import lines_of

Result = TypeVar("Result")

_SURROGATE = re.compile("[\ud800-\udfff]")


def text_or_tokens(sentence: Any) -> str | Sequence[str]:
    """Tokens may come in anything that has an order, such as an array or a data frame's column."""
    if isinstance(sentence, str):
        return _text(sentence)
    if isinstance(sentence, Sentence):
        return sentence
    if isinstance(sentence, Set) or not _is_series(sentence):
        raise _refusal("a sentence must be a string or a list of tokens", sentence)
    return [_text(token) if isinstance(token, str) else token for token in sentence]


def each_sentence(
    sentences: Any, read: Callable[[Any], Result], skip_blank_lines: bool = False
) -> Iterator[tuple[int, Result]]:
    """Each one's number, from 1, and what `read` makes of it. An error names the sentence."""
    if isinstance(sentences, str):
        raise CcgRnngError("give a list of sentences, not one string")
    if not _is_series(sentences):
        raise _refusal("give a list of sentences", sentences)
    # Only in a file: elsewhere results are matched with sentences by their places.
    skips = skip_blank_lines and hasattr(sentences, "readline")
    if (
        skips and isinstance(sentences, TextIOBase) and sentences.seekable()
    ):  # a pipe cannot be read ahead
        sentences = checked(iter(sentences), str(getattr(sentences, "name", "<text>")))

    def numbered() -> Iterator[tuple[int, Result]]:
        for number, sentence in enumerate(sentences, 1):
            if skips and isinstance(sentence, str) and not visible(sentence).strip():
                continue
            try:
                result = read(sentence)
            except CcgRnngError as error:
                raise CcgRnngError(f"sentence {number}: {error.cause}") from error
            yield number, result

    return numbered()


def running_lines(text: Any) -> Iterator[str]:
    """Running text may be a string, or an open file."""
    if not (isinstance(text, str) or hasattr(text, "readline")):
        raise _refusal("running text must be a string or an open file", text)

    def line_of(line: Any) -> str:
        if not isinstance(line, str):
            raise _refusal("running text must be a string or an open file", line)
        return _text(line)

    return map(line_of, lines_of(text) if isinstance(text, str) else text)


def _text(given: str) -> str:
    if found := _SURROGATE.search(given):
        raise CcgRnngError(f"{found[0]!a} is no character: decode this text by its own encoding")
    return str(given)  # not NumPy's


def _is_series(given: Any) -> bool:
    """Bytes would give their numbers, a dict its keys and a data frame its columns' names."""
    is_deceptive = isinstance(given, bytes | bytearray | Mapping) or _is_data_frame(given)
    is_iterable = isinstance(given, Iterable) or hasattr(given, "__getitem__")
    return is_iterable and not is_deceptive and getattr(given, "shape", None) != ()


def _is_data_frame(given: Any) -> bool:
    return hasattr(type(given), "columns")


def _refusal(wanted: str, given: Any) -> CcgRnngError:
    if isinstance(given, bytes | bytearray):
        return CcgRnngError(f"{wanted}, not bytes: decode them, or open the file as text")
    if _is_data_frame(given):
        return CcgRnngError(f"{wanted}, not a whole data frame: give one of its columns")
    if repr(given) in ("None", "nan", "np.float64(nan)", "<NA>"):
        return CcgRnngError(f"{wanted}, not a missing value ({given})")
    return CcgRnngError(f"{wanted}, not a value of type {type(given).__name__}")
