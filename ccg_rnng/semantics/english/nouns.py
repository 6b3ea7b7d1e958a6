"""A noun and its modifiers, as a property."""

from collections.abc import Sequence
from dataclasses import replace

from ccg_rnng.logic.formulas import (
    FALSE,
    TRUE,
    Entity,
    Formula,
    Variable,
    abstraction,
    both,
    either,
    equal,
    every,
    holds,
    negation,
)
from ccg_rnng.logic.notation import constant
from ccg_rnng.semantics.english.adjectives import comparison, quality, standard_of
from ccg_rnng.semantics.english.context import NOUN, Context, Use, connected
from ccg_rnng.semantics.english.determiners import Description, described
from ccg_rnng.semantics.english.modifiers import conditions, content_of
from ccg_rnng.semantics.english.phrases import Coordination, Head, Phrase, in_order, layers
from ccg_rnng.semantics.english.referents import PRONOUNS, named
from ccg_rnng.semantics.english.words import Word, listed

PERSON, AMONG = "person", "one_of"
IDENTITY = "_is"
"""What *be* says of two things. Unlike `=`, it may hold in one situation and not in another."""

_PRIVATIVE, _NONCOMMITTAL = listed("privative"), listed("noncommittal")
_FREE_RELATIVES = listed("free_relatives")


def predicated(noun_phrase: Phrase, entity: Entity, context: Context) -> Formula:
    """That the entity is *an owl*, *the mayor*, *Kim* or *no fool*."""
    description = described(noun_phrase)
    head = description.head
    is_plain = not (description.is_negated or description.is_exclusive or description.possessor)
    is_bound = noun_phrase in context.entities or head.text in PRONOUNS
    if not is_plain or is_bound or description.is_name or description.force not in ("", "some"):
        inner = replace(context, is_predicative=True)
        return inner.quantified(noun_phrase, lambda other, _: holds(IDENTITY, entity, other))
    if isinstance(head, Coordination) and not description.force:
        return connected(head, context, lambda each, inner: predicated(each, entity, inner))
    return among(description, entity, context.embedded())


def among(description: Description, entity: Entity, context: Context) -> Formula:
    """That the entity fits a description, whatever its determiner."""
    context.discourse.budget.spend()
    if description.is_name:
        name, rest = named(description)
        return both(equal(entity, name), conditions(rest, entity, context))
    for modifier in reversed(description.modifiers):
        for scope_taking in (_unique, _nonsubsective):
            if said := scope_taking(modifier, description, entity, context):
                return said
    head, noun, modifiers = description.head, description.noun, _conjoined(description.modifiers)
    # "A taller owl than Bo" is one comparison, so there the two sides are read together.
    is_split = not any(map(standard_of, modifiers))
    before = [each for each in modifiers if each.start < head.start and is_split]
    if description.is_human:
        context.discourse.uses[Use(PERSON, NOUN, PERSON)] = None
    if noun and before:
        _note_compound(in_order(before)[-1], noun, context)
    return both(
        holds(PERSON, entity) if description.is_human else TRUE,
        negation(equal(entity, description.is_other_than)) if description.is_other_than else TRUE,
        conditions(before, entity, context, noun),
        _noun(head, entity, context),
        conditions([each for each in modifiers if each not in before], entity, context, noun),
    )


def _unique(
    modifier: Phrase, whole: Description, entity: Entity, context: Context
) -> Formula | None:
    """*The only owl*, and *the oldest owl*, which is older than every other."""
    head, degrees = layers(modifier)
    if not isinstance(head, Head) or head.objects or whole.is_plural or not whole.is_definite:
        return None
    other, relation = Variable(), comparison(head.word, degrees, superlative=True)
    if not relation and head.word.form != "only":
        return None
    rest = whole.less(modifier)
    is_outdone = either(
        equal(other, entity), relation.between(entity, other) if relation else FALSE
    )
    return both(among(rest, entity, context), every(other, among(rest, other, context), is_outdone))


def _nonsubsective(
    modifier: Phrase, whole: Description, entity: Entity, context: Context
) -> Formula | None:
    """An alleged thief need not be one, and a former student is none."""
    adjective, at = layers(modifier)[0].text, whole.modifiers.index(modifier)
    if adjective not in _PRIVATIVE and adjective not in _NONCOMMITTAL:
        return None
    inner = among(replace(whole, modifiers=whole.modifiers[:at]), entity, context)
    return both(
        holds(constant(adjective), entity, inner),
        negation(inner) if adjective in _PRIVATIVE else TRUE,
        conditions(whole.modifiers[at + 1 :], entity, context),
    )


def _conjoined(modifiers: Sequence[Phrase]) -> Sequence[Phrase]:
    """CCGbank may make the *or* of *a black or white owl* a modifier between the other two."""
    for at, modifier in enumerate(modifiers[1:-1], 1):
        if isinstance(modifier, Head) and modifier.word.category.target.name == "conj":
            joined = Coordination(modifier.word.form, (modifiers[at + 1], modifiers[at - 1]))
            return _conjoined([*modifiers[: at - 1], joined, *modifiers[at + 2 :]])
    return modifiers


def _note_compound(modifier: Phrase, noun: Word, context: Context) -> None:
    if len(modifier.words) == 1:
        x, [first] = Variable(), modifier.words
        whole = both(quality(first, [], x, context, noun), holds(noun.symbol, x))
        context.discourse.compounds[f"{first.form}_{noun.lemma}", NOUN] = abstraction(x, whole)


def _noun(head: Phrase, entity: Entity, context: Context) -> Formula:
    if isinstance(head, Coordination):
        return either(*[among(described(each), entity, context) for each in head.conjuncts])
    if not isinstance(head, Head):
        return equal(entity, context.entities[head]) if head in context.entities else TRUE
    word, nouns = head.word, context.discourse.nouns
    if word.form in PRONOUNS:  # "some of them"
        return context.quantified(head, lambda group, _: holds(AMONG, entity, group))
    if word.lemma in _FREE_RELATIVES and head.complements:  # "whatever owl Kim saw"
        kinds = [among(described(each), entity, context) for each in head.objects]
        return both(*kinds, context.said_of(head.complements[0], entity))
    if word.lemma == "one":  # "a red one"
        earlier = [noun for noun in nouns if noun.position < word.position]
        word = max(earlier, key=lambda noun: noun.position, default=word)
    elif not word.is_silent:
        nouns.append(word)
    return both(
        TRUE if word.is_silent else holds(context.use(word, NOUN), entity),
        *[context.quantified(each, lambda x, _: holds("of", entity, x)) for each in head.objects],
        *[content_of(entity, word, context.said_of(each, None)) for each in head.complements],
    )
