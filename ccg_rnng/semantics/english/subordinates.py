"""Adverbial clauses, which are conditions, or are asserted too, or only bear on the event."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from ccg_rnng.logic.formulas import Formula, both, implies, negation
from ccg_rnng.semantics.english.auxiliaries import is_auxiliary, modal_of
from ccg_rnng.semantics.english.complements import said_by
from ccg_rnng.semantics.english.context import Context
from ccg_rnng.semantics.english.inversion import inverted_condition
from ccg_rnng.semantics.english.phrases import Complement, Head, Modified, Phrase, head_of
from ccg_rnng.semantics.english.referents import has_anaphor
from ccg_rnng.semantics.english.subjects import Spine
from ccg_rnng.semantics.english.words import listed, table

_CONDITIONALS = table("conditionals")
_LONGEST = max(len(words.split()) for words in _CONDITIONALS)
_REASONS, _TIMES = listed("conjunctions_of_reason"), listed("conjunctions_of_time")
_LINKS = listed("linking_conjunctions")


def subordinator(modifier: Phrase) -> Head | None:
    """The head of an adverbial clause. *As long as* is made one word, however it was parsed."""
    if condition := inverted_condition(modifier):
        return condition
    words = modifier.words
    for length in range(min(_LONGEST, len(words) - 1), 1, -1):
        if (text := " ".join(word.form for word in words[:length])) in _CONDITIONALS:
            clauses = (each for head in _heads_in(modifier) for each in head.complements)
            if clause := next((c for c in clauses if c.body.words == words[length:]), None):
                word = replace(words[0], written=text, lemma=text.replace(" ", "-"))
                return Head(word, complements=(_without_object_gap(clause),))
    head = head_of(modifier)
    return head if head and head.complements else None


def _without_object_gap(clause: Complement) -> Complement:
    """Parsers take what follows *in case* for a relative clause."""
    verb = clause.body
    if clause.feature != "dcl" or not isinstance(verb, Head) or verb.subject in clause.gaps:
        return clause
    objects = tuple(each for each in verb.objects if each not in clause.gaps)
    return Complement(clause.feature, (), replace(verb, objects=objects))


def _heads_in(phrase: Phrase) -> Iterator[Head]:
    waiting = [phrase]
    for each in waiting:
        waiting += each.parts
        if isinstance(each, Head):
            yield each


def raised(clause: Phrase) -> Modified | None:
    """The clause with a condition or a reason outermost, if it has one on any of its verbs.

    In *few will leave if Lee sings* the condition is outside *will*, and outside *few* too unless
    a pronoun in it may be bound.
    """
    if isinstance(clause, Modified):
        head = subordinator(clause.modifier)
        is_outer = head and (head.word.form in _CONDITIONALS or head.word.lemma in _REASONS)
        if head and is_outer and not head.complements[0].gaps:
            return clause if has_anaphor(head) else replace(clause, shared=())
        inner = raised(clause.host)
        rest: Phrase | None = inner and replace(clause, host=inner.host)
    elif isinstance(clause, Head) and (is_auxiliary(clause) or modal_of(clause)):
        first, *later = clause.complements
        inner = raised(first.body)
        rest = inner and replace(clause, complements=(first._replace(body=inner.host), *later))
    else:
        return None
    if not inner or not rest:
        return None
    return Modified(rest, inner.modifier, clause.shared if inner.shared else ())


def with_subordinate(host: Phrase, modifier: Phrase, head: Head, context: Context) -> Formula:
    clause, verb = head.complements[0], head_of(host)
    relation = _relation(head, host)
    if relation == "in case":  # after the main clause it is a precaution, and no condition
        if head.start > host.start:
            return context.plus(head).truth(host)
        relation = "if"
    if relation == "if":
        adverbs = [*Spine(host).heads, *filter(None, map(head_of, context.adjuncts))]
        if only := next((e for e in adverbs if e.word.form == "only" and not e.parts), None):
            relation, host = "only if", _less(host, only)  # "Kim only sleeps if..."
            context = context.less(only)
    is_of_pivot = clause.gaps and "there" in (context.subject_entity, host.text.split(" ")[0])
    if not relation or is_of_pivot:
        return context.plus(modifier).truth(host)
    if clause.gaps and not context.subject_entity and verb and verb.subject:
        # "Smiling, Kim left": the adjunct is outside the clause, but shares its subject.
        return context.truth(Modified(host, modifier, verb.shared))
    said = said_by(head, context.embedded(is_downward=relation != "and"))
    says_more = relation == "and" and head.word.lemma not in ("", "and", "but", "with")
    with context.discourse.granting_nothing(not relation.startswith("and")):
        main = (context.plus(head) if says_more else context).truth(host)
    joins: dict[str, Callable[[Formula], Formula]] = {
        "if": lambda main: implies(said, main),
        "only if": lambda main: implies(main, said),
        "iff": lambda main: both(implies(said, main), implies(main, said)),
        "unless": lambda main: implies(negation(said), main),
        "even if": lambda main: main,
        "and": lambda main: both(said, main) if head.start < host.start else both(main, said),
        "and not": lambda main: both(main, negation(said)),
    }
    is_in_verb_phrase = clause.gaps and relation.startswith("and")  # and so is denied with it
    return joins[relation](main) if is_in_verb_phrase else context.projected(main, joins[relation])


def _less(clause: Phrase, adverb: Head) -> Phrase:
    """Without an adverb of one of its verbs."""
    if isinstance(clause, Modified):
        host = _less(clause.host, adverb)
        return host if head_of(clause.modifier) is adverb else replace(clause, host=host)
    if isinstance(clause, Head) and (is_auxiliary(clause) or modal_of(clause)):
        first, *later = clause.complements
        return replace(clause, complements=(first._replace(body=_less(first.body, adverb)), *later))
    return clause


def _relation(head: Head, host: Phrase) -> str | None:
    """The connective, if any, that a subordinate clause amounts to."""
    word, clause = head.word, head.complements[0]
    if conditional := _CONDITIONALS.get(word.form):
        return conditional
    if word.lemma in _TIMES and Spine(clause.body).is_present and not clause.gaps:
        if word.form == "when":
            return "if"
        if any(map(modal_of, Spine(host).verbs)):  # "will leave after Lee sings"
            return None
    is_asserted = word.lemma in _REASONS | _TIMES | _LINKS
    return "and" if (is_asserted if word.lemma else clause.feature != "to") else None
