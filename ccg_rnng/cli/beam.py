"""`ccg-rnng beam`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from ccg_rnng.cli.options import model_options, pretokenized_option, prose_option, window_option
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats.files import Pause, display_name
from ccg_rnng.sentence import Sentence

if TYPE_CHECKING:
    from ccg_rnng.parser import Parser
    from ccg_rnng.surprisal.beam_view.view import BeamView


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
    from ccg_rnng.parser import Parser
    from ccg_rnng.surprisal.beam_view.view import BeamView

    parser = Parser.load(model, device, threads)
    if prose:
        views = _views_of_prose(parser, file, pretokenized, **options)
    else:
        views = _views_of_lines(parser, file, prose, pretokenized, **options)
    if format == "html":
        click.echo(BeamView([steps for view in views for steps in view.sentences]).to_html())
    else:
        for view in views:
            click.echo(view.to_json() if format == "json" else view)


def _views_of_lines(
    parser: "Parser", file: str, prose: bool | None, pretokenized: bool, **options: Any
) -> Iterator["BeamView"]:
    from ccg_rnng.parser.files import file_sentences

    for each in file_sentences(file, parser.tokenizer, prose, pretokenized, not pretokenized):
        if not isinstance(each, Pause):
            line, sentence = each
            try:
                yield parser.beam_view(sentence if pretokenized else sentence.text, **options)
            except CcgRnngError as error:
                raise CcgRnngError(error.cause, display_name(file), line) from error


def _views_of_prose(
    parser: "Parser", file: str, pretokenized: bool, window: str | None, **options: Any
) -> Iterator["BeamView"]:
    from ccg_rnng.parser.files import prose_lines
    from ccg_rnng.surprisal.beam_view.recording import viewable
    from ccg_rnng.surprisal.passages import passage_sentences
    from ccg_rnng.text.available_lines import as_available

    def parts() -> Iterator[tuple[int, Sentence] | Pause]:
        lines, name = prose_lines(file), display_name(file)
        for each in passage_sentences(parser, lines, name, window, pretokenized, pretokenized):
            if isinstance(each, Pause):
                yield each
                continue
            place, sentence = each
            try:
                yield place.part, viewable(sentence)
            except CcgRnngError as error:
                raise CcgRnngError(f"sentence {place.number}: {error.cause}", name) from error

    for available in as_available(parts()):
        yield from parser.beam_views(available, **options)
