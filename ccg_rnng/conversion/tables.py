"""The head rules, label mappings and word lists of `grammar/conversion/`."""

import re
import tomllib
from functools import lru_cache
from typing import Any

from ccg_rnng.ccg.category import Category
from ccg_rnng.resources import GRAMMAR


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((GRAMMAR / "conversion" / f"{name}.toml").read_text(encoding="utf-8"))


def _sets(table: dict[str, list[str]]) -> dict[str, frozenset[str]]:
    return {name: frozenset(members) for name, members in table.items()}


_LABELS = _load("labels")
_CLASSES = _sets(_LABELS["classes"])

DROPPED = frozenset(_LABELS["dropped"])
COMPLEMENT_TAGS = frozenset(_LABELS["complement_tags"])
ADJUNCT_TAGS = frozenset(_LABELS["adjunct_tags"])
ALIASES: dict[str, str] = _LABELS["aliases"]
TAG_ALIASES: dict[str, str] = _LABELS["tag_aliases"]
MISSING_TAGS: dict[str, str] = _LABELS["missing_tags"]
COMPLEMENTS = _sets(_LABELS["complements"])
CATEGORIES = {label: Category.parse(text) for label, text in _LABELS["categories"].items()}
FEATURES: dict[str, str] = _LABELS["features"]
PUNCTUATION: dict[str, str] = _LABELS["punctuation"]
MARKS: dict[str, str] = _LABELS["marks"]
WORDS = _sets(_LABELS["words"])
TAGS = frozenset([*_LABELS["tags"].split(), *PUNCTUATION, "#"])
PHRASES = frozenset([*_LABELS["phrases"].split(), *ALIASES])
FUNCTION_TAGS = COMPLEMENT_TAGS | ADJUNCT_TAGS | frozenset(_LABELS["other_tags"])

VERBS, NOUNS, PREPOSITIONS = _CLASSES["verb"], _CLASSES["noun"], _CLASSES["preposition"]
DETERMINERS, PRONOUNS = _CLASSES["determiner"], _CLASSES["pronoun"]
CONJUNCTIONS, CLAUSES, WH = _CLASSES["conjunction"], _CLASSES["clause"], _CLASSES["wh"]
ASIDES, FINITE, RELATIVE_PRONOUNS = _CLASSES["aside"], _CLASSES["finite"], _CLASSES["relative"]


def _head_rule(entry: str) -> tuple[bool, frozenset[str]]:
    side, *names = entry.split()
    return side == "right", frozenset().union(*(_CLASSES.get(name, {name}) for name in names))


HEAD_RULES = {label: [*map(_head_rule, entries)] for label, entries in _load("heads").items()}
"""For each parent, whether to search from the right and for which labels, in order of priority."""


@lru_cache(maxsize=1 << 14)
def stem(verb: str) -> str:
    """What the regular forms of a verb have in common.

    >>> {stem(verb) for verb in ("rely", "relies", "relied", "Relying")}
    {'reli'}
    """
    bare = re.sub(r"(?<=..)(ing|ed|es|(?<!s)s|e)$", "", verb.lower())
    return re.sub(r"(.)\1$", r"\1", re.sub("y$", "i", bare)).removesuffix("e")


PREPOSITION_WEIGHTS: dict[str, dict[str, float]] = _load("prepositions")
