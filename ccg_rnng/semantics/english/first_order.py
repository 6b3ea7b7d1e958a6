"""The `events` form: situations in place of modal operators, and groups in place of counting."""

from collections.abc import Iterator, Mapping
from itertools import combinations

from ccg_rnng.logic.formulas import (
    ALL,
    EQUALS,
    EXISTS,
    GROUP,
    IMPLIES,
    SITUATION,
    Connective,
    Entity,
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
    free_variables,
    holds,
    iff,
    negation,
    predications,
    rebuilt,
    sort_of,
)
from ccg_rnng.semantics.english.context import Budget, Discourse, Mention
from ccg_rnng.semantics.english.counting import AT_LEAST, MORE_BY, MORE_THAN, PROPORTIONS, TIMES
from ccg_rnng.semantics.english.nouns import IDENTITY
from ccg_rnng.semantics.english.words import table

MEMBER, LARGER, AS_LARGE, LARGE_BESIDE = "member", "larger", "as_large", "large_beside"
FAR_LARGER, LARGER_BY, TIMES_AS_LARGE, SHARE = "far_larger", "larger_by", "times_as_large", "share"
MODALS = {word: tuple(key.split()) for word, key in table("modals").items()}
"""Each one's quantifier, and the predicate of the situations that it ranges over."""
MOST_WITNESSES = 3
"""Up to this number, so many variables stand for the things counted. Beyond it, a group does."""

_EVERY = ALL, IMPLIES
_COMPARISONS = {
    **{MORE_THAN: LARGER, MORE_BY: LARGER_BY, TIMES: TIMES_AS_LARGE, "share": SHARE},
    **{"almost_all": FAR_LARGER, "most": LARGER, "half": AS_LARGE, "many": LARGE_BESIDE},
}


def first_order(formula: Formula, discourse: Discourse) -> Formula:
    return _situated(_grouped(formula, discourse.budget), discourse.mentions)


def witnessed(number: int, fits: Formula) -> Formula:
    """That there are so many different things of which an abstraction holds."""
    witnesses = [Variable() for _ in range(number)]
    apart = [negation(equal(one, other)) for one, other in combinations(witnesses, 2)]
    return closed(EXISTS, witnesses, both(*apart, *[applied(fits, each) for each in witnesses]))


def small_groups(formula: Formula, budget: Budget) -> Iterator[Formula]:
    """That each count by witnesses holds just if there is such a group, for comparing sizes."""
    for atom in predications(formula):
        if _is_small(atom) and not free_variables(atom):
            pair = _grouped(atom, budget), _grouped(atom, budget, by_witnesses=False)
            yield _situated(iff(*pair), {})


def _is_small(atom: Predication) -> bool:
    match atom:
        case Predication(name, (str(number), Quantified("\\"))) if name == AT_LEAST:
            return int(number) <= MOST_WITNESSES
    return False


def _grouped(formula: Formula, budget: Budget, by_witnesses: bool = True) -> Formula:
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
            if by_witnesses and _is_small(formula):
                return _grouped(witnessed(int(number), fits), budget)
            return exists(group, holds(AT_LEAST, group, number), within(group, applied(fits, x)))
        case Predication(name, (Quantified("\\") as fits,)):
            return exists(group, holds(name, group), within(group, applied(fits, x)))
        case Predication(name, (*numbers, Quantified("\\") as one, Quantified("\\") as other)):
            these, those = applied(one, x), applied(other, x)
            if name in PROPORTIONS:
                these, those = both(these, those), both(these, negation(those))
            outweighs = holds(_COMPARISONS[name], group, rival, *numbers)
            return exists(
                group, within(group, these), every(rival, within(rival, those), outweighs)
            )
    return rebuilt(formula, lambda part: _grouped(part, budget))


def _situated(formula: Formula, mentions: Mapping[Entity, Mention]) -> Formula:
    """Each predicate gets its situation as a last argument, unless that is the actual one."""

    def placed(formula: Formula, here: Variable | None, outside: Variable | None) -> Formula:
        """`outside` is around the nearest modals. *Every owl* and *the owl* are owls there."""
        match formula:
            case Quantified(sign, x, Connective(inner, (noun, scope))) if (sign, inner) == _EVERY:
                return every(x, placed(noun, outside, outside), placed(scope, here, outside))
            case Predication(name, arguments):
                if name == EQUALS or GROUP in map(sort_of, arguments):  # the same in any situation
                    return formula
                if name == IDENTITY and not here:
                    return holds(EQUALS, *arguments)
                where = outside if _identifies(formula, mentions) else here
                last = [where] if where else []
                if not arguments or not isinstance(clause := arguments[-1], Formula):
                    return holds(name, *arguments, *last)
                there = Variable(SITUATION)
                if len(arguments) > 1 or name not in MODALS:
                    link = holds(name, *arguments[:-1], there, *last)
                    return exists(there, link, placed(clause, there, there))
                force, relation = MODALS[name]
                pair = holds(relation, there, *last), placed(clause, there, outside)
                return every(there, *pair) if force == ALL else exists(there, *pair)
        return rebuilt(formula, lambda part: placed(part, here, outside))

    return placed(formula, None, None)


def _identifies(atom: Predication, mentions: Mapping[Entity, Mention]) -> bool:
    """Whether it is one of the words of a definite description."""
    first = atom.arguments[0] if atom.arguments else None
    mention = mentions.get(first) if isinstance(first, Variable) else None
    return mention is not None and mention.is_definite and atom.predicate in mention.lemmas
