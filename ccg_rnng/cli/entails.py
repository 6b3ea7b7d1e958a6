"""`ccg-rnng entails`."""

import csv
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

import click

from ccg_rnng.atomic import write_atomically
from ccg_rnng.cli.options import hardware_options
from ccg_rnng.entailment.limits import DEFAULT_LIMIT, DEFAULT_PARSES, MAX_LIMIT, MAX_PARSES
from ccg_rnng.errors import CcgRnngError

if TYPE_CHECKING:
    from ccg_rnng.entailment.problems import Problem


@click.command("entails")
@click.argument("model")
@click.argument("file", default="-")
@click.option("--wordnet", is_flag=True, help="Add axioms from the WordNet in NLTK's data folder.")
@click.option("--explain", is_flag=True, help="Add columns for the formulas and the axioms used.")
@click.option(
    "--tptp",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write each problem to this folder too, for other provers.",
)
@click.option(
    "--parses",
    type=click.IntRange(1, MAX_PARSES),
    default=DEFAULT_PARSES,
    help="How many parses of a sentence may be tried.",
)
@click.option(
    "--limit",
    type=click.IntRange(1, MAX_LIMIT),
    default=DEFAULT_LIMIT,
    help="The prover's steps for each problem.",
)
@hardware_options
def command(
    model: str,
    file: str,
    wordnet: bool,
    explain: bool,
    tptp: Path | None,
    parses: int,
    limit: int,
    device: str | None,
    threads: int | None,
) -> None:
    """Say whether each problem's premises entail its hypothesis, contradict it, or are neutral.

    FILE, or standard input, is FraCaS's XML, SICK's table, or JSON lines with "premises" and a
    "hypothesis". If it has labels, the scores go to standard error.
    """
    from ccg_rnng.entailment.inference import entails_all
    from ccg_rnng.entailment.problems import read_problems
    from ccg_rnng.parser import Parser

    problems = read_problems(file)
    if tptp and len({problem.id for problem in problems}) < len(problems):
        raise CcgRnngError("--tptp names its files by the problems' ids, so no two may be the same")
    parser = Parser.load(model, device, threads)
    verdicts = entails_all(parser, problems, wordnet=wordnet, parses=parses, limit=limit)
    if tptp:
        tptp.mkdir(parents=True, exist_ok=True)
    table, answers = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n"), []
    table.writerow(
        ["id", "answer", "status", *["cause", "premises", "hypothesis", "axioms"] * explain]
    )
    for problem, verdict in zip(problems, verdicts, strict=True):
        row = [problem.id, verdict.answer, verdict.status]
        if explain:
            row += [verdict.cause, verdict.premises, verdict.hypothesis, " ; ".join(verdict.axioms)]
        table.writerow(row)
        if tptp:
            name = f"{quote(problem.id, safe='')}.p"
            write_atomically(tptp / name, verdict.tptp().encode("ascii"))
        answers.append(verdict.answer)
    _report(problems, answers)


def _report(problems: Sequence["Problem"], answers: Sequence[str]) -> None:
    from ccg_rnng.entailment.scores import Scores, by_section

    whole = Scores.of(problems, answers)
    for section, scores in by_section(problems, answers).items():
        click.echo(f"{section}: {scores}", err=True)
    if whole.problems:
        unlabelled = len(problems) - whole.problems
        click.echo(f"{whole}" + f"; {unlabelled:,} with no label" * bool(unlabelled), err=True)
