"""`ccg-rnng evaluate`."""

import json
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any

import click

from ccg_rnng.atomic import write_atomically
from ccg_rnng.cli.options import (
    consistency_option,
    model_options,
    print_trees,
    rules_option,
    search_options,
)

_OUTPUT = click.Path(dir_okay=False, writable=True, path_type=Path)


@click.command("evaluate")
@click.argument("gold")
@click.option("--model", metavar="DIR", help="Parse the gold sentences with this model.")
@click.option(
    "--pred",
    metavar="FILE",
    help="Score any parser's trees, dependencies or supertags.",
)
@click.option("--against", metavar="FILE", help="Test the difference from a second system's file.")
@rules_option("With --pred, the CCG rules", "the best fit")
@click.option("--ignore-spelling", is_flag=True, help="Match a file's words by position alone.")
@consistency_option
@click.option(
    "--gold-history",
    is_flag=True,
    help="With --model: also score each action given the gold ones before it.",
)
@click.option(
    "--perplexity/--no-perplexity",
    default=True,
    show_default=False,
    help="With a generative model: search a second time, for word_perplexity.  [default: on]",
)
@click.option(
    "--save-parses", type=_OUTPUT, help="With --model: write its parses, as `parse` would."
)
@click.option(
    "--html", type=_OUTPUT, help="Write a page of the worst sentences, gold beside predicted."
)
@click.option("--worst", type=click.IntRange(1), help="Sentences on that page.  [default: 20]")
@click.option("--corpus-figures", is_flag=True, help="Count GOLD's distinct words and actions.")
@search_options
@model_options
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def command(
    gold: str,
    model: str | None,
    pred: str | None,
    against: str | None,
    rules: str | None,
    ignore_spelling: bool,
    gold_history: bool,
    perplexity: bool,
    save_parses: Path | None,
    html: Path | None,
    worst: int | None,
    corpus_figures: bool,
    device: str | None,
    threads: int | None,
    as_json: bool,
    **search: Any,
) -> None:
    """Score a model, or a file of predictions, against GOLD.

    GOLD is a treebank, a dependency file, or a .stagged file of word|tag|category lines.
    """
    if (model and pred) or not (model or pred or (corpus_figures and not against)):
        raise click.UsageError("give either --model DIR or --pred FILE")
    if rules and not pred:
        raise click.UsageError("--rules needs --pred: a model has its own rules")
    if not model and (gold_history or save_parses or not perplexity):
        raise click.UsageError("--gold-history, --save-parses and --no-perplexity need --model")
    if (html and not (model or pred)) or (worst and not html):
        raise click.UsageError("--html needs --model or --pred, and --worst needs --html")
    _require_writable([save_parses, html], [gold, pred, against])

    from ccg_rnng.ccg.rules import RuleSet
    from ccg_rnng.evaluation import Report, compare, evaluate, page, read_sentences
    from ccg_rnng.evaluation.pairing import is_whole_tree

    sentences = read_sentences(gold, to_parse=bool(model))
    if (gold_history or corpus_figures) and not any(map(is_whole_tree, sentences)):
        raise click.UsageError("--gold-history and --corpus-figures need GOLD to be a treebank")
    score = partial(evaluate, sentences, ignore_spelling=ignore_spelling)
    rival = None if against is None else read_sentences(against)
    report, settings = Report(), None
    if model:
        from ccg_rnng.parser import Parser

        parser = Parser.load(model, device=device, threads=threads)
        settings = parser.settings
        report = parser.evaluate(
            sentences, gold_history=gold_history, perplexity=perplexity, **search
        )
        if save_parses:
            print_trees(report.predicted, None, parser, parses := StringIO())
            write_atomically(save_parses, parses.getvalue().encode())
    elif pred:
        report = score(read_sentences(pred), RuleSet.load(rules) if rules else None)
    if corpus_figures:
        from ccg_rnng.evaluation import corpus

        report.figures |= corpus.corpus_figures(filter(is_whole_tree, sentences), settings)
    if rival is not None:
        compare(report, score(rival, report.rules))
    click.echo(json.dumps(report.as_dict(), indent=2, ensure_ascii=False) if as_json else report)
    if html:
        write_atomically(html, page.error_page(report, worst or page.WORST).encode())


def _require_writable(outputs: list[Path | None], inputs: list[str | None]) -> None:
    """Before the work, which may take hours."""
    taken = {Path(name).resolve() for name in inputs if name}
    for path in filter(None, outputs):
        if not path.parent.is_dir():
            raise click.UsageError(f"there is no folder {path.parent}")
        if str(path) == "-" or path.suffix == ".gz":
            raise click.UsageError(f"{path} cannot be written: name a plain file")
        if not taken.isdisjoint([path.resolve(), *path.resolve().parents]):
            raise click.UsageError(f"{path} would change an input or the other output: rename it")
        taken.add(path.resolve())
