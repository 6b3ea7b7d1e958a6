"""A file's lines, and a file with one sentence on each."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats.files import FilePath, Pause, display_name, read_lines
from ccg_rnng.text.available_lines import with_opening_checked
from ccg_rnng.text.characters import visible
from ccg_rnng.text.conventions import UNSPACED_LETTER
from ccg_rnng.text.sentences import ends_with_stop, split_sentences, starts_lower, starts_upper

_LINES_TO_JUDGE_BY = 100
_LINES_TO_A_BROKEN_ONE = 6
_FEWEST_WORDS_IN_WRAPPED_LINE = 3
_NEARLY_WIDEST = 0.85


def require_text(lines: Iterable[str], path: FilePath) -> Iterator[str]:
    """The lines as they are. A file of none but blank ones is most likely a failed export."""
    has_text = False
    for line in lines:
        has_text = has_text or bool(visible(line).strip())
        yield line
    if not has_text:
        raise CcgRnngError("this is empty: there is no sentence in it", display_name(path))


def numbered_words(path: FilePath) -> Iterator[tuple[int, list[str]]]:
    """The number of each line that has words, and those words as spaces divide them."""
    for number, line in enumerate(require_text(read_lines(path), path), 1):
        if words := visible(line).split():
            yield number, words


def numbered(lines: Iterable[str]) -> Iterator[tuple[int, str] | Pause]:
    """Each line with its number, from 1. A pause is no line."""
    number = 0
    for line in lines:
        yield line if isinstance(line, Pause) else (number := number + 1, line)


def noting_prose(lines: Iterator[str], file: str, divides_lines: bool) -> Iterator[str]:
    """The lines again, with one warning if they are plainly running text.

    A command that `divides_lines` into sentences is not misled by a paragraph on each.
    """
    has_warned = False

    def check(opening: list[str]) -> None:
        nonlocal has_warned
        shown = [visible(line).strip() for line in opening]
        if not has_warned and (is_wrapped(shown) or (not divides_lines and has_paragraphs(shown))):
            has_warned = True
            logging.getLogger(__name__).warning(
                "%s: this looks like running text, but each line is being read %s: give --prose "
                "(in Python, %s)",
                file,
                *(
                    ("on its own", "prose=True")
                    if divides_lines
                    else ("as one sentence", "parse_text")
                ),
            )

    return with_opening_checked(lines, _LINES_TO_JUDGE_BY, check)


def is_wrapped(lines: Sequence[str]) -> bool:
    """Whether many full lines break off a sentence that has a capital, and later a stop.

    >>> is_wrapped(["Owls hunt by night and", "sleep by day."])
    True
    >>> is_wrapped(["owls hunt by night", "mice hide by day"])
    False
    """
    widths = sorted(len(line) for line in lines if line)
    broken = pending = 0
    has_capital = False
    for line, following in pairwise(lines):
        has_capital = has_capital or starts_upper(line) or bool(UNSPACED_LETTER.search(line))
        if _breaks_off(line, following, widths):
            is_unspaced = bool(UNSPACED_LETTER.match(following))
            pending += has_capital and (starts_lower(following) or is_unspaced)
            if ends_with_stop(following) or len(split_sentences(following)) > 1:
                broken, pending = broken + pending, 0
        else:
            pending, has_capital = 0, False
    return broken * _LINES_TO_A_BROKEN_ONE >= len(widths) > 0


def _breaks_off(line: str, following: str, widths: Sequence[int]) -> bool:
    if not (line and following) or ends_with_stop(line):
        return False
    has_words = len(line.split()) >= _FEWEST_WORDS_IN_WRAPPED_LINE or UNSPACED_LETTER.match(line)
    needed = len(line) + 1 + len(following.split(maxsplit=1)[0])
    return bool(has_words) and needed >= _NEARLY_WIDEST * widths[len(widths) * 9 // 10]


def has_paragraphs(lines: Sequence[str]) -> bool:
    """Whether the lines have two sentences each on average. One line alone must have three."""
    filled = [line[:2000] for line in lines if line]
    return sum(len(split_sentences(line)) for line in filled) >= max(2 * len(filled), 3)
