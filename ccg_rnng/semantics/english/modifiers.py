"""What a modifier says of an individual or an event."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ccg_rnng.logic.formulas import (
    EQUALS,
    EVENT,
    TRUE,
    Entity,
    Formula,
    both,
    holds,
    negation,
    sort_of,
)
from ccg_rnng.logic.notation import constant
from ccg_rnng.semantics.english.adjectives import (
    HEDGES,
    comparative_among,
    note_degree_clause,
    quality,
)
from ccg_rnng.semantics.english.context import Context, connected
from ccg_rnng.semantics.english.phrases import (
    Coordination,
    Gap,
    Head,
    Modified,
    Phrase,
    head_of,
    in_order,
    layers,
    lemma_of,
    modified,
    silent,
)
from ccg_rnng.semantics.english.referents import is_someone
from ccg_rnng.semantics.english.words import Word, listed, table

CONTENT = "content"
"""What is said, thought or planned."""
HAVE, HAD_BY = "have", "had by"
"""Possession, and the silent preposition of *Kim's owl*, which is its converse."""
NEGATIONS, DEGREES = listed("negations"), listed("degrees") | HEDGES
ADVERBIAL_QUESTIONS = table("adverbial_questions")

_RELATIVE_PRONOUNS, _PREPOSITIONS = listed("relative_pronouns"), table("prepositions")
_IN_CASE = re.compile(r"in case (?!of )\S+ ")
_PLACES, _UNITS = listed("places"), listed("units")


class Prepositional(NamedTuple):
    relation: str
    object: Phrase


def conditions(
    modifiers: Sequence[Phrase], entity: Entity, context: Context, noun: Word | None = None
) -> Formula:
    """All that the modifiers say, in the order that they are written."""
    context.discourse.budget.spend()
    modifiers = with_prepositions_whole(modifiers)
    if found := comparative_among(modifiers):
        others = [each for each in modifiers if each not in found.phrases]
        return both(found.said_of(entity, context, noun), conditions(others, entity, context, noun))
    return both(*[_condition(each, entity, context, noun) for each in modifiers])


def with_prepositions_whole(modifiers: Sequence[Phrase]) -> list[Phrase]:
    """Side by side and in order, with *close* and *to the barn* as one if they were two."""
    joined: list[Phrase] = []
    for modifier in in_order(sister for each in modifiers for sister in _sisters(each)):
        if joined and f"{joined[-1].text} {lemma_of(modifier)}" in _PREPOSITIONS:
            modifier = Modified(joined.pop(), modifier)
        elif lemma_of(modifier) in _PLACES:
            modifier = silent("where", modifier)
        joined.append(modifier)
    return joined


def _sisters(modifier: Phrase) -> list[Phrase]:
    """Parsers often hang one modifier on another. Only words of degree belong there."""
    core, outer = layers(modifier)
    second = _second_preposition(modifier)
    kept = [each for each in outer if head_of(each) is second is not None or _is_degree(each, core)]
    apart = [sister for each in outer if each not in kept for sister in _sisters(each)]
    return [modified(core, kept), *apart] if apart else [modifier]


def _is_degree(modifier: Phrase, of: Phrase) -> bool:
    head = head_of(modifier)
    if not head or head.objects or head.complements:
        return False
    if of.parts:  # "not in the barn", "almost in the barn"
        return head.word.lemma in NEGATIONS or head.word.lemma in HEDGES
    is_adverb = head.word.tag.startswith("RB") and modifier.start < of.start
    is_measure = head.word.lemma in _UNITS or head.word.tag == "CD"  # "two years older"
    return is_adverb or is_measure or head.word.lemma in DEGREES or head.word.lemma in NEGATIONS


def _second_preposition(modifier: Phrase) -> Head | None:
    """The *to* of *next to*, and the *of* of *out of*."""
    core, outer = layers(modifier)
    second = head_of(outer[0]) if outer else None
    if not isinstance(core, Head) or core.objects or not second or not second.objects:
        return None
    takes_it = any(argument.target.name == "PP" for _, argument in core.word.category.arguments)
    return second if takes_it or f"{core.text} {second.word.form}" in _PREPOSITIONS else None


def prepositional(modifier: Phrase) -> Prepositional | None:
    head = head_of(modifier)
    if head and (second := _second_preposition(modifier)):
        words, noun_phrase = [head.word.form, second.word.form], second.objects[0]
    elif head and head.objects and head.word.lemma and not head.complements:
        words, noun_phrase = [head.word.form or head.word.lemma], head.objects[0]
    else:
        return None
    words[:0] = [each.text for each in layers(modifier)[1] if each.text in HEDGES]
    if words == [HAD_BY]:
        return Prepositional(HAD_BY, noun_phrase)
    relation = _PREPOSITIONS.get(" ".join(words)) or "_".join(map(constant, words))
    return Prepositional(relation, noun_phrase)


def undenied(modifier: Phrase) -> Phrase | None:
    """*Always*, if the modifier is *not always*."""
    core, degrees = layers(modifier)
    kept = [each for each in degrees if lemma_of(each) not in NEGATIONS]
    return modified(core, kept) if len(kept) < len(degrees) else None


def is_denial(modifier: Phrase) -> bool:
    """As *not in the barn* and *without a hat* are."""
    found = prepositional(modifier)
    return bool(undenied(modifier) or (found and found.relation.startswith("not ")))


def _condition(modifier: Phrase, entity: Entity, context: Context, noun: Word | None) -> Formula:
    core, degrees = layers(modifier)
    if isinstance(core, Head) and core.objects and _IN_CASE.match(modifier.text):
        context.discourse.approximations.append("the clause after 'in case' is not parsed as one")
    if rest := undenied(modifier):
        return negation(_condition(rest, entity, context.opaque(is_downward=True), noun))
    if isinstance(core, Coordination):
        return connected(
            core,
            context.opaque(),
            lambda each, inner: conditions([modified(each, degrees)], entity, inner, noun),
        )
    if not isinstance(core, Head):  # a gap where a prepositional phrase would be
        return _related("at", core, entity, context)
    if core.complements:
        return _with_clause(core, entity, context.embedded(), noun)
    if found := prepositional(modifier):
        relation = found.relation
        if noun and relation in ("with", "not with") and not is_someone(found.object):
            relation = relation.replace("with", HAVE)  # "an owl with a broken wing"
        return _related(relation, found.object, entity, context)
    if core.objects:  # with no preposition: apposition, or the time of an event
        relation = "at" if sort_of(entity) == EVENT else EQUALS
        return _related(relation, core.objects[0], entity, context)
    return quality(core.word, degrees, entity, context, noun)


def _related(relation: str, noun_phrase: Phrase, entity: Entity, context: Context) -> Formula:
    if relation.startswith("not "):
        inner = context.opaque(is_downward=True)
        return negation(_related(relation.removeprefix("not "), noun_phrase, entity, inner))
    if relation == HAD_BY:
        return context.embedded().quantified(noun_phrase, lambda x, _: holds(HAVE, x, entity))
    return context.embedded().quantified(noun_phrase, lambda x, _: holds(relation, entity, x))


def _with_clause(head: Head, entity: Entity, context: Context, noun: Word | None) -> Formula:
    """A relative clause is asserted of its noun. In *a plan to leave*, no one need leave."""
    word, clause, gap = head.word, head.complements[0], Gap()
    note_degree_clause(head, context)
    if word.lemma == "whose" and head.objects:
        owned = Modified(head.objects[0], silent(HAD_BY, gap))
        return context.binding(gap, entity).quantified(owned, lambda x, at: at.said_of(clause, x))
    if preposition := _relative_preposition(head):
        return context.binding(gap, entity).plus(silent(preposition, gap)).said_of(clause, None)
    is_relative = word.is_silent or word.lemma in _RELATIVE_PRONOUNS
    if is_relative and clause.gaps and clause.feature != "to":
        return context.said_of(clause, entity)
    if is_relative and not clause.gaps and not head.objects:
        return content_of(entity, noun, context.said_of(clause, None))
    relation = CONTENT if is_relative else word.symbol

    def of_object(x: Entity, inner: Context) -> Formula:
        said = inner.said_of(
            clause, x
        )  # "a door with its hinges broken", "a chance for Kim to sing"
        return (
            both(holds(HAVE, entity, x), said)
            if relation == "with"
            else holds(relation, entity, said)
        )

    if head.objects:
        return context.quantified(head.objects[0], of_object)
    is_about_it = len(clause.gaps) > 1 or clause.feature in ("adj", "pss")  # "a book to read"
    return holds(relation, entity, context.said_of(clause, entity if is_about_it else None))


def content_of(entity: Entity, noun: Word | None, clause: Formula) -> Formula:
    """*The claim that Lee left*. Only for *the fact* does it follow that Lee did."""
    return both(holds(CONTENT, entity, clause), clause if noun and noun.lemma == "fact" else TRUE)


def _relative_preposition(head: Head) -> str | None:
    """The *in* of *in which*, and the *at* of *where*."""
    if head.complements[0].gaps:
        return None
    if head.word.lemma in _RELATIVE_PRONOUNS and head.objects:
        _, pied_piped = layers(head.objects[0])
        return lemma_of(pied_piped[0]) if pied_piped else None
    return ADVERBIAL_QUESTIONS.get(head.word.lemma)
