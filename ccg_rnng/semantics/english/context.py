"""What is known at a point in a sentence, and what is learnt in the course of a text."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ccg_rnng.logic.formulas import (
    Entity,
    Formula,
    Variable,
    both,
    either,
    free_variables,
    negation,
)
from ccg_rnng.logic.terms import MAX_SYMBOLS, FormTooLarge
from ccg_rnng.semantics.english.phrases import Complement, Coordination, Head, Phrase
from ccg_rnng.semantics.english.words import Word, table

NOUN, VERB, ADJECTIVE, ADVERB = "noun", "verb", "adjective", "adverb"
_CONJUNCTIONS = table("conjunctions")


class Budget:
    """Coordination copies its arguments, so a form can double with each one."""

    def __init__(self) -> None:
        self._left = MAX_SYMBOLS

    def spend(self) -> None:
        self._left -= 1
        if self._left < 0:
            raise FormTooLarge(f"a logical form may have {MAX_SYMBOLS} symbols at most")


class Mention(NamedTuple):
    """A noun phrase, as far as it bears on anaphora."""

    position: int
    agreement: str
    """Its pronoun; `person` or `name` where that is all that is known; or empty."""
    noun: str = ""
    lemmas: frozenset[str] = frozenset()
    is_definite: bool = False
    subject: Entity | None = None
    """That of its clause, which it cannot stand for: *Kim saw her* is not about Kim twice."""
    objects: tuple[Entity, ...] = ()
    """Nor can a pronoun stand for these, which come before it in its clause."""
    may_be_person: bool = False
    """Whether *he* and *she* may stand for it, though no list of people has its words."""
    end: int = -1
    is_possessive: bool = False
    """Then it may stand for the subject after all, and does if they agree."""


class Use(NamedTuple):
    """A content word. Its form links the adjective *sliced* to the verb *slice*."""

    symbol: str
    part_of_speech: str
    form: str


@dataclass
class Discourse:
    # Clauses and noun phrases lie inside each other, so the whole grammar is given these two.
    truth: Callable[[Phrase, Context], Formula]
    quantified: Callable[[Phrase, Context, Scope], Formula]
    is_question: bool = False
    budget: Budget = field(default_factory=Budget)
    mentions: dict[Entity, Mention] = field(default_factory=dict)
    pronouns: dict[Variable, Mention] = field(default_factory=dict)
    unbound: set[str] = field(default_factory=set)
    """The pronouns that were left as constants."""
    uses: dict[Use, None] = field(default_factory=dict)
    compounds: dict[tuple[str, str], Formula] = field(default_factory=dict)
    """Pairs of words that a dictionary may have as one, by part of speech, as properties."""
    asked: list[Variable] = field(default_factory=list)
    """What the question words stand for."""
    presupposed: list[Formula] = field(default_factory=list)
    """What a speaker of the text takes for granted, such as that there is a king of France."""
    assumed: list[Formula] = field(default_factory=list)
    """What must hold for the text to be either true or false."""
    in_view: list[Formula] = field(default_factory=list)
    """What must hold if *an owl* is the one owl of a scene that another sentence describes too."""
    asides: list[Formula] | None = None
    """What the present sentence says by the way. A phrase that is no sentence keeps its own."""
    agentless: dict[str, None] = field(default_factory=dict)
    """The verbs that are passive with no *by*."""
    approximations: list[str] = field(default_factory=list)
    """The constructions for which the formula says less than the sentence does."""
    describes_scene: bool = False
    """Whether it says what is going on now, so that all its events are at one time and place."""
    is_in_scene: bool = False
    """Whether the present sentence does."""
    last_predicate: tuple[Head, tuple[Phrase, ...]] | None = None
    """With its adjuncts, for *Lee did too*."""
    nouns: list[Word] = field(default_factory=list)
    """For *a red one*."""

    @property
    def names(self) -> list[str]:
        return [each for each in self.mentions if isinstance(each, str)]

    @contextmanager
    def granting_nothing(self, if_so: bool = True) -> Iterator[None]:
        """For what rests on a supposition: *if Kim has a son, her son is tall* grants no son."""
        presupposed, assumed = len(self.presupposed), len(self.assumed)
        yield
        if if_so:
            del self.presupposed[presupposed:], self.assumed[assumed:]


@dataclass(frozen=True)
class Context:
    discourse: Discourse
    entities: Mapping[Phrase, Entity] = field(default_factory=dict)
    """What the noun phrases and gaps whose scope we are in stand for."""
    subject: Phrase | None = None
    objects: tuple[Entity, ...] = ()
    """Those of the subject's verb that have been quantified so far."""
    adjuncts: tuple[Phrase, ...] = ()
    """Modifiers on their way down to the verb, inside whose event they belong."""
    is_negated: bool = False
    """Whether a negation is about to be applied."""
    is_downward: bool = False
    """Whether *any* means *some* here, as it does under *not* and *if*."""
    follows_not: bool = False
    """Whether the negation to come is a *not*, after which *but* brings a correction."""
    is_progressive: bool = False
    """Whether the passive to come follows *being*."""
    is_predicative: bool = False
    """Whether the noun phrase to come follows *be*: Bo and Al are *Kim's owls* one at a time."""
    is_repeated: bool = False
    """Whether this is a verb phrase that stands in for one left out. It may not hold another."""

    def binding(self, phrase: Phrase, entity: Entity) -> Context:
        return replace(self, entities={**self.entities, phrase: entity})

    def negating(self) -> Context:
        return replace(self, is_negated=not self.is_negated, is_downward=True)

    def opaque(self, is_downward: bool = False) -> Context:
        """Under an operator that comes between a negation and the verb."""
        is_downward = self.is_downward or is_downward
        return replace(self, is_negated=False, follows_not=False, is_downward=is_downward)

    def embedded(self, is_downward: bool = False) -> Context:
        """For another clause, to which this one's adjuncts do not belong."""
        return replace(
            self.opaque(is_downward), adjuncts=(), is_predicative=False, is_progressive=False
        )

    def with_adjuncts(self, *adjuncts: Phrase) -> Context:
        return replace(self, adjuncts=adjuncts)

    def plus(self, *adjuncts: Phrase) -> Context:
        return self.with_adjuncts(*self.adjuncts, *adjuncts)

    def less(self, *adjuncts: Phrase) -> Context:
        return self.with_adjuncts(*[each for each in self.adjuncts if each not in adjuncts])

    @property
    def subject_entity(self) -> Entity | None:
        return self.entities.get(self.subject) if self.subject else None

    def truth(self, clause: Phrase) -> Formula:
        return self.discourse.truth(clause, self)

    def quantified(self, noun_phrase: Phrase, scope: Scope) -> Formula:
        return self.discourse.quantified(noun_phrase, self, scope)

    def said_of(self, complement: Complement, entity: Entity | None) -> Formula:
        """The complement with an entity in its first gap. An empty gap stands for something."""
        inner = self.binding(complement.gaps[0], entity) if complement.gaps and entity else self
        return inner.truth(complement.body)

    def projected(self, clause: Formula, around: Callable[[Formula], Formula]) -> Formula:
        """`around(clause)`, written so that a negation that is to come lands on the clause alone.

        *Kim did not leave because Lee sang* still says that Lee sang.
        """
        return negation(around(negation(clause))) if self.is_negated else around(clause)

    def with_aside(self, aside: Formula, clause: Formula) -> Formula:
        """*Kim, who is a doctor* says that she is one, whatever operator it is under."""
        if self.discourse.asides is None or free_variables(aside):
            return self.projected(clause, lambda clause: both(aside, clause))
        self.discourse.asides.append(aside)
        return clause

    def use(self, word: Word, part_of_speech: str) -> str:
        self.discourse.uses[Use(word.symbol, part_of_speech, word.form)] = None
        return word.symbol


Scope = Callable[[Entity, Context], Formula]
"""What is said of a noun phrase, given what it stands for."""


def connected(
    whole: Coordination, context: Context, meaning: Callable[[Phrase, Context], Formula]
) -> Formula:
    """A coordination of any kind, given the `meaning` of a conjunct."""
    kind, conjuncts = _CONJUNCTIONS.get(whole.conjunction, "and"), whole.conjuncts
    if kind == "or" or (kind == "nor" and context.is_negated):
        # "Either Kim has no son or her son is tall"
        with context.discourse.granting_nothing(
            kind == "or" and meaning is context.discourse.truth
        ):
            return either(*[meaning(each, context) for each in conjuncts])
    if whole.conjunction == "but" and context.follows_not and context.is_negated:
        *denied, correction = conjuncts  # "not an owl but a mouse"
        return either(
            *[meaning(each, context) for each in denied],
            negation(meaning(correction, context.opaque())),
        )
    context = context.opaque()

    def said(conjunct: Phrase) -> Formula:
        if conjunct is conjuncts[-1]:
            is_denied = kind in ("nor", "and not")
        else:  # "Kim did not sing, nor did Lee" has its first negation already
            is_denied = kind == "nor" and all(word.lemma != "not" for word in conjunct.words)
        return (
            negation(meaning(conjunct, context.negating()))
            if is_denied
            else meaning(conjunct, context)
        )

    return both(*[said(each) for each in conjuncts])
