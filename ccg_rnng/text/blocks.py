"""Which line ends of running text are only wrapping, and which end a heading, item or paragraph."""

import re
from collections import deque
from collections.abc import Iterable

from ccg_rnng.text.conventions import UNSPACED
from ccg_rnng.text.english import SENTENCE_OPENERS
from ccg_rnng.text.sentences import ends_with_stop, is_boundary, starts_lower

HEADING = re.compile(r"#{1,6}\s")
MARKER = re.compile(
    r"(?:[-*+–—•◦▪‣●■·]|#{1,6}|\(?(?P<count>\d{1,3}|[a-z]|[ivx]{2,4})[.)]|(?:\d+\.)+\d+\.)(?=\s|$)"
)
_RULE = re.compile(r"(?:[-=*_~#]\s*){3,}")
_BULLETS = "•◦▪‣●■・"
_LINES_REMEMBERED = 5
_WIDEST_WRAPPING = 160
_USUAL_WRAPPING = 80
# Text copied from a page has lines of equal width, but not of equally many characters.
_NEARLY_FULL = 0.75
_NEARLY_FULL_UNSPACED = 0.9  # such a line may break almost anywhere
_LONGEST_MINOR_WORD = 4  # a title leaves `with` in lower case
_FEWEST_CAPITALS = 4
_UNBROKEN = re.compile(rf"{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})\S)+")
# In Japanese: a comma or a particle before the line's end, or what begins no sentence after it.
_RUNS_ON = re.compile(
    r"(?:[、，「『（を]|[^ぁ-ん][がにはでとのもへ])\n|\n[、。」』）ーをっん]|[」』]\nと"
)


def _is_full(line: str, following: str, recent: Iterable[str]) -> bool:
    """Whether the next line's first word would hardly have fitted on this one."""
    is_unspaced = bool(UNSPACED.match(line[-1]) or UNSPACED.match(following))
    needed = line + " " * (not is_unspaced) + next(_UNBROKEN.finditer(following))[0]
    share = _NEARLY_FULL_UNSPACED if is_unspaced else _NEARLY_FULL
    return any(  # some programs wrap by characters, and some by columns
        size(needed) >= share * max(min(max(map(size, recent)), _USUAL_WRAPPING), size(following))
        for size in (len, _columns)
    )


def _reads_as_heading(line: str, following: str) -> bool:
    """For a block's first line, when it is too long for its width to show that."""
    if any(map(ends_with_stop, line.split())):
        return False
    return following.split()[0] in SENTENCE_OPENERS or (
        _is_title(line) and any(map(starts_lower, following.split()))
    )


def _is_title(line: str) -> bool:
    long_words = [word for word in line.split() if len(word) > _LONGEST_MINOR_WORD]
    return len(long_words) >= _FEWEST_CAPITALS and not any(map(starts_lower, long_words))


def _columns(text: str) -> int:
    return len(text) if text.isascii() else len(text) + len(UNSPACED.findall(text))


class Blocks:
    """It is shown each line in turn, stripped, and never needs a later one.

    >>> lines = ["Owls", "They hunt by night, and some of", "them by day:", "- mice", "- voles"]
    >>> list(map(Blocks().begins_at, lines))
    [True, True, False, True, True]
    """

    def __init__(self) -> None:
        self._last, self._last_begins_sentence, self._last_begins_block = "", True, True
        self._recent = deque[str](maxlen=_LINES_REMEMBERED)
        self._marker: re.Match[str] | None = None  # of the latest block

    def begins_at(self, line: str, is_known: bool = False) -> bool:
        if line:
            self._recent.append(line)
        if begins := is_known or not (line and self._last) or self._is_break(self._last, line):
            self._marker = MARKER.match(line)
        self._last_begins_sentence = begins or ends_with_stop(self._last)
        self._last, self._last_begins_block = line, begins
        return begins

    def _is_break(self, last: str, line: str) -> bool:
        if any(HEADING.match(each) or _RULE.fullmatch(each) for each in (last, line)):
            return True
        is_short, last_word = not _is_full(last, line, self._recent), last.rsplit(maxsplit=1)[-1]
        if line[0] in _BULLETS:
            return True
        if marker := MARKER.match(line):  # or a dash or a number that was wrapped to here
            is_announced = last.endswith(":") or is_boundary(last_word, "1")
            return is_short or is_announced or self._goes_on_with_list(marker)
        leads_on = last_word[-1] in ",;-" or (
            last_word.islower() and last_word.title() in SENTENCE_OPENERS
        )
        if starts_lower(line) or leads_on or _RUNS_ON.search(f"{last[-2:]}\n{line[0]}"):
            return False
        if last[-1] in "」』" and (is_short or line[0] in "「『"):  # speech needs no stop
            return True
        if self._last_begins_block and _reads_as_heading(last, line):
            return True
        stands_alone = self._last_begins_sentence or last.endswith(":") or bool(self._marker)
        return len(last) > _WIDEST_WRAPPING or (is_short and stands_alone)

    def _goes_on_with_list(self, marker: re.Match[str]) -> bool:
        if not (latest := self._marker):
            return False
        before, count = latest["count"] or "", marker["count"] or ""
        if before.isdigit() and count.isdigit():
            return int(count) == int(before) + 1
        return (
            bool(before and count) or latest[0] == marker[0] or {latest[0], marker[0]} <= {*"-*+"}
        )
