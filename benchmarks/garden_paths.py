"""How often a CCG model comes out of the SAP benchmark's garden paths with the right analysis.

    python benchmarks/garden_paths.py MODEL DATA

DATA holds `sap/items_ClassicGP.pivot.csv`. An analysis is right if it is a declarative sentence,
the disambiguating word is a finite verb that looks for its subject, and the ambiguous verb takes a
clause (NP/S), takes nothing (NP/Z) or is passive (MV/RR).
"""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ccg_rnng import Parser
from ccg_rnng.cli.options import model_options

FINITE = re.compile(r"\(*S\[dcl\]\\NP(?:\)/.*)?")
AMBIGUOUS_VERB = {
    "NPS": re.compile(r"\(S\[dcl\]\\NP\)/S\[(?:dcl|em)\]"),
    "NPZ": re.compile(r"S\[dcl\]\\NP"),
    "MVRR": re.compile(r"\(*S\[pss\]\\NP(?:\)/.*)?"),
}


def verbs_of(kind: str, ambiguous: list[str], control: list[str]) -> tuple[int, int]:
    """The ambiguous verb's place in each. The control adds `that` or a comma after it, or `who
    was` before it."""
    parting = next(i for i, token in enumerate(ambiguous) if token != control[i])
    if kind == "MVRR":
        return parting, parting + len(control) - len(ambiguous)
    return parting - 1, parting - 1


def is_right(kind: str, root: str, categories: Sequence[str], verb: int, critical: int) -> bool:
    has_verbs = categories and AMBIGUOUS_VERB[kind].fullmatch(categories[verb])
    return root == "S[dcl]" and bool(has_verbs and FINITE.fullmatch(categories[critical]))


def leader(parser: Parser, text: str, **beams: Any) -> tuple[str, list[str]]:
    """Its root and its categories; none, if no analysis of the whole sentence finished."""
    analyses = parser.beam_view(text, top=1, **beams).sentences[0][-1].analyses
    if not analyses or analyses[0].start:
        return "", []
    nodes = analyses[0].nodes
    lowest = {node.start: node.label for node in reversed(nodes) if node.end == node.start + 1}
    return nodes[-1].label, [lowest[position] for position in sorted(lowest)]


@click.command(help=__doc__)
@click.argument("model")
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@model_options
def main(model: str, data: Path, device: str | None, threads: int | None, **beams: Any) -> None:
    parser = Parser.load(model, device=device, threads=threads)
    with (data / "sap" / "items_ClassicGP.pivot.csv").open(encoding="utf-8-sig") as file:
        items = {(row["item"], *row["condition"].split("_")): row for row in csv.DictReader(file)}
    texts = {key: row["Sentence"] for key, row in items.items()}
    right, total = Counter[tuple[str, str, str]](), Counter[tuple[str, str]]()
    for (item, kind, version), parse in zip(
        texts, parser.parse_all(texts.values(), **beams), strict=True
    ):
        twins = (parser.tokenize(texts[item, kind, each]) for each in ("AMB", "UAMB"))
        verb, text = verbs_of(kind, *twins)[version == "UAMB"], texts[item, kind, version]
        before = text.split()[: int(items[item, kind, version]["disambPosition_0idx"])]
        critical = len(parser.tokenize(" ".join(before)))
        found = {"parse": (str(parse.tree.label), [str(x.label) for x in parse.tree.leaves])}
        if parser.settings.generative:
            found["leader"] = leader(parser, text, **beams)
        for group in (kind, "all"):
            total[group, version] += 1
            for job, analysis in found.items():
                right[job, group, version] += is_right(kind, *analysis, verb, critical)
    columns = [(job, version) for job in found for version in ("AMB", "UAMB")]
    names = (
        f"{job}, {'ambiguous' if version == 'AMB' else 'controls'}" for job, version in columns
    )
    print("| |", " | ".join(names), "|\n|" + "---|" * (len(columns) + 1))
    for group in (*AMBIGUOUS_VERB, "all"):
        cells = (f"{right[job, group, v]} of {total[group, v]}" for job, v in columns)
        print("|", group, "|", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
