r"""What each determiner says of a restrictor and a scope (Barwise and Cooper 1981).

Those that are not first-order are predicates of lambda terms, as in `most(\x.owl(x),\x.hunt(x))`.
"""

from collections.abc import Callable
from dataclasses import replace

from ccg_rnng.logic.formulas import (
    TRUE,
    Formula,
    Variable,
    abstraction,
    both,
    every,
    exists,
    holds,
    negation,
)
from ccg_rnng.semantics.english.adjectives import standard_of
from ccg_rnng.semantics.english.context import Context, Scope
from ccg_rnng.semantics.english.determiners import Description, described
from ccg_rnng.semantics.english.nouns import among
from ccg_rnng.semantics.english.phrases import (
    Complement,
    Gap,
    Head,
    head_of,
    layers,
    lemma_of,
    modified,
)
from ccg_rnng.semantics.english.referents import PRONOUNS
from ccg_rnng.semantics.english.words import listed

AT_LEAST, SEVERAL, MORE_THAN, MORE_BY, TIMES = "at_least", "several", "more", "more_by", "times"
AMOUNT, OVER, UNDER = "amount", "amount_over", "amount_under"
PROPORTIONS = ("almost_all", "most", "half", "many", "share")
COMPARATIVES = ("more", "fewer", "as many")

_UNITS = listed("units")
_DENIALS = {
    **{"few": "many", "under half": "half", "at most half": "most"},
    **{"fewer than share": "share", "at most share": "more than share"},
}


def counted(description: Description, x: Variable, restrictor: Formula, scope: Formula) -> Formula:
    number, noun, fits = description.number or 0, description.noun, both(restrictor, scope)
    match description.force:
        case "every" | "whichever":  # "both" and "neither" have a number
            return both(at_least(number, x, restrictor), every(x, restrictor, scope))
        case "no":
            return both(at_least(number, x, restrictor), negation(exists(x, fits)))
        case _ if noun and noun.lemma in _UNITS and (amount := _amount(description, x)):
            return exists(x, amount, fits)  # one stretch of two hours
        case "more than share" | "exactly share":
            share, whole = replace(description, force="share"), description.limit or 0
            others = replace(share, number=max(whole - number, 0))
            rest = counted(others, x, restrictor, negation(scope))
            is_exact = description.force == "exactly share"
            return both(counted(share, x, restrictor, scope), rest if is_exact else negation(rest))
        case "between":
            return both(
                at_least(number, x, fits), negation(at_least((description.limit or 0) + 1, x, fits))
            )
        case "number" | "at least" if number:
            return at_least(number, x, fits)
        case "more than":
            return at_least(number + 1, x, fits)
        case "at most":
            return negation(at_least(number + 1, x, fits))
        case "fewer than":
            return negation(at_least(number, x, fits))
        case "exactly" | "number":
            return both(at_least(number, x, fits), negation(at_least(number + 1, x, fits)))
        case "about":
            return holds(f"about_{number}", abstraction(x, fits))
        case "many" if noun and not noun.is_plural:  # "a lot of time"
            return exists(x, holds("much", x), fits)
        case "several":
            return holds(SEVERAL, abstraction(x, fits))
        case force if force in _DENIALS:
            return negation(
                counted(replace(description, force=_DENIALS[force]), x, restrictor, scope)
            )
        case "many" if scope == TRUE:  # "there are many owls"
            return holds("many", abstraction(x, fits))
        case force if force in PROPORTIONS:
            fraction = [str(number), str(description.limit)] if force == "share" else []
            return holds(force, *fraction, abstraction(x, restrictor), abstraction(x, scope))
        case force if force in COMPARATIVES:  # than what, it does not say
            return exists(x, holds(force.replace(" ", "_"), x), fits)
    return exists(x, fits)


def _amount(description: Description, x: Variable) -> Formula | None:
    """How many units there are in a measure, which need not be a whole number."""
    number = str(description.number)
    over, under = holds(OVER, x, number), holds(UNDER, x, number)
    return {
        **dict.fromkeys(["number", "exactly"], holds(AMOUNT, x, number)),
        **{"more than": over, "at most": negation(over)},
        **{"fewer than": under, "at least": negation(under)},
        "between": both(negation(under), negation(holds(OVER, x, str(description.limit)))),
    }.get(description.force)


def at_least(number: int, x: Variable, fits: Formula) -> Formula:
    if number < 2:
        return exists(x, fits) if number else TRUE
    return holds(AT_LEAST, str(number), abstraction(x, fits))


def numbers_compared(description: Description, context: Context, scope: Scope) -> Formula | None:
    """*Kim saw more owls than* mice; than Lee; than Lee did; than Lee fed."""
    modifiers = (*description.modifiers, *context.adjuncts)
    than = next((each for each in modifiers if lemma_of(each) in ("than", "as")), None)
    if not than or not (marker := head_of(than)):
        return None
    kind, context = description.less(than), context.opaque().less(than)
    subject, standard = context.subject, standard_of(than)

    def against(others: Description, said: Callable[[Variable], Formula]) -> Formula:
        x, y = Variable(), Variable()
        these = abstraction(x, both(among(kind, x, context.embedded()), scope(x, context)))
        those = abstraction(y, both(among(others, y, context.embedded()), said(y)))
        if kind.force == "as many" and not kind.number:
            return negation(holds(MORE_THAN, those, these))
        pair = (those, these) if kind.force == "fewer" else (these, those)
        if not kind.number:
            return holds(MORE_THAN, *pair)
        return holds(TIMES if kind.force == "as many" else MORE_BY, str(kind.number), *pair)

    if clause := _lacking_object(marker):
        return against(kind, lambda y: context.embedded().said_of(clause, y))
    if not standard:
        return None
    rival = described(standard)
    is_bare = not (rival.force or rival.is_name or marker.complements or standard.text in PRONOUNS)
    if is_bare or not subject or subject not in context.entities:
        return against(rival, lambda y: scope(y, context))
    return context.quantified(
        standard, lambda z, _: against(kind, lambda y: scope(y, context.binding(subject, z)))
    )


def _lacking_object(than: Head) -> Complement | None:
    """CCGbank gives the *fed* of *than Lee fed* no object, so one is added."""
    clause = than.complements[0] if than.complements else None
    if not clause or clause.gaps:
        return clause
    verb, gap = head_of(clause.body), Gap()
    if not verb or verb.objects or verb.complements or verb.word.lemma in ("do", "have"):
        return None
    filled = modified(replace(verb, objects=(gap,)), layers(clause.body)[1])
    return Complement(clause.feature, (gap,), filled)
