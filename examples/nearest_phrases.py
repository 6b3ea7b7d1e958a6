"""Find the phrases of a text that lie nearest to one another, and draw them by category.

    python examples/nearest_phrases.py english TEXT phrases.png

Phrases that can stand in the same places should lie close together (Tagami and Bekki, 3.2).
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ccg_rnng import Parser

LONGEST, SHOWN, NEIGHBOURS, CATEGORIES_DRAWN = 6, 10, 3, 8


def main(model: str, text: str, picture: str) -> None:
    parser = Parser.load(model)
    parses = parser.parse_text(Path(text).read_text(encoding="utf-8"))
    trees = [parse.tree for parse in parses if parse.status == "ok"]

    phrases = {}  # each wording once, with its highest node's category and vector
    for tree, vectors in zip(trees, parser.vectors_all(trees), strict=True):
        for (node, start, end), vector in zip(tree.spans(), vectors, strict=True):
            if 1 < end - start <= LONGEST:
                phrases[" ".join(node.words)] = str(node.label), vector
    wordings = list(phrases)
    labels, vectors = map(np.array, zip(*phrases.values(), strict=True))

    directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    for i in np.random.default_rng(0).permutation(len(wordings))[:SHOWN]:
        nearest = np.argsort(-directions @ directions[i])[1 : NEIGHBOURS + 1]
        print(f"{wordings[i]} ({labels[i]}):", " | ".join(wordings[j] for j in nearest))

    centred = directions - directions.mean(0)
    points = centred @ np.linalg.svd(centred, full_matrices=False).Vh[:2].T
    axes = Figure(figsize=(8, 6), layout="constrained").subplots()
    for label, _ in Counter(labels).most_common(CATEGORIES_DRAWN):
        axes.scatter(*points[labels == label].T, s=8, label=label)
    axes.set(xlabel="First principal component", ylabel="Second principal component")
    axes.figure.legend(loc="outside right upper")
    axes.figure.savefig(picture)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit("usage: python examples/nearest_phrases.py MODEL TEXT PICTURE")
    main(*sys.argv[1:])
