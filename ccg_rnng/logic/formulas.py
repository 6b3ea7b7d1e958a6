"""Formulas of predicate logic, as values that can be taken apart.

A formula is first-order unless it has a lambda, or a predicate has a formula for an argument.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple, TypeAlias

from ccg_rnng.logic.terms import CONNECTIVES, LAMBDA, NOT, Binder, NoFormula, Term, apply

AND, OR, IMPLIES, IFF, EQUALS, ALL, EXISTS = "&", "|", "->", "<->", "=", "all", "exists"
# The sorts of variable, by the letters that name them. A constant is an individual.
INDIVIDUAL, EVENT, SITUATION, GROUP = "x", "e", "s", "g"


@dataclass(frozen=True, eq=False, slots=True)
class Variable:
    """Each is distinct from every other. It gets a name only when it is written."""

    sort: str = INDIVIDUAL


@dataclass(frozen=True, slots=True)
class Predication:
    predicate: str
    arguments: tuple[Entity | Formula, ...]


@dataclass(frozen=True, slots=True)
class Connective:
    sign: str
    operands: tuple[Formula, ...]


@dataclass(frozen=True, slots=True)
class Quantified:
    sign: str
    variable: Variable
    body: Formula


Entity: TypeAlias = Variable | str
Formula: TypeAlias = Predication | Connective | Quantified

TRUE, FALSE = Connective(AND, ()), Connective(OR, ())


def holds(predicate: str, *arguments: Entity | Formula) -> Formula:
    return Predication(predicate, arguments)


def equal(one: Entity, other: Entity) -> Formula:
    return Predication(EQUALS, (one, other))


def both(*operands: Formula) -> Formula:
    return _junction(AND, operands, FALSE)


def either(*operands: Formula) -> Formula:
    return _junction(OR, operands, TRUE)


def _junction(sign: str, operands: Iterable[Formula], decisive: Formula) -> Formula:
    flat: list[Formula] = []
    for operand in operands:
        is_same = isinstance(operand, Connective) and operand.sign == sign
        flat += parts(operand) if is_same else [operand]
    if decisive in flat:
        return decisive
    flat = [each for at, each in enumerate(flat) if each not in flat[:at]]
    return flat[0] if len(flat) == 1 else Connective(sign, tuple(flat))


def negation(operand: Formula) -> Formula:
    if operand in (TRUE, FALSE):
        return FALSE if operand == TRUE else TRUE
    if is_negation(operand):
        return parts(operand)[0]
    if isinstance(operand, Connective) and operand.sign == OR and is_negation(operand.operands[-1]):
        return both(*map(negation, operand.operands))
    return Connective(NOT, (operand,))


def is_negation(formula: Formula) -> bool:
    return isinstance(formula, Connective) and formula.sign == NOT


def implies(antecedent: Formula, consequent: Formula) -> Formula:
    if antecedent in (TRUE, FALSE) or consequent in (TRUE, FALSE):
        return either(negation(antecedent), consequent)
    return Connective(IMPLIES, (antecedent, consequent))


def iff(one: Formula, other: Formula) -> Formula:
    return Connective(IFF, (one, other))


def exists(variable: Variable, *conditions: Formula) -> Formula:
    return _quantified(EXISTS, variable, both(*conditions))


def every(variable: Variable, restrictor: Formula, scope: Formula) -> Formula:
    return _quantified(ALL, variable, implies(restrictor, scope))


def closed(sign: str, variables: Iterable[Variable], body: Formula) -> Formula:
    for variable in reversed(list(variables)):
        body = _quantified(sign, variable, body)
    return body


def abstraction(variable: Variable, body: Formula) -> Formula:
    return Quantified(LAMBDA, variable, body)


def _quantified(sign: str, variable: Variable, body: Formula) -> Formula:
    is_trivial = sign != LAMBDA and body in (TRUE, FALSE)
    return body if is_trivial else Quantified(sign, variable, body)


_CONSTRUCTORS: dict[str, Callable[..., Formula]] = {
    AND: both,
    OR: either,
    NOT: negation,
    IMPLIES: implies,
    IFF: iff,
}


def parts(formula: Formula) -> tuple[Formula, ...]:
    """The formulas immediately inside it."""
    if isinstance(formula, Connective):
        return formula.operands
    if isinstance(formula, Quantified):
        return (formula.body,)
    return tuple([each for each in formula.arguments if isinstance(each, Formula)])


def rebuilt(formula: Formula, change: Callable[[Formula], Formula]) -> Formula:
    """With `change` applied to each of its `parts`, and simplified."""
    if isinstance(formula, Connective):
        return _CONSTRUCTORS[formula.sign](*[change(each) for each in formula.operands])
    if isinstance(formula, Quantified):
        return _quantified(formula.sign, formula.variable, change(formula.body))
    arguments = [change(each) if isinstance(each, Formula) else each for each in formula.arguments]
    return holds(formula.predicate, *arguments)


def subformulas(formula: Formula) -> Iterator[Formula]:
    """Itself and all that is inside it, in written order."""
    waiting = [formula]
    while waiting:
        yield (formula := waiting.pop())
        waiting += parts(formula)[::-1]


def predications(*formulas: Formula) -> list[Predication]:
    inside = (each for formula in formulas for each in subformulas(formula))
    return [each for each in inside if isinstance(each, Predication)]


def free_variables(formula: Formula) -> set[Variable]:
    free = set[Variable]().union(*[free_variables(part) for part in parts(formula)])
    if isinstance(formula, Predication):
        return free | {each for each in formula.arguments if isinstance(each, Variable)}
    return free - {formula.variable} if isinstance(formula, Quantified) else free


def substituted(formula: Formula, values: Mapping[Variable, Entity | Formula]) -> Formula:
    formula = rebuilt(formula, lambda part: substituted(part, values))
    if not isinstance(formula, Predication):
        return formula
    arguments = (values.get(a, a) if isinstance(a, Variable) else a for a in formula.arguments)
    return holds(formula.predicate, *arguments)


def applied(function: Entity | Formula, argument: Entity) -> Formula:
    """What an `abstraction` says of an entity."""
    assert isinstance(function, Quantified)
    return substituted(function.body, {function.variable: argument})


def sort_of(entity: Entity | Formula) -> str:
    return entity.sort if isinstance(entity, Variable) else INDIVIDUAL


def signature(atom: Predication) -> str:
    """A predicate with the sorts of its arguments, which tell the verb *duck* from the noun.

    >>> signature(holds("agent", Variable(EVENT), "kim"))
    'agent_ex'
    """
    return f"{atom.predicate}_{''.join([sort_of(each) for each in atom.arguments])}"


def as_term(formula: Formula, meanings: Mapping[str, Term]) -> Term:
    """The formula as a lambda term, in which some constants stand for their `meanings`."""

    def term(part: Entity | Formula, bound: Mapping[Variable, Term]) -> Term:
        match part:
            case Variable():
                return bound[part]
            case Predication(predicate, arguments):
                return apply(term(predicate, bound), *[term(each, bound) for each in arguments])
            case Quantified(sign, variable, body):
                return Binder(sign, lambda x: term(body, {**bound, variable: x}), variable.sort)
            case Connective(sign, ()):  # NLTK has no constants for true and false
                trivial = Binder(ALL, lambda x: apply(EQUALS, x, x), "")
                return trivial if sign == AND else apply(NOT, trivial)
            case Connective(sign, operands):
                terms = [term(operand, bound) for operand in operands]
                if sign == NOT:
                    return apply(NOT, *terms)
                return reduce(lambda left, right: apply(sign, left, right), terms)
        return meanings.get(str(part), str(part))

    return term(formula, {})


class Written(NamedTuple):
    """A reduced term, as `terms.build` constructs it."""

    bound: list[tuple[str, str]]
    head: str
    arguments: list[Written]


def from_written(term: Written, outside: Mapping[str, Variable] = {}) -> Formula:
    """A term as a first-order formula. A variable's letter gives its sort."""
    variables = {**outside, **{name: Variable(name[0]) for _, name in term.bound}}
    if term.head in variables or any(sign not in (ALL, EXISTS) for sign, _ in term.bound):
        raise NoFormula("it is not a closed first-order formula")
    if term.head in _CONSTRUCTORS and len(term.arguments) == CONNECTIVES[term.head]:
        body = _CONSTRUCTORS[term.head](*[from_written(e, variables) for e in _operands(term)])
    elif any(each.bound or each.arguments for each in term.arguments):
        raise NoFormula(f"it is not first-order: an argument of {term.head} is no individual")
    else:
        body = holds(term.head, *[variables.get(each.head, each.head) for each in term.arguments])
    for sign, name in reversed(term.bound):
        body = Quantified(sign, variables[name], body)
    return body


def _operands(term: Written) -> list[Written]:
    """A long conjunction or disjunction is written as pairs, nested to the left."""
    (first, *last), sign = term.arguments, term.head
    while sign in (AND, OR) and (first.head, first.bound, len(first.arguments)) == (sign, [], 2):
        first, second = first.arguments
        last.append(second)
    return [first, *reversed(last)]
