"""Options that several commands share."""

import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TextIO, TypeVar

import click

from ccg_rnng.formats import FORMATS
from ccg_rnng.limits import MAX_BEAM
from ccg_rnng.parallel.torchrun import under_torchrun
from ccg_rnng.resources import RULE_SETS
from ccg_rnng.settings import CONSISTENCY

if TYPE_CHECKING:
    from ccg_rnng.parser import Parser
    from ccg_rnng.tree import Tree

Command = TypeVar("Command", bound=Callable[..., Any])

_BEAM = click.IntRange(1, MAX_BEAM)

consistency_option = click.option(
    "--consistency",
    type=click.Choice(CONSISTENCY),
    default="constrain",
    help="For an unconstrained model: prune inconsistent derivations, drop them, or keep them.",
)
pretokenized_option = click.option(
    "--pretokenized", is_flag=True, help="Take the words as the treebank's tokens."
)
prose_option = click.option(
    "--prose/--lines",
    default=None,
    help="FILE is running text, or its lines stand alone however they look.  [default: lines, "
    "with a check]",
)
window_option = click.option(
    "--window",
    metavar="N|sentence|passage",
    help="What a language model sees before a word: N words, or its sentence or passage so far.  "
    "[default: as it was trained]",
)
templates_option = click.option(
    "--templates",
    metavar="NAME|FILE",
    help="Meanings for the words: english, events (first-order) or a TOML file.",
)
format_option = click.option(
    "--format", type=click.Choice(FORMATS), help="[default: auto for CCG, ptb for CFG]"
)


def rules_option(purpose: str, otherwise: str) -> Callable[[Command], Command]:
    help = f"{purpose}: {', '.join(RULE_SETS)} or a TOML file.  [default: {otherwise}]"
    return click.option("--rules", metavar="NAME|FILE", help=help)


def hardware_options(command: Command) -> Command:
    threads = click.option("--threads", type=click.IntRange(1), help="CPU threads.  [default: all]")
    usual = "a GPU if there is one, but for search the CPU"
    device = click.option("--device", help=f"cpu, cuda, cuda:1...  [default: {usual}]")
    return device(threads(command))


def search_options(command: Command) -> Command:
    widen = click.option(
        "--widen/--no-widen",
        default=True,
        help="Search again more widely where the beam has lost its analysis.  [default: on]",
    )
    recombine = click.option(
        "--recombine/--no-recombine",
        default=True,
        help="Drop hypotheses that differ from a better one only inside a phrase.  [default: on]",
    )
    return widen(recombine(command))


def model_options(command: Command) -> Command:
    beam = click.option(
        "--beam", type=_BEAM, help="Hypotheses kept between words.  [default: the model's]"
    )
    word_beam = click.option(
        "--word-beam", type=_BEAM, help="Hypotheses kept at each word.  [default: follows --beam]"
    )
    return beam(word_beam(hardware_options(command)))


def print_trees(
    trees: Iterable["Tree[Any]"], format: str | None, parser: "Parser", stream: TextIO | None = None
) -> None:
    from ccg_rnng.formats import write_treebank

    format = format or ("auto" if parser.rules else "ptb")
    write_treebank(trees, format, stream or sys.stdout, parser.rules)


def load_for_file(model: str, file: str, device: str | None, threads: int | None) -> "Parser":
    """The parser for a streaming command, whose work `torchrun`'s processes share."""
    if file == "-" and under_torchrun():
        raise click.UsageError("under torchrun, give a FILE: processes cannot share standard input")
    from ccg_rnng.parser import Parser

    # A program at the other end of a pipe may be waiting for each answer.
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    return Parser.load(model, device, threads, sharded=under_torchrun())
