"""Reading text with the lark grammars in `grammar/`."""

from functools import cache
from typing import Any

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.resources import GRAMMAR

_SHOWN_CHARACTERS = 80


class NotationError(CcgRnngError, ValueError):
    """Text that a grammar does not allow. `position` counts characters from 0."""

    position = 0


@cache
def parser_for(grammar: str, builder: type) -> Any:
    from lark import Lark  # slow to import

    text = (GRAMMAR / f"{grammar}.lark").read_text(encoding="utf-8")
    return Lark(text, start=grammar, parser="lalr", transformer=builder())


def read_with(grammar: str, builder: type, text: str, error: type[NotationError]) -> Any:
    """What `builder` makes of a text. It has a method for each rule, which is given the parts."""
    from lark import UnexpectedInput, UnexpectedToken

    try:
        return parser_for(grammar, builder).parse(text)
    except UnexpectedInput as found:
        ended = isinstance(found, UnexpectedToken) and found.token.type == "$END"
        at = len(text) if ended else found.pos_in_stream or 0
        fault = "it ends too soon" if ended else f"unexpected '{text[at]}'"
        shown = text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "..."
        refusal = error(f"'{shown}' is not a {grammar}: {fault} at column {at + 1}")
        refusal.position = at
        raise refusal from None
