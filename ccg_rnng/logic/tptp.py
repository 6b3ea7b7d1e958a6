"""First-order formulas in TPTP's FOF, which most theorem provers read."""

import re
from collections.abc import Mapping
from itertools import count
from urllib.parse import quote

from ccg_rnng.logic.formulas import (
    ALL,
    AND,
    EQUALS,
    IFF,
    IMPLIES,
    OR,
    Connective,
    Entity,
    Formula,
    Predication,
    Quantified,
    Variable,
    signature,
)
from ccg_rnng.logic.terms import NOT, deep_recursion

_SIGNS = {AND: " & ", OR: " | ", IMPLIES: " => ", IFF: " <=> "}
_LOWER_WORD = re.compile(r"[a-z]\w*", re.ASCII)


def annotated(name: str, role: str, formula: Formula) -> str:
    """One line of a problem. FOF has no sorts, so each predicate's name ends with its `signature`.

    >>> from ccg_rnng.logic.formulas import exists, holds
    >>> x = Variable()
    >>> print(annotated("1", "axiom", exists(x, holds("owl", x), holds("near", x, "kim"))), end="")
    fof('1', axiom, ? [X1] : (owl_x(X1) & near_xx(X1,kim))).
    """
    numbers = count(1)

    def written(part: Entity | Formula, names: Mapping[Variable, str]) -> str:
        match part:
            case Variable():
                return names[part]
            case Predication(predicate, arguments):
                texts = [written(argument, names) for argument in arguments]
                if predicate == EQUALS:
                    return f"({' = '.join(texts)})"
                return _word(signature(part)) + f"({','.join(texts)})" * bool(texts)
            case Quantified(sign, variable, body):
                named = f"{variable.sort.upper()}{next(numbers)}"
                inside = written(body, {**names, variable: named})
                return f"{'!' if sign == ALL else '?'} [{named}] : {inside}"
            case Connective(sign, ()):
                return "$true" if sign == AND else "$false"
            case Connective(sign, operands):
                texts = [written(operand, names) for operand in operands]
                return f"~ {texts[0]}" if sign == NOT else f"({_SIGNS[sign].join(texts)})"
        return _word(str(part))

    with deep_recursion():
        return f"fof({_word(name)}, {role}, {written(formula, {})}).\n"


def _word(name: str) -> str:
    """TPTP's quoted names hold only printable ASCII, so the rest is percent-encoded."""
    return name if _LOWER_WORD.fullmatch(name) else f"'{quote(name, safe='% ')}'"
