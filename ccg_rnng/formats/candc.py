"""C&C's XML."""

from typing import Any

from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.formats import markup
from ccg_rnng.formats.nodes import NO_WORDS, Lines, Trees, indent, no_derivation, preorder
from ccg_rnng.formats.rule_names import candc_name
from ccg_rnng.formats.words import escape_quoted, unescape
from ccg_rnng.tree import Tree

PREAMBLE, ENDING = markup.DECLARATION + "<candc>\n", "</candc>\n"


def read(lines: Lines, file: str) -> Trees:
    for ccg in markup.elements(lines, file, "ccg", "failed", "error"):
        order, waiting = [], [each for each in ccg.children if each.name not in ("failed", "error")]
        while waiting:
            order.append(waiting.pop())
            waiting += order[-1].children
        built: list[Tree[Category]] = []
        for element in reversed(order):
            first = len(built) - len(element.children)
            built[first:] = [_tree(element, built[first:])]
        if len(built) != 1:  # nothing, or fragments
            built = [no_derivation([word for part in built for word in part.words] or NO_WORDS)]
        yield built[0].noted(**ccg.sentence_notes(), **ccg.score_notes())


def _tree(element: markup.Element, children: list[Tree[Category]]) -> Tree[Category]:
    notes: dict[str, Any] = {"line": element.line}
    if element.name == "rule" and children:
        return Tree(
            element.category("cat"), tuple(children), "", {"rule": element["type"], **notes}
        )
    if element.name == "lf" and not children:
        notes |= element.word_notes("lemma")
        return Tree(element.category("cat"), (), unescape(element["word"]), notes)
    raise element.error("is neither a <rule> over children nor an <lf>")


def write(tree: Tree[Category], rules: RuleSet) -> str:
    about = {**markup.sentence_attributes(tree), "score": tree.notes.get("log_prob")}
    parts = [markup.tag("ccg", about, close=False)]
    position = 0
    for node, depth, ending in preorder(tree):
        category, exact = markup.as_candc(node.label)
        label = {"cat": category, "exact": exact}
        if node.children:
            text = markup.tag("rule", {"type": candc_name(node, rules), **label}, close=False)
        else:
            word = {"start": position, "span": 1, "word": escape_quoted(node.word)}
            text = markup.tag(
                "lf", {**word, **markup.word_attributes(node, position, "lemma"), **label}
            )
            position += 1
        parts.append(indent(depth + 1) + text)
        parts += [indent(depth - up) + "</rule>\n" for up in range(ending)]
    return "".join(parts) + "</ccg>\n"
