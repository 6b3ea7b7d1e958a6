"""`ccg-rnng generate`."""

from typing import Any

import click

from ccg_rnng.cli.options import format_option, hardware_options, print_trees


@click.command("generate")
@click.argument("model")
@click.option("--count", type=click.IntRange(1), default=10, help="How many sentences.")
@click.option("--seed", type=click.IntRange(0), help="Makes the sample repeatable.")
@click.option("--max-words", type=click.IntRange(1), help="[default: the longest in training]")
@format_option
@hardware_options
def command(
    model: str, format: str | None, device: str | None, threads: int | None, **options: Any
) -> None:
    """Sample sentences, with their trees, from a generative model."""
    from ccg_rnng.parser import Parser

    parser = Parser.load(model, device, threads)
    trees = (parse.tree for parse in parser.generate(**options))
    print_trees(trees, format, parser)
