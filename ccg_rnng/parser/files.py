"""The sentences of a file: one on each line, or running text."""

from collections.abc import Iterable, Iterator
from functools import partial

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats.files import FilePath, Pause, display_name, read_arriving_lines
from ccg_rnng.sentence import Sentence
from ccg_rnng.stimuli.recognition import is_plainly_table
from ccg_rnng.stimuli.tables import TITLE_LINES
from ccg_rnng.text.available_lines import with_opening_checked
from ccg_rnng.text.characters import visible
from ccg_rnng.text.lines import noting_prose, numbered, require_text
from ccg_rnng.text.prose import numbered_prose
from ccg_rnng.text.tokenizer import Tokenizer


def file_sentences(
    path: FilePath,
    tokenizer: Tokenizer,
    prose: bool | None,
    pretokenized: bool,
    divides_lines: bool = False,
) -> Iterator[tuple[int, Sentence] | Pause]:
    """Each sentence with its ID: its line's number, or in `prose` its own.

    If `prose` is None the user has not said, and lines are checked for not being sentences.
    """
    file = display_name(path)
    if prose:
        yield from numbered_prose(prose_lines(path), tokenizer, pretokenized, file)
        return
    lines = _lines(path)
    for each in numbered(checked(lines, file, divides_lines) if prose is None else lines):
        if isinstance(each, Pause):
            yield each
        elif words := visible(each[1]).split():
            try:
                yield each[0], tokenizer.sentence(words if pretokenized else each[1].rstrip("\n"))
            except CcgRnngError as error:
                raise CcgRnngError(error.cause, file, each[0]) from error


def prose_lines(path: FilePath) -> Iterator[str]:
    return _without_table(_lines(path), display_name(path))


def _lines(path: FilePath) -> Iterator[str]:
    _refuse_table(display_name(path), ())  # a workbook, by its name
    return require_text(read_arriving_lines(path), path)


def checked(lines: Iterator[str], file: str, divides_lines: bool = False) -> Iterator[str]:
    """The lines again, unless they are a table's. Running text gets a warning."""
    return noting_prose(_without_table(lines, file), file, divides_lines)


def _without_table(lines: Iterator[str], file: str) -> Iterator[str]:
    return with_opening_checked(lines, TITLE_LINES, partial(_refuse_table, file))


def _refuse_table(file: str, opening: Iterable[str]) -> None:
    if is_plainly_table(file, opening):
        raise CcgRnngError(
            "this is a table, whose header and IDs would be read as words: give only its column of "
            "sentences, one on each line. If all of each line is a sentence, give --lines "
            "(in Python, a list of the lines)",
            file,
        )
