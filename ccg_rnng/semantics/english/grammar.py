"""The stages of the grammar, run on a sentence, on a text, or on any node of a derivation."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from ccg_rnng.ccg.category import Atom, Category
from ccg_rnng.ccg.instances import instantiated
from ccg_rnng.ccg.interpretation import interpret
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.logic.formulas import (
    AND,
    EXISTS,
    OR,
    TRUE,
    Formula,
    Predication,
    Variable,
    as_term,
    both,
    closed,
    free_variables,
    holds,
    parts,
)
from ccg_rnng.logic.notation import constant, read_meaning
from ccg_rnng.logic.terms import LAMBDA, NoFormula, Term, deep_recursion
from ccg_rnng.semantics.english.anaphora import Anaphora, handed_on
from ccg_rnng.semantics.english.clauses import truth
from ccg_rnng.semantics.english.composition import Composition, Meaning
from ccg_rnng.semantics.english.context import Context, Discourse
from ccg_rnng.semantics.english.determiners import described
from ccg_rnng.semantics.english.eventless import eventless
from ccg_rnng.semantics.english.first_order import first_order, small_groups
from ccg_rnng.semantics.english.modifiers import conditions
from ccg_rnng.semantics.english.nouns import among
from ccg_rnng.semantics.english.phrases import Phrase
from ccg_rnng.semantics.english.quantifiers import quantified
from ccg_rnng.semantics.english.words import Word
from ccg_rnng.tree import Tree

Scope = tuple[tuple[str, int], ...]
"""Operators from the outside in, each with the number of the operand that leads on."""


class Reading(NamedTuple):
    """What a text says, in first-order logic, with what its `Discourse` learnt of it."""

    formula: Formula
    presupposed: list[Formula]
    assumed: list[Formula]
    in_view: list[Formula]
    counts: list[Formula]
    """For each small number, that so many things make a group of that size."""
    scopes: dict[str, set[Scope]]
    """For each predicate, the negations, quantifiers and modals that it stands under."""
    discourse: Discourse


def reading(
    sentences: Sequence[Tree[Category]],
    rules: RuleSet,
    earlier: Discourse | None = None,
    later: Discourse | None = None,
) -> Reading:
    """Of declarative sentences, whose pronouns may refer back to each other and to `earlier` names.

    The formula also says what the pronouns that a `later` text leaves unbound stand for.
    """
    discourse, clauses, first = Discourse(truth, quantified), [], 0
    if earlier:
        discourse.mentions |= {n: earlier.mentions[n]._replace(position=-1) for n in earlier.names}
    with deep_recursion():
        for tree in sentences:
            if tree.label.arity or tree.label.target.name != "S":
                raise NoFormula(f"it is parsed as {tree.label}, and not as a sentence")
            composition = Composition(discourse.budget, first)
            clause = composition.phrase(_composed(tree, rules, composition))
            clauses.append(_sentence(clause, Context(discourse)))
            first += len(tree.leaves)
        pending = sorted(later.unbound) if later else []
        said = both(*clauses, *[handed_on(each, first, discourse) for each in pending])
        anaphora = Anaphora(discourse)

        def finished(*formulas: Formula) -> list[Formula]:
            """Less any that is about a variable of the sentence, and so says nothing alone."""
            resolved = (anaphora.again(each) for each in formulas)
            return [first_order(each, discourse) for each in resolved if not free_variables(each)]

        resolved = anaphora.resolved(said)
        formula = first_order(resolved, discourse)
        presupposed = finished(*discourse.presupposed)
        assumed = finished(*(each for each in discourse.assumed if each != TRUE))
        in_view = finished(*discourse.in_view)
        counts = list(small_groups(resolved, discourse.budget))
        return Reading(formula, presupposed, assumed, in_view, counts, _scopes(resolved), discourse)


def _scopes(formula: Formula) -> dict[str, set[Scope]]:
    found: dict[str, set[Scope]] = {}
    waiting: list[tuple[Formula, Scope]] = [(formula, ())]
    for each, scope in waiting:
        name = each.predicate if isinstance(each, Predication) else each.sign
        if isinstance(each, Predication):
            found.setdefault(name, set()).add(scope)
        for at, part in enumerate(parts(each)):
            step = () if name in (AND, EXISTS) else ((name, at * (name != OR)),)
            waiting.append((part, scope + step))
    return found


def _sentence(clause: Phrase, context: Context) -> Formula:
    context.discourse.asides = asides = list[Formula]()
    context.discourse.is_in_scene = False
    said = truth(clause, context)
    context.discourse.describes_scene |= context.discourse.is_in_scene
    return both(*asides, said)


def term_of(tree: Tree[Category], rules: RuleSet, style: str, start: int = 0) -> Term:
    """The meaning of any node, which begins at word `start` of its sentence.

    It has a lambda for each argument that the node lacks. A noun phrase is a quantifier.
    """
    discourse = Discourse(truth, quantified, is_question="wq" in tree.label.target.features)
    composition, category = (
        Composition(discourse.budget, start, begins=not start),
        tree.label.with_conj(False),
    )
    with deep_recursion():
        value = _composed(tree, rules, composition)
        holes = [_hole(at, each) for at, (_, each) in enumerate(reversed(category.arguments))]
        phrase = composition.phrase(value, *[composition.entry(hole) for hole in holes])
        formula, names = _said(phrase, category.target, Context(discourse))
        formula = closed(LAMBDA, discourse.asked, Anaphora(discourse).resolved(formula))
        if style == "english" and discourse.approximations:
            raise NoFormula(discourse.approximations[0])
        if style == "english":
            formula = eventless(formula, discourse.budget)
        else:
            formula = first_order(formula, discourse)
    names = [hole.symbol for hole in holes] + names
    return _abstracted(formula, names, _stated(tree, composition.words))


def _composed(tree: Tree[Category], rules: RuleSet, composition: Composition) -> Meaning:
    if tree.failure:
        raise NoFormula(f"it has no parse ({tree.failure})")
    return interpret(instantiated(tree, rules), rules, composition)


def _hole(number: int, category: Category) -> Word:
    """A made-up word, whose predicate or constant is then abstracted over."""
    is_individual = category.target.name == "NP" and not category.arity
    name = f"#{number}"
    return Word(
        category,
        sys.maxsize // 2 + number,
        name,
        name,
        "NNP" if is_individual else "JJ",
        begins_sentence=True,
    )


def _said(phrase: Phrase, atom: Atom, context: Context) -> tuple[Formula, list[str]]:
    """A phrase as a formula, and any further predicate that this abstracts over."""
    if not phrase.words:
        raise NoFormula("it has no words but punctuation")
    if atom.name == "S":
        return _sentence(phrase, context), []
    x, description = Variable(), described(phrase)
    if atom.name == "NP" or (atom.name == "N" and (description.force or description.is_name)):
        return quantified(phrase, context, lambda entity, _: holds("#scope", entity)), ["#scope"]
    is_noun = atom.name == "N"
    return closed(
        LAMBDA, [x], among(description, x, context) if is_noun else conditions([phrase], x, context)
    ), []


def _abstracted(formula: Formula, names: Sequence[str], meanings: dict[str, Term]) -> Term:
    if not names:
        return as_term(formula, meanings)
    return lambda value: _abstracted(formula, names[1:], {**meanings, names[0]: value})


def _stated(tree: Tree[Category], words: Sequence[Word]) -> dict[str, Term]:
    """A meaning that a lexicon gave a word takes the place of its predicate or constant."""
    notes = {leaf.word: leaf.notes for leaf in tree.leaves}
    return {
        symbol: read_meaning(notes[word.written]["meaning"])
        for word in words
        if "meaning" in notes.get(word.written, ()) and "templates" not in notes[word.written]
        for symbol in (word.symbol, constant(word.form))
    }
