"""Adjectives, *be* and *have*, which get a state only if there is something to modify it."""

from dataclasses import replace

from ccg_rnng.logic.formulas import TRUE, Entity, Formula, both, holds, negation
from ccg_rnng.semantics.english.adjectives import HEDGES, comparative_among, quality
from ccg_rnng.semantics.english.complements import eventuality, with_complements_gathered
from ccg_rnng.semantics.english.context import Context
from ccg_rnng.semantics.english.determiners import described
from ccg_rnng.semantics.english.modifiers import (
    CONTENT,
    DEGREES,
    HAVE,
    conditions,
    prepositional,
    with_prepositions_whole,
)
from ccg_rnng.semantics.english.nouns import predicated
from ccg_rnng.semantics.english.phrases import (
    Complement,
    Head,
    Phrase,
    head_of,
    in_order,
    layers,
    lemma_of,
    modified,
    silent,
)
from ccg_rnng.semantics.english.referents import EXPLETIVES
from ccg_rnng.semantics.english.verbs import HOLDER, event
from ccg_rnng.semantics.english.words import table

_BE, _MODAL_ADJECTIVES = silent("be"), table("modal_adjectives")


def adjective(head: Head, context: Context) -> Formula:
    holder = context.entities[head.shared[0]]
    head, context = with_complements_gathered(head, context)
    degrees = [each for each in context.adjuncts if _grades(each)]
    context = context.less(*degrees)
    modal = _MODAL_ADJECTIVES.get(head.word.lemma)
    if modal and head.complements and not head.complements[-1].gaps and not degrees:
        said = holds(
            modal.removeprefix("not "), context.embedded().said_of(head.complements[-1], None)
        )
        return negation(said) if modal.startswith("not ") else said
    if head.complements:  # to be easy to please is not to be easy
        return eventuality(head, [] if holder in EXPLETIVES else [(HOLDER, holder)], context)
    joined = with_prepositions_whole([Head(head.word), *context.adjuncts])
    if any(head.word in each.words and prepositional(each) for each in joined):  # "close to"
        return _located(head, holder, context.with_adjuncts(*joined))
    if found := comparative_among([modified(Head(head.word), degrees), *context.adjuncts]):
        return both(
            found.said_of(holder, context), _state(_BE, holder, context.less(*found.phrases))
        )
    if all(any(lemma_of(each) == "as" for each in side) for side in (degrees, context.adjuncts)):
        context.discourse.approximations.append("what follows 'as' describes a degree")
    if head.objects:  # who is ten years old need not be old
        return holds(head.word.symbol, holder, *[context.entities[each] for each in head.objects])
    is_hedged = any(
        lemma_of(each) in (*HEDGES, "as") and each.start < head.word.position for each in degrees
    )
    state = _state(_BE if is_hedged else head, holder, context)
    return both(quality(head.word, degrees, holder, context), state)


def _grades(adjunct: Phrase) -> bool:
    head = head_of(adjunct)
    is_bare = head is not None and not (head.objects or head.complements)
    return (
        is_bare and head is not None and (head.word.feature == "adj" or head.word.lemma in DEGREES)
    )


def possession(have: Head, context: Context) -> Formula:
    """*Have* is a relation, like *of*. An adjunct says where or how the thing is had."""
    owner, thing = context.entities[have.shared[0]], context.entities[have.objects[0]]
    return both(holds(HAVE, owner, thing), _state(_BE, thing, context))


def copula(be: Head, context: Context) -> Formula:
    """*There is* and *it is* are about their object. Any other *be* is about its subject."""
    subject = context.entities.get(be.subject) if be.subject else None
    if be.objects and lemma_of(be.objects[0]) == "case" and (claim := _claim(be, context)):
        return context.with_adjuncts().said_of(claim, None)
    if be.objects and (subject is None or subject in EXPLETIVES):
        pivot, coda = _split(be.objects[0])
        return context.plus(*coda).quantified(pivot, lambda x, inner: _of_pivot(be, x, inner))
    if subject is None:
        return event(be, context)
    if not (be.objects or be.complements):
        return _located(be, subject, context)
    return both(
        *[predicated(each, subject, context) for each in be.objects],
        # "The plan is to leave"
        *[holds(CONTENT, subject, context.embedded().said_of(c, subject)) for c in be.complements],
        _state(_BE, subject, context),
    )


def _claim(be: Head, context: Context) -> Complement | None:
    """The clause of *it is the case that...*, wherever the parser put it."""
    case, modifiers = layers(be.objects[0])
    heads = [each for each in (be, case, *modifiers, *context.adjuncts) if isinstance(each, Head)]
    return next((each for head in heads for each in head.complements if not each.gaps), None)


def _split(pivot: Phrase) -> tuple[Phrase, list[Phrase]]:
    """*There are few owls that sing* says that few owls sing."""
    core, modifiers = layers(pivot)
    is_proportion = described(pivot).force in ("many", "few")
    coda = [
        each
        for each in modifiers
        if is_proportion and each.start > core.start and lemma_of(each) != "of"
    ]
    return modified(core, [each for each in modifiers if each not in coda]) if coda else pivot, coda


def _of_pivot(be: Head, pivot: Entity, context: Context) -> Formula:
    """All that comes after *there is an owl* or *it was Kim* describes the owl or Kim."""
    clauses = [replace(silent(""), complements=(each,)) for each in be.complements]
    inner = context.embedded().binding(be.subject, pivot) if be.subject else context.embedded()
    return both(
        conditions([*context.adjuncts, *clauses], pivot, inner),
        *[predicated(each, pivot, inner) for each in be.objects[1:]],
    )


def _located(be: Head, subject: Entity, context: Context) -> Formula:
    """*Is in the barn*. With further adjuncts, it is the state that is in the barn on Monday."""
    later = [each for each in in_order(context.adjuncts) if each.start >= be.word.position]
    place = [*filter(prepositional, later), *later, *context.adjuncts][:1]
    state = _state(_BE, subject, context) if len(context.adjuncts) > 1 else TRUE
    return both(conditions(place, subject, context.embedded()), state)


def _state(head: Head, holder: Entity, context: Context) -> Formula:
    return eventuality(head, [(HOLDER, holder)], context) if context.adjuncts else TRUE
