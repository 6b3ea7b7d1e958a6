"""Whether phrases that can stand in the same places have vectors that lie close together.

    python benchmarks/phrase_vectors.py gum-cfg/dev.ptb.gz english
    python benchmarks/phrase_vectors.py masc/dev runs/masc-ccg runs/masc-cfg

Each model parses the sentences of the Penn-style TREES. A phrase has two or more words, and is the
highest node over them. Its neighbour is the nearest by cosine with other words in another sentence.

"Own category" is how often the two have one label. That favours a grammar with few labels, and a
vector is made from its label. So the other measures read no label that any model predicts, and are
taken on just the spans that all the models bracket:

"Same neighbours" is how often the two stand between words of the same parts of speech, in TREES.
"Pronoun" is how often a personal pronoun's nearest phrase is one that a pronoun could replace,
judged by the parts of speech alone: determiners, adjectives and nouns, ending in a noun.
"""

import re
from itertools import islice
from time import process_time
from typing import NamedTuple

import click
import numpy as np

from ccg_rnng import Parser, read_treebank
from ccg_rnng.decoding.engine import decoding

NOUN_CHUNK = re.compile(r"(PDT )?(DT |PRP\$ )?((JJ[RS]?|CD|NNP?S?|HYPH|POS) )*NNP?S?")
QUERIES_AT_ONCE = 512


class Phrase(NamedTuple):
    label: str
    composed: np.ndarray
    mean_of_words: np.ndarray


@click.command(help=__doc__)
@click.argument("trees")
@click.argument("models", nargs=-1, required=True)
@click.option("--sentences", default=1500)
def main(trees: str, models: list[str], sentences: int) -> None:
    gold = list(islice((tree for tree in read_treebank(trees) if not tree.failure), sentences))
    words = [tree.words for tree in gold]
    tags = [[str(leaf.label) for leaf in tree.leaves] for tree in gold]
    found = {model: nodes_of(Parser.load(model), words) for model in models}
    common = sorted(set.intersection(*(set(nodes) for nodes, _ in found.values())))
    shared = [(n, i, j) for n, i, j in common if j - i > 1]
    pronouns = [(n, i, j) for n, i, j in common if tags[n][i:j] == ["PRP"]]
    frames = np.array(
        [" ".join([*tags[n][i - 1 : i], "_", *tags[n][j : j + 1]]) for n, i, j in shared]
    )
    is_chunk = np.array([bool(NOUN_CHUNK.fullmatch(" ".join(tags[n][i:j]))) for n, i, j in shared])

    print(f"{len(shared)} shared phrases, {len(pronouns)} pronouns\n")
    print("| Model | Vectors | Own category | Same neighbours | Pronoun |\n|---|---|---|---|---|")
    for model, (nodes, _) in found.items():
        own = [(n, i, j) for n, i, j in nodes if j - i > 1]
        labels = np.array([nodes[span].label for span in own])
        for kind in ("composed", "mean_of_words"):
            vectors = {span: getattr(node, kind) for span, node in nodes.items()}
            shares = (
                labels[nearest(own, own, vectors, words)] == labels,
                frames[nearest(shared, shared, vectors, words)] == frames,
                is_chunk[nearest(pronouns, shared, vectors, words)],
            )
            print(f"| {model} | {kind} |", *(f"{100 * share.mean():.1f} |" for share in shares))
    by_chance = (np.unique(frames, return_counts=True)[1] ** 2).sum() / len(frames) ** 2
    print(f"| Chance | | | {100 * by_chance:.1f} | {100 * is_chunk.mean():.1f} |\n")
    for model, (_, cost) in found.items():
        print(f"With {model}, the vectors took {cost:.0%} of the CPU time of parsing")


def nodes_of(parser: Parser, sentences: list) -> tuple[dict[tuple[int, int, int], Phrase], float]:
    """By sentence, start and end; and the time that their vectors took, beside parsing's."""
    began = process_time()
    trees = [parse.tree for parse in parser.parse_all(sentences)]
    parsed = process_time()
    composed = list(parser.vectors_all(trees))
    cost = (process_time() - parsed) / (parsed - began)
    nodes = {}
    for n, (tree, vectors) in enumerate(zip(trees, composed, strict=True)):
        if vectors is not None:
            own = word_vectors(parser, tree.words)
            for (node, i, j), vector in zip(tree.spans(), vectors, strict=True):
                nodes[n, i, j] = Phrase(str(node.label), vector, own[i:j].mean(0))
    return nodes, cost


@decoding()
def word_vectors(parser: Parser, words: tuple[str, ...]) -> np.ndarray:
    """As `SHIFT` pushes them, without a lexical category."""
    network, text = parser.model.network, parser.model.numbered([words])
    return network.encode_words(text).words.cpu().numpy()[network.vector_rows(text)]


def nearest(queries: list, candidates: list, vectors: dict, words: list) -> np.ndarray:
    """For each query, the index of its neighbour among the candidates."""
    wordings: dict[str, int] = {}

    def columns(spans: list) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        own = np.array([vectors[span] for span in spans])
        texts = (" ".join(words[n][i:j]).lower() for n, i, j in spans)
        numbers = np.array([wordings.setdefault(text, len(wordings)) for text in texts])
        return own / np.linalg.norm(own, axis=1, keepdims=True), numbers, np.array(spans)[:, 0]

    directions, wording, sentence = columns(candidates)
    best = []
    for first in range(0, len(queries), QUERIES_AT_ONCE):
        own, own_wording, own_sentence = columns(queries[first : first + QUERIES_AT_ONCE])
        is_barred = (own_wording[:, None] == wording) | (own_sentence[:, None] == sentence)
        best += np.where(is_barred, -np.inf, own @ directions.T).argmax(1).tolist()
    return np.array(best, int)


if __name__ == "__main__":
    main()
