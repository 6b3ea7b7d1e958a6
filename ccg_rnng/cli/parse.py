"""`ccg-rnng parse`."""

from collections.abc import Iterator
from itertools import tee
from os.path import lexists
from typing import TYPE_CHECKING, Any

import click

from ccg_rnng.cli.options import (
    consistency_option,
    format_option,
    load_for_file,
    model_options,
    print_trees,
    search_options,
    templates_option,
)

if TYPE_CHECKING:
    from ccg_rnng.tree import Tree


@click.command("parse")
@click.argument("model")
@click.argument("file", default="-")
@click.option("--pretokenized", is_flag=True, help="Tokens are already separated by spaces.")
@click.option("--nbest", type=click.IntRange(1), default=1, help="Parses for each sentence.")
@click.option("--distinct", is_flag=True, help="With --nbest: only parses that differ in meaning.")
@format_option
@templates_option
@consistency_option
@click.option("--root", metavar="CATEGORY", help="The label that each tree must have.")
@search_options
@model_options
def command(
    model: str,
    file: str,
    pretokenized: bool,
    format: str | None,
    templates: str | None,
    device: str | None,
    threads: int | None,
    **options: Any,
) -> None:
    """Parse FILE, or standard input, which has one sentence on each line."""
    from ccg_rnng.semantics.templates import Templates
    from ccg_rnng.text.available_lines import bursts
    from ccg_rnng.text.lines import arriving_sentences

    if " " in file and not lexists(file):
        raise click.UsageError(f"there is no file {file!r}. Give sentences on standard input.")
    table = Templates.load(templates) if templates else None
    parser = load_for_file(model, file, device, threads)

    def trees() -> Iterator["Tree[Any]"]:
        for burst in bursts(arriving_sentences(file, None if pretokenized else parser.tokenizer)):
            lines, sentences = tee(burst)
            parses = parser.parse_all(
                (tokens for _, tokens in sentences), templates=table, **options
            )
            for best, (line, _) in zip(parses, lines, strict=True):
                yield from (parse.tree.noted(id=str(line)) for parse in best.nbest)

    if not table:
        print_trees(trees(), format, parser)
    elif rules := parser.rules:
        print_trees((table.applied_to(tree, rules) for tree in trees()), format or "lambda", parser)
    else:
        raise click.UsageError("--templates needs a model that gives CCG derivations.")
