"""Names and pronouns, and the record of noun phrases that later ones may refer to."""

from collections.abc import Sequence
from typing import NamedTuple

from ccg_rnng.logic.formulas import Entity, Variable
from ccg_rnng.logic.notation import constant
from ccg_rnng.semantics.english.context import Context, Mention
from ccg_rnng.semantics.english.determiners import POSSESSIVE_TAG, Description
from ccg_rnng.semantics.english.phrases import Phrase, modified
from ccg_rnng.semantics.english.words import listed, table

PRONOUNS = table("pronouns")
EXPLETIVES = ("there", "it")
"""What the subjects of *there is* and *it seems* stand for, which is nothing."""
WEATHER = listed("weather")

_POSSESSIVES = table("possessives")
_REFLEXIVES, _TITLES, _GENDERS = listed("reflexives"), listed("titles"), table("people")


class Referent(NamedTuple):
    entity: Entity
    modifiers: Sequence[Phrase]
    """What else is said of it, as in *Kim, who is a doctor*."""


def referent(description: Description, context: Context) -> Referent | None:
    """What a name, a pronoun or a filled gap stands for."""
    word, subject = description.noun, context.subject_entity
    if description.is_name:
        found = named(description)
        if word and not word.is_numeral:
            context.discourse.mentions.setdefault(found.entity, Mention(word.position, "name"))
        return found
    if description.force:
        return None
    if description.head in context.entities:
        return Referent(context.entities[description.head], description.modifiers)
    if not word or word.form not in PRONOUNS:
        return None
    if word.form in _REFLEXIVES and subject:
        return Referent(subject, description.modifiers)
    pronoun, excluded = Variable(), None if word.tag == POSSESSIVE_TAG else subject
    context.discourse.pronouns[pronoun] = Mention(
        word.position, PRONOUNS[word.form], subject=excluded
    )
    return Referent(pronoun, description.modifiers)


def has_anaphor(phrase: Phrase) -> bool:
    """Whether any of its words might be bound from outside it."""
    is_weather = any(word.lemma in WEATHER for word in phrase.words)
    pronouns = {PRONOUNS.get(word.form) or _POSSESSIVES.get(word.form) for word in phrase.words}
    return not pronouns.isdisjoint(("he", "she", "they", *["it"] * (not is_weather)))


def named(description: Description) -> Referent:
    """A name's constant, such as `ida_lund`, and the modifiers that are no part of it."""
    parts = [
        modifier
        for modifier in description.modifiers
        if modifier.words and all(word.is_capitalised or word.is_numeral for word in modifier.words)
    ]
    *first, last = modified(description.head, parts).words
    words = [*(word for word in first if word.form.rstrip(".") not in _TITLES), last]
    name = "_".join(constant(word.form) for word in words)
    return Referent(name, [each for each in description.modifiers if each not in parts])


def mention(description: Description, context: Context) -> Mention:
    noun, words = description.noun, modified(description.head, description.modifiers).words
    lemma = "person" if description.is_human else noun.lemma if noun else ""
    return Mention(
        noun.position if noun else min((word.position for word in words), default=-1),
        "they" if description.is_plural else _GENDERS.get(lemma, ""),
        lemma,
        frozenset(word.lemma for word in words),
        is_definite=description.force == "the" and all(m.words for m in description.modifiers),
        subject=context.subject_entity,
    )
