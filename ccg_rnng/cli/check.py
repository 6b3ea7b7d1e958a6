"""`ccg-rnng check`."""

import json
import logging

import click

from ccg_rnng.cli.options import rules_option


@click.command("check")
@click.argument("files", nargs=-1, metavar="[FILE]...")
@rules_option("The CCG rules", "ccgbank")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def command(files: tuple[str, ...], rules: str | None, as_json: bool) -> None:
    """Check that every step of CCG derivations follows a rule.

    Reads standard input if no FILE is given. The exit status is 1 if any step follows none.
    """
    from ccg_rnng.ccg.audit import audit
    from ccg_rnng.ccg.rules import DEFAULT, RuleSet
    from ccg_rnng.formats import read_treebank

    trees = (tree for file in files or ["-"] for tree in read_treebank(file, "ccg"))
    found = audit(trees, RuleSet.load(rules or DEFAULT))
    click.echo(json.dumps(found.report(), ensure_ascii=False) if as_json else str(found))
    if better := found.better_fit():
        logging.getLogger(__name__).info("these derivations fit --rules %s far better", better.name)
    if found.violations:
        raise SystemExit(1)
