"""How a treebank was tokenised, judged from counts of its tokens."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ccg_rnng.text.english import CLITIC, FUSED, WITH_CLITICS, is_abbreviation

# The ways to write each mark. The first stands where a treebank shows none of them.
SPELLINGS = {
    "“": ('"', "“", "``", "„", "«"),
    "”": ('"', "”", "''", "»"),
    "‘": ("'", "‘", "`"),
    "’": ("'", "’"),
    "'": ("'", "’"),
    "—": ("—", "--"),
    "–": ("–", "--"),
    "…": ("…", "..."),
    "...": ("...", "…"),
    "(": ("(", "（"),
    ")": (")", "）"),
}
UNSPACED_LETTER = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")  # Thai, kana, Han
UNSPACED = re.compile(rf"{UNSPACED_LETTER.pattern}|[\u3001-\u303f\uff01-\uff60]")  # and their marks

# A treebank with less than one quotation mark in this many sentences has had them taken out.
_SENTENCES_PER_QUOTE = 2000


@dataclass(frozen=True)
class Counts:
    sentences: int
    tokens: Counter[str]
    before_mark: Counter[tuple[str, str]]
    """How often each token comes just before a full stop, hyphen or single quotation mark."""

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]]) -> Counts:
        total, tokens, before_mark = 0, Counter[str](), Counter[tuple[str, str]]()
        for sentence in sentences:
            total += 1
            tokens.update(sentence)
            before_mark.update(p for p in pairwise(sentence) if p[1] in (".", "-", "'", "’"))
        return cls(total, tokens, before_mark)

    def matching(self, pattern: re.Pattern[str]) -> int:
        return sum(
            n for word, n in self.tokens.items() if pattern.fullmatch(word.replace("’", "'"))
        )


def spellings(counts: Counts) -> dict[str, str]:
    """The commonest way to write each mark, so that curly and straight input come out alike."""
    uses = {way: float(counts.tokens[way]) for ways in SPELLINGS.values() for way in ways}
    for (word, mark), n in counts.before_mark.items():
        if mark in "'’" and word.endswith("s"):
            uses[mark] -= n  # a plural possessive
    for straight in "\"'":
        uses[straight] /= 2  # half of them open and half close

    chosen = {mark: max(ways, key=uses.__getitem__) for mark, ways in SPELLINGS.items()}
    for double, single in ("“‘", "”’"):
        if uses[chosen[double]] < counts.sentences // _SENTENCES_PER_QUOTE:
            chosen[double] = ""
        if uses[chosen[single]] <= counts.sentences // _SENTENCES_PER_QUOTE:
            chosen[single] = chosen[double]
    chosen["'"] = max("'’", key=lambda way: counts.tokens[f"{way}s"] + counts.tokens[f"n{way}t"])
    return chosen


def splits_clitics(counts: Counts) -> bool:
    return counts.matching(CLITIC) >= counts.matching(WITH_CLITICS)


def splits_at(mark: str, counts: Counts) -> bool:
    return counts.tokens[mark] > counts.matching(re.compile(rf".*[^\W\d]{mark}[^\W\d].*"))


def bound_prefixes(counts: Counts) -> tuple[str, ...]:
    """What comes before a hyphen inside a token clearly more often than before a lone one."""
    if not splits_at("-", counts):
        return ()
    lead = Counter[str]()
    for word, n in counts.tokens.items():
        prefix, _, rest = word.lower().partition("-")
        if prefix.isalpha() and rest:
            lead[prefix] += n
    for (word, mark), n in counts.before_mark.items():
        if mark == "-":
            lead[word.lower()] -= n
    return tuple(sorted(prefix for prefix, n in lead.items() if n > 1))


def unsplit_words(counts: Counts) -> tuple[str, ...]:
    """Abbreviations that are not ordinary words too, and fused words that are left whole."""
    abbreviations = {
        word
        for word, n in counts.tokens.items()
        if word.endswith(".") and word[0].isalpha() and not is_abbreviation(word)
        if n > max(1, counts.tokens[word[:-1]])
    }
    return tuple(sorted(abbreviations | (FUSED & counts.tokens.keys())))


def is_unspaced(counts: Counts) -> bool:
    unspaced = sum(n for word, n in counts.tokens.items() if UNSPACED_LETTER.match(word))
    return 2 * unspaced > counts.tokens.total()
