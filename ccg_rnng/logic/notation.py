"""Lambda terms in the notation of `nltk.sem.logic`, read and written without NLTK."""

import re
from collections.abc import Callable
from functools import lru_cache, partialmethod
from typing import Any, NamedTuple

from ccg_rnng.logic.terms import CONNECTIVES, LAMBDA, NOT, Apply, Binder, Term, apply
from ccg_rnng.syntax import NotationError, read_with

# Reading a term recurses over its depth.
MAX_MEANING_DEPTH = 200
MAX_MEANING_CHARACTERS = 20_000

_EVENT = re.compile(r"e\d*")
# What would be read as syntax, a keyword or a variable.
_SYNTAX = re.compile(r"[\\.(),!&^|<>=%_\s∀∃¬∧∨→↔≠-]|λ(?=[A-Za-z])")
_RESERVED = re.compile(r"[a-zA-Z]\d*|and|or|not|implies|iff|all|forall|some|exists?|iota")


class MeaningError(NotationError):
    """A lambda term that is malformed or past the limit."""


class _Read(NamedTuple):
    term: Callable[[dict[str, Term]], Term]
    """Makes the term, given the values of the variables that are bound outside it."""
    depth: int = 0
    free: frozenset[str] = frozenset()
    bound: frozenset[str] = frozenset()


@lru_cache(maxsize=1 << 14)
def read_meaning(text: str) -> Term:
    return _read(text).term({})


def escaped_variables(text: str) -> list[str]:
    r"""The names that are bound in one place and free in another, which is seldom meant.

    >>> escaped_variables(r"\x.owl(x) & old(x)")
    ['x']
    """
    return sorted(_read(text).free & _read(text).bound)


@lru_cache(maxsize=1 << 16)
def constant(word: str) -> str:
    """A name for a word that is neither syntax, a keyword nor a variable."""
    name = _SYNTAX.sub(lambda sign: "%" + sign[0].encode().hex("%").upper(), word)
    return f"_{name}" if _RESERVED.fullmatch(name) or not name else name


def about(meaning: str, word: str, lemma: str | None = None) -> str:
    """A template with a word's constant for `WORD`, and its lemma's for `LEMMA`."""
    names = {"WORD": constant(word), "LEMMA": constant(lemma or word.lower())}
    return re.sub(r"\b(WORD|LEMMA)\b", lambda found: names[found[0]], meaning)


def as_text(bound: list[tuple[str, str]], head: str, arguments: list[str]) -> str:
    if not arguments:
        body = head
    elif head not in CONNECTIVES:
        body = f"{head}({','.join(arguments)})"
    elif head == NOT:
        body = NOT + arguments[0]
    elif head == "=" and " " in arguments[0]:  # a quantifier would reach over the sign
        body = f"(({arguments[0]}) = {arguments[1]})"
    else:
        body = f"({arguments[0]} {head} {arguments[1]})"
    if not bound:
        return body
    binders, last = [], ""
    for sign, name in bound:
        opening = " " if sign == last else f".{sign}" + " " * (sign != LAMBDA)
        binders.append(opening + name)
        last = sign
    return f"{''.join(binders)[1:]}.{body}"


@lru_cache(maxsize=1 << 14)
def _read(text: str) -> _Read:
    if len(text) > MAX_MEANING_CHARACTERS:
        raise MeaningError(f"a meaning may have {MAX_MEANING_CHARACTERS} characters at most")
    read: _Read = read_with("meaning", _Builder, text, MeaningError)
    return read


def _over(term: Callable[[dict[str, Term]], Term], *parts: _Read) -> _Read:
    depth = 1 + max(part.depth for part in parts)
    if depth > MAX_MEANING_DEPTH:
        raise MeaningError(f"a meaning may be {MAX_MEANING_DEPTH} levels deep at most")
    free = frozenset().union(*(part.free for part in parts))
    return _Read(term, depth, free, frozenset().union(*(part.bound for part in parts)))


def _bound(sign: str, name: str, body: _Read) -> _Read:
    inner, letter = body.term, "e" if _EVENT.fullmatch(name) else ""

    def term(outside: dict[str, Term]) -> Term:
        return Binder(sign, lambda value: inner({**outside, name: value}), letter)

    return _over(term, body)._replace(free=body.free - {name}, bound=body.bound | {name})


def _applied(function: _Read, argument: _Read) -> _Read:
    outer, inner = function.term, argument.term
    return _over(lambda values: Apply(outer(values), inner(values)), function, argument)


class _Builder:
    def name(self, parts: list[str]) -> _Read:
        name = str(parts[0])
        return _Read(lambda values: values.get(name, name), free=frozenset([name]))

    def arguments(self, parts: list[Any]) -> list[Any]:
        return parts

    variables = arguments

    def application(self, parts: list[Any]) -> _Read:
        function: _Read = parts[0]
        for argument in parts[1]:
            function = _applied(function, argument)
        return function

    def _connective(self, sign: str, operands: list[_Read]) -> _Read:
        first, last = operands[0].term, operands[-1].term
        if sign == NOT:
            return _over(lambda values: Apply(NOT, first(values)), *operands)
        return _over(lambda values: apply(sign, first(values), last(values)), *operands)

    def _binder(self, sign: str, parts: list[Any]) -> _Read:
        body: _Read = parts[1]
        for name in reversed(parts[0]):
            body = _bound(sign, str(name), body)
        return body

    def unequal(self, operands: list[_Read]) -> _Read:
        return self._connective(NOT, [self._connective("=", operands)])

    negation = partialmethod(_connective, NOT)
    both = partialmethod(_connective, "&")
    either = partialmethod(_connective, "|")
    implies = partialmethod(_connective, "->")
    iff = partialmethod(_connective, "<->")
    equal = partialmethod(_connective, "=")
    abstraction = partialmethod(_binder, LAMBDA)
    universal = partialmethod(_binder, "all")
    existential = partialmethod(_binder, "exists")
    description = partialmethod(_binder, "iota")
