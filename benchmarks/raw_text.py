"""How well raw text is divided: English into sentences, and Japanese into words.

python benchmarks/raw_text.py sentences GUM_news_iodine.conllu ...
python benchmarks/raw_text.py japanese keyaki/train.psd.gz keyaki/dev.psd.gz
"""

import textwrap
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

import click

from ccg_rnng import Tokenizer, read_treebank
from ccg_rnng.text.prose import lines_of, prose_sentences


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--width", default=72)
def sentences(files: list[Path], width: int) -> None:
    """Sentence boundaries in CoNLL-U documents, rewrapped, beside spaCy's rule-based splitter."""
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    splitters = {
        "ccg-rnng": lambda text: [
            found.sentence.text for found in prose_sentences(lines_of(text), Tokenizer())
        ],
        "spaCy's sentencizer": lambda text: [span.text for span in nlp(text).sents],
        "The same, a paragraph at a time": lambda text: [
            span.text for doc in nlp.pipe(text.split("\n\n")) for span in doc.sents
        ],
    }
    documents = [paragraphs_of(file) for file in files]
    texts = ["\n\n".join(textwrap.fill(" ".join(p), width) for p in each) for each in documents]
    gold = boundaries([sentence for own in each for sentence in own] for each in documents)
    print(f"{len(gold)} boundaries\n\n| Splitter | Precision | Recall | F1 |\n|---|---|---|---|")
    for name, split in splitters.items():
        print(f"| {name} | {scores(boundaries(map(split, texts)), gold)} |")


@main.command()
@click.argument("train")
@click.argument("test")
def japanese(train: str, test: str) -> None:
    """TEST's words, from its text with no spaces, by the conventions of the treebank TRAIN."""
    learnt = Tokenizer.learn(tree.words for tree in read_treebank(train))
    trees = [tree.words for tree in read_treebank(test)]
    gold = {(n, span) for n, words in enumerate(trees) for span in pairwise([0, *ends(words)])}
    print(f"{len(gold)} words\n\n| Conventions | Precision | Recall | F1 |\n|---|---|---|---|")
    for name, tokenizer in {"Learnt": learnt, "Default": replace(learnt, boundaries={})}.items():
        if not tokenizer.boundaries:  # one rule that never applies marks the language as Japanese
            tokenizer = replace(tokenizer, boundaries={"": True})
        divided = (tokenizer.sentence("".join("".join(words).split())) for words in trees)
        found = {(n, span) for n, sentence in enumerate(divided) for span in sentence.offsets}
        print(f"| {name} | {scores(found, gold)} |")


def paragraphs_of(file: Path) -> list[list[str]]:
    paragraphs: list[list[str]] = [[]]
    for line in file.read_text(encoding="utf-8").splitlines():
        if line.split()[:2] == ["#", "newpar"]:
            paragraphs.append([])
        elif line.startswith("# text = "):
            paragraphs[-1].append(line.removeprefix("# text = "))
    return list(filter(None, paragraphs))


def ends(parts) -> list[int]:
    """Counted in characters other than spaces, which no splitter changes."""
    return list(accumulate(len("".join(part.split())) for part in parts))


def boundaries(documents) -> set[tuple[int, int]]:
    """The end of a document is given, and does not count."""
    return {(n, end) for n, own in enumerate(map(ends, documents)) for end in own if end < own[-1]}


def scores(found: set, gold: set) -> str:
    right = 100 * len(found & gold)
    figures = right / len(found), right / len(gold), 2 * right / (len(found) + len(gold))
    return " | ".join(f"{figure:.1f}" for figure in figures)


if __name__ == "__main__":
    main()
