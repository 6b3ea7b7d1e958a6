"""From the parses of a problem's sentences to a verdict."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, product
from typing import NamedTuple

from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.entailment.axioms import logical_axioms
from ccg_rnng.entailment.lexical import word_forms, word_senses
from ccg_rnng.entailment.limits import DEFAULT_LIMIT
from ccg_rnng.entailment.postulates import postulates_for
from ccg_rnng.entailment.problems import CONTRADICTION, ENTAILMENT, NEUTRAL
from ccg_rnng.entailment.prover import Outcome, Prover
from ccg_rnng.entailment.verdict import INCONSISTENT, LIMIT, NO_FORMULA, Question, Verdict, text_of
from ccg_rnng.entailment.vocabulary import Vocabulary
from ccg_rnng.entailment.wordnet import Thesaurus
from ccg_rnng.logic.formulas import Formula, both, either, predications
from ccg_rnng.logic.terms import NoFormula
from ccg_rnng.semantics.english.adjectives import KIND
from ccg_rnng.semantics.english.context import Discourse
from ccg_rnng.semantics.english.grammar import Reading, reading
from ccg_rnng.semantics.english.verbs import ROLES
from ccg_rnng.tree import Tree

MARGIN = 4.0
"""How much less likely than the best a further parse may be, in nats."""
MOST_READINGS = 8

Parses = Sequence[Tree[Category]]
"""Of one sentence, the best first."""


class _Candidate(NamedTuple):
    loss: float
    reading: Reading


def decide(
    premises: Sequence[Parses],
    hypothesis: Sequence[Parses],
    rules: RuleSet,
    thesaurus: Thesaurus | None = None,
    limit: int = DEFAULT_LIMIT,
) -> Verdict:
    """Pairs of readings are tried from the likeliest down, until one proves something."""
    try:
        given = _candidates(premises, rules)
        if _repeats(hypothesis, premises):  # it means what it did there, whatever it refers to
            asked = given = given[:1]
        else:
            asked = _candidates(hypothesis, rules, given[0].reading.discourse)
            if (later := asked[0].reading.discourse).unbound:
                given = _candidates(premises, rules, later=later)
    except NoFormula as error:
        return Verdict(NEUTRAL, NO_FORMULA, error.cause)
    all_given, all_asked = ([each.reading for each in side] for side in (given, asked))
    prover, axioms = Prover(limit), _axioms(Vocabulary(all_given, all_asked), thesaurus)
    hopeful = _hopeful(all_given, all_asked, axioms, prover)
    verdict = Verdict(NEUTRAL, question=_question(all_given[:1], all_asked[:1], axioms))
    pairs = sorted(product(given, asked), key=lambda pair: pair[0].loss + pair[1].loss)
    for one, other in pairs if hopeful else ():
        if one.loss + other.loss <= MARGIN:
            found = _tried(_question([one.reading], [other.reading], axioms), hopeful, prover)
            if found.answer != NEUTRAL:
                return found
            if found.cause and not verdict.cause:
                verdict = found
    return verdict


def _repeats(hypothesis: Sequence[Parses], premises: Sequence[Parses]) -> bool:
    asked, given = ([parses[0] for parses in side] for side in (hypothesis, premises))
    return any(given[at : at + len(asked)] == asked for at in range(len(given)))


def _candidates(
    sentences: Sequence[Parses],
    rules: RuleSet,
    earlier: Discourse | None = None,
    later: Discourse | None = None,
) -> list[_Candidate]:
    """The different readings of a text, less any whose formula says less than it does."""
    found: dict[str, _Candidate] = {}
    best: Reading | None = None
    failure = None
    for loss, trees in sorted(_variants(sentences), key=lambda variant: variant[0]):
        try:
            read = reading(trees, rules, earlier, later)
            best = best or read
            if read.discourse.approximations:
                raise NoFormula(read.discourse.approximations[0])
            if _keeps_scopes(read, best):
                found.setdefault(text_of(read.formula), _Candidate(loss if found else 0, read))
        except NoFormula as error:
            failure = failure or error
        if len(found) == MOST_READINGS:
            break
    if failure and not found:
        raise failure
    return list(found.values())


def _keeps_scopes(further: Reading, best: Reading) -> bool:
    """A further parse may move a phrase, but not out of or into the scope of a negation, a
    quantifier or a modal. With that freedom, some parse would prove nearly anything."""
    operators = [{*chain(*chain(*each.scopes.values()))} for each in (further, best)]
    shared = (further.scopes.keys() & best.scopes.keys()) - {*ROLES, KIND}
    return operators[0] == operators[1] and all(further.scopes[p] == best.scopes[p] for p in shared)


def _variants(sentences: Sequence[Parses]) -> Iterator[tuple[float, list[Tree[Category]]]]:
    """The best parses, then those with one sentence's replaced, with their loss in probability."""
    best = [parses[0] for parses in sentences]
    yield 0.0, best
    for at, (first, *others) in enumerate(sentences):
        for other in others:
            loss = first.notes.get("log_prob", 0.0) - other.notes.get("log_prob", 0.0)
            if loss <= MARGIN:
                yield loss, [*best[:at], other, *best[at + 1 :]]


def _axioms(vocabulary: Vocabulary, thesaurus: Thesaurus | None) -> list[Formula]:
    axioms = [*logical_axioms(vocabulary), *word_forms(vocabulary)]
    if thesaurus:
        axioms += word_senses(vocabulary, thesaurus)
    return axioms + postulates_for(
        [*vocabulary.atoms, *predications(*axioms)], vocabulary.describes_scene
    )


def _question(
    given: Sequence[Reading],
    asked: Sequence[Reading],
    axioms: Sequence[Formula],
    join: Callable[..., Formula] = both,
) -> Question:
    presupposed = [formula for each in given for formula in each.presupposed]
    assumed = [formula for each in (*given, *asked) for formula in each.assumed]
    premises, hypothesis = both(*[e.formula for e in given]), join(*[e.formula for e in asked])
    granted = [formula for each in asked for formula in each.presupposed]
    in_view = [formula for each in (*given, *asked) for formula in each.in_view]
    return Question(premises, hypothesis, [*axioms, *presupposed, *assumed], granted, in_view)


def _hopeful(
    given: Sequence[Reading], asked: Sequence[Reading], axioms: Sequence[Formula], prover: Prover
) -> list[str]:
    """The answers that some pair might prove. If all the readings at once do not, no pair does."""
    questions = {
        ENTAILMENT: _question(given, asked, axioms, either),
        CONTRADICTION: _question(given, asked, axioms, both),
    }
    return [
        answer
        for answer, question in questions.items()
        if prover.check([*question.axioms_for(answer), *question.refuting(answer)], is_quick=True)
        is not Outcome.CONSISTENT
    ]


def _tried(question: Question, answers: Sequence[str], prover: Prover) -> Verdict:
    outcomes = []
    for answer in answers:
        outcomes.append(prover.check([*question.axioms_for(answer), *question.refuting(answer)]))
        if outcomes[-1] is not Outcome.INCONSISTENT:
            continue
        # Anything follows from an absurdity, and contradicts one. Mostly it comes of a wrong parse.
        sides = {"the premises contradict themselves": question.premises}
        if answer == CONTRADICTION:
            sides["the hypothesis contradicts itself"] = question.hypothesis
        for cause, side in sides.items():
            if prover.check([*question.axioms, side], is_quick=True) is Outcome.INCONSISTENT:
                return Verdict(NEUTRAL, INCONSISTENT, cause, question)
        if answer == CONTRADICTION and _has_several_in_view(question, prover):
            return _tried(replace(question, in_view=()), [answer], prover)
        return Verdict(answer, question=question)
    if Outcome.UNKNOWN in outcomes:
        return Verdict(NEUTRAL, LIMIT, "the prover found neither a proof nor a model", question)
    return Verdict(NEUTRAL, question=question)


def _has_several_in_view(question: Question, prover: Prover) -> bool:
    """*One owl is singing and one owl is not* cannot be about the one owl of its scene."""
    return bool(question.in_view) and any(
        prover.check([*question.axioms, *question.in_view, side], is_quick=True)
        is Outcome.INCONSISTENT
        for side in (question.premises, question.hypothesis)
    )
