"""Clauses as arguments and adjuncts of a predicate, which say what they do without asserting it."""

from collections.abc import Sequence
from dataclasses import replace

from ccg_rnng.logic.formulas import (
    EVENT,
    TRUE,
    Entity,
    Formula,
    Predication,
    Quantified,
    Variable,
    both,
    either,
    every,
    exists,
    holds,
    negation,
    rebuilt,
)
from ccg_rnng.semantics.english.adjectives import note_degree_clause
from ccg_rnng.semantics.english.context import Context
from ccg_rnng.semantics.english.modifiers import CONTENT, conditions
from ccg_rnng.semantics.english.phrases import (
    Complement,
    Gap,
    Head,
    head_of,
    in_order,
    lemma_of,
    silent,
)
from ccg_rnng.semantics.english.words import listed, table

_FINITE = ("dcl", "em", "bem")
_OF_CLAUSES, _OF_PHRASES = table("implications_of_clauses"), table("implications_of_phrases")
_OF_INFINITIVES = table("implications_of_infinitives")
_GOVERNING, _SUBJECT_CONTROL = listed("governing_gerunds"), listed("subject_control")
_DENYING = listed("denying")


def with_complements_gathered(head: Head, context: Context) -> tuple[Head, Context]:
    """Some look like adjuncts: *is true that...*, *prevent Lee from...*."""
    for adjunct in in_order(context.adjuncts):
        marker = lemma_of(adjunct)
        is_governed = marker == "that" or f"{head.word.lemma} {marker}" in _GOVERNING
        if is_governed and isinstance(adjunct, Head) and adjunct.complements:
            objects, clauses = (
                head.objects + adjunct.objects,
                head.complements + adjunct.complements,
            )
            is_prevention = marker == "from" and head.word.lemma in ("keep", "stop")
            word = replace(head.word, lemma="prevent") if is_prevention else head.word
            head = replace(head, word=word, objects=objects, complements=clauses)
            context = context.less(adjunct)
    return head, context


def eventuality(
    head: Head,
    roles: Sequence[tuple[str, Entity]],
    context: Context,
    event: Variable | None = None,
    aspects: Sequence[str] = (),
) -> Formula:
    """An event or a state with its participants, its complements and the context's adjuncts."""
    event, lemma = event or Variable(EVENT), head.word.lemma
    clauses = [_controlled(head, each, context) for each in head.complements]
    occurs = exists(
        event,
        holds(head.word.symbol, event),
        *[holds(role, event, entity) for role, entity in roles],
        *[holds(aspect, event) for aspect in aspects],
        # To deny or doubt a thing is to lean to its negation, and inferences run that way.
        *[holds(CONTENT, event, negation(each) if lemma in _DENYING else each) for each in clauses],
        _circumstances(head, event, context),
    )
    return _with_implications(occurs, head, clauses[-1], context) if clauses else occurs


def _controlled(head: Head, complement: Complement, context: Context) -> Formula:
    """The object controls an infinitive if there is one, except with the likes of *promise*."""
    has_object = head.objects and head.word.lemma not in _SUBJECT_CONTROL
    controller = head.objects[0] if has_object else head.subject
    inner = context.embedded(is_downward=head.word.lemma in _DENYING or complement.feature == "qem")
    return inner.said_of(complement, context.entities[controller] if controller else None)


def _with_implications(occurs: Formula, head: Head, clause: Formula, context: Context) -> Formula:
    """*Know*, *manage* and *fail* settle their complement, even when denied (Karttunen 1971)."""
    feature = head.complements[-1].feature
    if feature == "qem":
        return occurs
    verbs = (
        _OF_CLAUSES if feature in _FINITE else _OF_INFINITIVES if feature == "to" else _OF_PHRASES
    )
    signs = verbs.get(head.word.lemma, "o/o")
    follows = {"+": clause, "-": negation(clause), "o": TRUE}
    if signs == "+/+":  # a fact, even under "might" and "if"
        context.discourse.presupposed.append(clause)
    if_so, if_not = (follows[sign] for sign in signs.split("/"))
    if not context.is_negated or if_not == TRUE:
        return both(occurs, if_so)
    # This is about to be negated, and must then give `if_not`.
    return if_so if if_so == negation(if_not) else either(occurs, negation(if_not))


def _circumstances(verb: Head, event: Variable, context: Context) -> Formula:
    heads = {each: head_of(each) for each in in_order(context.adjuncts)}
    clausal = {each: head for each, head in heads.items() if head and head.complements}
    return both(
        conditions([each for each in heads if each not in clausal], event, context.embedded()),
        *[_linked(head, verb, event, context.embedded()) for head in clausal.values()],
    )


def _linked(adjunct: Head, verb: Head, event: Variable, context: Context) -> Formula:
    """How a clause bears on the event. Whether it is asserted is up to `subordinates`."""
    word = adjunct.word
    note_degree_clause(adjunct, context)
    if word.lemma == "after":
        return _in_time("before", adjunct, event, context)
    if word.lemma == "before":
        return _before(adjunct, event, context)
    if verb.objects and (word.category.target.name == "PP" or word.lemma == "for"):
        context = replace(context, subject=verb.objects[0])  # "thanked Lee for singing"
    unspoken = "purpose" if adjunct.complements[0].feature == "to" else "while"
    return holds(word.symbol if word.lemma else unspoken, event, said_by(adjunct, context))


def _in_time(relation: str, adjunct: Head, event: Variable, context: Context) -> Formula:
    """The adjunct's clause, whose own event is *before* or *after* this one."""
    main = Gap()
    return said_by(adjunct, context.binding(main, event).plus(silent(relation, main)))


def _before(adjunct: Head, event: Variable, context: Context) -> Formula:
    """*Kim left before Lee sang*: Lee had not sung by then, and may never have (Anscombe 1964)."""
    later = _in_time("after", adjunct, event, context.negating())

    def no_later(part: Formula) -> Formula:
        context.discourse.budget.spend()
        match part:
            case Predication("after", (_, other)) if other is event:
                return negation(part)
        return rebuilt(part, no_later)

    not_yet = negation(no_later(later))
    if isinstance(later, Quantified) and later.variable.sort == EVENT:  # it speaks of one singing
        context.discourse.assumed.append(every(event, later, not_yet))
    return not_yet


def said_by(head: Head, context: Context) -> Formula:
    """The clause of an adjunct or a complementiser. If that has no subject, it shares one."""
    clause = head.complements[0]
    if head.objects:  # "with the door open", "for Kim to leave"
        return context.quantified(head.objects[0], lambda x, inner: inner.said_of(clause, x))
    return context.said_of(clause, context.subject_entity)
