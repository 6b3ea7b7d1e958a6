"""What a derivation says applies to what: the quasi-logical form of Alshawi (1992).

Derivations that differ only by composition and type raising give the same phrases. Phrases are
told apart by identity, so that one which stands in two places is one thing, quantified once.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ccg_rnng.ccg.category import Atom
from ccg_rnng.semantics.english.words import Word


class Phrase:
    @property
    def parts(self) -> tuple[Phrase, ...]:
        return ()

    @cached_property
    def words(self) -> tuple[Word, ...]:
        """Those that are pronounced, in order."""
        words = {word for part in self.parts for word in part.words}
        if isinstance(self, Head) and not self.word.is_silent:
            words.add(self.word)
        if isinstance(self, Coordination):
            words.update(self.coordinators)
        return tuple(sorted(words, key=lambda word: word.position))

    @property
    def start(self) -> int:
        return self.words[0].position if self.words else -1

    @property
    def text(self) -> str:
        return " ".join(word.form for word in self.words)


class Gap(Phrase):
    """A missing argument, such as an infinitive's subject or a relative clause's object."""


class Complement(NamedTuple):
    """A clause or a verb phrase, as an argument."""

    feature: str
    gaps: tuple[Phrase, ...]
    """In the order that they would have been taken, so a subject is last."""
    body: Phrase


@dataclass(frozen=True, eq=False)
class Head(Phrase):
    word: Word
    objects: tuple[Phrase, ...] = ()
    complements: tuple[Complement, ...] = ()
    subject: Phrase | None = None

    @property
    def parts(self) -> tuple[Phrase, ...]:
        return *self.shared, *self.objects, *(each.body for each in self.complements)

    @property
    def shared(self) -> tuple[Phrase, ...]:
        return (self.subject,) if self.subject else ()


@dataclass(frozen=True, eq=False)
class Modified(Phrase):
    """A determiner counts as a modifier, and so does a prepositional complement."""

    host: Phrase
    modifier: Phrase
    shared: tuple[Phrase, ...] = ()
    """The host's subject, if the modifier is of its verb phrase and so lies in its scope."""

    @property
    def parts(self) -> tuple[Phrase, ...]:
        return self.host, self.modifier


@dataclass(frozen=True, eq=False)
class Coordination(Phrase):
    conjunction: str
    """Empty if there is only a comma."""
    conjuncts: tuple[Phrase, ...]
    shared: tuple[Phrase, ...] = ()
    """The noun phrases that all the conjuncts take as arguments."""
    coordinators: tuple[Word, ...] = ()

    @property
    def parts(self) -> tuple[Phrase, ...]:
        return self.conjuncts


def silent(lemma: str, *objects: Phrase) -> Head:
    """A word that is understood, such as the *at* of *where*. With no lemma, it is apposition."""
    return Head(Word(Atom("PP"), -1, lemma=lemma), objects)


def layers(phrase: Phrase) -> tuple[Phrase, list[Phrase]]:
    """What is modified, and its modifiers from the inside out."""
    modifiers = []
    while isinstance(phrase, Modified):
        modifiers.append(phrase.modifier)
        phrase = phrase.host
    return phrase, modifiers[::-1]


def modified(host: Phrase, modifiers: Iterable[Phrase]) -> Phrase:
    for modifier in modifiers:
        host = Modified(host, modifier)
    return host


def head_of(phrase: Phrase) -> Head | None:
    core, _ = layers(phrase)
    return core if isinstance(core, Head) else None


def lemma_of(phrase: Phrase) -> str:
    """Of its head. A gap, a coordination and a silent word have none."""
    head = head_of(phrase)
    return head.word.lemma if head else ""


def in_order(phrases: Iterable[Phrase]) -> list[Phrase]:
    return sorted(phrases, key=lambda phrase: phrase.start)


def without(phrase: Phrase, taken: frozenset[Word]) -> Phrase | None:
    """The phrase less some of its first words. If its head goes, what comes next takes over."""
    if taken.isdisjoint(phrase.words):
        return phrase
    core, modifiers = layers(phrase)
    rest = [kept for each in modifiers if (kept := without(each, taken))]
    if isinstance(core, Head) and core.word not in taken:
        return modified(core, rest)
    if inside := [kept for each in core.parts if (kept := without(each, taken)) and kept.words]:
        return modified(inside[0], inside[1:] + rest)
    if not rest:
        return None
    following, *others = in_order(rest)
    if following in modifiers and isinstance(core, Head) and not core.word.category.arity:
        return modified(Gap(), rest)  # "some in the barn", "nobody famous"
    return modified(following, others)
