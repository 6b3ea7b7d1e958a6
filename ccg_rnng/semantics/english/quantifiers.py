"""Noun phrases as quantifiers, which take scope in the order of the derivation."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ccg_rnng.logic.formulas import (
    TRUE,
    Entity,
    Formula,
    Variable,
    both,
    every,
    exists,
    free_variables,
    implies,
    negation,
)
from ccg_rnng.semantics.english.adjectives import comparison_class
from ccg_rnng.semantics.english.context import Context, Discourse, Scope, connected
from ccg_rnng.semantics.english.counting import (
    COMPARATIVES,
    PROPORTIONS,
    at_least,
    counted,
    numbers_compared,
)
from ccg_rnng.semantics.english.determiners import Description, described
from ccg_rnng.semantics.english.modifiers import (
    HAD_BY,
    conditions,
    prepositional,
    with_prepositions_whole,
)
from ccg_rnng.semantics.english.nouns import among
from ccg_rnng.semantics.english.phrases import Coordination, Gap, Phrase, head_of, lemma_of, silent
from ccg_rnng.semantics.english.reciprocals import reciprocal
from ccg_rnng.semantics.english.referents import mention, referent
from ccg_rnng.semantics.english.words import listed

_RECIPROCALS, _DEMONSTRATIVES = listed("reciprocals"), listed("demonstratives")
_EXISTENTIAL = ("", "some", "the", "group")
_DOWNWARD = (
    *("no", "few", "at most", "fewer than", "under half", "at most half"),
    *("at most share", "fewer than share"),
)

Construal = Callable[[Description], Description]
"""How its clause bears on a subject: *owls hunt* is about owls in general."""


def _as_it_stands(description: Description) -> Description:
    return description


def quantified(
    phrase: Phrase, context: Context, scope: Scope, construal: Construal = _as_it_stands
) -> Formula:
    if phrase in context.entities:
        return scope(context.entities[phrase], context)

    def bound(entity: Entity, inner: Context) -> Formula:
        return scope(entity, inner.binding(phrase, entity))

    context.discourse.budget.spend()
    if phrase.text in _RECIPROCALS and context.subject_entity:
        return reciprocal([context.subject_entity, *context.objects], context, bound)
    if phrase.text in _DEMONSTRATIVES:
        return bound(phrase.text, context)
    return _quantified(described(phrase), context, bound, construal)


def all_quantified(
    phrases: Sequence[Phrase], context: Context, scope: Callable[[Context], Formula]
) -> Formula:
    """Each takes scope over those after it."""
    if not phrases:
        return scope(context)

    def rest(entity: Entity, inner: Context) -> Formula:
        return all_quantified(phrases[1:], replace(inner, objects=(*inner.objects, entity)), scope)

    return quantified(phrases[0], context, rest)


def _quantified(
    whole: Description, context: Context, scope: Scope, construal: Construal
) -> Formula:
    if whole.is_negated:
        rest = replace(whole, is_negated=False)
        return negation(_quantified(rest, context.negating(), scope, construal))
    if whole.is_exclusive:
        return _only(replace(whole, is_exclusive=False), context.opaque(), scope)
    if isinstance(whole.head, Coordination) and not whole.force:
        return connected(
            whole.head, context, lambda each, at: quantified(each, at, scope, construal)
        )
    if whole.possessor:
        owner = Gap()
        owned = replace(whole, possessor=None, modifiers=(*whole.modifiers, silent(HAD_BY, owner)))
        return quantified(
            whole.possessor,
            context,
            lambda x, inner: _quantified(owned, inner.binding(owner, x), scope, construal),
        )
    if found := referent(whole, context):
        phrases = [each for each in found.modifiers if prepositional(each)]
        aside, place = (
            conditions(each, found.entity, context.embedded())
            for each in ([each for each in found.modifiers if each not in phrases], phrases)
        )
        return context.with_aside(aside, both(place, scope(found.entity, context)))
    return _determined(construal(whole), context, scope)


def _only(description: Description, context: Context, scope: Scope) -> Formula:
    """*Only owls hoot*: some do, and whatever hoots is one."""
    if description.force == "number":
        return _quantified(replace(description, force="exactly"), context, scope, _as_it_stands)
    x, some_do = Variable(), _quantified(description, context, scope, _as_it_stands)
    force = description.force
    if force in ("several", *PROPORTIONS) or (force == "some" and description.is_plural):
        rule = replace(description, force="many" if force == "several" else "whichever")
        return both(some_do, negation(_determined(rule, context, scope)))  # "only some owls"
    return both(some_do, every(x, scope(x, context), among(description, x, context.embedded())))


def _determined(description: Description, context: Context, scope: Scope) -> Formula:
    if description.force == "any":
        description = replace(description, force="some" if context.is_downward else "whichever")
    x, force = Variable(), description.force
    if description.head.text in ("percent", "%", "cent") and _is_part(description):
        context.discourse.approximations.append("it has a percentage that is rough or fractional")
    description = _with_others_excepted(description, context)
    if exemplified := _with_examples(description, context, scope):
        return exemplified
    if force in COMPARATIVES and (compared := numbers_compared(description, context, scope)):
        return compared
    if force in ("every", "whichever", "no") and (
        excepted := _with_exception(description, context.opaque(), scope)
    ):
        return excepted
    context.discourse.mentions[x] = mention(description, context)
    is_downward = force in ("every", "whichever", *_DOWNWARD)
    # "Every owl that has a nest guards the nest" is a conditional, and no owl need have one.
    is_conditional = is_downward and not description.is_definite and _has_clause(description)
    with context.discourse.granting_nothing(is_conditional):
        return _restricted(description, x, context, scope, is_downward)


def _is_part(description: Description) -> bool:
    """Whether it is so much *of the owls*, which no determiner has accounted for."""
    found = _split_off("of", description)
    return found is not None and described(found[1]).is_plural


def _has_clause(description: Description) -> bool:
    heads = map(head_of, with_prepositions_whole(description.modifiers))
    return any(head and head.complements for head in heads)


def _restricted(
    description: Description, x: Variable, context: Context, scope: Scope, is_downward: bool
) -> Formula:
    force, restrictor = description.force, among(description, x, context.embedded(is_downward))
    if _is_maximal(description, x, restrictor, context):
        # What depends on a variable cannot be presupposed, so that there are any is asserted.
        number = 1 if free_variables(restrictor) - {x} else None
        description = replace(description, force=(force := "every"), number=number)
    if force == "no":
        body = scope(x, context.negating())
    else:
        body = scope(x, context if force in _EXISTENTIAL else context.opaque(force in _DOWNWARD))
    _take_for_granted(description, x, restrictor, body, context.discourse)
    return counted(description, x, restrictor, body)


def _is_maximal(description: Description, x: Variable, noun: Formula, context: Context) -> bool:
    """*The owls* are all the owls, and so for *Kim's owls*. In a scene they are just those in view,
    and *Kim did not feed the owls* says that she fed none."""
    if context.is_negated or context.is_predicative or context.discourse.is_in_scene:
        return False
    is_possessed = any(lemma_of(each) == HAD_BY for each in description.modifiers)
    is_fixed = is_possessed or free_variables(noun) <= {x}
    return description.force == "the" and description.is_plural and is_fixed


def _with_others_excepted(description: Description, context: Context) -> Description:
    """*Everyone else* and *no other owl* leave out the subject, or the one earlier name."""
    other = next((each for each in description.modifiers if each.text in ("else", "other")), None)
    anchors = [context.subject_entity] if context.subject_entity else context.discourse.names
    if not other or len(anchors) != 1 or description.force not in ("every", "whichever", "no"):
        return description
    if any(lemma_of(each) == "than" for each in description.modifiers):
        return description
    return replace(description.less(other), is_other_than=anchors[0])


def _split_off(relation: str, description: Description) -> tuple[Description, Phrase] | None:
    """The description less one prepositional phrase, and the object of that."""
    modifiers = with_prepositions_whole(description.modifiers)
    for modifier in modifiers:
        if (found := prepositional(modifier)) and found.relation == relation:
            return replace(description, modifiers=tuple(modifiers)).less(modifier), found.object
    return None


def _with_examples(description: Description, context: Context, scope: Scope) -> Formula | None:
    """*All owls, including Bo, hunt*: they all do, and Bo is one that does."""
    if description.force in _DOWNWARD or not (found := _split_off("including", description)):
        return None
    rest, examples = found

    def is_one(entity: Entity, inner: Context) -> Formula:
        return both(among(rest, entity, inner.embedded()), scope(entity, inner))

    return both(_determined(rest, context, scope), quantified(examples, context.opaque(), is_one))


def _with_exception(description: Description, context: Context, scope: Scope) -> Formula | None:
    """*Every owl except Bo slept*: the others did, and Bo is an owl that did not."""
    if not (found := _split_off("except", description)):
        return None
    x, (rest, excepted), inside = Variable(), found, context.embedded()

    def follows_rule(entity: Entity) -> Formula:
        return negation(scope(entity, context)) if rest.force == "no" else scope(entity, context)

    def breaks_rule(entity: Entity, _: Context) -> Formula:
        return both(among(rest, entity, inside), negation(follows_rule(entity)))

    if (so_many := described(excepted)).force == "number":  # "all but two of the owls"
        fits = both(among(rest, x, inside), among(so_many, x, inside))
        return counted(replace(so_many, force="exactly"), x, fits, negation(follows_rule(x)))
    is_other = both(among(rest, x, inside), negation(among(described(excepted), x, inside)))
    return both(every(x, is_other, follows_rule(x)), quantified(excepted, inside, breaks_rule))


def _take_for_granted(
    description: Description, x: Variable, restrictor: Formula, body: Formula, discourse: Discourse
) -> None:
    if description.is_definite or description.force == "every":
        number = description.number if description.force == "every" else None  # "not both"
        discourse.presupposed.append(at_least(number or 1, x, restrictor))
    if description.is_homogeneous:
        granted = discourse.assumed if description.is_definite else discourse.in_view
        granted.append(counted(description, x, restrictor, TRUE))
        granted.append(implies(exists(x, restrictor, body), every(x, restrictor, body)))
    if noun := description.noun:
        discourse.assumed += [comparison_class(each, noun) for each in description.modifiers]
