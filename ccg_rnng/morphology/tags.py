"""Penn tags for the words of a derivation that has none."""

import re
from functools import lru_cache
from typing import Any

from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.features import without
from ccg_rnng.morphology.inflections import paradigms
from ccg_rnng.tree import Tree

NOT_GIVEN = ("", "XX", "_", "*")
"""What parsers write for want of a tag or a lemma."""
BE = {
    **{"am": "VBP", "are": "VBP", "is": "VBZ", "was": "VBD", "were": "VBD"},
    **{"been": "VBN", "being": "VBG"},
}
_MODALS = {"can", "could", "may", "might", "must", "shall", "should", "will", "would", "ca", "wo"}
_PRONOUNS = {"i", "you", "he", "she", "it", "we", "they", "me", "him", "her", "us", "them"}
# The first pattern that matches a whole category gives its Penn tag.
_TAGS = {
    r"conj": "CC",
    r"NP\[thr\]": "EX",
    r"NP?(\[\w+\])?": "NN",
    r"NP(\[nb\])?/N": "DT",
    r"\(NP(\[nb\])?/N\)\\NP": "POS",
    r"N/N|NP/NP|\(*S\[adj\].*": "JJ",
    r"\(NP?\\NP?\)/\(S\[dcl\].NP\)": "WDT",
    r"\(*S\[wq\].*": "WP",
    r"\(S\[to\]\\NP\)/.*": "TO",
    r"\(?(PP|\(NP?\\NP?\)|\(S.S\)|\(\(S\\NP\).\(S\\NP\)\))/(NP|S.*)": "IN",
    r"\(*S\[ng\].*": "VBG",
    r"\(*S\[(pss|pt)\].*": "VBN",
    r"\(*S\[b\].*": "VB",
    r"\(*S(\[\w+\].*|\\NP.*)": "VBP",
}


def tag_of(leaf: Tree[Any], is_first: bool = False) -> str:
    """The tag that a leaf was given, or else a guess. A constituency tree's is its label."""
    if not isinstance(leaf.label, Category):
        return str(leaf.label)
    given = str(leaf.notes.get("tag", ""))
    is_placeholder = given == "POS" and leaf.word.lower() not in ("'s", "’s", "'", "’")
    return guess_tag(leaf, is_first) if given in NOT_GIVEN or is_placeholder else given


def guess_tag(leaf: Tree[Category], is_first: bool) -> str:
    """The category gives the part of speech, and the word's form the inflection."""
    word, tag = leaf.word.lower(), _tag_by_category(leaf.label)
    if word in (",", ".", ":", ";", "?", "!"):
        return {";": ":", "?": ".", "!": "."}.get(word, word)
    if tag in ("NN", "JJ") and word[0].isdigit():
        return "CD"
    if tag == "NN":
        return _noun_tag(leaf.word, is_first)
    if tag == "JJ" and word not in paradigms("adj").lemmas:
        return form.tag if (form := paradigms("adj").forms.get(word)) else tag
    return _finite_tag(word) if tag == "VBP" else tag


def _noun_tag(written: str, is_first: bool) -> str:
    word, nouns = written.lower(), paradigms("noun")
    if word in _PRONOUNS:
        return "PRP"
    form = nouns.forms.get(word)
    is_plural = word == "people" or (form is not None and form.lemma != word)
    if written[0].isupper() and (not is_first or written in nouns.lemmas or not is_plural):
        return "NNP"
    is_new_plural = form is None and word not in nouns.lemmas and re.search("[^isu]s$", word)
    return "NNS" if is_plural or is_new_plural else "NN"


def _finite_tag(word: str) -> str:
    if word in _MODALS:
        return "MD"
    if word in BE:
        return BE[word]
    verbs = paradigms("verb")
    if form := verbs.forms.get(word):
        return "VBP" if form.lemma == word else "VBZ" if form.tag == "VBZ" else "VBD"
    if word in verbs.lemmas:
        return "VBP"
    return "VBZ" if word.endswith("s") else "VBD" if word.endswith("ed") else "VBP"


@lru_cache(maxsize=1 << 12)
def _tag_by_category(category: Category) -> str:
    category = without(category, frozenset({"X"}))
    if category.is_modifier and str(category.target) in ("S", "S[adj]"):
        return "RB"
    return next((tag for shape, tag in _TAGS.items() if re.fullmatch(shape, str(category))), "RB")
