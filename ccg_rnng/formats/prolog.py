"""Derivations as Prolog terms, as C&C, EasyCCG and the Parallel Meaning Bank write them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import Any

from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.notation import to_prolog
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats.attributes import read_attributes, write_attributes
from ccg_rnng.formats.nodes import (
    Lines,
    Trees,
    excerpt,
    indent,
    numbers_skipped,
    preorder,
    read_category,
)
from ccg_rnng.formats.rule_names import prolog_name
from ccg_rnng.formats.words import escape_quoted, unescape
from ccg_rnng.tree import Tree

PREAMBLE = r""":- encoding(utf8).
:- op(601, xfx, (/)).
:- op(601, xfx, (\)).
:- style_check(-singleton).
:- multifile ccg/2.
:- discontiguous ccg/2.
"""

_QUOTED = r"'(?:[^'\\\n]++|\\.|'')*+'"
_ATOM = rf"(?:{_QUOTED}|[^\s,'()\[\]]++)"
# A category, or anything but a node. A bare comma is a category wherever an atom is due.
_ARGUMENT = rf"(?![a-z]\w*+\()(?=\S),?+(?:{_QUOTED}|[^,'\n]++|(?<=[(/\\]),)*+"
_OPENING = re.compile(rf"ccg\(\s*+({_ATOM})\s*+,\s*+(?:{_ATOM}\s*+,\s*+)?")
_NODE = re.compile(
    rf"""t\(\s*+({_ARGUMENT}),\s*+({_ATOM})((?:{_QUOTED}|[^'()]++)*+)\)[\s,]*+
       | ([a-z]\w*+)\(\s*+({_ARGUMENT}),\s*+(?:({_ARGUMENT}),\s*+)?
       | (\))[\s,]*+""",
    re.VERBOSE,
)
_ENDING = re.compile(r"\)\s*+\.\s*+")
_DECLARATION = re.compile(rf"(?::-|id\()(?:{_QUOTED}|[^'.]++)*+\.\s*+")
_SPAN = re.compile(r"(\d+)\s*-\s*(\d+)")
_ATTRIBUTE = re.compile(rf"\b(\w++)\s*+:\s*+({_ATOM}|\[[^][]*+\])")
_COLUMNS = ("lemma", "pos", "chunk", "entity")
_CODE = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_DOUBLED = re.compile(r"""\\['"\\]|\'{2}""")
_FAILED = "failed"


def read(lines: Lines, file: str) -> Trees:
    previous_id = "0"
    for line, text in _clauses(lines):
        at = len(text) - len(text.lstrip())
        line += text.count("\n", 0, at)
        while at < len(text):
            if declaration := _DECLARATION.match(text, at):
                end = declaration.end()
            else:
                tree, end = _derivation(text, at, file, line)
                yield tree.noted(**numbers_skipped(previous_id, tree.notes["id"]))
                previous_id = tree.notes["id"]
            line, at = line + text.count("\n", at, end), end


def _clauses(lines: Lines) -> Iterator[tuple[int, str]]:
    """The text up to each line that ends in a full stop, less comments, with its first line."""
    clause: list[str] = []
    in_comment, line = False, 0
    for line, text in lines:
        if in_comment or text.lstrip().startswith("/*"):
            _, ended, text = text.partition("*/")
            in_comment = not ended
        if "%" in text and (code := _CODE.match(text)):
            text = code[0]
        clause.append(text := text.rstrip())
        if text.endswith("."):
            yield line - len(clause) + 1, "\n".join(clause)
            clause = []
    yield line - len(clause) + 1, "\n".join(clause)


def _derivation(text: str, at: int, file: str, line: int) -> tuple[Tree[Category], int]:
    if not (opening := _OPENING.match(text, at)):
        raise CcgRnngError(f"expected ccg(ID, ...) but found {excerpt(text[at:])}", file, line)
    start = line
    line, at = line + opening[0].count("\n"), opening.end()
    open_nodes: list[tuple[Category, dict[str, Any], int, bool]] = []
    built: list[Tree[Category]] = []
    while found := _NODE.match(text, at):
        lexical, word, rest, rule, inner, extra, closing = found.groups()
        if lexical and word != "''":
            notes = {**_word_notes(rest.strip(", \t\n")), "line": line}
            built.append(Tree(_category(lexical, file, line), (), unescape(_text(word)), notes))
        elif rule and rule not in ("t", "ccg", "lf"):
            notes = {"status": _text(extra or rule)} if rule == _FAILED else {"rule": rule}
            label, in_brackets = _category(inner, file, line), _is_bracketed(inner)
            open_nodes.append((label, {**notes, "line": line}, len(built), in_brackets))
        elif closing and open_nodes and len(built) > open_nodes[-1][2]:
            label, notes, first, in_brackets = open_nodes.pop()
            built[first:] = [
                _as_one_step(Tree(label, tuple(built[first:]), "", notes), in_brackets)
            ]
        else:
            break
        line, at = line + found[0].count("\n"), found.end()
        if not open_nodes:
            if not (ending := _ENDING.match(text, at)):
                break
            return built[0].noted(id=unescape(_text(opening[1])), line=start), ending.end()
    if text[at:].lstrip(". \n")[:4] in ("", "ccg("):
        raise CcgRnngError("this derivation is cut short: a bracket is never closed", file, start)
    if text.startswith("lf(", at):
        cause = "lf/3 and w/8 facts are not read: have the parser write AUTO or Boxer's Prolog"
        raise CcgRnngError(cause, file, line)
    cause = f"expected rule(CATEGORY, ...) or t(CATEGORY, WORD, ...) but found {excerpt(text[at:])}"
    raise CcgRnngError(cause, file, line)


def _as_one_step(node: Tree[Category], in_brackets: bool) -> Tree[Category]:
    """depccg writes one binary step as `lx(X, Y, lp(Y, ...))` or `conj(X, Y, conj(Y, ...))`.

    From C&C the first is a true type change, unless X is Y. Only depccg brackets the whole of X.
    """
    below = node.children[0]
    rules = node.notes.get("rule"), below.notes.get("rule")
    is_doubled = rules == ("conj", "conj") or (
        rules == ("lx", "lp") and (in_brackets or node.label == below.label)
    )
    if is_doubled and len(node.children) == 1:
        return Tree(node.label, below.children, "", {"line": node.notes["line"]})
    return node


@lru_cache(maxsize=1 << 12)
def _is_bracketed(category: str) -> bool:
    depths = accumulate((each == "(") - (each == ")") for each in category.strip()[:-1])
    return category[0] == "(" and all(depths)


def _category(text: str, file: str, line: int) -> Category:
    # Some tools quote a whole category in CCGbank's notation.
    is_quoted = text[0] == "'" and text.count("'") == 2 and text[-1] == "'"
    return read_category(_text(text) if is_quoted else text, file, line)


def _text(atom: str) -> str:
    if atom[0] != "'":
        return atom
    atom = atom[1:-1]
    return _DOUBLED.sub(lambda pair: pair[0][1], atom) if "\\" in atom or "'" in atom else atom


@lru_cache(maxsize=1 << 14)
def _word_notes(text: str) -> dict[str, Any]:
    """What follows the word: a span of characters, a list of attributes, or C&C's columns."""
    if span := _SPAN.fullmatch(text):
        return read_attributes({"from": span[1], "to": span[2]})
    if text.startswith("["):
        return read_attributes({name: _text(value) for name, value in _ATTRIBUTE.findall(text)})
    return read_attributes(dict(zip(_COLUMNS, map(_text, re.findall(_ATOM, text)), strict=False)))


def write(tree: Tree[Category], rules: RuleSet) -> str:
    name = str(tree.notes["id"])
    if not re.fullmatch(r"0|[1-9][0-9]*", name):
        name = _quoted(escape_quoted(name))
    parts = [f"\nccg({name}"]
    for node, depth, closed in preorder(tree):
        parts.append(f",\n{indent(depth + 1)}{_node(node, rules)}{')' * closed}")
    score = "" if (log_prob := tree.notes.get("log_prob")) is None else f" % log_prob {log_prob}"
    return f"{''.join(parts)}).{score}\n"


def _node(node: Tree[Category], rules: RuleSet) -> str:
    category = to_prolog(node.label)
    if node.is_leaf:
        pairs = (f"{name}:{_quoted(value)}" for name, value in write_attributes(node).items())
        return f"t({category}, {_quoted(escape_quoted(node.word))}, [{', '.join(pairs)}])"
    if status := node.failure:
        return f"{_FAILED}({category}, {_quoted(escape_quoted(status))}"
    rule = prolog_name(node, rules)
    if rule in ("lx", "conj"):  # these also name the category that they change
        return f"{rule}({category}, {to_prolog(node.children[-1].label)}"
    return f"{rule}({category}"


def _quoted(value: str | int) -> str:
    if isinstance(value, int) and value >= 0:
        return str(value)
    return "'" + str(value).replace("\\", "\\\\").replace("'", "\\'") + "'"
