"""Decide which prepositional phrases are complements, where no function tag says.

The Penn Treebank marks a verb's complements `-CLR`, but many treebanks and all parsers leave that
out. A logistic regression, which `examples/english/learn_prepositions.py` fits to MASC, stands in.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ccg_rnng.conversion.phrase import Phrase
from ccg_rnng.conversion.tables import NOUNS, PREPOSITION_WEIGHTS, VERBS, stem

# The log odds above which a word selects the phrase. They were chosen on GENIA's even-numbered
# sentences, whose gold has more complements than MASC marks.
_THRESHOLDS = {"verb": -1.3, "adjective": -1.0, "noun": 0.5}


class Site(NamedTuple):
    """A prepositional phrase, and a word that may select it."""

    kind: str
    """`verb`, `adjective` or `noun`."""
    phrase: Phrase
    verb_phrase: Phrase
    host: Phrase
    """The phrase that the word heads."""
    word: Phrase

    @property
    def pair(self) -> tuple[str, str]:
        return self.phrase.first_word, stem(self.word.word)

    @property
    def features(self) -> list[str]:
        preposition, word = self.pair
        features = ["", f"word={word}"]
        if noun := _noun(self.phrase.children[-1]):
            features += [f"object={stem(noun.word)}", f"object tag={noun.tag}"]
        if self.kind == "verb":
            before = self.host.children[: self.host.children.index(self.phrase)]
            last = next(each for each in reversed(before) if each.label not in ("ADVP", "RB"))
            after = "verb" if last is self.word else last.mark or last.label
            voice = "passive" if "PASSIVE" in self.host.tags else "active"
            shared = [f"after={after}", f"{voice} after={after}"]
            features += [*shared, f"word={word} after={after}"]
        elif verb := _verb(self.verb_phrase):
            shared = [f"tag={self.word.tag}"]
            features += [f"verb={stem(verb.word)}"]
        else:
            shared = []
        return ["bias", *shared, *(f"{preposition} {each}".strip() for each in features)]

    @property
    def is_selected(self) -> bool:
        weights = PREPOSITION_WEIGHTS[self.kind]
        return sum(weights.get(each, 0.0) for each in self.features) > _THRESHOLDS[self.kind]


def label_prepositions(root: Phrase) -> None:
    """Tag a verb's complements, and move a PP into an object or out of an adjective's phrase."""
    for site in list(sites(root)):
        phrase, outer, inner = site.phrase, site.verb_phrase.children, site.host.children
        if any(tag[0] != "=" or site.kind != "verb" for tag in phrase.tags):
            continue
        if site.kind == "verb" and phrase in outer and site.is_selected:
            phrase.add_tag("CLR")
        elif site.kind == "adjective" and phrase is inner[-1] and not site.is_selected:
            outer.insert(outer.index(site.host) + 1, inner.pop())
            phrase.add_tag("ADV")
        elif site.kind == "noun" and phrase in outer and site.is_selected:
            at = outer.index(site.host)
            site.verb_phrase.group(at, at + 2, "NP").tags = site.host.tags


def sites(phrase: Phrase) -> Iterator[Site]:
    if phrase.label == "VP" and (verb := _verb(phrase)):
        after = phrase.children[phrase.children.index(verb) + 1 :]
        for child, following in zip(after, [*after[1:], None], strict=False):
            if _is_plain(child):
                yield Site("verb", child, phrase, phrase, verb)
            elif child.label in ("ADJP", "NP") and child.children:
                yield from _site_of_complement(child, following, phrase)
    for child in phrase.children:
        if child.children:
            yield from sites(child)


def _site_of_complement(
    host: Phrase, following: Phrase | None, verb_phrase: Phrase
) -> Iterator[Site]:
    """The first PP after an object or a predicate adjective, whether inside it or beside it."""
    *words, last = host.children
    if not _is_plain(last):
        words, last = host.children, following or host
    if not words or not _is_plain(last) or host.tags - {"PRD"}:
        return
    word = words[-1]
    if len(words) == 1 and word.label == host.label and word.children:
        word = word.children[-1]
    if host.label == "NP" and word.tag in NOUNS:
        yield Site("noun", last, verb_phrase, host, word)
    elif host.label == "ADJP" and word.tag.startswith(("JJ", "VB")):
        yield Site("adjective", last, verb_phrase, host, word)


def _is_plain(phrase: Phrase) -> bool:
    """Whether it is a PP that has its object."""
    children = phrase.children
    return (
        phrase.label == "PP"
        and len(children) > 1
        and not phrase.first_leaf.mark
        and not children[-1].trace
    )


def _verb(phrase: Phrase) -> Phrase | None:
    return next((child for child in reversed(phrase.children) if child.label in VERBS), None)


def _noun(phrase: Phrase) -> Phrase | None:
    while phrase.children and phrase.children[0].label == "NP" and phrase.children[-1].children:
        phrase = phrase.children[0]
    return next((child for child in reversed(phrase.children) if child.word), None)
