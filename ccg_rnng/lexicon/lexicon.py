"""Words with their categories and meanings."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import islice
from os import PathLike
from typing import Any

from ccg_rnng.ccg.audit import best_rule_set
from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.rules import RuleSet, as_rule_set
from ccg_rnng.ccg.sources import load_source
from ccg_rnng.ccg.variables import LETTER, replaced, with_variables
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.lexicon.cky import Chart
from ccg_rnng.lexicon.combinations import Phrases
from ccg_rnng.lexicon.derivations import Derivations
from ccg_rnng.lexicon.limits import MAX_STEPS
from ccg_rnng.lexicon.nltk_notation import Entry, LexiconFile, escape_word
from ccg_rnng.logic.notation import read_meaning
from ccg_rnng.semantics.templates import Templates
from ccg_rnng.tree import NO_NOTES, Tree

_SUGGESTIONS, _WORDS_TO_SUGGEST = 3, 5000  # comparing spellings is slow

Written = str | Category | tuple[str | Category, Any]
"""A category, or a category and its meaning: as a pair, or as `NP {kim}`."""
Start = str | Category | Sequence[str | Category]


class Lexicon(Mapping[str, list[Entry]]):
    r"""Each word's entries, the `starts` that a sentence may be, and the default `rules`.

    In Python, give a word one category, a pair of category and meaning, or a list of these.

    >>> lexicon = Lexicon({"owls": "NP", "hunt": [r"S\NP", (r"S\NP/NP", r"\y x.hunt(x,y)")]})
    >>> print(*lexicon.derive("owls hunt", "basic"))
    (S (NP owls) (S\NP hunt))
    >>> print(lexicon)
    :- S, NP
    owls => NP
    hunt => S\NP
    hunt => (S\NP)/NP {\y x.hunt(x,y)}
    """

    def __init__(
        self,
        entries: Mapping[str, Written | list[Written] | list[Entry]],
        start: Start = "S",
        rules: RuleSet | str = "nltk",
        primitives: Iterable[str] = (),
        phrases: Phrases = None,
    ) -> None:
        self.starts, self.rules, self._phrases = _starts(start), as_rule_set(rules), phrases
        listed: defaultdict[str, list[Entry]] = defaultdict(list)
        for word, given in entries.items():
            listed[_composed(word)] += map(_entry, given if isinstance(given, list) else [given])
        categories = dict.fromkeys(entry.category for each in listed.values() for entry in each)
        atoms = (atom for category in categories for atom in with_variables(category).atoms)
        names = [self.starts[0].target.name, *primitives]
        names += (atom.name for atom in atoms if not atom.is_variable)
        self.primitives = tuple(dict.fromkeys(names))
        letters = frozenset(filter(LETTER.fullmatch, self.primitives))
        self._general = {category: with_variables(category, letters) for category in categories}
        if letters:  # X is then an atom, so a variable can be written only as var
            for each in listed.values():
                each[:] = (Entry(self._general[category], meaning) for category, meaning in each)
        self._families: dict[Category, Category] = {}
        self._entries = {word: list(dict.fromkeys(each)) for word, each in listed.items() if each}

    @classmethod
    def parse(cls, text: str) -> Lexicon:
        """Read NLTK's notation. The first primitive is the category of a sentence."""
        read = LexiconFile(text)
        if not read.entries:
            raise CcgRnngError("this lexicon has no words: an entry looks like 'owls => NP'")
        names = [primitive.target.name for primitive in read.primitives]
        lexicon = cls(read.entries, read.primitives[0] if names else "S", primitives=names)
        lexicon._families = {name: entry.category for name, entry in read.families.items()}
        return lexicon

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Lexicon:
        """Read a UTF-8 file in NLTK's notation."""
        return load_source(path, cls.parse)

    @classmethod
    def from_treebank(cls, trees: Iterable[Tree[Category]], min_count: int = 1) -> Lexicon:
        """Each word with the entries that it has `min_count` times or more, commonest first.

        A sentence may be whatever a tree is, and a phrase only what a node is, which keeps long
        sentences within reach. It uses the bundled rules that fit best.
        """
        trees = [tree for tree in trees if not tree.failure]
        if not trees or not all(isinstance(tree.label, Category) for tree in trees):
            raise CcgRnngError("a lexicon can be read only off CCG derivations")
        leaves = (leaf for tree in trees for leaf in tree.leaves)
        counts = Counter((leaf.word, leaf.label, leaf.notes.get("meaning")) for leaf in leaves)
        entries: defaultdict[str, list[Entry]] = defaultdict(list)
        for (word, category, meaning), count in counts.most_common():
            if count >= min_count:
                entries[word].append(Entry(category, meaning))
        rules = best_rule_set(trees)
        roots = (
            tree.label if rules.follows_nltk else tree.label.without_features() for tree in trees
        )
        starts = [root for root, _ in Counter(roots).most_common()]
        labels = frozenset(node.label for tree in trees for node in tree.postorder())
        return cls(entries, starts, rules, phrases=labels)

    def derive(
        self,
        words: str | Sequence[str],
        rules: RuleSet | str | None = None,
        *,
        start: Start | None = None,
        templates: Templates | str | PathLike[str] | None = None,
        max_steps: int = MAX_STEPS,
    ) -> Derivations:
        """Every derivation of the words, or of a text that spaces divide into words.

        `templates` give a meaning to words with none. They and `rules` may be a name or a path.
        """
        words = words.split() if isinstance(words, str) else list(words)
        if not all(isinstance(word, str) for word in words):
            raise TypeError("derive takes one sentence: a text, or a list of its words")
        leaves = [
            [
                (Tree(category, (), word, {"meaning": meaning} if meaning else NO_NOTES), general)
                for category, meaning in self._entries.get(_composed(word), ())
                for general in [self._general.get(category, category)]
            ]
            for word in words
        ]
        unknown = dict.fromkeys(
            word for word, found in zip(words, leaves, strict=True) if not found
        )
        rule_set = as_rule_set(rules or self.rules)
        chart = Chart([] if unknown else leaves, rule_set, self._phrases, max_steps)
        return Derivations(
            chart,
            [replaced(each, self._families) for each in _starts(start)] if start else self.starts,
            Templates.load(templates) if isinstance(templates, str | PathLike) else templates,
            lambda: self._lacking(list(unknown)),
        )

    def _lacking(self, unknown: list[str]) -> str | None:
        if not unknown:
            return None
        text = f"the lexicon has no {', '.join(map(repr, unknown))}"
        close = dict.fromkeys(word for each in unknown[:_SUGGESTIONS] for word in self._like(each))
        return f"{text} (it has {', '.join(map(repr, close))})" if close else text

    def _like(self, unknown: str) -> list[str]:
        """The word that was probably meant, if there is one."""
        alike = [word for word in self if word.casefold() == unknown.casefold()]
        return alike[:1] or get_close_matches(unknown, islice(self, _WORDS_TO_SUGGEST), 1, 0.75)

    def __getitem__(self, word: str) -> list[Entry]:
        return list(self._entries[_composed(word)])

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __str__(self) -> str:
        """The notation that `parse` reads, which has no place for rules or a second start."""
        names = [str(self.starts[0]), *(name for name in self.primitives[1:] if name[0].isalpha())]
        lines = (f"{escape_word(word)} => {entry}" for word in self for entry in self[word])
        return "\n".join([f":- {', '.join(names)}", *lines])

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self):,} words>"


def _composed(word: str) -> str:
    """Editors differ in whether é is one character or two."""
    return unicodedata.normalize("NFC", word)


def _category(written: str | Category) -> Category:
    return written if isinstance(written, Category) else Category.parse(written)


def _starts(start: Start) -> list[Category]:
    return list(map(_category, [start] if isinstance(start, str | Category) else start))


def _entry(written: Written) -> Entry:
    if isinstance(written, str) and (braced := re.fullmatch(r"([^{}]*)\{(.*)\}\s*", written)):
        written = braced[1], braced[2]
    category, meaning = written if isinstance(written, tuple) else (written, None)
    if meaning is not None:
        if not isinstance(meaning, str):
            from ccg_rnng.semantics.nltk_objects import meaning_from_nltk  # NLTK is slow to import

            meaning = meaning_from_nltk(meaning)
        read_meaning(meaning)
    return Entry(_category(category), meaning)
