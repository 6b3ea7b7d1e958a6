"""A word's lemma, given its part of speech."""

import re
from functools import lru_cache
from typing import Any

from ccg_rnng.ccg.category import Category
from ccg_rnng.morphology.inflections import TAGS, paradigms
from ccg_rnng.morphology.tags import BE, NOT_GIVEN, guess_tag, tag_of
from ccg_rnng.tree import Tree

_CLITICS = {"'m": "be", "'re": "be", "'ve": "have", "'ll": "will", "n't": "not", "'em": "them"}
_VERBS = {
    **dict.fromkeys([*BE, "'s", "ai"], "be"),
    **{"'d": "would", "ca": "can", "wo": "will", "sha": "shall", "gon": "go", "wan": "want"},
}
# These are words in their own right, and most is no synonym of much.
_UNCOMPARED = {"more", "most", "less", "least", "fewer", "fewest", "further"}
_PARTS_OF_SPEECH = {tag: name for name, tags in TAGS.items() for tag in tags}
_REGULAR = {"noun": ("s", "men"), "verb": ("s", "ed", "ing"), "adj": ("er", "est"), "adv": ()}
_TAKES_PARTICIPLE = re.compile(r".*/\(S\[pt\]")
_MAIN_VERB = re.compile(r"\(*S\[(dcl|b|ng|pt|pss)\]\\NP")


def lemma_of(leaf: Tree[Any], is_first: bool = False) -> str:
    """The lemma that a leaf was given, or else one from its word, tag and category.

    `is_first` says that it begins its sentence, where a capital need not mean a name.
    """
    if (given := leaf.notes.get("lemma", "")) not in NOT_GIVEN:
        return str(given)
    tag, category = tag_of(leaf, is_first), str(leaf.label)
    if not isinstance(leaf.label, Category):
        return lemmatize(leaf.word, tag)
    if leaf.word.lower() in ("'s", "’s", "'d", "’d") and _TAKES_PARTICIPLE.match(category):
        return "have"
    if not tag.startswith(("VB", "MD")) and _MAIN_VERB.match(category):
        tag = guess_tag(leaf, is_first)  # where tagger and parser differ, follow the parse
    elif tag == "NNPS" and is_first and guess_tag(leaf, is_first) == "NNS":
        tag = "NNS"
    return lemmatize(leaf.word, tag)


@lru_cache(maxsize=1 << 14)
def lemmatize(word: str, tag: str) -> str:
    """The dictionary form, in lower case, of a word with this Penn tag.

    >>> lemmatize("leaves", "NNS"), lemmatize("leaves", "VBZ"), lemmatize("left", "JJ")
    ('leaf', 'leave', 'left')
    """
    word = word.lower().replace("’", "'")
    if word in _CLITICS:
        return _CLITICS[word]
    if (word, tag) == ("'d", "VBD"):
        return "have"
    if word in _VERBS and tag.startswith(("VB", "MD")):
        return _VERBS[word]
    if tag == "NNPS":  # Swedes are each a Swede, but Wales is no wale
        names = paradigms("noun")
        form = None if word.title() in names.lemmas else names.forms.get(word.title())
        return form.lemma.lower() if form else word
    if tag in ("VB", "VBP"):
        return word if word in paradigms("verb").lemmas else _uninflected(word, "verb")
    if tag == "NNS" and word == "people":
        return "person"
    if tag in _PARTS_OF_SPEECH and word not in _UNCOMPARED:
        return _uninflected(word, _PARTS_OF_SPEECH[tag])
    return word


def _uninflected(word: str, part_of_speech: str) -> str:
    known = paradigms(part_of_speech)
    if form := known.forms.get(word) or known.forms.get(word.title()):
        return form.lemma.lower()
    if word in known.lemmas:
        return word
    start, hyphen, last = word.rpartition("-")
    if hyphen:
        return start + hyphen + _uninflected(last, part_of_speech)
    is_regular = word.isalpha() and word.endswith(_REGULAR[part_of_speech])
    return known.by_analogy(word) if is_regular else word
