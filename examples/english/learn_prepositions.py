"""Fit the converter's weights for prepositional complements to MASC's function tags.

    python examples/english/learn_prepositions.py masc/train craft > weights.toml
    mv weights.toml grammar/conversion/prepositions.toml

The first treebank gives the labels. All of them say how often each word has each preposition, so
that a pair such as "interact with" is found though the first has no example of it.
"""

import json
import sys
from collections import Counter

import numpy as np

from ccg_rnng import read_treebank
from ccg_rnng.conversion.cleaning import Sentence
from ccg_rnng.conversion.prepositions import Site, sites
from ccg_rnng.conversion.punctuation import move_punctuation
from ccg_rnng.conversion.tables import ADJUNCT_TAGS, COMPLEMENT_TAGS, stem
from ccg_rnng.conversion.traces import resolve_traces

PENALTY, STEPS, SMALLEST_WEIGHT = 2.0, 500, 0.15
KINDS = {"V": "verb", "J": "adjective", "N": "noun"}
SHARES = (0.02, 0.05, 0.1, 0.2, 0.4)
HEADER = """\
# Log odds that a word selects a prepositional phrase: see ccg_rnng/conversion/prepositions.py.
# Written by examples/english/learn_prepositions.py, from the trees of MASC (American National
# Corpus, anc.org/data/masc, CC BY 3.0 US) and CRAFT (UCDenver-ccp/CRAFT, CC BY 3.0)."""


def is_marked_as_selected(site: Site) -> bool:
    if site.kind == "verb":
        return bool(site.phrase.tags & COMPLEMENT_TAGS)
    is_inside = site.phrase in site.host.children
    return is_inside and (site.kind == "noun" or not site.phrase.tags & ADJUNCT_TAGS)


def fit(examples: list[tuple[list[str], bool]]) -> dict[str, float]:
    """Logistic regression with an L2 penalty, by Adagrad, over the features seen three times."""
    counts = Counter(feature for features, _ in examples for feature in features)
    names = sorted(feature for feature, count in counts.items() if count > 2)
    numbers = {name: at for at, name in enumerate(names)}
    rows, columns = np.array(
        [
            (row, numbers[feature])
            for row, (features, _) in enumerate(examples)
            for feature in features
            if feature in numbers
        ]
    ).T
    labels = np.array([label for _, label in examples])
    weights, squares = np.zeros(len(names)), np.full(len(names), 1e-8)
    for _ in range(STEPS):
        errors = 1 / (1 + np.exp(-np.bincount(rows, weights[columns]))) - labels
        gradient = np.bincount(columns, errors[rows]) + PENALTY * weights
        squares += gradient**2
        weights -= 0.5 * gradient / np.sqrt(squares)
    return dict(zip(names, weights.tolist(), strict=True))


def read_sites(treebank: str, words: Counter[tuple[str, str]]) -> list[Site]:
    """The treebank's sites. Its words are added to `words`, by kind and stem."""
    found = []
    for tree in read_treebank(treebank, traces=True):
        if not tree.failure:
            sentence = Sentence(tree)
            resolve_traces(sentence)
            move_punctuation(sentence.root)
            found += [site for site in sites(sentence.root) if "PRD" not in site.phrase.tags]
            words.update((KINDS.get(word.tag[0], ""), stem(word.word)) for word in sentence.words)
    return found


def is_evidence(site: Site) -> bool:
    return site.phrase.tags.isdisjoint(("LOC", "TMP"))


def association(preposition: str, together: int, word: int) -> list[str]:
    """A feature for each step that the preposition's share of the word's uses has passed."""
    passed = [share for share in SHARES if together / (word + 5) > share]
    return [f"{each} share>{share}" for share in passed for each in ("", preposition)]


def main(labelled: str, *others: str) -> None:
    words: Counter[tuple[str, str]] = Counter()
    examples = read_sites(labelled, words)
    every = examples + [site for other in others for site in read_sites(other, words)]
    pairs = Counter((site.kind, *site.pair) for site in every if is_evidence(site))

    def features(site: Site) -> list[str]:
        preposition, word = site.pair
        together = pairs[site.kind, preposition, word] - is_evidence(site)  # not its own evidence
        return site.features + association(preposition, together, words[site.kind, word] - 1)

    print(HEADER)
    for kind in sorted(KINDS.values()):
        weights = fit(
            [
                (features(each), is_marked_as_selected(each))
                for each in examples
                if each.kind == kind
            ]
        )
        # The converter has no counts, so each pair's weight takes in that of its association.
        for (of_kind, preposition, word), count in pairs.items():
            if of_kind == kind and count > 2:
                passed = association(preposition, count, words[kind, word])
                name = f"{preposition} word={word}"
                weights[name] = sum(weights.get(each, 0.0) for each in (name, *passed))
        print(f"\n[{kind}]")
        for feature, weight in sorted(weights.items()):
            if abs(weight) >= SMALLEST_WEIGHT and " share>" not in feature:
                print(f"{json.dumps(feature, ensure_ascii=False)} = {weight:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
