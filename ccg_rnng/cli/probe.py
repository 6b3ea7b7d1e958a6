"""`ccg-rnng probe`."""

import json
from typing import Any

import click

from ccg_rnng.cli.options import model_options, window_option


@click.command("probe")
@click.argument("model")
@click.argument("suites", metavar="SUITE...", nargs=-1, required=True)
@window_option
@model_options
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def command(
    model: str,
    suites: tuple[str, ...],
    device: str | None,
    threads: int | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Score a model on SyntaxGym suites and BLiMP files, or on folders of them."""
    from ccg_rnng.experiments.probe import probe
    from ccg_rnng.experiments.probe_suites import read_suites

    loaded = read_suites(suites)  # first, so that a bad file is reported before torch loads

    from ccg_rnng.parser import Parser

    report = probe(Parser.load(model, device=device, threads=threads), loaded, **options)
    click.echo(json.dumps(report.as_dict(), indent=2, ensure_ascii=False) if as_json else report)
