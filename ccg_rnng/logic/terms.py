"""Lambda terms, reduced and printed without recursion so that a sentence may be any length."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple, TypeAlias, TypeVar

from ccg_rnng.errors import CcgRnngError

# Coordination and substitution copy their arguments, so a form can double with each of them.
MAX_SYMBOLS = 50_000
# A term that applies its argument to itself may never finish reducing.
MAX_REDUCTIONS = 10 * MAX_SYMBOLS
_MOST_NESTED_CALLS = 12_000

LAMBDA, NOT = "\\", "-"
CONNECTIVES: dict[str | int, int] = {NOT: 1, "&": 2, "|": 2, "->": 2, "<->": 2, "=": 2}
"""The constants of logic, and how many operands each takes."""

Built = TypeVar("Built")
Construct = Callable[[list[tuple[str, str]], str, list[Built]], Built]
"""Makes a term of its binders (each a sign and a variable), its head and the head's arguments."""


class Apply(NamedTuple):
    function: Term
    argument: Term


class Binder(NamedTuple):
    """A lambda or a quantifier that someone wrote."""

    sign: str
    body: Callable[[Term], Term]
    letter: str
    """Of its variable's name, where that shows a sort: e for an event. Otherwise it is empty."""


# A constant, a numbered variable, an application, or an abstraction given as a function.
Term: TypeAlias = "str | int | Apply | Binder | Callable[[Term], Term]"


class NoFormula(CcgRnngError):
    """A sentence that has no right form of the kind that was asked for."""


class FormTooLarge(NoFormula):
    """A logical form past `MAX_SYMBOLS` or `MAX_REDUCTIONS`."""


@contextmanager
def deep_recursion() -> Iterator[None]:
    """For work on formulas, where each noun phrase's scope is a call inside the last."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _MOST_NESTED_CALLS))
    try:
        yield
    except RecursionError:
        raise FormTooLarge("its phrases are nested too deeply") from None
    finally:
        sys.setrecursionlimit(limit)


class _Normal:
    """`bound. head(arguments)`, where each binder is a sign and a variable."""

    __slots__ = ("arguments", "bound", "head")

    bound: list[tuple[str, int]]
    head: str | int
    arguments: list[_Normal]


def apply(function: Term, *arguments: Term) -> Term:
    for argument in arguments:
        function = Apply(function, argument)
    return function


def build(term: Term, construct: Construct[Built], eta: bool = True) -> Built:
    """Reduce a term, then call `construct` from the inside out.

    Variables are numbered in order of binding. As NLTK requires, they are F if they are applied,
    and otherwise x or their binder's letter.
    """
    forms, letters = _beta_reduced(term)
    if eta:
        forms = _eta_reduced(forms)
    letters |= {form.head: "F" for form in forms if form.arguments}
    free = {form.head[1:] for form in forms if isinstance(form.head, str) and form.head[0] in "Fex"}
    numbers = (number for number in map(str, count(1)) if number not in free)
    names: dict[str | int, str] = {
        variable: letters.get(variable, "x") + next(numbers)
        for form in forms
        for _, variable in form.bound
    }
    built: list[Built] = []
    for form in reversed(forms):
        bound = [(sign, names[variable]) for sign, variable in form.bound] if form.bound else []
        arguments = [built.pop() for _ in form.arguments] if form.arguments else []
        built.append(construct(bound, names.get(form.head) or str(form.head), arguments))
    return built[0]


def _beta_reduced(whole: Term) -> tuple[list[_Normal], dict[str | int, str]]:
    """The normal form's subterms in preorder, and the letter of each variable that has one.

    A formula hands any argument on to its parts, so that `(P & Q)(x)` is `P(x) & Q(x)`: the
    generalised conjunction of Partee and Rooth (1983).
    """
    forms: list[_Normal] = []
    letters: dict[str | int, str] = {}
    waiting, variables, reductions = [(whole, _Normal())], 0, 0
    while waiting:
        term, form = waiting.pop()
        form.bound = []
        arguments: list[Term] = []
        while not isinstance(term, (str, int)):
            if isinstance(term, Apply):
                arguments.append(term.argument)
                term = term.function
                continue
            sign, body, letter = term if isinstance(term, Binder) else (LAMBDA, term, "")
            if arguments and sign == LAMBDA:
                value = arguments.pop()
            else:
                value = variables = variables + 1
                form.bound.append((sign, value))
            if letter and isinstance(value, int):
                letters[value] = letter
            term, reductions = body(value), reductions + 1
            if reductions > MAX_REDUCTIONS:
                raise FormTooLarge(f"a logical form may take {MAX_REDUCTIONS} reductions at most")
        if term in CONNECTIVES and (extra := arguments[: -CONNECTIVES[term]]):
            arguments = [apply(operand, *reversed(extra)) for operand in arguments[len(extra) :]]
        form.head, form.arguments = term, []
        for argument in arguments:
            form.arguments.insert(0, _Normal())
            waiting.append((argument, form.arguments[0]))
        forms.append(form)
        if len(forms) > MAX_SYMBOLS:
            raise FormTooLarge(f"a logical form may have {MAX_SYMBOLS} symbols at most")
    return forms, letters


def _eta_reduced(forms: list[_Normal]) -> list[_Normal]:
    uses = Counter(form.head for form in forms)
    dropped = set()
    for form in reversed(forms):
        while form.bound and form.arguments and form.head not in CONNECTIVES:
            last = form.arguments[-1]
            is_bare = form.bound[-1] == (LAMBDA, last.head) and not (last.bound or last.arguments)
            if not is_bare or uses[last.head] > 1:
                break
            form.bound.pop()
            dropped.add(form.arguments.pop())
    return [form for form in forms if form not in dropped]
