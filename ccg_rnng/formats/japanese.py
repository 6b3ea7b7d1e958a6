"""The Japanese CCGbank: `{RULE CATEGORY ...}` over `{CATEGORY word/lemma/tag/inflection}`."""

import re

from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats.headers import read_under_headers, write_header
from ccg_rnng.formats.nodes import Lines, Trees, excerpt, read_category
from ccg_rnng.formats.rule_names import japanese_name
from ccg_rnng.formats.words import escaper, unescape
from ccg_rnng.tree import Tree

_TOKEN = re.compile(r"\{(\S++)\s++(?:([^ \t{}]++)\}|(\S++))|(\}|\S.*)")
# A word's category may end in its predicate's arguments: `_none` or `_I1(I2,_,_,_)`.
_ARGUMENTS = re.compile(r"_(?:none|I\d.*)$")
_NOTHING = "_"
_escape = escaper(r"[\s{}/]")


def read(lines: Lines, file: str) -> Trees:
    def derivations(body: Lines, header: str) -> Trees:
        for line, text in body:
            if (text := text.strip()) and not text.startswith("#"):
                yield _derivation(text, file, line).noted(line=line)

    return read_under_headers(lines, file, derivations)


def _derivation(text: str, file: str, line: int) -> Tree[Category]:
    open_nodes: list[tuple[Category, str, int]] = []
    built: list[Tree[Category]] = []
    for first_field, word, inner, rest in _TOKEN.findall(text):
        if word:
            built.append(_leaf(first_field, word, file, line))
        elif inner:
            open_nodes.append((read_category(inner, file, line), first_field, len(built)))
        elif rest == "}" and open_nodes and len(built) > open_nodes[-1][2]:
            label, rule, first = open_nodes.pop()
            built[first:] = [Tree(label, tuple(built[first:]), "", {"rule": rule})]
        else:
            raise CcgRnngError(f"expected a node in braces but found {excerpt(rest)}", file, line)
    if open_nodes or len(built) != 1:
        raise CcgRnngError("this line is not one whole derivation", file, line)
    return built[0]


def _leaf(category: str, token: str, file: str, line: int) -> Tree[Category]:
    *forms, tag, inflection = token.split("/") if "/" in token else [token, token]
    half = len(forms) // 2  # a word's own slashes recur in its lemma
    if not (word := "/".join(forms[:half])):
        raise CcgRnngError(f"{excerpt(token)} is not word/lemma/tag/inflection", file, line)
    given = {"lemma": unescape("/".join(forms[half:])), "tag": tag, "inflection": inflection}
    notes = {name: value for name, value in given.items() if value not in ("", _NOTHING)}
    plain = _ARGUMENTS.sub("", category)
    if "{" in plain:
        notes["indexed"] = plain
    return Tree(read_category(plain, file, line), (), unescape(word), notes)


def write(tree: Tree[Category], rules: RuleSet) -> str:
    def write_node(node: Tree[Category], children: list[str]) -> str:
        if children:
            return f"{{{japanese_name(node, rules)} {node.label} {' '.join(children)}}}"
        notes = node.notes
        forms = [_escape(node.word), _escape(str(notes.get("lemma", node.word)))]
        tags = [re.sub(r"[\s{}/]", "_", str(notes.get(key, ""))) for key in ("tag", "inflection")]
        return f"{{{node.label} {'/'.join([*forms, *(tag or _NOTHING for tag in tags)])}}}"

    return f"{write_header(tree, ',', 'log probability').rstrip(',')}\n{tree.fold(write_node)}\n"
