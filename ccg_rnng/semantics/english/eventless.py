"""The `english` form, in which a verb takes its arguments, and an adverb takes the result."""

from ccg_rnng.logic.formulas import (
    EQUALS,
    EVENT,
    EXISTS,
    TRUE,
    Formula,
    Predication,
    Quantified,
    Variable,
    both,
    closed,
    holds,
    predications,
    rebuilt,
    substituted,
)
from ccg_rnng.semantics.english.context import Budget
from ccg_rnng.semantics.english.counting import AT_LEAST
from ccg_rnng.semantics.english.first_order import witnessed
from ccg_rnng.semantics.english.nouns import IDENTITY
from ccg_rnng.semantics.english.verbs import AGENT, CULMINATES, HOLDER, ROLES, THEME

_MOST_WITNESSES = 6


def eventless(formula: Formula, budget: Budget) -> Formula:
    budget.spend()
    match formula:
        case Predication(name, (str(number), Quantified() as fits)) if name == AT_LEAST:
            if int(number) <= _MOST_WITNESSES:
                return eventless(witnessed(int(number), fits), budget)
        case Predication(name, arguments) if name == IDENTITY:
            return holds(EQUALS, *arguments)
    formula = rebuilt(formula, lambda part: eventless(part, budget))
    if isinstance(formula, Quantified) and formula.variable.sort == EVENT:
        return _without_event(formula.variable, formula.body)
    return formula


def _without_event(event: Variable, body: Formula) -> Formula:
    """`sing(e) & agent(e,kim) & loudly(e)` becomes `sing(kim) & loudly(sing(kim))`."""
    verb, *others = (each for each in predications(body) if each.arguments[:1] == (event,))
    roles = [each for each in others if each.predicate in ROLES and len(each.arguments) == 2]
    names = {role.predicate for role in roles}
    unnamed = [Variable()] if THEME in names and not names & {AGENT, HOLDER} else []
    said = holds(verb.predicate, *unnamed, *[role.arguments[1] for role in roles])

    def rest(part: Formula) -> Formula:
        return TRUE if part in (verb, *roles, holds(CULMINATES, event)) else rebuilt(part, rest)

    return closed(EXISTS, unnamed, both(said, substituted(rest(body), {event: said})))
