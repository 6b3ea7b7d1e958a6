"""`ccg-rnng surprisal`."""

import sys
from pathlib import Path
from typing import Any

import click

from ccg_rnng.cli.options import load_for_file, model_options, pretokenized_option, window_option
from ccg_rnng.parallel.torchrun import is_first_process
from ccg_rnng.stimuli.layout import ROWS


@click.command("surprisal")
@click.argument("model")
@click.argument("file", default="-")
@pretokenized_option
@click.option("--prose", is_flag=True, help="FILE is running text, with wrapped lines.")
@click.option(
    "--column",
    metavar="NAME",
    multiple=True,
    help="A table's column of stimuli. If each region has a column, repeat it for each, in order "
    "from the start of the sentence.",
)
@click.option(
    "--rows",
    type=click.Choice(ROWS),
    help="What a row is. Words and regions run on from row to row, targets are read alone, and "
    "lines are plain text.",
)
@click.option(
    "--group",
    metavar="NAME",
    multiple=True,
    help="A column that tells passages apart, or 'none'. Repeat it for several.",
)
@click.option(
    "--order", metavar="NAME", help="The column that numbers a passage's rows, or 'none'."
)
@click.option(
    "--context",
    metavar="NAME",
    multiple=True,
    help="A column of the words that come before the stimulus, or 'none'.",
)
@click.option("--sheet", metavar="NAME", help="Which of a workbook's sheets to read.")
@click.option("--keep-marks", is_flag=True, help="Read marks such as | and * as text.")
@click.option("--per-word", is_flag=True, help="Repeat a table's row for each word in it.")
@click.option(
    "--effort",
    is_flag=True,
    help="Add the node counts of each sentence's best parse, as lookahead_* columns. Unlike the "
    "rest, they depend on later words.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .tsv, .csv or .xlsx file to write.  [default: TSV on standard output]",
)
@window_option
@model_options
def command(
    model: str, file: str, out: Path | None, device: str | None, threads: int | None, **options: Any
) -> None:
    """Give each word's surprisal in bits, with other measures of effort.

    FILE is plain text, or a CSV, TSV or .xlsx table. What you leave unsaid of a table's layout is
    inferred if the table leaves no doubt; otherwise you are shown the options for each reading.
    """
    from tqdm import tqdm

    from ccg_rnng.stimuli.output import write_table
    from ccg_rnng.surprisal.files import surprisal_table

    if out and out.exists() and Path(file).exists() and out.samefile(file):
        raise click.UsageError("--out would overwrite the stimuli: give it another name")
    parser = load_for_file(model, file, device, threads)
    rows = surprisal_table(parser, file, **options)
    # Rows on a terminal are their own sign of progress.
    is_shown = not out and sys.stdout.isatty()
    with tqdm(rows, unit=" rows", delay=2, disable=is_shown or None) as progress:
        write_table(progress, out if out and is_first_process() else sys.stdout)
