"""From a filled frame to a derivation in which the key words have the categories demanded."""

import logging
import random
import re
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass

from ccg_rnng import Tree
from ccg_rnng.conversion import to_ccg
from ccg_rnng.formats import brackets
from generator.expectations import meets
from generator.grammar import Grammar
from generator.inflection import inflected
from generator.informal import Derivation, informal
from generator.parts import parts_by_slot

LONGEST = 26
# Of the sentences, this share is in lower case or has no stop, besides those whose frames say so.
INFORMAL = 0.08
TRIES = 200

_TOKEN = re.compile(r"\{[^}]+\}|\([^\s()]+|\)|[^\s(){}]+")
_EMPTY = re.compile(r"0|\*[^/]*")
_TAKES_AN = re.compile(r"(?i:[aio]|e(?!u)|u(?!ni|s[eu]|ti|\.)|hour|hon[eo][sr])")


@dataclass
class Draft:
    """A Penn tree, and what its frames demand of the words at some positions."""

    penn: Tree[str]
    words: list[str]
    demands: list[tuple[int, str]]

    def faults(self, derivation: Derivation) -> list[str]:
        if derivation.failure or list(derivation.words) != self.words:
            return [derivation.failure or "the words changed"]
        categories = [leaf.label for leaf in derivation.leaves]
        return [
            f"{categories[at]} for {demand}"
            for at, demand in self.demands
            if not meets(categories[at], demand)
        ]


def made_sentences(
    trees: Iterable[Tree[str]], count: int, seed: int = 0, held_out: Container[str] = ()
) -> list[Derivation]:
    """Derivations of `count` different sentences, made from trees read with `traces=True`.

    Each has the slot that it was made from as its note `kind`.
    """
    chance = random.Random(seed)
    grammar = Grammar(parts_by_slot(trees, chance))
    made: dict[str, Derivation] = {}
    faults: Counter[str] = Counter()
    while len(made) < count:
        # The kind is kept through the tries, so that one that often fails still gets its share.
        frame = chance.choice(grammar.slots["sentence"])
        for _ in range(TRIES):
            draft = drafted(grammar.fill(frame, chance), grammar.tags)
            text = " ".join(draft.words)
            if len(draft.words) > LONGEST or text.lower() in made or text in held_out:
                continue
            derivation = to_ccg(draft.penn)
            if not (found := draft.faults(derivation)):
                kind = re.findall(r"<(\w+)", frame)[0]
                made[text.lower()] = _as_typed(derivation, frame, chance).noted(kind=kind)
                break
            faults[found[0]] += 1
        else:
            raise ValueError(f"no new sentence can be made from {frame}")
    logging.getLogger(__name__).info("Left out %s sentences: %s", faults.total(), faults)
    return list(made.values())


def drafted(filled: str, tags: dict[str, str]) -> Draft:
    pieces: list[str] = []
    words: list[str] = []
    demands = []
    has_capital = False
    for token in _TOKEN.findall(filled):
        if token[0] in "()":
            pieces.append(token)
        elif token[0] == "{":
            demands.append((len(words), token[1:-1]))
        elif token == "^":
            has_capital = True
        elif _EMPTY.fullmatch(token):
            pieces.append(f"(-NONE- {token})")
        else:
            word, _, tag = token.partition("/")
            tag, word = inflected(word[1:], tag) if word[0] == "~" else (tag or tags[word], word)
            if words and words[-1] in ("a", "A") and _TAKES_AN.match(word):
                words[-1] += "n"
            if has_capital and word[0].isalnum():
                word, has_capital = word[0].upper() + word[1:], False
            pieces.append(f"({tag} {{}})")
            words.append(word)
    (penn,) = brackets.read([(1, " ".join(pieces).format(*words))], "frames", traces=True)
    return Draft(penn, words, demands)


def _as_typed(derivation: Derivation, frame: str, chance: random.Random) -> Derivation:
    if "^" not in frame:
        return informal(derivation)
    if chance.random() < INFORMAL:
        return informal(derivation, *chance.choice([(True, True), (True, False), (False, True)]))
    return derivation
