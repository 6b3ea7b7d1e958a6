"""Verbs as events (Parsons 1990).

The event's quantifier is inside all others (Champollion 2015), so adjuncts are handed down to it.
"""

from dataclasses import replace

from ccg_rnng.logic.formulas import (
    EVENT,
    Entity,
    Formula,
    Quantified,
    Variable,
    abstraction,
    both,
    every,
    holds,
)
from ccg_rnng.semantics.english.adjectives import comparative_among, own_verb, standard_of
from ccg_rnng.semantics.english.complements import eventuality, with_complements_gathered
from ccg_rnng.semantics.english.context import VERB, Context
from ccg_rnng.semantics.english.determiners import described
from ccg_rnng.semantics.english.modifiers import CONTENT, Prepositional, is_denial, prepositional
from ccg_rnng.semantics.english.phrases import Complement, Gap, Head, Phrase, in_order, silent
from ccg_rnng.semantics.english.quantifiers import all_quantified
from ccg_rnng.semantics.english.referents import EXPLETIVES, PRONOUNS
from ccg_rnng.semantics.english.words import Word, listed

AGENT, THEME, RECIPIENT, HOLDER = "agent", "theme", "recipient", "holder"
ROLES = (HOLDER, AGENT, THEME, RECIPIENT, CONTENT)
CULMINATES = "culminates"
"""Said of a crossing or a building, unless it is going on now."""

_TELIC = listed("telic")
_GIVING, _BENEFITING, _NAMING = listed("giving"), listed("benefiting"), listed("naming")
_RAISING, _SEEKING = listed("raising_to_object"), listed("seeking")


def event(verb: Head, context: Context) -> Formula:
    """Its subject is already quantified. Its objects take scope next, then its prepositions'."""
    verb, context = _with_thing_sought(*with_complements_gathered(verb, context))
    objects = [*verb.objects, *(each.object for each in _participants(context).values())]
    return all_quantified(
        objects, context, lambda inner: _compared(verb, inner) or _event(verb, inner)
    )


def _participants(context: Context) -> dict[Phrase, Prepositional]:
    """The adjuncts whose objects take scope over the event: *slept in every barn*."""
    return {
        adjunct: found
        for adjunct in in_order(context.adjuncts)
        if (found := prepositional(adjunct)) and not (is_denial(adjunct) or standard_of(adjunct))
    }


def _with_thing_sought(verb: Head, context: Context) -> tuple[Head, Context]:
    """To want a unicorn is to want to have one, and there need be none."""
    lemma, owner = verb.word.lemma, Gap()
    marked = {
        adjunct: found.object
        for adjunct, found in _participants(context).items()
        if f"{lemma} {found.relation}" in _SEEKING
    }
    sought = verb.objects if lemma in _SEEKING else tuple(marked.values())
    if len(sought) != 1 or verb.complements or verb.word.feature == "pss":
        return verb, context
    thing = described(sought[0])
    if (
        sought[0] in context.entities
        or thing.is_definite
        or thing.is_name
        or sought[0].text in PRONOUNS
    ):
        return verb, context
    having = Complement("to", (owner,), Head(silent("have").word, sought, subject=owner))
    return replace(verb, objects=(), complements=(having,)), context.less(*marked)


def _event(verb: Head, context: Context, variable: Variable | None = None) -> Formula:
    context.use(verb.word, VERB)
    for particle in context.adjuncts:
        _note_compound(verb.word, particle, context)
    roles = _roles(verb, context)
    is_passive, gives = verb.word.feature == "pss", verb.word.lemma in _GIVING
    marked = {"by": AGENT if is_passive else "", "to": RECIPIENT if gives else ""}
    for adjunct, found in _participants(context).items():
        if role := marked.pop(found.relation, ""):
            roles.append((role, context.entities[found.object]))
            context = context.less(adjunct)
    if is_passive and all(role != AGENT for role, _ in roles):
        context.discourse.agentless[verb.word.symbol] = None
    roles.sort(key=lambda role: ROLES.index(role[0]) if role[0] in ROLES else len(ROLES))
    is_progressive = verb.word.feature == "ng" or context.is_progressive
    is_going_on = is_progressive and context.discourse.is_in_scene
    culminates = verb.word.lemma in _TELIC and not is_going_on
    return eventuality(verb, roles, context, variable, [CULMINATES] * culminates)


def _roles(verb: Head, context: Context) -> list[tuple[str, Entity]]:
    """Those of the subject and the objects. Passives and both datives give the same."""
    lemma, subject = verb.word.lemma, context.entities.get(verb.subject) if verb.subject else None
    objects, roles = [context.entities[each] for each in verb.objects], []
    if subject and subject not in EXPLETIVES:
        if verb.word.feature != "pss":
            roles.append((AGENT, subject))
        elif not any(verb.subject in each.parts for each in context.adjuncts):  # "was laughed at"
            objects.insert(0, subject)
    if len(objects) > 1 and lemma in _NAMING:
        roles.append(("as", objects.pop()))
    elif len(objects) > 1:
        roles.append(("for" if lemma in _BENEFITING else RECIPIENT, objects.pop(0)))
    # To expect Lee to leave is not to expect Lee.
    return (
        roles if verb.complements and lemma in _RAISING else roles + [(THEME, x) for x in objects]
    )


def _note_compound(verb: Word, particle: Phrase, context: Context) -> None:
    if len(particle.words) == 1 and particle.words[0].tag in ("RP", "RB", "IN"):
        e = Variable(EVENT)
        whole = both(holds(verb.symbol, e), holds(particle.words[0].symbol, e))
        context.discourse.compounds[f"{verb.lemma}_{particle.text}", VERB] = abstraction(e, whole)


def _compared(verb: Head, context: Context) -> Formula | None:
    """*Kim ran faster than Lee*: both ran, and each run of Kim was the faster."""
    found, subject = comparative_among(context.adjuncts, any_verb=True), verb.subject
    if not found or not subject:
        return None
    context, own, theirs = context.less(*found.phrases), Variable(EVENT), Variable(EVENT)

    def outdone(rival: Entity, inner: Context) -> Formula:
        one = _event(verb, context, own)
        if rivals_verb := own_verb(found.phrases[1]):
            other = _event(rivals_verb, inner.with_adjuncts(), theirs)
        else:
            other = _event(verb, inner.binding(subject, rival), theirs)
        if not (isinstance(one, Quantified) and isinstance(other, Quantified)):
            return one
        outdoes_all = every(theirs, other.body, found.relation.between(own, theirs))
        return both(one, other, every(own, one.body, outdoes_all))

    return context.quantified(found.standard, outdone)
