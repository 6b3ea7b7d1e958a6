"""How well the confidence of each word's category is calibrated.

python benchmarks/confidence.py english genia/dev.stagged
"""

from itertools import islice

import click
import numpy as np

from ccg_rnng import Parser
from ccg_rnng.evaluation.files import read_sentences
from ccg_rnng.evaluation.supertags import SupertagCounts

THRESHOLD = 0.9
EDGES = np.linspace(0.1, 0.9, 9)


@click.command(help=__doc__)
@click.argument("model")
@click.argument("gold")
@click.option("--sentences", type=int, help="Only the first so many.")
def main(model: str, gold: str, sentences: int | None) -> None:
    parser = Parser.load(model)
    trees = list(
        islice((t for t in read_sentences(gold) if not getattr(t, "failure", None)), sentences)
    )
    agree = SupertagCounts(loosely=True, training_counts=None).agree
    words = [
        (ours.notes["confidence"], agree(theirs.label, ours.label))
        for tree, parse in zip(trees, parser.parse_all(t.words for t in trees), strict=True)
        if parse.status == "ok"
        for ours, theirs in zip(parse.tree.leaves, tree.leaves, strict=True)
    ]
    confidence, right = np.array(words).T
    bins, low = np.digitize(confidence, EDGES), confidence < THRESHOLD

    print("| Confidence from | Words | Mean confidence | Accuracy |\n|---|---|---|---|")
    for number in np.unique(bins):
        own = bins == number
        means = f"{confidence[own].mean():.3f} | {right[own].mean():.3f}"
        print(f"| {number / 10} | {own.sum()} | {means} |")
    error = np.abs(np.bincount(bins, confidence - right)).sum() / len(right)
    print(f"\nAccuracy {right.mean():.3f}; mean confidence {confidence.mean():.3f}")
    print(f"Expected calibration error {error:.3f}")
    print(f"Brier score {np.mean((confidence - right) ** 2):.3f}")
    print(
        f"Below {THRESHOLD}: {low.mean():.1%} of words, with {low[right == 0].mean():.1%} of errors"
    )


if __name__ == "__main__":
    main()
