"""Writing trees in a named format."""

import logging
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from io import StringIO
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from ccg_rnng.atomic import write_atomically
from ccg_rnng.ccg.audit import best_rule_set
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats import (
    auto,
    brackets,
    candc,
    dependencies,
    effort,
    japanese,
    jigg,
    jsonl,
    prolog,
)
from ccg_rnng.formats.files import FilePath
from ccg_rnng.formats.headers import write_header
from ccg_rnng.formats.nodes import Trees, is_derivation, is_known_by_position
from ccg_rnng.formats.pictures import latex, page, svg, text
from ccg_rnng.formats.words import escape_token
from ccg_rnng.logic.terms import NoFormula
from ccg_rnng.logic.tptp import annotated
from ccg_rnng.semantics.logical_forms import first_order_formula, formula
from ccg_rnng.semantics.templates import Templates
from ccg_rnng.tree import Tree

_TREES_TO_JUDGE_BY = 200

Document = Callable[[Iterable[Tree[Any]], RuleSet], Iterable[str]]


class Writer(NamedTuple):
    document: Document
    takes_cfg: bool = False


def _each(write: Callable[[Tree[Any], RuleSet], str], start: str = "", end: str = "") -> Document:
    return lambda trees, rules: chain([start], (write(tree, rules) for tree in trees), [end])


def _tokens(tree: Tree[Any]) -> str:
    return f"{' '.join(map(escape_token, tree.words))}\n"


def _formulas(trees: Iterable[Tree[Any]], rules: RuleSet) -> Iterator[str]:
    """One formula a line. All else goes in comments, which nltk's `read_logic` skips."""
    for position, tree in enumerate(trees, 1):
        line = _or_comment("#", formula, tree, rules)
        if not (line.startswith("# ") or is_known_by_position(tree, position)):
            yield f"# {write_header(tree, '', 'Prob')}\n"
        yield line


def _tptp(tree: Tree[Any], rules: RuleSet) -> str:
    """Words that have no meanings get those of `events`, since no others are first-order."""
    has_meanings = any("meaning" in leaf.notes for leaf in tree.leaves)
    form = first_order_formula(tree, rules, None if has_meanings else Templates.load("events"))
    name = "_".join(str(tree.notes[key]) for key in ("id", "rank") if key in tree.notes)
    return _comment("%", tree) + annotated(name, "axiom", form).rstrip()


def _or_comment(
    sign: str, write: Callable[[Tree[Any], RuleSet], str], tree: Tree[Any], rules: RuleSet
) -> str:
    """A sentence with no parse, or no right form, is a comment with its status and its words."""
    if not tree.failure:
        try:
            return f"{write(tree, rules)}\n"
        except NoFormula as error:
            logging.getLogger(__name__).warning(
                "sentence %s has no formula: %s", tree.notes["id"], error
            )
            tree = tree.noted(status="no-formula")
    return _comment(sign, tree)


def _comment(sign: str, tree: Tree[Any]) -> str:
    return f"{sign} {write_header(tree, '', 'Prob')} {_tokens(tree)}"


WRITERS = {
    "auto": Writer(_each(auto.write)),
    "ptb": Writer(lambda trees, _: brackets.document(trees), takes_cfg=True),
    "json": Writer(_each(jsonl.write), takes_cfg=True),
    "prolog": Writer(_each(prolog.write, prolog.PREAMBLE)),
    "candc-xml": Writer(_each(candc.write, candc.PREAMBLE, candc.ENDING)),
    "jigg-xml": Writer(jigg.document),
    "ja": Writer(_each(japanese.write)),
    "deps": Writer(_each(dependencies.candc_dependencies, dependencies.CANDC_HEADER)),
    "parg": Writer(_each(dependencies.parg_dependencies)),
    "lambda": Writer(_formulas),
    "tptp": Writer(_each(partial(_or_comment, "%", _tptp))),
    "effort": Writer(effort.document, takes_cfg=True),
    "tokens": Writer(lambda trees, _: map(_tokens, trees), takes_cfg=True),
    "text": Writer(_each(text.write), takes_cfg=True),
    "svg": Writer(svg.document, takes_cfg=True),
    "html": Writer(page.document, takes_cfg=True),
    "latex": Writer(_each(latex.write, latex.PREAMBLE, latex.ENDING), takes_cfg=True),
}


def write_treebank(
    trees: Iterable[Tree[Any]], format: str, stream: TextIO | FilePath, rules: RuleSet | None = None
) -> None:
    """Write each tree as it comes. A tree with no `id` note gets its position, from 1.

    `stream` may be a path, which is replaced, in UTF-8, only once all the trees are written.
    `rules` names the steps and finds their heads. By default it is the bundled set that best fits
    the first trees.
    """
    if format not in WRITERS:
        raise CcgRnngError(f"{format!r} is not a format: choose from {', '.join(WRITERS)}")
    if isinstance(stream, str | PathLike):
        written = StringIO()  # the trees may be coming from that very file
        write_treebank(trees, format, written, rules)
        write_atomically(Path(stream), written.getvalue().encode())
        return
    trees = _prepared(trees, format)
    # Taking a tree before writing anything means that bad input leaves no stray preamble.
    first = list(islice(trees, 1))
    if not rules and any(is_derivation(tree) for tree in first):
        first += islice(trees, _TREES_TO_JUDGE_BY - 1)
    rules = rules or best_rule_set(filter(is_derivation, first))
    for part in WRITERS[format].document(chain(first, trees), rules):
        stream.write(part)


def _prepared(trees: Iterable[Tree[Any]], format: str) -> Trees:
    for position, tree in enumerate(trees, 1):
        if not isinstance(tree, Tree):
            raise CcgRnngError(f"expected trees, not a {type(tree).__name__}: give a parse's .tree")
        if not (WRITERS[format].takes_cfg or is_derivation(tree)):
            others = ", ".join(name for name, writer in WRITERS.items() if writer.takes_cfg)
            cause = f"{format} holds only CCG derivations: write constituency trees as {others}"
            raise CcgRnngError(cause, tree.notes.get("file"), tree.notes.get("line"))
        yield tree if "id" in tree.notes else tree.noted(id=str(position))
