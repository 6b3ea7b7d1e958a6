"""The working tree, which each step of the conversion reshapes or annotates in place.

The steps tell one another what they have found through labels and function tags of their own:

    N           a noun phrase without its determiner
    THAN        "more than" before a number
    RANGE       "to 5" after a number
    LOOSE       an NP that modifies, with the comma that sets it off
    CLUSTERS    the later argument clusters of a coordination, each a CLUSTER

    -AMOUNT     the number after a currency sign or a month
    -BASE       the head of a phrase that a step has built
    -CLEFT      the relative clause of a cleft
    -CLUSTER    the start of the verb's own argument cluster
    -DETERMINER the determiner, which takes the N
    -ECHO       "so did we", where the first word takes an inverted clause
    -EXPLETIVE  an "it" that stands for an extraposed clause, which is -EXP
    -FRONTED    a complement that stands before the subject
    -GERUND     a verb phrase that becomes an NP, as a subject
    -ICH        an extraposed modifier
    -INNER      the "if" clause within "as if"
    -INVERTED   the auxiliary that opens a condition, as in "had we known"
    -NUMBERED   a noun and its number within a compound, as in "type 2 cells"
    -PASSIVE    a verb phrase that has lost its object to the subject
    -POSSESSIVE an NP that ends in "'s"
    -QUOTED     a quotation that is its verb's complement
    -RELATIVE   a relative clause with no pronoun
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto

from ccg_rnng.ccg.category import Atom, Category
from ccg_rnng.conversion.atoms import NP

NO_TAGS: frozenset[str] = frozenset()
# CCGbank dropped its quotes, so it has no category for them, and lambeq refuses LQU and RQU.
_QUOTES_AS_BRACKETS = {"LQU": "LRB", "RQU": "RRB"}


class UnconvertibleError(Exception):
    """A sentence has no derivation. The argument is the reason, as a status."""


class Role(Enum):
    HEAD = auto()
    COMPLEMENT = auto()
    ADJUNCT = auto()
    PUNCTUATION = auto()
    TOPIC = auto()  # a fronted NP, which takes the clause that lacks it
    SHARED = auto()  # a right-node-raised phrase, which fills the gap in each conjunct


class Phrase:
    """A phrase, a word, or an empty element, which has neither children nor a word.

    Most attributes keep the class's defaults, so that a phrase is cheap to make.
    """

    word = ""
    tag = ""
    """A word's part-of-speech tag. Its `label` may be changed, but this is what is written."""
    mark = ""
    """The kind of a punctuation mark, such as `,` or `LQU`."""
    tags = NO_TAGS
    """Function tags."""
    index = ""
    trace = ""
    """The kind of an empty element, such as `*T*`."""
    parent: Phrase
    """Kept only until the traces are resolved."""

    is_coordination = False
    role = Role.ADJUNCT
    head: Phrase | None = None
    category: Category = NP
    """What it would be as a complement or a root, leaving out any `gap`."""
    gap: Category | None = None
    """The category of a missing argument, which composition carries up."""
    filler: Phrase | None = None
    """The right-node-raised phrase that a gap stands for, and whose category it has."""
    binds_gap = False
    """Whether its gap ends here, as that of a relative clause does."""
    bound_gap: Category | None = None
    """The gap that does end here."""
    has_subject_control = False
    """Whether a clause's unspoken subject is the subject above it, as with "promise".

    It holds too for the pronoun of a relative clause that is extraposed from the subject.
    """

    def __init__(self, label: str, children: list[Phrase]) -> None:
        self.label = label
        self.children = children

    @property
    def head_word(self) -> Phrase:
        phrase = self
        while phrase.head:
            phrase = phrase.head
        return phrase

    @property
    def first_leaf(self) -> Phrase:
        phrase = self
        while phrase.children:
            phrase = phrase.children[0]
        return phrase

    @property
    def first_word(self) -> str:
        """In lower case."""
        return self.first_leaf.word.lower()

    @property
    def mark_category(self) -> Category:
        return Atom(_QUOTES_AS_BRACKETS.get(self.mark, self.mark))

    @property
    def complements(self) -> list[Phrase]:
        return [child for child in self.children if child.role is Role.COMPLEMENT]

    @property
    def sought(self) -> Category:
        """The category that a head asks for, which shows a gap that ends at this phrase."""
        return self.category / self.bound_gap if self.bound_gap else self.category

    def add_tag(self, tag: str) -> None:
        self.tags = self.tags | {tag}

    def group(self, start: int, end: int, label: str) -> Phrase:
        """Put some children under a new phrase, and return it."""
        phrase = Phrase(label, self.children[start:end])
        self.children[start:end] = [phrase]
        return phrase

    def detach(self) -> None:
        """Leave the tree, along with any phrases that are empty without this one."""
        self.parent.children.remove(self)
        if not self.parent.children and hasattr(self.parent, "parent"):
            self.parent.detach()

    def ancestors(self) -> Iterator[Phrase]:
        phrase = self
        while hasattr(phrase, "parent"):
            phrase = phrase.parent
            yield phrase

    def __repr__(self) -> str:
        inside = " ".join(map(repr, self.children)) or self.word or self.trace
        return f"({'-'.join([self.label, *sorted(self.tags)])} {inside})"
