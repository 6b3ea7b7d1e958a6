"""*Each other*, which is as strong as its verb allows."""

from collections.abc import Sequence

from ccg_rnng.logic.formulas import (
    TRUE,
    Entity,
    Formula,
    Variable,
    both,
    equal,
    every,
    exists,
    negation,
    subformulas,
    substituted,
)
from ccg_rnng.semantics.english.context import Context, Scope
from ccg_rnng.semantics.english.determiners import Description, described
from ccg_rnng.semantics.english.nouns import among
from ccg_rnng.semantics.english.phrases import Coordination, Gap, lemma_of
from ccg_rnng.semantics.english.referents import PRONOUNS
from ccg_rnng.semantics.english.words import listed

_IN_SERIES = listed("in_series")


def reciprocal(arguments: Sequence[Entity], context: Context, scope: Scope) -> Formula:
    """It is about the last plural among the clause's arguments so far."""
    groups = {
        entity: described(phrase)
        for phrase, entity in context.entities.items()
        if entity in arguments and phrase.words
    }
    one = next((x for x in arguments[::-1] if x in groups and _is_plural(groups[x])), arguments[0])
    other, group = Variable(), groups.get(one) or described(Gap())
    is_another = negation(equal(other, one))
    if group.is_name:
        context.discourse.approximations.append("'each other' has no plural before it")
    else:
        is_another = both(among(group, other, context.embedded()), is_another)
    is_one_way, said = context.is_negated or _is_series(context), scope(other, context)
    if not is_one_way and _is_everyone(group, context):
        has_another = isinstance(group.head, Coordination)
        return both(
            TRUE if has_another else exists(other, is_another), every(other, is_another, said)
        )
    if is_one_way or isinstance(one, str):
        return exists(other, is_another, said)
    for _ in subformulas(said):  # it is about to be copied
        context.discourse.budget.spend()
    return exists(other, is_another, said, substituted(said, {one: other, other: one}))


def _is_plural(group: Description) -> bool:
    is_joined = isinstance(group.head, Coordination)
    return group.is_plural or is_joined or PRONOUNS.get(group.head.text) in ("we", "they")


def _is_everyone(group: Description, context: Context) -> bool:
    """Whether all who fit the description are meant, as they are not in *two owls*."""
    if isinstance(group.head, Coordination):
        return all(described(each).is_name for each in group.head.conjuncts)
    is_maximal = group.force == "the" and not (group.possessor or context.discourse.is_in_scene)
    return is_maximal or (group.force == "every" and not group.possessor)


def _is_series(context: Context) -> bool:
    """Those who follow each other do not each follow all the rest."""
    verb, adjuncts = context.discourse.last_predicate or (Gap(), ())
    return not _IN_SERIES.isdisjoint(map(lemma_of, (verb, *adjuncts)))
