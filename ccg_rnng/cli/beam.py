"""`ccg-rnng beam`."""

from collections.abc import Iterator
from typing import Any

import click

from ccg_rnng.cli.options import model_options, pretokenized_option
from ccg_rnng.errors import CcgRnngError


@click.command("beam")
@click.argument("model")
@click.argument("file", default="-")
@pretokenized_option
@click.option(
    "--format",
    type=click.Choice(["text", "json", "html"]),
    default="text",
    help="html is one page on which to step through the sentences.",
)
@click.option("--top", type=click.IntRange(1), default=5, help="Analyses to show after each word.")
@model_options
def command(
    model: str,
    file: str,
    pretokenized: bool,
    format: str,
    device: str | None,
    threads: int | None,
    **options: Any,
) -> None:
    """Show the likeliest partial analyses after each word.

    FILE, or standard input, is plain text. Each line is read on its own.
    """
    from ccg_rnng.formats.files import display_name
    from ccg_rnng.parser import Parser
    from ccg_rnng.surprisal.beam_view.view import BeamView
    from ccg_rnng.text.lines import numbered_sentences

    parser = Parser.load(model, device, threads)

    def views() -> Iterator[BeamView]:
        for number, sentence in numbered_sentences(file, None):
            try:
                yield parser.beam_view(sentence if pretokenized else " ".join(sentence), **options)
            except CcgRnngError as error:
                raise CcgRnngError(error.cause, display_name(file), number) from error

    if format == "html":
        click.echo(BeamView([steps for view in views() for steps in view.sentences]).to_html())
    else:
        for view in views():
            click.echo(view.to_json() if format == "json" else view)
