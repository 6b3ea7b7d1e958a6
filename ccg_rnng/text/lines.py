"""A file's lines, and a file with one sentence on each."""

from collections.abc import Iterable, Iterator, Sequence

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats.files import FilePath, Pause, display_name, read_arriving_lines
from ccg_rnng.text.characters import visible
from ccg_rnng.text.tokenizer import Tokenizer


def require_text(lines: Iterable[str], path: FilePath) -> Iterator[str]:
    """The lines as they are. A file of none but blank ones is most likely a failed export."""
    has_text = False
    for line in lines:
        has_text = has_text or bool(visible(line).strip())
        yield line
    if not has_text:
        raise CcgRnngError("this is empty: there is no sentence in it", display_name(path))


def numbered_sentences(
    path: FilePath, tokenizer: Tokenizer | None
) -> Iterator[tuple[int, Sequence[str]]]:
    """The number of each line that has words, and its tokens.

    Without a tokenizer, spaces divide them, and they stay as a treebank file spells them.
    """
    return (each for each in arriving_sentences(path, tokenizer) if not isinstance(each, Pause))


def arriving_sentences(
    path: FilePath, tokenizer: Tokenizer | None
) -> Iterator[tuple[int, Sequence[str]] | Pause]:
    """As `numbered_sentences`, with the pauses between them."""
    for each in numbered(require_text(read_arriving_lines(path), path)):
        if isinstance(each, Pause):
            yield each
            continue
        number, line = each
        try:
            words = tokenizer and tokenizer.sentence(line)
        except CcgRnngError as error:
            raise CcgRnngError(error.cause, display_name(path), number) from error
        if tokens := visible(line).split() if words is None else words:
            yield number, tokens


def numbered(lines: Iterable[str]) -> Iterator[tuple[int, str] | Pause]:
    """Each line with its number, from 1. A pause is no line."""
    number = 0
    for line in lines:
        yield line if isinstance(line, Pause) else (number := number + 1, line)
