"""Japanese text divided into the words of one treebank.

SudachiPy finds the shortest morphemes. Treebanks join some of these and split others, so each *gap*
between two characters is then decided by a decision list (Rivest 1987) that training has learnt.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from ccg_rnng.errors import import_extra

KANA = re.compile("[\u3040-\u30ff]")
_PARTICLE = "[はがをにのでともへただて。]"
_LONE_PARTICLE = re.compile(_PARTICLE.replace("。", ""))
_BOUND_PARTICLE = re.compile(
    rf"[\u30a0-\u30ff\u3400-\u9fff].*(?<![こそあど]){_PARTICLE}、?$|\w[をは]$"
)
_NOMINAL = ("名詞", "接頭辞", "接尾辞")  # noun, prefix, suffix
_MOST_CHARACTERS = 10_000  # SudachiPy takes 49,149 bytes
_SENTENCES_TO_LEARN_FROM = 5000
_LEAST_GAIN = 2
_LEVELS = 5


class _Gap(NamedTuple):
    place: int
    is_usually_cut: bool
    """Unless a treebank shows otherwise, words are morphemes or compound nouns."""
    contexts: tuple[str, ...]
    """From the most general to the most particular."""


def has_phrases(words: Sequence[str]) -> bool:
    """Whether the spaces, if there are any, leave particles attached, as no treebank does.

    >>> has_phrases("猫が 魚を 食べた".split()), has_phrases("猫 が 魚 を 食べ た".split())
    (True, False)
    """
    bound = sum(
        len(word) < _MOST_CHARACTERS and bool(_BOUND_PARTICLE.search(word[-12:])) for word in words
    )
    return bound > 2 * sum(bool(_LONE_PARTICLE.fullmatch(word)) for word in words)


def segment(words: Sequence[str], boundaries: Mapping[str, bool]) -> list[list[tuple[int, int]]]:
    """The ranges of each word's tokens. A space always ends one."""
    text, ends = "".join(words), list(accumulate(map(len, words)))
    cuts = {gap.place for gap in _gaps(text) if _is_cut(gap, boundaries)}
    return [
        list(pairwise([0, *(i - start for i in range(start + 1, end) if i in cuts), end - start]))
        for start, end in pairwise([0, *ends])
    ]


def learn_boundaries(sentences: Sequence[Sequence[str]]) -> dict[str, bool]:
    """Whether a word ends in each context where the more general ones would mislead."""
    sample = sentences[:: len(sentences) // _SENTENCES_TO_LEARN_FROM + 1]
    if not (any(KANA.search("".join(words)) for words in sample) and find_spec("sudachipy")):
        return {}
    examples = []
    for words in sample:
        ends = set(accumulate(map(len, words)))
        examples += [(gap, gap.place in ends) for gap in _gaps("".join(words))]
    boundaries: dict[str, bool] = {}
    for level in range(_LEVELS):
        gains = Counter[tuple[str, bool]]()
        for gap, is_cut in examples:
            if level < len(gap.contexts):
                is_wrong = _is_cut(gap, boundaries) != is_cut
                gains[gap.contexts[level], is_cut] += is_wrong
                gains[gap.contexts[level], not is_cut] -= not is_wrong
        boundaries |= (rule for rule, gain in reversed(gains.most_common()) if gain >= _LEAST_GAIN)
    return boundaries


def _is_cut(gap: _Gap, boundaries: Mapping[str, bool]) -> bool:
    for context in reversed(gap.contexts):
        if context in boundaries:
            return boundaries[context]
    return gap.is_usually_cut


def _gaps(text: str) -> Iterator[_Gap]:
    if len(text) > _MOST_CHARACTERS:  # no model would take the sentence
        return
    # One tokenizer for each call, since threads cannot share one.
    found = _dictionary().tokenizer("A").tokenize(text)
    morphemes = [(m.begin(), text[m.begin() : m.end()], m.part_of_speech()) for m in found]
    before = None
    for start, word, (part, subpart, detail, _, _, form) in morphemes:
        kind = f"{part},{subpart},{detail},{form}"
        if before and word:
            last_word, last_part, last_kind = before
            pairs = (last_part, part), (last_kind, kind), (last_kind, word), (last_word, kind)
            contexts = (*map(" ".join, pairs), f"{last_word} {word}")
            is_compound = last_part in _NOMINAL and part in _NOMINAL
            yield _Gap(start, not is_compound, contexts)
        for i in range(1, len(word)):
            yield _Gap(
                start + i,
                False,
                (f"{kind}|{word[i : i + 4]}", f"{word[:i][-4:]}|{word[i : i + 4]}"),
            )
        before = (word, part, kind) if word else before


@cache
def _dictionary() -> Any:
    import_extra("sudachidict_core", "japanese")
    return import_extra("sudachipy", "japanese").Dictionary()
