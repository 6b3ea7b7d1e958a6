"""The ABC Treebank's bracketed trees, as derivations of audible words with at most two children."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

from ccg_rnng.ccg.category import MAX_CATEGORY_DEPTH, Category
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats.nodes import excerpt, no_derivation
from ccg_rnng.formats.penn import EMPTY
from ccg_rnng.tree import Tree

Node = Tree[Category]

_ITS_OWN_LABEL = re.compile(r"<[^/\\]+[/\\].*>(?:#|$)|[^#]+#(?:role|deriv)=")
_INNERMOST = re.compile(r"<(?:([^<>\\]+)\\)?([^<>\\]+)>")
_TURNED = "\n"  # a backslash whose sides have been swapped; no label can hold it
# Such as *pro*, a quantifier's place of scope *LFQ*-1, an unspoken particle, or __lex_pred.
_SILENT = re.compile(r"\*(?:\S+\*)?(?:-\d+)?|__lex_\w+")
_MARKS = frozenset(map(Category.parse, ("P", "CONJ", "PU", "SYM", "LRB", "RRB")))


def is_abc(tree: Tree[str]) -> bool:
    return any(_ITS_OWN_LABEL.match(_as_written(node)) for node in tree.postorder())


def as_derivation(tree: Tree[str], file: str) -> Node:
    def convert(node: Tree[str], converted: list[Node | None]) -> Node | None:
        children = tuple(filter(None, converted))
        if not children and (node.children or _is_silent(node)):
            return None
        label = _category(_as_written(node).partition("#")[0])
        if len(children) > 2:
            children = (_binarised(children),)
        if len(children) == 1 and children[0].label is label:
            return children[0]
        return Tree(label, children, node.word)

    try:
        derivation = tree.fold(convert) or no_derivation()
    except CcgRnngError as error:
        raise CcgRnngError(error.cause, file, tree.notes["line"]) from error
    notes: dict[str, Any] = {key: note for key, note in tree.notes.items() if key != "full_label"}
    return derivation.noted(**notes)


def _as_written(node: Tree[str]) -> str:
    return str(node.notes.get("full_label", node.label))


def _is_silent(leaf: Tree[str]) -> bool:
    is_symbol = leaf.label.startswith(("SYM", "PU"))
    return leaf.label == EMPTY or (bool(_SILENT.fullmatch(leaf.word)) and not is_symbol)


@lru_cache(maxsize=1 << 12)
def _category(written: str) -> Category:
    r"""Angles are its brackets, and what a backslash wants stands to its left.

    >>> print(_category(r"<<PPs\Sa>\<Sm/Sm>>"))
    (Sm/Sm)\(Sa\PPs)
    """
    text, changed = f"<{written}>", 1
    for _ in range(MAX_CATEGORY_DEPTH + 1):
        if changed:
            text, changed = _INNERMOST.subn(_bracketed, text)
    if not re.search(r"[<>\\]", text):
        with suppress(CcgRnngError):
            return Category.parse(text.replace(_TURNED, "\\"))
    raise CcgRnngError(f"{excerpt(written)} is not a category of the ABC Treebank")


def _bracketed(found: re.Match[str]) -> str:
    argument, rest = found.groups()
    return f"({rest}{_TURNED}{argument})" if argument else f"({rest})"


def _binarised(parts: tuple[Node, ...]) -> Node:
    """A flat coordination, from the right as in CCGbank. Marks at its edges go on last."""
    inner = [at for at, part in enumerate(parts) if part.label not in _MARKS] or [0]
    first, last = inner[0], inner[-1]
    joined = parts[last]
    for part in reversed(parts[first:last]):
        joined = Tree(joined.label.with_conj(part.label in _MARKS), (part, joined))
    for mark in parts[last + 1 :]:
        joined = Tree(joined.label, (joined, mark))
    for mark in reversed(parts[:first]):
        joined = Tree(joined.label, (mark, joined))
    return joined
