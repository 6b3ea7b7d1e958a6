"""`ccg-rnng crosscheck`."""

import json

import click

from ccg_rnng.cli.options import hardware_options, rules_option


@click.command("crosscheck")
@click.argument("file", default="-")
@click.option("--model", metavar="DIR", help="Compare this model's log-probabilities too.")
@rules_option("The CCG rules", "the model's, or the best fit")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@hardware_options
def command(
    file: str,
    model: str | None,
    rules: str | None,
    as_json: bool,
    device: str | None,
    threads: int | None,
) -> None:
    """Compare rules, oracles and scores with the Haskell reference.

    FILE is a treebank. The exit status is 1 if the two differ.
    """
    from ccg_rnng.bridge import Reference, crosscheck
    from ccg_rnng.ccg.rules import RuleSet
    from ccg_rnng.formats import read_treebank

    with Reference() as reference:
        rule_set, parser = RuleSet.load(rules) if rules else None, None
        if model:
            from ccg_rnng.parser import Parser

            parser = Parser.load(model, device, threads)
        trees = read_treebank(file, parser.settings.grammar if parser else None)
        found = crosscheck(reference, trees, rule_set, parser)
    click.echo(json.dumps(found.report(), ensure_ascii=False) if as_json else str(found))
    if not found.agrees:
        raise SystemExit(1)
