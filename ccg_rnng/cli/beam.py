"""`ccg-rnng beam`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import click

from ccg_rnng.cli.options import model_options, pretokenized_option, prose_option, window_option
from ccg_rnng.errors import CcgRnngError


@click.command("beam")
@click.argument("model")
@click.argument("file", default="-")
@pretokenized_option
@prose_option
@click.option(
    "--format",
    type=click.Choice(["text", "json", "html"]),
    default="text",
    help="html is one page on which to step through the sentences.",
)
@click.option("--top", type=click.IntRange(1), default=5, help="Analyses to show after each word.")
@window_option
@model_options
def command(
    model: str,
    file: str,
    pretokenized: bool,
    prose: bool | None,
    format: str,
    device: str | None,
    threads: int | None,
    **options: Any,
) -> None:
    """Show the likeliest partial analyses after each word.

    FILE, or standard input, is plain text. Each line is read on its own, unless it is --prose.
    """
    from ccg_rnng.formats.files import Pause, display_name
    from ccg_rnng.parser import Parser
    from ccg_rnng.parser.files import file_sentences
    from ccg_rnng.surprisal.beam_view.view import BeamView
    from ccg_rnng.surprisal.words import new_passage

    parser = Parser.load(model, device, threads)

    def views() -> Iterator[BeamView]:
        passages = partial(new_passage, parser, options["window"])
        for each in file_sentences(
            file, parser.tokenizer, prose, pretokenized, not pretokenized, passages
        ):
            if isinstance(each, Pause):
                continue
            number, sentence = each
            try:
                yield parser.beam_view(
                    sentence if prose or pretokenized else sentence.text, **options
                )
            except CcgRnngError as error:
                if prose:
                    raise CcgRnngError(
                        f"sentence {number}: {error.cause}", display_name(file)
                    ) from error
                raise CcgRnngError(error.cause, display_name(file), number) from error

    if format == "html":
        click.echo(BeamView([steps for view in views() for steps in view.sentences]).to_html())
    else:
        for view in views():
            click.echo(view.to_json() if format == "json" else view)
