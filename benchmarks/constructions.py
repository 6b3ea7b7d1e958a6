"""The share of textbook constructions that a model parses rightly, in all and by kind.

    python benchmarks/constructions.py MODEL

`constructions.tsv` has 200 model-written, model-labelled sentences in CCGbank's conventions. A
parse is right if its root is a sentence and each word under `expected` has the category there.
`a#2` is the second "a", and `|` separates categories that CCGbank allows equally.

This is a test set. Whoever writes training sentences should not read it, so only --show prints any.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from ccg_rnng import Parser, Tree
from ccg_rnng.cli.options import model_options

SENTENCES = Path(__file__).with_suffix(".tsv")
# CCGbank's imperatives are verb phrases.
_SENTENCE = re.compile(r"S\[(dcl|q|wq)\]|S\[b\](\\NP)?")


def mistakes(tree: Tree[Any], expected: str) -> Iterator[str]:
    if tree.failure or not _SENTENCE.fullmatch(str(tree.label)):
        yield f"the root is {tree.label}"
    for requirement in expected.split():
        name, allowed = requirement.split("=")
        word, _, occurrence = name.partition("#")
        leaf = [leaf for leaf in tree.leaves if leaf.word == word][int(occurrence or 1) - 1]
        found = str(leaf.label).replace("[nb]", "")
        if found not in allowed.split("|"):
            yield f"{name} is {found}, not {allowed}"


@click.command(help=__doc__)
@click.argument("model")
@click.option("--show", is_flag=True, help="Print each sentence that is wrong, and why.")
@model_options
def main(model: str, show: bool, device: str | None, threads: int | None, **beams: Any) -> None:
    with SENTENCES.open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
    parser = Parser.load(model, device=device, threads=threads)
    parses = parser.parse_all([row["sentence"] for row in rows], **beams)
    results = defaultdict[str, list[bool]](list)
    for row, parse in zip(rows, parses, strict=True):
        wrong = list(mistakes(parse.tree, row["expected"]))
        results[row["kind"]].append(not wrong)
        if wrong and show:
            print(row["sentence"], *wrong, sep="\n    ")
    results["all"] = [is_right for kind in results.values() for is_right in kind]
    for kind, right in results.items():
        print(f"{kind:20} {sum(right):3} of {len(right):3} {sum(right) / len(right):7.1%}")


if __name__ == "__main__":
    main()
