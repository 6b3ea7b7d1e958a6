"""A clause's truth conditions: its subject, its operators from the outside in, then its verb."""

from dataclasses import replace

from ccg_rnng.logic.formulas import TRUE, Formula, Variable, both, exists, holds, negation
from ccg_rnng.semantics.english.auxiliaries import is_auxiliary, is_stranded, modal_of
from ccg_rnng.semantics.english.complements import said_by
from ccg_rnng.semantics.english.context import Context, connected
from ccg_rnng.semantics.english.determiners import described
from ccg_rnng.semantics.english.inversion import with_condition_apart
from ccg_rnng.semantics.english.modifiers import (
    ADVERBIAL_QUESTIONS,
    HAD_BY,
    NEGATIONS,
    conditions,
    prepositional,
    undenied,
)
from ccg_rnng.semantics.english.nouns import among
from ccg_rnng.semantics.english.phrases import (
    Complement,
    Coordination,
    Gap,
    Head,
    Modified,
    Phrase,
    head_of,
    layers,
    lemma_of,
    modified,
    silent,
)
from ccg_rnng.semantics.english.predicates import elided, gapped, predicate
from ccg_rnng.semantics.english.subjects import begins_subject, is_appositive, with_subject
from ccg_rnng.semantics.english.subordinates import raised, subordinator, with_subordinate
from ccg_rnng.semantics.english.words import Word, listed, table

_MODALS, _MODAL_ADVERBS = table("modals"), table("modal_adverbs")
_OVER_NEGATION, _NEGATIVE_ADVERBS = listed("modals_over_negation"), table("negative_adverbs")
_QUESTIONS, _COMPLEMENTISERS = listed("question_words"), listed("complementisers")
_REPORTING, _TELIC, _POSTURES = listed("reporting"), listed("telic"), listed("postures")
_IGNORED = listed("vacuous") | listed("floating_quantifiers")


def truth(clause: Phrase, context: Context) -> Formula:
    context.discourse.budget.spend()
    clause = with_condition_apart(clause)
    if not isinstance(clause, Head | Modified | Coordination):
        return TRUE
    clause = raised(clause) or clause
    if unbound := [each for each in clause.shared if each not in context.entities]:
        return with_subject(unbound[0], clause, context)
    if clause.shared:
        context = replace(context, subject=clause.shared[0], objects=())
    if report := _as_report(clause):
        return truth(report, context)
    if isinstance(clause, Coordination):
        return connected(clause, context, truth)
    if isinstance(clause, Modified):
        return _modified(clause.host, clause.modifier, context)
    return _headed(clause, context)


def _as_report(clause: Phrase) -> Phrase | None:
    """*Prices fell, she said* does not say that they fell, however its two clauses are joined."""
    match clause:
        case Coordination("", (*earlier, saying), ()):
            said: Phrase = Coordination("", tuple(earlier))
        case Modified(said, Head(Word(lemma=""), (), (Complement(_, (), saying),))):
            pass
        case Head(Word(is_verb=True, lemma=lemma), _, (Complement("dcl", (), saying),)):
            if lemma in _REPORTING:
                return None
            said = replace(clause, complements=())
        case _:
            return None
    verb, modifiers = layers(saying)
    if not isinstance(verb, Head) or verb.word.lemma not in _REPORTING or verb.parts != verb.shared:
        return None
    return modified(replace(verb, complements=(Complement("dcl", (), said),)), modifiers)


def _modified(host: Phrase, modifier: Phrase, context: Context) -> Formula:
    """A few modifiers are operators on the clause. The rest are handed down to its verb."""
    head, degrees = layers(modifier)
    if conjunction := subordinator(modifier):
        return with_subordinate(host, modifier, conjunction, context)
    is_unbound = not context.subject_entity
    if not isinstance(head, Head) or (is_unbound and begins_subject(modifier, host)):
        return truth(host, context.plus(modifier))
    if (found := prepositional(modifier)) and found.relation == "according_to":
        claim = truth(host, context.opaque())
        return context.embedded().quantified(
            found.object, lambda x, _: holds(found.relation, x, claim)
        )
    if context.subject and context.subject_entity and is_appositive(modifier, context.subject):
        aside = conditions([modifier], context.subject_entity, context.embedded())
        return context.with_aside(aside, truth(host, context))
    adverb = "" if head.objects else head.word.lemma
    if _is_not_only(modifier, host):
        return truth(host, context)
    if adverb == "never" and any(lemma_of(each) in ("almost", "nearly") for each in degrees):
        adverb = "rarely"
    is_nor = adverb in ("neither", "nor") and head.word.inverts  # "neither did Lee"
    if adverb in NEGATIONS or modifier.text in NEGATIONS or is_nor:
        return _negated(host, modifier, context)
    if adverb in _NEGATIVE_ADVERBS:
        return _negated(host, modifier, context.plus(silent(_NEGATIVE_ADVERBS[adverb])))
    if adverb and (rest := undenied(modifier)):  # "not always"
        return _negated(Modified(host, rest), modifier, context)
    if adverb in _MODAL_ADVERBS:
        return holds(_MODAL_ADVERBS[adverb], truth(host, context.opaque()))
    if adverb in _IGNORED and not (adverb == "too" and head.word.feature == "adj"):
        return truth(modified(host, degrees), context)
    return truth(host, context.plus(modifier))


def _is_not_only(modifier: Phrase, host: Phrase) -> bool:
    """Who not only sang but danced did sing."""
    following = [word.form for word in host.words if word.position == modifier.start + 1]
    return [*modifier.text.split(), *following][:2] == ["not", "only"]


def _negated(host: Phrase, negator: Phrase, context: Context) -> Formula:
    """The *not* of *must not* and *decided not to* is inside. That of *cannot* is outside."""
    verb, modifiers = layers(host)
    if isinstance(verb, Head) and verb.complements and _takes_negation_inside(verb, negator):
        (feature, gaps, body), *later = verb.complements
        denied = Complement(feature, gaps, Modified(body, silent("not"), gaps[-1:]))
        return truth(modified(replace(verb, complements=(denied, *later)), modifiers), context)
    return negation(truth(host, replace(context.negating(), follows_not=True)))


def _takes_negation_inside(verb: Head, negator: Phrase) -> bool:
    if verb.word.lemma in _OVER_NEGATION:
        return True
    is_main = not (is_auxiliary(verb) or modal_of(verb) or verb.word.lemma in ("be", "do", "dare"))
    clause = verb.complements[0]
    return is_main and bool(clause.gaps) and verb.word.position < negator.start < clause.body.start


def _headed(head: Head, context: Context) -> Formula:
    word, subject = head.word, context.entities.get(head.subject) if head.subject else None
    if is_stranded(head, bool(context.adjuncts)):
        if word.lemma in _MODALS:
            return holds(word.lemma, elided(head, context.opaque()))
        return elided(head, context)
    if not head.complements:
        return gapped(head, context) or predicate(head, context)
    clause, *later = head.complements
    if word.lemma in _QUESTIONS:
        return _question(head, context)
    if is_auxiliary(head) or modal_of(head):  # a clause as its subject goes on to the main verb
        context = context.plus(*[replace(silent("that"), complements=(each,)) for each in later])
    if is_auxiliary(head):
        if word.tag == "VBD" and clause.feature == "ng" and lemma_of(clause.body) in _TELIC:
            return holds("in_progress", context.opaque().said_of(clause, subject))
        return replace(context, is_progressive=word.form == "being").said_of(clause, subject)
    if word.lemma in _COMPLEMENTISERS or word.is_silent:
        return said_by(head, replace(context, subject=head.subject))
    if modal := modal_of(head):
        return holds(modal, context.opaque().said_of(clause, subject))
    if word.lemma in _POSTURES and not head.objects and clause.feature in ("adj", "ng", "pss"):
        depictive = replace(silent(""), complements=(clause,))  # who sat reading sat, and read
        return truth(Modified(replace(head, complements=()), depictive, head.shared), context)
    return predicate(head, context)


def _question(head: Head, context: Context) -> Formula:
    """A direct question is the property of its answers. An embedded one says that it has one."""
    word, discourse, answer, asked = head.word, context.discourse, Variable(), Gap()
    *degree, clause = head.complements
    inner = context.opaque(is_downward=True).binding(asked, answer)
    if word.lemma == "how" and (degree or head.objects):
        discourse.approximations.append("it asks for a degree or a number")
    if degree and (gradable := head_of(degree[0].body)):  # "how old", whose gap is like an ellipsis
        discourse.last_predicate = gradable, ()
    kinds = [among(described(each), answer, inner.embedded()) for each in head.objects]
    if word.lemma == "whose":
        owned = [silent(HAD_BY, asked)]
        body = inner.quantified(
            modified(Gap() if not head.objects else head.objects[0], owned),
            lambda x, at: at.said_of(clause, x),
        )
    elif word.lemma == "why":
        body = holds("because", answer, inner.said_of(clause, None))
    elif clause.gaps and not (word.lemma in ADVERBIAL_QUESTIONS and clause.feature == "to"):
        body = both(*kinds, inner.said_of(clause, answer))
    else:
        adjunct = silent(ADVERBIAL_QUESTIONS.get(word.lemma, "as"), asked)
        body = both(*kinds, inner.plus(adjunct).said_of(clause, None))
    if word.feature != "wq" or not discourse.is_question:
        return exists(answer, body)
    discourse.asked.append(answer)
    return body
