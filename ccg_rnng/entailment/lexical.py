"""Axioms that link one word to another: by their forms, and by what a thesaurus says."""

from collections.abc import Iterator
from itertools import permutations, product
from urllib.parse import unquote

from ccg_rnng.entailment.vocabulary import Side, Vocabulary
from ccg_rnng.entailment.wordnet import Thesaurus
from ccg_rnng.logic.formulas import (
    ALL,
    EVENT,
    INDIVIDUAL,
    Formula,
    Variable,
    abstraction,
    applied,
    both,
    closed,
    either,
    every,
    exists,
    holds,
    iff,
    implies,
    negation,
)
from ccg_rnng.semantics.english.adjectives import KIND
from ccg_rnng.semantics.english.context import ADJECTIVE, ADVERB, NOUN, VERB, Use
from ccg_rnng.semantics.english.modifiers import HAVE
from ccg_rnng.semantics.english.verbs import AGENT, CULMINATES, THEME

_NOUNS_OF_POSTULATES = ("clothing",)


def word_forms(vocabulary: Vocabulary) -> Iterator[Formula]:
    for one, other in permutations(vocabulary.uses, 2):
        if one.form[:3] == other.form[:3] or one.symbol == other.symbol:
            yield from _conversions(one, other, vocabulary)
            yield from _derivations(one, other)
        if (
            one.form in (f"un{other.form}", f"non-{other.form}")
            and other.part_of_speech == ADJECTIVE
        ):
            yield from vocabulary.implications(one.symbol, other.symbol, is_denied=True)


def _conversions(one: Use, other: Use, vocabulary: Vocabulary) -> Iterator[Formula]:
    """One word in two parts of speech."""
    x, y, event = Variable(), Variable(), Variable(EVENT)
    pair, said = (one.part_of_speech, other.part_of_speech), _said_of(one, x)
    if one.form != other.form and one.symbol != other.symbol:
        return
    if pair in ((ADJECTIVE, VERB), (KIND, VERB)) and one.form == other.form != other.symbol:
        role = AGENT if one.form.endswith("ing") else THEME  # a singing owl, sliced bread
        yield _same(x, said, exists(event, holds(other.symbol, event), holds(role, event, x)))
    elif pair == (ADJECTIVE, ADVERB):  # walks barefoot
        agrees = iff(said, holds(other.symbol, event))
        yield closed(ALL, [event, x], implies(holds(AGENT, event, x), agrees))
    elif pair == (KIND, ADJECTIVE):  # a tagger's doubt
        yield _same(x, said, holds(other.symbol, x))
    elif pair == (KIND, NOUN):  # a stone wall, a wall of stone, a wall made of stone
        is_made = both(holds("make", event), holds(CULMINATES, event), holds(THEME, event, x))
        made = is_made, holds("of", event, y)
        links = {"of": holds("of", x, y), "for": holds("for", x, y), "make": exists(event, *made)}
        for word, link in links.items():
            if vocabulary.sorts(word):
                yield _same(x, said, exists(y, holds(other.symbol, y), link))


def _derivations(derived: Use, base: Use) -> Iterator[Formula]:
    """A word that is made of another with a suffix."""
    x, y, event = Variable(), Variable(), Variable(EVENT)
    stems = base.symbol, base.symbol.removesuffix("e"), base.symbol + base.symbol[-1]
    suffix = next((derived.symbol[len(s) :] for s in stems if derived.symbol[:-2] == s), "")
    pair, said = (derived.part_of_speech, base.part_of_speech), _said_of(derived, x)
    has = exists(y, holds(base.symbol, y), holds(HAVE, x, y))
    if pair == (NOUN, VERB) and suffix == "er":  # who sings is a singer
        yield every(x, exists(event, holds(base.symbol, event), holds(AGENT, event, x)), said)
    elif pair == (ADJECTIVE, NOUN) and suffix == "ed":  # bearded
        yield _same(x, said, has)
    elif pair == (ADJECTIVE, NOUN) and derived.symbol[-1] == "y" and derived.symbol[:-1] in stems:
        is_covered = holds("cover", event), holds(THEME, event, x)  # snowy
        means = either(holds(AGENT, event, y), holds("with", event, y), holds("in", event, y))
        yield every(x, exists(y, holds(base.symbol, y), exists(event, *is_covered, means)), said)
    elif pair == (ADJECTIVE, KIND) and derived.symbol[-1] == "y" and derived.symbol[:-1] in stems:
        yield _same(x, said, _said_of(base, x))  # a grassy field, a grass field
    elif pair == (ADJECTIVE, NOUN) and derived.symbol == base.symbol + "less":
        yield _same(x, said, negation(has))


def _said_of(use: Use, x: Variable) -> Formula:
    return holds(KIND, x, use.symbol) if use.part_of_speech == KIND else holds(use.symbol, x)


def _same(x: Variable, one: Formula, other: Formula) -> Formula:
    return closed(ALL, [x], iff(one, other))


def word_senses(vocabulary: Vocabulary, thesaurus: Thesaurus) -> Iterator[Formula]:
    """Between a word of the premises and a word of the hypothesis, either way round."""
    for side, other_side in permutations(vocabulary.sides):
        pairs = {(one[:2], other[:2]): None for one, other in product(side.uses, other_side.uses)}
        for (one, kind), (other, other_kind) in pairs:
            if one != other and kind == other_kind:
                yield from _related(one, other, kind, vocabulary, thesaurus)
        yield from _compounds(side, other_side, thesaurus)
    for use, noun in product(vocabulary.uses, _NOUNS_OF_POSTULATES):
        if use.part_of_speech == NOUN and thesaurus.implies(unquote(use.symbol), noun, NOUN):
            yield from vocabulary.implications(use.symbol, noun)


def _related(
    one: str, other: str, kind: str, vocabulary: Vocabulary, thesaurus: Thesaurus
) -> Iterator[Formula]:
    x, words = Variable(), (unquote(one), unquote(other))
    if kind == KIND:
        if thesaurus.implies(*words, NOUN):
            yield every(x, holds(KIND, x, one), holds(KIND, x, other))
    elif thesaurus.implies(*words, kind):
        yield from vocabulary.implications(one, other, sort=_sort_of(kind))
    elif thesaurus.excludes(*words, kind):
        is_both = any({one, other} <= side.symbols for side in vocabulary.sides)  # black and white
        if not is_both:
            yield from vocabulary.implications(one, other, _sort_of(kind), is_denied=True)


def _sort_of(part_of_speech: str) -> str:
    return EVENT if part_of_speech in (VERB, ADVERB) else INDIVIDUAL


def _compounds(side: Side, other_side: Side, thesaurus: Thesaurus) -> Iterator[Formula]:
    """Where one of the two is an entry of two words: *table tennis*, *pull up*, *bird cage*."""
    for ((one, kind), says), ((other, other_kind), other_says) in product(
        _entries(side).items(), _entries(other_side).items()
    ):
        if kind == other_kind and "_" in one + other and one != other:
            is_respelt = one.replace("_", "") == other.replace("_", "")
            if is_respelt or thesaurus.implies(one, other, kind):
                x = Variable(_sort_of(kind))
                yield every(x, applied(says, x), applied(other_says, x))


def _entries(side: Side) -> dict[tuple[str, str], Formula]:
    entries = dict(side.compounds)
    for symbol, kind, _ in side.uses:
        if kind in (NOUN, VERB):
            x = Variable(_sort_of(kind))
            entries[unquote(symbol), kind] = abstraction(x, holds(symbol, x))
    return entries
