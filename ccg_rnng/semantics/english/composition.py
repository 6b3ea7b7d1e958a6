"""From a derivation to its phrases.

Each category has a type: an atom's meaning is a `Phrase`, and a functor's is a function. A word's
meaning is worked out from its category, and so is that of a type change or a coordination. No
category can therefore lack one, and every step that the rules accept is well typed.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import count
from typing import TypeAlias

from ccg_rnng.ccg.category import BACKWARD, Atom, Category, Functor
from ccg_rnng.ccg.readings import shape
from ccg_rnng.ccg.rule_meanings import Proof, RuleMeaning
from ccg_rnng.logic.terms import NoFormula
from ccg_rnng.semantics.english.context import Budget
from ccg_rnng.semantics.english.determiners import is_determiner
from ccg_rnng.semantics.english.phrases import Complement, Coordination, Gap, Head, Modified, Phrase
from ccg_rnng.semantics.english.words import Word, feature_of, listed, results, takes_inversion
from ccg_rnng.semantics.marks import is_punctuation
from ccg_rnng.tree import Tree

Meaning: TypeAlias = "Phrase | Callable[[Meaning], Meaning]"
Slot = tuple[str, Category]
"""A slash and its argument."""

_NP, _S = Atom("NP"), Atom("S")
_CLAUSAL_SUBJECTS = ("em", "bem", "qem", "for", "to")
_COORDINATORS = listed("coordinators")


class Composition:
    """The algebra of phrases. Words are numbered from `first`, which `begins` a sentence or not."""

    def __init__(self, budget: Budget, first: int = 0, begins: bool = True) -> None:
        self._budget, self._positions, self._begins = budget, count(first), begins
        self.words: list[Word] = []

    def word(self, leaf: Tree[Category]) -> Meaning:
        position, category = next(self._positions), leaf.label
        if is_punctuation(leaf.word):
            is_semicolon = leaf.word == ";" and not category.arity
            return self.entry(Word(category, -1, lemma="and" * is_semicolon))
        self.words.append(word := Word.of(leaf, position, self._begins and not self.words))
        if word.form in _COORDINATORS and _joins_alike(category):
            conjunct = category.arguments[-1][1]
            return lambda right: self.conjoined(Head(word), right, conjunct)
        return self.entry(word)

    def entry(self, word: Word) -> Meaning:
        """A word takes its arguments and heads a phrase. If it is a modifier, one argument is its
        host, and any later ones are handed on to that."""
        slots = word.category.arguments[::-1]
        at = None if word.is_verb else _host_position(word.category)

        def saturated(*values: Meaning) -> Meaning:
            if at is None:
                return self._headed(word, slots, values, is_modifier=False)
            host = self.phrase(values[at], *values[at + 1 :])
            if word.is_silent and not at:
                return host
            modifier = self._headed(word, slots[:at], values[:at], is_modifier=True)
            subject = _noun_phrases(slots[at][1], values[at + 1 :])[:1]
            return _attached(modifier, host, _depth(slots[at][1]), subject)

        return _curried(len(slots), saturated)

    def _headed(
        self, word: Word, slots: Sequence[Slot], values: Sequence[Meaning], is_modifier: bool
    ) -> Phrase:
        subject_at = None if is_modifier else _subject_position(word, slots)
        subject = None if subject_at is None else self.phrase(values[subject_at])
        objects, complements, modifiers = [], [], []
        for at, ((_, category), value) in enumerate(zip(slots, values, strict=True)):
            if at == subject_at:
                continue
            argument = self.complement(value, category)
            if category.target.name == "S":
                complements.append(argument)
            elif shape(category.target) is _NP:
                objects.append(argument.body)
            elif subject and len(argument.gaps) == 1 and shape(category.arguments[0][1]) is _NP:
                modifiers.append(self.phrase(value, subject))  # "Kim was laughed at"
            else:
                modifiers.append(argument.body)
        if is_modifier and objects and not complements and is_determiner(word):
            # In "sang every day" the determiner does a preposition's work too.
            objects[0] = Modified(objects[0], Head(word))
            word = Word(word.category, -1, lemma="at" * (word.category.target.name == "S"))
        phrase: Phrase = Head(word, tuple(objects), tuple(complements), subject)
        for modifier in modifiers:
            phrase = Modified(phrase, modifier, (subject,) if subject else ())
        return phrase

    def complement(self, value: Meaning, category: Category) -> Complement:
        """A meaning of any type as a phrase, by giving it a gap for each argument."""
        taken = [argument for _, argument in reversed(category.arguments)]
        given = [self.entry(Word(each, -1)) if each.arity else Gap() for each in taken]
        gaps = tuple(each for each in given if isinstance(each, Phrase))
        return Complement(feature_of(category), gaps, self.phrase(value, *given))

    def phrase(self, function: Meaning, *arguments: Meaning) -> Phrase:
        value = self.applied(function, *arguments)
        if not isinstance(value, Phrase):
            raise NoFormula("the categories of one of its steps do not fit")
        return value

    def applied(self, function: Meaning, *arguments: Meaning) -> Meaning:
        self._budget.spend()
        for argument in arguments:
            if isinstance(function, Phrase):
                raise NoFormula("the categories of one of its steps do not fit")
            function = function(argument)
        return function

    def compose(self, functor: Meaning, other: Meaning, wanted: Category, degree: int) -> Meaning:
        return _curried(degree, lambda *rest: self.applied(functor, self.applied(other, *rest)))

    def substitute(
        self, functor: Meaning, other: Meaning, category: Functor, degree: int
    ) -> Meaning:
        return _curried(
            degree, lambda *rest: self.applied(functor, rest[-1], self.applied(other, *rest))
        )

    def raised(self, value: Meaning, result: Category) -> Meaning:
        return lambda function: self.applied(function, value)

    def changed(self, value: Meaning, old: Category, new: Category) -> Meaning:
        """A type change is a silent word. But in "Owls, she said, hunt" its host is its object."""
        old, new = old.with_conj(False), new.with_conj(False)
        if shape(old) in (_S / _S, _S // _S) and shape(new).is_modifier and new.target.name == "S":
            return _curried(new.arity, lambda *host: self.applied(value, self.applied(*host)))
        return self.applied(self.entry(Word(new / old, -1)), value)

    def conjoined(self, conjunction: Meaning | None, value: Meaning, category: Category) -> Meaning:
        name = self._named(conjunction)
        words = conjunction.words if isinstance(conjunction, Phrase) else ()

        def saturated(left: Meaning, *given: Meaning) -> Meaning:
            one, other = self.phrase(left, *given), self.phrase(value, *given)
            return _coordinated(name, words, one, other, _noun_phrases(category, given))

        return _curried(1 + category.arity, saturated)

    def introduced(self, conjunction: Meaning, value: Meaning) -> Meaning:
        """It stays as a modifier. CCGbank has one in "black (or (white owl))"."""
        if isinstance(value, Phrase) and isinstance(conjunction, Phrase) and conjunction.words:
            return Modified(value, conjunction)
        return value

    def joined(self, head: Meaning, values: list[Meaning]) -> Meaning:
        raise NoFormula("no combinator relates the phrases of one of its steps")

    def ruled(
        self, meaning: RuleMeaning, node: Tree[Category], values: list[Meaning]
    ) -> Meaning | None:
        """A user's rule can rearrange arguments. Any other is read as a type change."""

        def proved(proof: Proof, known: Sequence[Meaning]) -> Meaning:
            def body(*bound: Meaning) -> Meaning:
                given = [*known, *bound]
                return self.applied(given[proof.head], *[proved(p, given) for p in proof.arguments])

            return _curried(proof.arity, body)

        return proved(meaning.proof, values) if meaning.proof else None

    def _named(self, conjunction: Meaning | None) -> str:
        if isinstance(conjunction, Head):
            return conjunction.word.lemma
        return conjunction.text if isinstance(conjunction, Phrase) else ""


def _curried(arity: int, body: Callable[..., Meaning], *taken: Meaning) -> Meaning:
    if not arity:
        return body(*taken)
    return lambda argument: _curried(arity - 1, body, *taken, argument)


def _joins_alike(category: Category) -> bool:
    r"""Whether it is `(X\X)/X`, as a lexicon's conjunctions are."""
    if not isinstance(category, Functor):
        return False
    return shape(category.result) is shape(category.argument // category.argument)


@cache
def _host_position(category: Category) -> int | None:
    """Which argument, in the order taken, it modifies. A determiner modifies its noun."""
    for at, rest in enumerate(results(category)):
        if isinstance(rest, Functor) and shape(rest.result) is shape(rest.argument):
            is_clausal = rest.target.name == "S"
            is_kept = feature_of(rest.result) == feature_of(rest.argument)
            if not is_clausal or is_kept or takes_inversion(rest):
                return at
    return None


def _depth(host: Category) -> int:
    """0 for the host of *old*, which is no modifier; 1 for that of *very* in *very old*."""
    at = _host_position(host)
    return 0 if at is None else 1 + _depth(host.arguments[-1 - at][1])


def _attached(modifier: Phrase, host: Phrase, depth: int, subject: tuple[Phrase, ...]) -> Phrase:
    if depth and isinstance(host, Modified):
        return Modified(host.host, _attached(modifier, host.modifier, depth - 1, ()), host.shared)
    return Modified(host, modifier, subject)


def _subject_position(word: Word, slots: Sequence[Slot]) -> int | None:
    """The last argument, if it is a noun phrase on the left; in inversion, the first such."""
    nominal = [at for at, (_, category) in enumerate(slots) if shape(category) is _NP]
    if not nominal or word.category.target.name != "S":
        return None
    slash, last = slots[-1]
    if slash == BACKWARD and shape(last) is _NP:
        return nominal[-1]
    has_clausal_subject = slash == BACKWARD and feature_of(last) in _CLAUSAL_SUBJECTS
    return nominal[0] if word.is_verb and not has_clausal_subject else None


def _noun_phrases(category: Category, given: Sequence[Meaning]) -> tuple[Phrase, ...]:
    """Those among the arguments of a verbal category, with the subject first."""
    pairs = zip(category.arguments, reversed(given), strict=True)
    found = (value for (_, argument), value in pairs if shape(argument) is _NP)
    return tuple(each for each in found if isinstance(each, Phrase) and category.target.name == "S")


def _coordinated(
    name: str, words: tuple[Word, ...], left: Phrase, right: Phrase, shared: tuple[Phrase, ...]
) -> Phrase:
    if isinstance(left, Modified) and isinstance(right, Modified) and left.host is right.host:
        return Modified(left.host, _coordinated(name, words, left.modifier, right.modifier, ()))
    # In "Kim, Lee or Ann" the comma means "or".
    if isinstance(right, Coordination) and right.shared == shared and not name:
        return replace(right, conjuncts=(left, *right.conjuncts))
    if isinstance(left, Coordination) and left.shared == shared and not left.conjunction:
        return Coordination(name, (*left.conjuncts, right), shared, words)
    return Coordination(name, (left, right), shared, words)
