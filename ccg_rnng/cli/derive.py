"""`ccg-rnng derive`."""

import logging
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

import click

from ccg_rnng.cli.options import rules_option
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats import FORMATS
from ccg_rnng.lexicon.limits import MAX_STEPS

if TYPE_CHECKING:
    from ccg_rnng.ccg.category import Category
    from ccg_rnng.ccg.rules import RuleSet
    from ccg_rnng.tree import Tree

MAX_LISTED = 100_000


@click.command("derive")
@click.argument("lexicon_file", metavar="LEXICON")
@click.argument("file", default="-")
@rules_option("The CCG rules", "nltk")
@click.option("--format", type=click.Choice(FORMATS), default="text", help="What to write.")
@click.option("--distinct", is_flag=True, help="Give one derivation for each meaning.")
@click.option("--count", is_flag=True, help="Print only how many each sentence has.")
@click.option("--limit", type=click.IntRange(1), help="List so many for each sentence at most.")
@click.option("--start", metavar="CATEGORY", help="What a sentence is.  [default: the lexicon's]")
@click.option("--templates", metavar="NAME|FILE", help="Meanings for the words that have none.")
@click.option("--meanings", is_flag=True, help="In text, show each node's meaning too.")
@click.option("--treebank", is_flag=True, help="Read LEXICON off a treebank, with its rules.")
@click.option(
    "--max-steps", type=click.IntRange(1), default=MAX_STEPS, help="The work allowed a sentence."
)
def command(
    lexicon_file: str,
    file: str,
    rules: str | None,
    format: str,
    distinct: bool,
    count: bool,
    limit: int | None,
    start: str | None,
    templates: str | None,
    meanings: bool,
    treebank: bool,
    max_steps: int,
) -> None:
    """Give every derivation that a lexicon allows, with its meaning.

    LEXICON is in NLTK's notation. FILE has a sentence on each line, with spaces between the words,
    and defaults to standard input. The exit status is 1 if a sentence has no derivation.
    """
    from ccg_rnng import formats
    from ccg_rnng.ccg.category import Atom
    from ccg_rnng.ccg.rules import RuleSet
    from ccg_rnng.formats.files import display_name
    from ccg_rnng.lexicon.lexicon import Lexicon
    from ccg_rnng.semantics.templates import Templates
    from ccg_rnng.text.lines import numbered_words
    from ccg_rnng.tree import NO_LABEL, failed_tree

    if treebank:
        lexicon = Lexicon.from_treebank(formats.read_treebank(lexicon_file, "ccg"))
    else:
        lexicon = Lexicon.load(lexicon_file)
    rule_set = RuleSet.load(rules) if rules else lexicon.rules
    table = Templates.load(templates) if templates else None
    notes, underived = logging.getLogger(__name__), []

    def derive(line: int, words: list[str]) -> Iterator["Tree[Category]"]:
        found = lexicon.derive(words, rule_set, start=start, templates=table, max_steps=max_steps)
        if not (found and count):
            notes.info("%s:%d: %s", display_name(file), line, found.explain())
        if not found:
            underived.append(line)
        if count:
            click.echo(sum(1 for _ in found.distinct()) if distinct else found.count)
        elif not found:
            yield failed_tree(words, "no-derivation", Atom(NO_LABEL)).noted(id=str(line))
        elif found.count > MAX_LISTED and not (limit or distinct):
            raise CcgRnngError(f"to list over {MAX_LISTED:,}, give --limit, --distinct or --count")
        else:
            for rank, tree in enumerate(islice(found.distinct() if distinct else found, limit), 1):
                yield tree.noted(id=str(line), rank=rank)

    def trees() -> Iterator["Tree[Category]"]:
        for line, words in numbered_words(file):
            try:
                yield from derive(line, words)
            except CcgRnngError as error:
                raise CcgRnngError(error.cause, display_name(file), line) from error

    if count or format == "text":
        _draw(trees(), rule_set, meanings)
    else:
        formats.write_treebank(trees(), format, sys.stdout, rule_set)
    if underived:
        raise SystemExit(1)


def _draw(trees: Iterable["Tree[Category]"], rules: "RuleSet", meanings: bool) -> None:
    """Each derivation, with its meaning under it."""
    from ccg_rnng.formats.pictures import text
    from ccg_rnng.formats.words import printable
    from ccg_rnng.logic.terms import FormTooLarge, NoFormula
    from ccg_rnng.semantics.logical_forms import formula

    for tree in trees:
        try:
            meaning = "" if tree.failure else f"{printable(formula(tree, rules))}\n"
        except FormTooLarge:
            raise
        except NoFormula as error:
            meaning = f"no formula: {error}\n"
        click.echo(f"{text.write(tree, rules, meanings).rstrip()}\n{meaning}")
