"""A noun phrase, taken apart into its determiner, its head and its other modifiers.

CCGbank spreads *at least three of the* over several categories, and parsers differ in how. So
determiners are read off the words at the phrase's left edge, whatever their categories.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from ccg_rnng.ccg.category import Atom
from ccg_rnng.logic.formulas import Entity
from ccg_rnng.semantics.english.numerals import leading_number
from ccg_rnng.semantics.english.phrases import (
    Coordination,
    Gap,
    Head,
    Phrase,
    head_of,
    layers,
    lemma_of,
    modified,
    silent,
    without,
)
from ccg_rnng.semantics.english.words import Word, listed, table

POSSESSIVE_TAG = "PRP$"
SHARES = {
    **{bound: f"{bound} share" for bound in ("more than", "at most", "fewer than", "exactly")},
    "at least": "share",
}
"""The force of *at most a third of* and the like, by that of the same words before a number."""

_FORCES, _POSSESSIVES = table("determiners"), table("possessives")
_CORRELATIVES, _SINGULAR = listed("correlatives"), listed("singular_determiners")
_LONGEST, _LONGEST_NUMERAL = max(len(words.split()) for words in _FORCES), 12
# A determiner after one of these decides the force: "the three", "only some".
_UNDECIDED = ("", "the")


@dataclass(frozen=True)
class Description:
    head: Phrase
    """A word, a coordination, or a gap if the determiner stands alone."""
    modifiers: tuple[Phrase, ...] = ()
    force: str = ""
    """A key of the table of determiners, or empty if there is no determiner."""
    number: int | None = None
    possessor: Phrase | None = None
    is_definite: bool = False
    is_negated: bool = False
    """As in *not every owl*."""
    is_exclusive: bool = False
    """As in *only owls*."""
    is_human: bool = False
    """As in *nobody*."""
    is_other_than: Entity | None = None
    """As in *everyone else*."""
    limit: int | None = None
    """A second number: the ten of *between five and ten*, or the three of *two thirds*."""
    is_homogeneous: bool = False
    """Whether its predicate is taken to hold of all that it describes, or else of none."""

    @property
    def noun(self) -> Word | None:
        return self.head.word if isinstance(self.head, Head) else None

    @property
    def is_plural(self) -> bool:
        return bool(self.noun and self.noun.is_plural) or (self.number or 0) > 1

    @property
    def is_name(self) -> bool:
        """A year counts as one."""
        if not self.noun or self.force not in _UNDECIDED or self.possessor:
            return False
        return self.noun.is_numeral or (self.noun.is_capitalised and not self.noun.is_plural)

    def less(self, modifier: Phrase) -> "Description":
        return replace(self, modifiers=tuple(m for m in self.modifiers if m is not modifier))


class _Determiner(NamedTuple):
    force: str
    number: int | None = None
    length: int = 1
    limit: int | None = None


def is_determiner(word: Word) -> bool:
    is_article = _FORCES.get(word.form) in ("some", "the", "every", "no", "no: 2", "any")
    return is_article or word.form in _POSSESSIVES


def extends_determiner(words: Sequence[Word], phrase: Phrase) -> bool:
    """Whether the words before a noun phrase belong to it, as *only* and *at least* do."""
    found = _leading([*words, *phrase.words])
    if found and found.length == len(words):
        return found.force in ("only", "not") or not described(phrase).force
    return found is not None and found.length > len(words)


@lru_cache(maxsize=256)
def described(phrase: Phrase) -> Description:
    core, modifiers = layers(phrase)
    if isinstance(core, Coordination):
        return _of_coordination(core, modifiers)
    description = Description(core, tuple(modifiers))
    if isinstance(core, Head) and core.complements and core.word.lemma.endswith("ever"):
        return replace(description, force="whichever")
    for modifier in modifiers:
        if possessor := _possessor(modifier):
            description = _owned_by(possessor, description.less(modifier))
    return _with_superlative(_with_determiners(description))


def _with_superlative(description: Description) -> Description:
    """*The oldest of the owls* is the oldest owl."""
    whole = next((each for each in description.modifiers if lemma_of(each) == "of"), None)
    of, word = head_of(whole) if whole else None, description.noun
    if not (whole and of and of.objects and word and word.tag == "JJS"):
        return description
    group = described(of.objects[0])
    if not (group.noun and group.is_plural):
        return description
    modifiers = (*group.modifiers, *description.less(whole).modifiers, description.head)
    return replace(description, head=Head(replace(group.noun, tag="NN")), modifiers=modifiers)


def _of_coordination(core: Coordination, modifiers: list[Phrase]) -> Description:
    """*Every owl and mouse* is every owl and every mouse, but *every owl or mouse* has one
    quantifier. A comma alone between two noun phrases is apposition."""
    first, *others = core.conjuncts
    if not core.conjunction and len(others) == 1:
        if described(others[0]).is_negated or described(others[0]).is_exclusive:  # "Kim, not Lee"
            return Description(replace(core, conjunction="and"))
        return described(modified(first, [silent("", others[0]), *modifiers]))
    modifiers = [each for each in modifiers if each.text not in _CORRELATIVES]
    opening = first.words[:1]
    if opening and f"{opening[0].form} {core.conjunction}" in ("either or", "neither nor"):
        first = without(first, frozenset(opening)) or first
        core = replace(core, conjuncts=(first, *others))
    before = [each for each in modifiers if each.start < core.start]
    after = [each for each in modifiers if each not in before]
    bare, last = described(first), described(others[-1])
    if len(others) == 1 and bare.force and not bare.head.words and last.force and last.noun:
        is_exception = core.conjunction == "but" and last.force == "number"
        if not (bare.is_human or bare.modifiers or is_exception or first.text.endswith("thing")):
            first = modified(last.head, [*last.modifiers, first])  # "some but not all owls"
    if core.conjunction == "but" and len(others) == 1:
        rule, exception = described(modified(first, before)), described(others[0])
        is_rule = rule.force in ("every", "no") and exception.force in ("", "the", "some", "number")
        is_corrected = modified(first, before).text.startswith("not ")  # "not Kim but Lee"
        if is_rule and not is_corrected:
            return replace(rule, modifiers=(*rule.modifiers, silent("except", others[0]), *after))
        if is_corrected:
            return Description(
                Coordination("and", (modified(first, before), modified(others[0], after)))
            )
    if before and (outermost := _FORCES.get(before[-1].text)) in ("only", "not"):
        return _under(_Determiner(outermost), _of_coordination(core, before[:-1] + after))
    if core.conjunction == "or" and not any(described(each).force for each in core.conjuncts):
        whole = described(modified(Gap(), before))
        if whole.force:
            return replace(whole, head=core, modifiers=(*whole.modifiers, *after))
    conjuncts = [modified(first, before + after)]
    for other in others:
        stands_alone = described(other).force or described(other).is_name
        conjuncts.append(modified(other, after if stands_alone else before + after))
    return Description(Coordination(core.conjunction, tuple(conjuncts)))


def _possessor(modifier: Phrase) -> Phrase | None:
    head = head_of(modifier)
    return head.objects[0] if head and head.objects and head.word.form in ("'s", "'") else None


def _owned_by(possessor: Phrase, description: Description) -> Description:
    return replace(_under(_Determiner("the"), description), possessor=possessor)


def _with_determiners(description: Description) -> Description:
    """Read determiners from the left for as long as there are any. *Of* may come between two."""
    whole, taken = modified(description.head, description.modifiers), 0
    words = whole.words
    while taken < len(words) and not description.is_human:
        word, previous = words[taken], words[taken - 1].form if taken else ""
        if word.form in _POSSESSIVES and word.category.arity:
            owner = _POSSESSIVES[word.form]
            pronoun = Word(Atom("NP"), word.position, owner, owner, POSSESSIVE_TAG)
            description, taken = _owned_by(Head(pronoun), description), taken + 1
        elif (found := _leading(words[taken:])) and _determines(found, word, previous, description):
            description, taken = _under(found, description), taken + found.length
        else:
            break
        taken += taken < len(words) and words[taken].form == "of"
    if not taken:
        return description
    rest = without(whole, frozenset(words[:taken])) or Gap()
    core, modifiers = layers(rest)
    if isinstance(core, Coordination) or any(map(_possessor, modifiers)):  # "all of Kim's owls"
        inner = described(rest)
        description = replace(description, possessor=inner.possessor or description.possessor)
        core, modifiers = inner.head, list(inner.modifiers)
    return replace(description, head=core, modifiers=tuple(modifiers))


def _determines(found: _Determiner, word: Word, previous: str, so_far: Description) -> bool:
    """*All the* and *the three* are determiners twice over. But not *the most*, *a 1990 law*, the
    *more* of *more careful owls*, a year, the *one* of *Kim has one*, or a relative *that*."""
    if word.form == "that" and any(each.target.name == "S" for _, each in word.category.arguments):
        return False
    if found.force == "few" and word.form in ("little", "very") and so_far.noun:
        is_mass = not (so_far.force or so_far.noun.is_plural or so_far.noun.is_capitalised)
        if any(each.form == "little" for m in so_far.modifiers for each in m.words):
            return is_mass  # "little meat", but not "a little owl"
    if found.force in ("more", "fewer") and found.length == 1:
        degrees = (degree for each in so_far.modifiers for degree in layers(each)[1])
        return not so_far.force and all(degree.text != word.form for degree in degrees)
    if word is so_far.noun and (word.is_numeral or word.form == "one") and not previous:
        return any(lemma_of(each) == "of" for each in so_far.modifiers)
    if not so_far.force or found.force == "the" or previous == "of":
        return True
    if previous in _SINGULAR or found.number == 1:
        return False
    can_be_counted = not so_far.noun or so_far.noun.is_plural or so_far.noun.tag == "CD"
    return (found.number is not None and can_be_counted) or found.force in ("several", "many")


def _under(determiner: _Determiner, description: Description) -> Description:
    """The description with one more determiner, after any that it has."""
    force, number, _, limit = determiner
    if force == "also":
        return description
    if force == "not":
        return replace(description, is_negated=not description.is_negated)
    if force == "only":
        return replace(description, is_exclusive=True)
    if force.endswith("body"):
        force, description = force.removesuffix("body"), replace(description, is_human=True)
    description = replace(description, is_definite=description.is_definite or force == "the")
    if description.force in _UNDECIDED:
        return replace(description, force=force, number=number, limit=limit)
    if description.force == "no" and force == "number" and not description.is_definite:
        return replace(description, force="fewer than", number=number)  # "no two owls"
    # "All three" keeps the second number, but "two of the three" the first.
    return (
        replace(description, number=number or description.number)
        if description.force == "every"
        else description
    )


def _leading(words: Sequence[Word]) -> _Determiner | None:
    """The longest determiner that the words begin with."""
    forms = [word.form for word in words[: _LONGEST * _LONGEST_NUMERAL]]
    found, numbers, pattern, at = None, list[int](), list[str](), 0
    while at < len(forms) and len(pattern) < _LONGEST and forms[at] != "#":
        value, length = leading_number(forms[at : at + _LONGEST_NUMERAL]) or (None, 1)
        pattern.append(forms[at] if value is None else "#")
        numbers, at = numbers + ([] if value is None else [value]), at + length
        if entry := _FORCES.get(" ".join(forms[:at])) or _FORCES.get(" ".join(pattern)):
            force, _, stated = entry.partition(": ")
            given = iter(numbers if " ".join(pattern) in _FORCES else ())
            number, limit, *_ = [
                *(next(given) if each == "#" else int(each) for each in stated.split()),
                *given,
                None,
                None,
            ]
            found = _Determiner(force, number, at, limit)
        bound = _FORCES.get(" ".join([*forms[:at], "#"]))
        if bound in SHARES and (share := _leading(words[at:])) and share.force == "share":
            return share._replace(force=SHARES[bound], length=at + share.length)
    return found
