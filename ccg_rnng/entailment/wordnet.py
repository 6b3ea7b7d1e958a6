"""What WordNet says of one word and another."""

from functools import cache
from typing import Any, Protocol

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.semantics.english.context import ADJECTIVE, ADVERB, NOUN, VERB

_PARTS_OF_SPEECH = {NOUN: "n", VERB: "v", ADJECTIVE: "a", ADVERB: "r"}
SENSES = 3
"""Of a word's senses only the commonest are tried: a dog is seldom a scoundrel."""


class Thesaurus(Protocol):
    """Lexical knowledge. Words are lemmas in lower case, with `_` between the words of one."""

    def implies(self, word: str, other: str, part_of_speech: str) -> bool:
        """Whether the other is a synonym or a hypernym."""

    def excludes(self, word: str, other: str, part_of_speech: str) -> bool:
        """Whether they are antonyms."""


@cache
def wordnet_thesaurus() -> Thesaurus:
    """The WordNet in NLTK's data folder."""
    from nltk.corpus import wordnet  # slow to import

    try:
        wordnet.ensure_loaded()
    except LookupError:
        raise CcgRnngError("to get WordNet, run: python -m nltk.downloader wordnet") from None
    return WordNet(wordnet)


class WordNet:
    """A thesaurus over NLTK's reader."""

    def __init__(self, reader: Any) -> None:
        self._wordnet = reader
        self._senses, self._implied = cache(self._look_up), cache(self._closure)

    def implies(self, word: str, other: str, part_of_speech: str) -> bool:
        return not self._implied(word, part_of_speech).isdisjoint(
            self._senses(other, part_of_speech)
        )

    def excludes(self, word: str, other: str, part_of_speech: str) -> bool:
        lemmas = (
            lemma
            for sense in self._senses(word, part_of_speech)[:SENSES]
            for lemma in sense.lemmas()
            if lemma.name() == word
        )
        return any(antonym.name() == other for lemma in lemmas for antonym in lemma.antonyms())

    def _look_up(self, word: str, part_of_speech: str) -> list[Any]:
        spellings = dict.fromkeys([word, word.replace("_", "-"), word.replace("-", "_")])
        tag = _PARTS_OF_SPEECH[part_of_speech]
        return [sense for each in spellings for sense in self._wordnet.synsets(each, tag)]

    def _closure(self, word: str, part_of_speech: str) -> set[Any]:
        found = self._senses(word, part_of_speech)[:SENSES]
        for sense in found:
            above = sense.hypernyms() + sense.instance_hypernyms()
            if sense.pos() == "s":  # an adjective's satellite implies its head: tiny, small
                above += sense.similar_tos()
            found += [each for each in above if each not in found]
        return set(found)
