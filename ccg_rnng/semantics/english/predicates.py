"""The content word at the bottom of a clause, or its absence."""

from dataclasses import replace

from ccg_rnng.ccg.category import Atom
from ccg_rnng.logic.formulas import Formula, negation
from ccg_rnng.morphology import lemmatize
from ccg_rnng.morphology.inflections import paradigms
from ccg_rnng.semantics.english.context import Context
from ccg_rnng.semantics.english.determiners import is_determiner
from ccg_rnng.semantics.english.modifiers import prepositional, with_prepositions_whole
from ccg_rnng.semantics.english.phrases import Head, Modified, Phrase, lemma_of, silent
from ccg_rnng.semantics.english.quantifiers import all_quantified
from ccg_rnng.semantics.english.states import adjective, copula, possession
from ccg_rnng.semantics.english.verbs import event
from ccg_rnng.semantics.english.words import Word


def predicate(head: Head, context: Context) -> Formula:
    context = context.with_adjuncts(*with_prepositions_whole(context.adjuncts))
    head, context = _with_focus(head, context)
    # Both one of its own adjuncts and a later clause may repeat it.
    context.discourse.last_predicate = head, context.adjuncts
    said = _by_kind(head, context)
    context.discourse.last_predicate = head, context.adjuncts
    return said


def _with_focus(head: Head, context: Context) -> tuple[Head, Context]:
    """An adverb *only* is about the prepositional phrase after it, or the last noun phrase."""
    only = next((each for each in context.adjuncts if each.text == "only"), None)
    if not only or head.complements:
        return head, context
    later = [e for e in context.adjuncts if e.start > only.start and prepositional(e)]
    host = next((e for e in later if e.start == only.start + 1), later[-1] if later else head)
    if not isinstance(host, Head) or not host.objects or host.objects[-1] in context.entities:
        return head, context
    *others, focus = host.objects
    if focus.start < only.start or head.word.lemma == "be":  # "is only a child"
        return head, context
    focused = replace(host, objects=(*others, Modified(focus, only)))
    if host is head:
        return focused, context.less(only)
    return head, context.less(only, host).plus(focused)


def _by_kind(head: Head, context: Context) -> Formula:
    word, subject = head.word, context.entities.get(head.subject) if head.subject else None
    if word.lemma == "be" and word.is_verb:
        return copula(head, context)
    if word.lemma == "lack" and word.feature != "pss" and head.objects:
        having = replace(head, word=replace(word, lemma="have"))
        return negation(_by_kind(having, context.negating()))
    if subject and word.feature == "adj":
        return all_quantified(head.objects, context, lambda inner: adjective(head, inner))
    if subject and word.lemma == "have" and len(head.objects) == 1 and not head.complements:
        return all_quantified(head.objects, context, lambda inner: possession(head, inner))
    return event(head, context)


def elided(auxiliary: Head, context: Context) -> Formula:
    """*Lee did too* repeats the last verb phrase, less any adjunct that a new one replaces."""
    discourse, word = context.discourse, auxiliary.word

    def comes_before(phrase: Phrase) -> bool:
        return word.is_silent or all(each.position < word.position for each in phrase.words)

    last = None if context.is_repeated else discourse.last_predicate
    if not last or not auxiliary.subject or not comes_before(last[0]):
        if word.lemma != "be":
            discourse.approximations.append("a verb phrase is left out, and none comes before it")
        return predicate(
            auxiliary if word.lemma else replace(auxiliary, word=silent("do").word), context
        )
    verb, adjuncts = last
    replaced = {lemma_of(each) for each in context.adjuncts}
    kept = [each for each in adjuncts if lemma_of(each) not in replaced and comes_before(each)]
    said = predicate(
        replace(verb, subject=auxiliary.subject), replace(context.plus(*kept), is_repeated=True)
    )
    discourse.last_predicate = last
    return said


def gapped(head: Head, context: Context) -> Formula | None:
    """In *Kim read a book and Lee a letter*, the word after *Lee* is given the verb's category."""
    word, last = head.word, context.discourse.last_predicate
    if not last or word.feature != "dcl" or not head.subject or last[0].subject is head.subject:
        return None
    if last[0].words[-1:] and last[0].words[-1].position > head.start:
        return None
    verb, adjuncts = last
    stranded = Head(silent("do").word, subject=head.subject)
    plain = replace(word, category=Atom("N"), lemma=lemmatize(word.form, word.tag))
    if head.objects and word.tag in ("IN", "TO") and word.lemma not in paradigms("verb").lemmas:
        return elided(stranded, context.plus(Head(plain, head.objects)))
    if head.objects and is_determiner(word):
        remnant: Phrase = Modified(head.objects[0], Head(replace(word, tag="DT")))
    elif word.tag.startswith("NN") and not head.objects and not _can_be_finite(word):
        remnant = Head(plain)
    else:
        return None
    if not verb.objects:
        return None
    context.discourse.last_predicate = (
        replace(verb, objects=(*verb.objects[:-1], remnant)),
        adjuncts,
    )
    return elided(stranded, context)


def _can_be_finite(word: Word) -> bool:
    """The tagger may be the one that is wrong, as with *hunts*."""
    verbs = paradigms("verb")
    return word.form in verbs.forms or word.form in verbs.lemmas
