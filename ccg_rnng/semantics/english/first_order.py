"""The `events` form: situations in place of modal operators, and groups in place of counting."""

from itertools import combinations

from ccg_rnng.logic.formulas import (
    ALL,
    EQUALS,
    EXISTS,
    GROUP,
    IMPLIES,
    SITUATION,
    Connective,
    Formula,
    Predication,
    Quantified,
    Variable,
    applied,
    both,
    closed,
    equal,
    every,
    exists,
    holds,
    negation,
    rebuilt,
    sort_of,
)
from ccg_rnng.semantics.english.context import Budget
from ccg_rnng.semantics.english.counting import AT_LEAST, MORE_THAN, PROPORTIONS
from ccg_rnng.semantics.english.words import table

MEMBER, LARGER, AS_LARGE, LARGE_BESIDE = "member", "larger", "as_large", "large_beside"
MODALS = {word: tuple(key.split()) for word, key in table("modals").items()}
"""Each one's quantifier, and the predicate of the situations that it ranges over."""
MOST_WITNESSES = 3
"""Up to this number, so many variables stand for the things counted. Beyond it, a group does."""

_COMPARISONS = {MORE_THAN: LARGER, "most": LARGER, "half": AS_LARGE, "many": LARGE_BESIDE}


def first_order(formula: Formula, budget: Budget) -> Formula:
    return _situated(_grouped(formula, budget), None, None)


def witnessed(number: int, fits: Formula) -> Formula:
    """That there are so many different things of which an abstraction holds."""
    witnesses = [Variable() for _ in range(number)]
    apart = [negation(equal(one, other)) for one, other in combinations(witnesses, 2)]
    return closed(EXISTS, witnesses, both(*apart, *[applied(fits, each) for each in witnesses]))


def _grouped(formula: Formula, budget: Budget) -> Formula:
    """*Most owls hunt*: some group of hunting owls is larger than any group of the other owls."""
    budget.spend()
    x, group, rival = Variable(), Variable(GROUP), Variable(GROUP)

    def within(members: Variable, fits: Formula) -> Formula:
        is_member = holds(MEMBER, x, members)
        return both(
            holds("group", members),
            exists(x, is_member),
            every(x, is_member, _grouped(fits, budget)),
        )

    match formula:
        case Predication(name, (str(number), Quantified() as fits)) if name == AT_LEAST:
            if int(number) <= MOST_WITNESSES:
                return _grouped(witnessed(int(number), fits), budget)
            return exists(group, holds(AT_LEAST, group, number), within(group, applied(fits, x)))
        case Predication(name, (Quantified("\\") as fits,)):
            return exists(group, holds(name, group), within(group, applied(fits, x)))
        case Predication(name, (Quantified("\\") as one, Quantified("\\") as other)):
            these, those = applied(one, x), applied(other, x)
            if name in PROPORTIONS:
                these, those = both(these, those), both(these, negation(those))
            outweighs = every(rival, within(rival, those), holds(_COMPARISONS[name], group, rival))
            return exists(group, within(group, these), outweighs)
    return rebuilt(formula, lambda part: _grouped(part, budget))


def _situated(formula: Formula, here: Variable | None, outside: Variable | None) -> Formula:
    """Each predicate gets the situation `here` as a last argument, unless that is the actual one.

    `outside` is the situation around the nearest modals, from which *every owl* takes its owls.
    """
    match formula:
        case Quantified(sign, x, Connective(inner, (restrictor, scope))) if (sign, inner) == (
            ALL,
            IMPLIES,
        ):
            return every(
                x, _situated(restrictor, outside, outside), _situated(scope, here, outside)
            )
        case Predication(name, arguments):
            if name == EQUALS or GROUP in map(sort_of, arguments):  # the same in any situation
                return formula
            where = [here] if here else []
            if not arguments or not isinstance(clause := arguments[-1], Formula):
                return holds(name, *arguments, *where)
            there = Variable(SITUATION)
            if len(arguments) > 1 or name not in MODALS:
                return exists(
                    there,
                    holds(name, *arguments[:-1], there, *where),
                    _situated(clause, there, there),
                )
            force, relation = MODALS[name]
            reached, inside = holds(relation, there, *where), _situated(clause, there, outside)
            return every(there, reached, inside) if force == ALL else exists(there, reached, inside)
    return rebuilt(formula, lambda part: _situated(part, here, outside))
