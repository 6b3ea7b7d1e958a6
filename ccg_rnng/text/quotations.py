"""The margin of `>` beside a quotation, in Markdown and e-mail. It is layout, as wrapping is."""

import logging
import re

from ccg_rnng.text.blocks import HEADING
from ccg_rnng.text.characters import visible
from ccg_rnng.text.sentences import ends_with_stop, starts_upper

_MARGIN = re.compile(r"\ufeff?[ \t]*>(?:[ \t]*>)*(?=\s|$)")


class Quotations:
    """It is shown each line in turn.

    >>> list(map(Quotations().unquoted, ["> Owls", "> hunt.", "", "if n", "> 5"]))
    [('  Owls', True), ('  hunt.', False), ('', False), ('if n', False), ('> 5', False)]
    """

    def __init__(self) -> None:
        self._depth, self._is_in_sentence, self._has_noted = 0, False, False

    def unquoted(self, line: str) -> tuple[str, bool]:
        """The line with spaces for its margin, and whether another quotation begins there."""
        depth = 0
        if (margin := _MARGIN.match(line)) and self._is_margin(rest := line[margin.end() :]):
            line, depth = " " * margin.end() + rest, margin[0].count(">")
            if not self._has_noted:
                self._has_noted = True
                logging.getLogger(__name__).info("the '>' before a quoted line is not read")
        begins, shown = depth not in (0, self._depth), visible(line).strip()
        if depth or not (shown and self._is_in_sentence):  # a later line may leave its margin out
            self._depth = depth
        has_ended = ends_with_stop(shown) or shown.endswith(":") or HEADING.match(shown)
        self._is_in_sentence = bool(shown) and not has_ended
        return line, begins

    def _is_margin(self, rest: str) -> bool:
        """And not a sign for `greater than` that was wrapped to here."""
        could_begin = starts_upper(rest) or (bool(rest.strip()) and not self._is_in_sentence)
        return bool(self._depth) or could_begin
