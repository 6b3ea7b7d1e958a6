"""A treebank's commoner words, sorted by how it uses them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

import simplemma

from ccg_rnng import Tree
from generator.inflection import inflected

Lemmas = Mapping[tuple[str, str], str]

FEWEST_USES = 3
# A verb is transitive, or intransitive, if this share of its uses are. It may also be both.
LEAST_SHARE, LEAST_SHARE_OF_EACH = 0.5, 0.15
_VERB_TAGS = ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ")
_COMPLEMENT = re.compile(r"(NP|S|SBAR|SQ|VP|ADJP|PRT)(-\d+)?|.*-(CLR|PRD|DTV|PUT|DIR|NOM|SEZ).*")
_NO_PLAIN_ADJECTIVE = {"many", "much", "few", "several", "such", "own", "other", "same", "more"}


class Vocabulary:
    """`lemmas` gives the lemma for a verb's tag and word, if all its forms are known."""

    def __init__(self, trees: list[Tree[str]]) -> None:
        self._nodes = [node for tree in trees for node in tree.postorder()]
        self._counts = Counter(
            (node.label, node.word)
            for node in self._nodes
            if re.fullmatch("a|[a-z]{2,}", node.word)
        )
        bases = {word for tag, word in self._counts if tag in ("VB", "VBP")} - {"be", "are", "am"}
        self.lemmas: Lemmas = {
            inflected(base, tag): base
            for base in sorted(bases)
            if self._is_verb(base)
            for tag in _VERB_TAGS
        }

    def by_slot(self) -> dict[str, list[str]]:
        uses = Counter(use for node in self._nodes for use in self._uses(node))
        slots: dict[str, list[str]] = {}
        for (slot, word), count in sorted(uses.items()):
            if slot != "verb" and count >= max(FEWEST_USES, LEAST_SHARE * uses["verb", word]):
                slots.setdefault(slot, []).append(word)
        slots["optional_real"] = [
            word
            for slot, word in sorted(uses)
            if slot == "verb"
            and min(uses["verb_real", word], uses["intransitive_real", word])
            >= max(FEWEST_USES, LEAST_SHARE_OF_EACH * uses[slot, word])
        ]
        return {slot: words for slot, words in slots.items() if words}

    def _is_verb(self, base: str) -> bool:
        past = inflected(base, "VBD")[1]
        is_attested = self._counts["VBD", past] or self._counts["VBN", past]
        is_base = simplemma.lemmatize(base, lang="en") == base
        return bool(is_attested and is_base and self._counts["VB", base])

    def _uses(self, node: Tree[str]) -> Iterator[tuple[str, str]]:
        if node.is_leaf:
            return
        first, *rest = node.children
        labels = [child.label for child in node.children]
        if node.label == "VP" and (lemma := self.lemmas.get((first.label, first.word))):
            verb = f"~{lemma}/$form"
            yield "verb", verb
            complements = [each.label for each in rest if _COMPLEMENT.fullmatch(each.label)]
            if complements == ["NP"]:
                yield "verb_real", verb
            elif not complements and first.label != "VBN":
                yield "intransitive_real", verb
        elif not all(self._counts[each.label, each.word] for each in node.children):
            return
        elif labels == ["JJ"] and node.label == "ADJP-PRD":
            yield "predicative_adjective", f"{first.word}/JJ"
        elif labels in (["DT", "NN"], ["DT", "JJ", "NN"]):
            if self._counts[inflected(noun := rest[-1].word, "pl")]:
                yield "noun_real", f"~{noun}/$number"
            if len(rest) == 2 and rest[0].word not in _NO_PLAIN_ADJECTIVE:
                yield "adjective_real", f"{rest[0].word}/JJ"
