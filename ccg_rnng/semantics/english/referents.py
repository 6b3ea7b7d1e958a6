"""Names and pronouns, and the record of noun phrases that later ones may refer to."""

from collections.abc import Sequence
from typing import NamedTuple

from ccg_rnng.logic.formulas import Entity, Variable
from ccg_rnng.logic.notation import constant
from ccg_rnng.semantics.english.context import Context, Discourse, Mention
from ccg_rnng.semantics.english.determiners import POSSESSIVE_TAG, Description, described
from ccg_rnng.semantics.english.phrases import Phrase, modified
from ccg_rnng.semantics.english.words import Word, listed, table

PRONOUNS = table("pronouns")
EXPLETIVES = ("there", "it")
"""What the subjects of *there is* and *it seems* stand for, which is nothing."""
WEATHER = listed("weather")

_POSSESSIVES = table("possessives")
_REFLEXIVES, _TITLES, _GENDERS = listed("reflexives"), listed("titles"), table("people")
_NAMES = table("names")
_PERSONAL_ENDINGS, _AGENTIVE_ENDINGS = ("ist", "ian", "sman", "woman"), ("er", "or")
_EXISTENTIAL = ("", "the", "some")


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
            _note_name(found.entity, description, context)
        return found
    if description.force:
        return None
    if description.head in context.entities:
        return Referent(context.entities[description.head], description.modifiers)
    if not word or word.form not in PRONOUNS:
        return None
    if word.form in _REFLEXIVES and subject:
        bound = _reflexive(PRONOUNS[word.form], [subject, *context.objects], context.discourse)
        return Referent(bound, description.modifiers)
    context.discourse.pronouns[pronoun := Variable()] = Mention(
        word.position,
        PRONOUNS[word.form],
        subject=subject,
        objects=context.objects,
        is_possessive=word.tag == POSSESSIVE_TAG,
    )
    return Referent(pronoun, description.modifiers)


def _reflexive(pronoun: str, arguments: Sequence[Entity], discourse: Discourse) -> Entity:
    """The first that agrees best: *John told Mary about herself*."""

    def agrees(entity: Entity) -> tuple[bool, bool]:
        noted = discourse.pronouns.get(entity) if isinstance(entity, Variable) else None
        noted = noted or discourse.mentions.get(entity)
        kind = noted.agreement if noted else "name"
        if pronoun == "it":
            return kind in ("it", "", "name"), False
        is_open = pronoun in ("he", "she") and kind in ("person", "name")
        return kind == pronoun or is_open, not kind

    return max(arguments, key=agrees)


def _note_name(name: Entity, description: Description, context: Context) -> None:
    """A name that is not listed is taken for a person's only where it has been a subject."""
    words = modified(description.head, _parts_of_name(description)).words
    forms = [word.form.rstrip(".") for word in words]
    kind = _NAMES.get(" ".join(forms)) or _NAMES.get(forms[0]) or "name"
    if kind == "person":  # "Dr Ida Lund"
        kind = next((_NAMES[f] for f in forms[1:2] if _NAMES.get(f) in ("he", "she")), kind)
    if forms[0] not in _TITLES and (description.is_definite or _is_acronym(words[-1])):
        kind = "it" if kind == "name" or len(forms) > 1 else kind  # "the George Washington Bridge"
    noted = context.discourse.mentions.get(name) or Mention(words[-1].position, kind)
    context.discourse.mentions[name] = noted._replace(
        agreement=kind if noted.agreement == "name" else noted.agreement,
        may_be_person=noted.may_be_person or not context.subject_entity,
    )


def _is_acronym(word: Word) -> bool:
    return len(word.written) > 2 and word.written.isupper()


def has_anaphor(phrase: Phrase) -> bool:
    """Whether any of its words might be bound from outside it."""
    is_weather = any(word.lemma in WEATHER for word in phrase.words)
    pronouns = {PRONOUNS.get(word.form) or _POSSESSIVES.get(word.form) for word in phrase.words}
    return not pronouns.isdisjoint(("he", "she", "they", *["it"] * (not is_weather)))


def is_someone(phrase: Phrase) -> bool:
    """Whether it is a name, a personal pronoun, or a noun for people."""
    description = described(phrase)
    if description.is_name or description.is_human or PRONOUNS.get(phrase.text, "it") != "it":
        return True
    return description.noun is not None and description.noun.lemma in _GENDERS


def named(description: Description) -> Referent:
    """A name's constant, such as `ida_lund`, and the modifiers that are no part of it."""
    parts = _parts_of_name(description)
    *first, last = modified(description.head, parts).words
    words = [*(word for word in first if word.form.rstrip(".") not in _TITLES), last]
    name = "_".join(constant(word.form) for word in words)
    return Referent(name, [each for each in description.modifiers if each not in parts])


def _parts_of_name(description: Description) -> list[Phrase]:
    return [
        modifier
        for modifier in description.modifiers
        if modifier.words and all(word.is_capitalised or word.is_numeral for word in modifier.words)
    ]


def mention(description: Description, context: Context) -> Mention:
    noun, words = description.noun, modified(description.head, description.modifiers).words
    lemma = "person" if description.is_human else noun.lemma if noun else ""
    gender = _GENDERS.get(lemma, "person" if lemma.endswith(_PERSONAL_ENDINGS) else "")
    is_general = description.force not in _EXISTENTIAL or lemma.endswith(_AGENTIVE_ENDINGS)
    return Mention(
        noun.position if noun else min((word.position for word in words), default=-1),
        "they" if description.is_plural else gender,
        lemma,
        frozenset(word.lemma for word in words),
        is_definite=description.force == "the" and all(m.words for m in description.modifiers),
        subject=context.subject_entity,
        may_be_person=is_general and not context.subject_entity,
        end=words[-1].position if words else -1,
    )
