"""A word as the grammar of meanings sees it, and the classes that it may belong to."""

import re
import tomllib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ccg_rnng.ccg.category import Category
from ccg_rnng.logic.notation import constant
from ccg_rnng.morphology import lemma_of, tag_of
from ccg_rnng.morphology.inflections import paradigms
from ccg_rnng.resources import GRAMMAR
from ccg_rnng.tree import Tree

_LISTS: dict[str, Any] = tomllib.loads((GRAMMAR / "english-words.toml").read_text("utf-8"))


def _split(words: str) -> list[str]:
    """An underscore joins the words of one entry."""
    return [word.replace("_", " ") for word in words.split()]


def listed(name: str) -> frozenset[str]:
    """The words of one class."""
    return frozenset(_split(_LISTS["classes"][name]))


def table(name: str) -> dict[str, str]:
    """Each word of a table, with the key under which it stands."""
    return {word: key for key, words in _LISTS[name].items() for word in _split(words)}


OPPOSITES = [(_split(one), _split(other)) for one, other in _LISTS["scales"]["opposites"]]
_AUXILIARIES = {"be", "have", "do", *table("modals")}
_VERB_FORMS = {"dcl", "b", "ng", "pt", "pss", "q", "inv", ""}
_TAKES_ONE_NOMINAL = re.compile(r"\(S\[dcl\].S\[dcl\]\).NP")


@dataclass(frozen=True, eq=False)
class Word:
    category: Category
    position: int
    """It orders the words of a whole text. A silent word has none, and so -1."""
    written: str = ""
    lemma: str = ""
    tag: str = ""
    begins_sentence: bool = False

    @staticmethod
    def of(leaf: Tree[Category], position: int, is_first: bool) -> "Word":
        lemma, tag = lemma_of(leaf, is_first).lower(), tag_of(leaf, is_first)
        return Word(leaf.label, position, leaf.word.replace("’", "'"), lemma, tag, is_first)

    @cached_property
    def form(self) -> str:
        return self.written.lower()

    @property
    def symbol(self) -> str:
        """Its predicate or constant."""
        return constant(self.lemma)

    @property
    def is_silent(self) -> bool:
        return not self.written

    @cached_property
    def feature(self) -> str:
        """That of the sentence that it heads, such as `dcl` or `pss`."""
        return feature_of(self.category)

    @cached_property
    def is_verb(self) -> bool:
        r"""Parsers give adverbs such categories as `(S[ng]\NP)/(S[ng]\NP)`, as verbs have."""
        if self.category.target.name != "S" or self.feature not in _VERB_FORMS:
            return False
        if self.inverts:
            return False
        if not any(result.is_modifier for result in results(self.category)):
            return True
        if _TAKES_ONE_NOMINAL.fullmatch(str(self.category)):
            return self.tag != "IN"
        return bool(self.feature) and (self.tag.startswith("VB") or self.lemma in _AUXILIARIES)

    @property
    def inverts(self) -> bool:
        """As *so* does in *so did Lee*."""
        return any(map(takes_inversion, results(self.category)))

    @property
    def is_numeral(self) -> bool:
        """Whether it begins with a figure."""
        return self.written[:1].isdigit()

    @property
    def is_plural(self) -> bool:
        return self.tag in ("NNS", "NNPS")

    @property
    def is_capitalised(self) -> bool:
        """As a name is. The first word of a sentence shows nothing, so there its tag decides."""
        if not self.begins_sentence:
            return self.written[:1].isupper()
        if self.tag == "NN" and self.written[0].isupper() and not self.category.arity:
            return self.form not in paradigms("noun").lemmas or not self.written.istitle()
        return self.tag in ("NNP", "NNPS") or any(sign.isupper() for sign in self.written[1:])


def feature_of(category: Category) -> str:
    return next((each for each in category.target.features if each != "X"), "")


def takes_inversion(category: Category) -> bool:
    r"""Whether it is `S[dcl]/S[inv]` or the like, which is a modifier in all but its feature."""
    return category.arity == 1 and str(category).endswith("/S[inv]") and category.target.name == "S"


def results(category: Category) -> list[Category]:
    """The category, then what is left of it after each argument is taken."""
    found = [category]
    while found[-1].arity:
        found.append(found[-1].result)  # type: ignore[attr-defined]
    return found
