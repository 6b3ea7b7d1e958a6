"""`ccg-rnng parse`."""

from collections.abc import Iterator
from functools import partial
from os.path import lexists
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ccg_rnng.cli.options import (
    consistency_option,
    format_option,
    load_for_file,
    model_options,
    print_trees,
    prose_option,
    search_options,
    templates_option,
)
from ccg_rnng.parallel.torchrun import is_first_process

if TYPE_CHECKING:
    from ccg_rnng.tree import Tree


@click.command("parse")
@click.argument("model")
@click.argument("file", default="-")
@click.option("--pretokenized", is_flag=True, help="Tokens are already separated by spaces.")
@prose_option
@click.option("--nbest", type=click.IntRange(1), default=1, help="Parses for each sentence.")
@click.option("--distinct", is_flag=True, help="With --nbest: only parses that differ in meaning.")
@format_option
@templates_option
@click.option(
    "--vectors",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.npz",
    help="Also write each node's vector to this file.",
)
@consistency_option
@click.option(
    "--root",
    metavar="CATEGORY",
    multiple=True,
    callback=lambda _, __, given: given or None,
    help="The label that each tree must have; S is any sentence. Repeat it to allow several.",
)
@search_options
@model_options
def command(
    model: str,
    file: str,
    pretokenized: bool,
    prose: bool | None,
    format: str | None,
    templates: str | None,
    vectors: Path | None,
    device: str | None,
    threads: int | None,
    **options: Any,
) -> None:
    """Parse FILE, or standard input, which has one sentence on each line unless it is --prose."""
    from ccg_rnng.semantics.templates import Templates
    from ccg_rnng.text.available_lines import answered

    if " " in file and not lexists(file):
        raise click.UsageError(f"there is no file {file!r}. Give sentences on standard input.")
    if vectors and vectors.suffix != ".npz":
        raise click.UsageError("--vectors names a NumPy archive, so it must end in .npz")
    table = Templates.load(templates) if templates else None
    parser = load_for_file(model, file, device, threads)

    from ccg_rnng.parser.files import file_sentences
    from ccg_rnng.parser.vector_files import saving_vectors

    def trees() -> Iterator["Tree[Any]"]:
        sentences = file_sentences(file, parser.tokenizer, prose, pretokenized)
        for line, best in answered(
            sentences, partial(parser.parse_all, templates=table, **options)
        ):
            yield from (parse.tree.noted(id=str(line)) for parse in best.nbest)

    found = saving_vectors(parser, trees(), vectors) if vectors and is_first_process() else trees()
    if not table:
        print_trees(found, format, parser)
    elif rules := parser.rules:
        print_trees((table.applied_to(tree, rules) for tree in found), format or "lambda", parser)
    else:
        raise click.UsageError("--templates needs a model that gives CCG derivations.")
