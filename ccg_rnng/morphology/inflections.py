"""The inflected forms of English words, from LemmInflect's table."""

import csv
import gzip
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from importlib.metadata import distribution
from os.path import commonprefix
from typing import NamedTuple

# A row is a lemma, its part of speech, and its forms for these tags, with `/` between variants.
_TABLE = "lemminflect/resources/infl_lu.csv.gz"
TAGS = {
    "noun": ("NNS",),
    "verb": ("VBD", "VBN", "VBG", "VBZ"),
    "adj": ("JJR", "JJS"),
    "adv": ("RBR", "RBS"),
}
# Of two lemmas with a form in common the shorter is the likelier (put, putt), but for these.
_LIKELIER = {
    *("axis", "bathe", "bode", "calorie", "cookie", "distill", "dose", "economics", "fulfill"),
    *("hippie", "install", "instill", "junkie", "means", "medium", "news", "odds", "pale"),
    *("physics", "pixie", "politics", "premiere", "route", "species", "tinge", "yuppie"),
}


class Form(NamedTuple):
    lemma: str
    tag: str


class Paradigms:
    """The `lemmas` of one part of speech, and what each of their inflected `forms` is."""

    def __init__(self, rows: Iterable[Sequence[str]], tags: Sequence[str]) -> None:
        self.lemmas: set[str] = set()
        self.forms: dict[str, Form] = {}
        for lemma, *columns in sorted(rows, key=lambda row: (row[0] not in _LIKELIER, len(row[0]))):
            self.lemmas.add(lemma)
            for tag, variants in zip(tags, columns, strict=True):
                for form in filter(None, variants.split("/")):
                    self.forms.setdefault(form, Form(lemma, tag))

    def by_analogy(self, word: str) -> str:
        """A new form's lemma, made as for most of the known forms that share its longest ending.

        >>> paradigms("verb").by_analogy("blogged"), paradigms("verb").by_analogy("skyping")
        ('blog', 'skype')
        """
        for length in range(min(len(word) - 1, 8), 0, -1):
            ending = word[::-1][:length]
            start, stop = (bisect_left(self._backwards, each) for each in (ending, ending + "~"))
            edits = Counter(self._edit(form[::-1]) for form in self._backwards[start:stop])
            for (cut, added), _ in edits.most_common():
                if 0 < cut < length:
                    return word[:-cut] + added
        return word

    @cached_property
    def _backwards(self) -> list[str]:
        return sorted(form[::-1] for form in self.forms if form.islower())

    def _edit(self, form: str) -> tuple[int, str]:
        """How many letters to cut from the form, and what to add then."""
        lemma = self.forms[form].lemma
        shared = len(commonprefix([form, lemma]))  # noqa: RUF071
        return len(form) - shared, lemma[shared:]


@cache
def paradigms(part_of_speech: str) -> Paradigms:
    return Paradigms(_rows()[part_of_speech], TAGS[part_of_speech])


@cache
def _rows() -> dict[str, list[list[str]]]:
    """Importing the package would import spaCy, wherever that is installed, and add to its API."""
    rows = defaultdict(list)
    path = str(distribution("lemminflect").locate_file(_TABLE))
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for lemma, part_of_speech, *columns in csv.reader(file):
            rows[part_of_speech].append([lemma, *columns])
    return rows
