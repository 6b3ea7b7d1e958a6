"""Subjects, whose force depends on the rest of their clause."""

from collections.abc import Iterator
from dataclasses import replace

from ccg_rnng.logic.formulas import Entity, Formula, Variable, exists, holds
from ccg_rnng.semantics.english.auxiliaries import is_auxiliary, modal_of
from ccg_rnng.semantics.english.context import Context
from ccg_rnng.semantics.english.determiners import Description, described, extends_determiner
from ccg_rnng.semantics.english.modifiers import NEGATIONS
from ccg_rnng.semantics.english.phrases import (
    Coordination,
    Head,
    Modified,
    Phrase,
    head_of,
    in_order,
    layers,
    lemma_of,
    modified,
)
from ccg_rnng.semantics.english.quantifiers import quantified
from ccg_rnng.semantics.english.referents import WEATHER
from ccg_rnng.semantics.english.words import listed

_FLOATING, _COLLECTIVE = listed("floating_quantifiers"), listed("collective")
_TIMES = listed("units") | listed("times")
_CAN_BE_SPECIFIC = ("", "the", "some", "number", "group", "several")


def with_subject(subject: Phrase, clause: Phrase, context: Context) -> Formula:
    """The clause's truth conditions, in the scope of a subject that is not yet quantified."""
    spine = Spine(clause)
    if expletive := _expletive(subject, spine):
        context.discourse.is_in_scene |= expletive == "there" and spine.is_present
        return context.binding(subject, expletive).truth(clause)
    context.discourse.is_in_scene |= spine.is_in_view
    leading = [each for each in context.adjuncts if _belongs_to(subject, each)]
    whole, context = modified(subject, leading), context.less(*leading)

    def scope(entity: Entity, inner: Context) -> Formula:
        return inner.binding(subject, entity).truth(clause)

    if isinstance(clause, Head | Modified | Coordination) and subject is clause.shared[0]:
        context = replace(context, subject=None, objects=())  # outer ones are no rivals of this
    head, group = described(whole).head, Variable()
    if isinstance(head, Coordination) and head.conjunction == "and" and _is_collective(spine):
        parts = quantified(head, context.embedded(), lambda x, _: holds("part", x, group))
        return exists(group, parts, scope(group, context))
    return quantified(whole, context, scope, lambda description: _construed(description, spine))


def _expletive(subject: Phrase, spine: "Spine") -> str | None:
    is_marked = any("expl" in word.category.target.features for word in subject.words)
    is_marked |= spine.verb is not None and spine.verb.word.lemma in WEATHER
    return subject.text if subject.text == "there" or (subject.text == "it" and is_marked) else None


def begins_subject(adverb: Phrase, clause: Phrase) -> bool:
    """Whether it is the *almost* of *Almost every owl hunts*."""
    subject = clause.shared[:1] if isinstance(clause, Head | Modified | Coordination) else ()
    return any(_belongs_to(each, adverb) for each in subject) and adverb.text not in NEGATIONS


def _belongs_to(subject: Phrase, adjunct: Phrase) -> bool:
    """Parsers make a sentence modifier of *only* in *Only owls hoot*."""
    is_next = bool(adjunct.words) and subject.start == adjunct.words[-1].position + 1
    return (is_next and extends_determiner(adjunct.words, subject)) or is_appositive(
        adjunct, subject
    )


def is_appositive(adjunct: Phrase, subject: Phrase) -> bool:
    """They also make an adverb of either half of *The mayor, Ida Lund left*."""
    head = head_of(adjunct)
    if not head or head.word.lemma or not head.objects or not (adjunct.words and subject.words):
        return False
    first, second = in_order([head.objects[0], subject])
    one, other = described(first), described(second)
    is_time = lemma_of(head.objects[0]) in _TIMES
    is_next = bool(first.words) and second.start - first.words[-1].position <= 2
    return (
        is_next and one.is_name != other.is_name and bool(one.force or other.force) and not is_time
    )


def _is_collective(spine: "Spine") -> bool:
    """*Kim and Lee met* does not say that Kim met."""
    if "respectively" in spine.bare_words:
        return True
    if not spine.verb or any(head.word.lemma == "with" for head in spine.heads):
        return False
    if spine.verb.word.lemma == "be" and spine.verb.objects:
        return lemma_of(spine.verb.objects[0]) in _COLLECTIVE
    return spine.verb.word.lemma in _COLLECTIVE and not spine.verb.objects


def _construed(description: Description, spine: "Spine") -> Description:
    force, is_plural = description.force, description.is_plural
    has_floating = not spine.bare_words.isdisjoint(_FLOATING)  # "the owls all hunt"
    if has_floating and (not force or description.is_definite):
        return replace(description, force="every")
    if not force and is_plural and spine.is_habit:  # "owls hunt"
        return replace(description, force="every")
    # "The owls are not hunting" says that none is (Fodor 1970). Where a scene is described, so
    # does "an owl is not hunting", which is about the owl in view.
    is_specific = description.is_definite or (
        spine.is_in_view and not (force == "some" and is_plural)
    )
    is_denied = is_specific and not spine.bare_words.isdisjoint(NEGATIONS)
    is_one = force == "the" and not is_plural
    return replace(description, is_homogeneous=force in _CAN_BE_SPECIFIC and (is_one or is_denied))


class Spine:
    """The heads of a clause's verbs and adjuncts, from the outside down to the main verb."""

    def __init__(self, clause: Phrase) -> None:
        self.heads = list(_heads(clause))
        self.verbs = [head for head in self.heads if head.word.is_verb]
        self.verb = self.verbs[-1] if self.verbs else None
        self.bare_words = {head.word.lemma for head in self.heads if not head.objects}

    @property
    def is_present(self) -> bool:
        return any(v.word.tag in ("VBP", "VBZ") or v.word.lemma == "can" for v in self.verbs[:1])

    @property
    def is_in_view(self) -> bool:
        """Whether it says what is going on now, or where something is."""
        says_where = (verb.word.lemma == "be" and not verb.parts[1:] for verb in self.verbs)
        is_going_on = (verb.word.feature == "ng" for verb in self.verbs)
        return self.is_present and (any(says_where) or any(is_going_on))

    @property
    def is_habit(self) -> bool:
        is_perfect = any(verb.word.feature == "pt" for verb in self.verbs)
        return self.is_present and not self.is_in_view and not is_perfect


def _heads(clause: Phrase) -> Iterator[Head]:
    core, modifiers = layers(clause)
    yield from filter(None, map(head_of, reversed(modifiers)))
    if isinstance(core, Coordination):
        yield from _heads(core.conjuncts[0])
    elif isinstance(core, Head):
        yield core
        if is_auxiliary(core) or modal_of(core):
            yield from _heads(core.complements[0].body)
