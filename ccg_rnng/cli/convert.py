"""`ccg-rnng convert`."""

import sys

import click

from ccg_rnng.cli.options import rules_option, templates_option
from ccg_rnng.formats import FORMATS


@click.command()
@click.argument("file", default="-")
@click.option(
    "--format",
    type=click.Choice(FORMATS),
    help="What to write.  [default: lambda with --templates, auto with --to-ccg or --branching]",
)
@click.option("--to-ccg", is_flag=True, help="Turn English Penn trees into CCGbank's grammar.")
@click.option(
    "--branching",
    type=click.Choice(["left", "right"]),
    help="Rebranch each derivation, keeping its meaning.",
)
@rules_option("The rules that name steps and find heads", "the best fit")
@templates_option
def command(
    file: str,
    format: str | None,
    to_ccg: bool,
    branching: str | None,
    rules: str | None,
    templates: str | None,
) -> None:
    """Write a treebank in another format or grammar, or draw it.

    FILE is a file, a .gz file or a folder, in any readable format. It defaults to standard input.
    """
    from ccg_rnng.ccg.rules import RuleSet
    from ccg_rnng.formats import read_treebank, write_treebank

    if not (format or to_ccg or branching or templates):
        raise click.UsageError("Give --format, --to-ccg or --branching.")
    rule_set = RuleSet.load(rules or "ccgbank") if rules or to_ccg else None
    trees = read_treebank(file, traces=to_ccg)
    if to_ccg:
        from ccg_rnng.conversion import treebank_to_ccg

        trees = treebank_to_ccg(trees)
    if branching:
        from ccg_rnng.branching.rebranching import rebranch_all

        trees = rebranch_all(trees, branching, rule_set)
    if templates:
        from ccg_rnng.semantics.templates import Templates

        table = Templates.load(templates)
        trees = (table.applied_to(tree, rule_set or RuleSet.load()) for tree in trees)
    write_treebank(trees, format or ("lambda" if templates else "auto"), sys.stdout, rule_set)
