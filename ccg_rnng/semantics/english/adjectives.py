"""Adjectives and adverbs, in their positive, comparative and superlative degrees."""

from collections.abc import Sequence
from typing import NamedTuple

from ccg_rnng.logic.formulas import (
    EVENT,
    TRUE,
    Entity,
    Formula,
    Variable,
    both,
    every,
    holds,
    iff,
    negation,
    sort_of,
)
from ccg_rnng.logic.notation import constant
from ccg_rnng.morphology import lemmatize
from ccg_rnng.morphology.inflections import paradigms
from ccg_rnng.semantics.english.context import ADJECTIVE, ADVERB, NOUN, Context, Use
from ccg_rnng.semantics.english.phrases import Head, Phrase, head_of, in_order, layers
from ccg_rnng.semantics.english.words import Word, listed, table

MORE, KIND = "more_", "kind"
"""`more_tall(x,y)` says that x is taller than y, and `kind(x,barn)` that x is a barn something."""
HEDGES = listed("hedges")

_SIZES, _SKILLS = listed("relative_to_size"), listed("relative_to_role")
_VACUOUS, _UNITS, _NO_ROLES = listed("vacuous"), listed("units"), listed("no_roles")
_COMPARATIVE = {"more": "more", "less": "less", "as": "as"}
_SUPERLATIVE = {"most": "more", "least": "less"}
_MODALS, _PRO_VERBS = table("modals"), ("be", "do", "have")
_UPPER_BOUNDS = (("at", "most"), ("up", "to"), ("no", "more"))
_IRREGULAR = {"better": "good", "best": "good", "worse": "bad", "worst": "bad"}


def quality(
    word: Word,
    degrees: Sequence[Phrase],
    entity: Entity,
    context: Context,
    noun: Word | None = None,
) -> Formula:
    """A word with no arguments, said of an entity that the `noun` describes, if one does.

    A small elephant is small only for an elephant, and a barn owl is no barn.
    """
    if not word.lemma or word.lemma in _VACUOUS:
        return TRUE
    is_event = sort_of(entity) == EVENT
    if word.tag.startswith("NN") and word.category.target.name != "S" and not is_event:
        if isinstance(entity, str) and not noun:  # "the poet Ida Lund"
            return holds(context.use(word, NOUN), entity)
        return holds(KIND, entity, context.use(word, KIND))
    # "Sliced" is not "slice", nor is "taller" "tall".
    symbol = constant(word.form) if word.tag.startswith(("VB", "JJ", "RB")) else word.symbol
    context.discourse.uses[Use(symbol, ADVERB if is_event else ADJECTIVE, word.form)] = None
    is_relative = symbol in _SIZES or (symbol in _SKILLS and _is_role(noun))
    arguments = [entity, noun.symbol] if noun and is_relative else [entity]
    words = _words_of(degrees, word)
    is_measured = any(each.lemma in _UNITS for each in words)
    is_hedged = any(each.lemma in HEDGES or each.form == "as" for each in words)
    said = [] if is_measured or is_hedged else [symbol]
    if words:  # very_tall
        said.append("_".join([*(constant(each.form) for each in words), symbol]))
    return both(*[holds(name, *arguments) for name in said])


def _words_of(degrees: Sequence[Phrase], graded: Word) -> list[Word]:
    """*Too* says something in *too old*, and nothing in *old too*."""
    return [
        word
        for each in in_order(degrees)
        if each.text not in _VACUOUS or (each.text == "too" and each.start < graded.position)
        for word in each.words
    ]


def _is_role(noun: Word | None) -> bool:
    """A clever lawyer need not be clever, but a clever person is."""
    return noun is not None and noun.lemma not in _NO_ROLES


def comparison_class(modifier: Phrase, noun: Word) -> Formula:
    """To pick something out as *a small owl* makes owls the standard for plain *small*."""
    x, adjective = Variable(), layers(modifier)[0].text
    if adjective not in _SIZES:
        return TRUE
    return every(
        x, holds(noun.symbol, x), iff(holds(adjective, x), holds(adjective, x, noun.symbol))
    )


class Comparison(NamedTuple):
    scale: str
    degree: str
    """`more`, `less` or `as`."""
    margin: tuple[str, ...] = ()
    """Such words as *much*, *two years*, *twice* and *no*."""

    def between(self, one: Entity, other: Entity, noun: Word | None = None) -> Formula:
        plain = self._plainly(one, other, noun)
        if self.margin in ((), ("at", "least")):
            return plain
        if self.margin == ("no",):
            return negation(plain)
        if self.margin == ("at", "most") and self.degree == "as":
            return self._plainly(other, one, noun)
        if self.margin == ("exactly",):
            return both(plain, self._plainly(other, one, noun))
        if self.degree == "as" and self.margin[-1] in ("twice", "times"):
            plain = self._replace(degree="more")._plainly(one, other, noun)
        name = "_".join([*map(constant, self.margin), self.degree, self.scale])
        is_hedged = not HEDGES.isdisjoint(self.margin) or self.margin[:2] in _UPPER_BOUNDS
        return both(TRUE if is_hedged else plain, holds(name, one, other))

    def _plainly(self, one: Entity, other: Entity, noun: Word | None) -> Formula:
        role = [noun.symbol] if noun and self.scale in _SKILLS and _is_role(noun) else []
        if self.degree == "more":
            return holds(MORE + self.scale, one, other, *role)
        is_exceeded = holds(MORE + self.scale, other, one, *role)
        return is_exceeded if self.degree == "less" else negation(is_exceeded)


def comparison(
    word: Word, degrees: Sequence[Phrase], superlative: bool = False
) -> Comparison | None:
    """What *taller*, *less tall* or *as tall* compares; or *tallest* and *least tall*."""
    marks, endings = (_SUPERLATIVE, ("st",)) if superlative else (_COMPARATIVE, ("er", "worse"))
    before = [each.form for each in _words_of(degrees, word) if each.position < word.position]
    if before and before[-1] in marks:
        adjective = word.form.removesuffix("ly")  # "more slowly" is "slower"
        scale = adjective if adjective in paradigms("adj").lemmas else word.form
        return Comparison(constant(scale), marks[before[-1]], tuple(before[:-1]))
    stem = _IRREGULAR.get(word.form) or lemmatize(word.form, "JJS" if superlative else "JJR")
    can_be_graded = word.tag.startswith(("JJ", "RB")) or word.feature == "adj"
    is_inflected = can_be_graded and word.form.endswith(endings) and stem != word.form != "rather"
    return Comparison(constant(stem), "more", tuple(before)) if is_inflected else None


def standard_of(modifier: Phrase, any_verb: bool = False) -> Phrase | None:
    """*Lee*, in *than Lee*, *as Lee* and *than Lee is*. With `any_verb`, in *than Lee swam*."""
    head = head_of(modifier)
    if not head or head.word.form not in ("than", "as") or (head.objects and head.complements):
        return None
    if not head.complements:
        return head.objects[0] if head.objects else None
    verb = head.complements[0].body
    if not isinstance(verb, Head) or any(each.words for each in verb.parts[1:]):
        return None
    is_main = any_verb and verb.word.lemma not in _MODALS and not verb.parts[1:]
    return verb.subject if verb.word.lemma in _PRO_VERBS or is_main else None


def own_verb(marker: Phrase) -> Head | None:
    """The *swam* of *than Lee swam*."""
    head = head_of(marker)
    verb = head_of(head.complements[0].body) if head and head.complements else None
    return verb if verb and verb.word.lemma not in _PRO_VERBS else None


def note_degree_clause(head: Head, context: Context) -> None:
    """A *than* that no comparison has taken needs degrees, as in *taller than Lee thinks*."""
    if head.word.form == "than":
        context.discourse.approximations.append("what follows 'than' describes a degree")


class Comparative(NamedTuple):
    """*Taller than every owl*, whose two `phrases` need not be next to each other."""

    relation: Comparison
    standard: Phrase
    phrases: tuple[Phrase, Phrase]

    def said_of(self, entity: Entity, context: Context, noun: Word | None = None) -> Formula:
        return context.quantified(
            self.standard, lambda x, _: self.relation.between(entity, x, noun)
        )


def comparative_among(modifiers: Sequence[Phrase], any_verb: bool = False) -> Comparative | None:
    for marker in modifiers:
        if standard := standard_of(marker, any_verb):
            for modifier in modifiers:
                head, degrees = layers(modifier)
                is_bare = isinstance(head, Head) and not head.parts
                if is_bare and (
                    relation := comparison(head.words[0], degrees) if head.words else None
                ):
                    return Comparative(relation, standard, (modifier, marker))
    return None
