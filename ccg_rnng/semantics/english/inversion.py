"""Conditions that are marked by word order: *had Kim left*, *should Kim leave*, *were Kim rich*."""

from dataclasses import replace

from ccg_rnng.ccg.category import Atom
from ccg_rnng.semantics.english.phrases import (
    Complement,
    Coordination,
    Head,
    Modified,
    Phrase,
    layers,
    modified,
)

_INVERTING = ("had", "should", "were")


def inverted_condition(phrase: Phrase) -> Head | None:
    """The same with *if*. Its verb may have been parsed as a verb, or as a preposition."""
    verb, modifiers = layers(phrase)
    if not isinstance(verb, Head) or verb.word.form not in _INVERTING or len(verb.parts) < 2:
        return None
    if phrase.words[0] is not verb.word or not (verb.shared or verb.objects):
        return None
    subject, *objects = (*verb.shared, *verb.objects)
    if not subject.words:
        return None
    # A complementiser says just what its clause does.
    lemma = "that" if verb.complements else "be" if verb.word.form == "were" else "have"
    word = replace(verb.word, category=Atom("S"), lemma=lemma)
    clause = modified(Head(word, tuple(objects), verb.complements, subject), modifiers)
    return Head(replace(word, written="if", lemma="if"), (), (Complement("dcl", (), clause),))


def with_condition_apart(clause: Phrase) -> Phrase:
    """Parsers also join such a condition to its main clause with the comma alone."""
    match clause:
        case Coordination("", (first, main), ()) if inverted_condition(first):
            return Modified(main, first)
    return clause
