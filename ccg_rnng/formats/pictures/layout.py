"""Where each node of a tree goes, in rows and in the cells of a fixed-width font."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from wcwidth import wcswidth

from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.formats.nodes import is_derivation
from ccg_rnng.formats.rule_names import rule_at
from ccg_rnng.formats.words import printable
from ccg_rnng.semantics.logical_forms import node_formulas
from ccg_rnng.tree import Tree

VIOLATION = "*"
GAP = 2
# Each node's meaning holds its children's, so a picture with meanings grows as the square.
MAX_WORDS_WITH_MEANINGS = 100


class Node(NamedTuple):
    """What is written for a node. Only folding puts line breaks in these."""

    label: str
    rule: str
    meaning: str
    arity: int
    word: str
    stands_in: bool = False
    """For a phrase that is drawn apart."""


class Box(NamedTuple):
    """A node: its label goes under a bar that runs beneath words `start` to `end`."""

    label: str
    rule: str
    start: int
    end: int
    height: int
    arity: int
    meaning: str
    """What goes under the label, if anything does."""
    stands_in: bool


@dataclass(frozen=True)
class Layout:
    words: list[str]
    boxes: list[Box]
    """In postorder."""
    edges: list[int]
    """The cell at which each word's column starts, and one more for the end."""

    @property
    def width(self) -> int:
        return self.edges[-1] - GAP

    @property
    def has_meanings(self) -> bool:
        return any(box.meaning for box in self.boxes)

    def extent(self, box: Box) -> tuple[int, int]:
        return self.edges[box.start], self.edges[box.end] - GAP

    def rows(self) -> list[list[Box]]:
        """The nodes of each height, left to right, from the leaves to the root."""
        rows: list[list[Box]] = [[] for _ in range(self.boxes[-1].height + 1)]
        for box in self.boxes:
            rows[box.height].append(box)
        return rows

    def breaks(self) -> list[int]:
        """The most line breaks in a word, and then in a node of each row."""
        rows = ([box.label + box.meaning for box in row] for row in self.rows())
        return [max(text.count("\n") for text in texts) for texts in (self.words, *rows)]


def cells(text: str) -> int:
    if "\n" in text:
        return max(map(cells, text.split("\n")))
    return len(text) if text.isascii() else max(wcswidth(text), 0)


def caption(tree: Tree[Any]) -> str:
    """The sentence's ID, and its score or why it has no parse."""
    parts = [f"ID={tree.notes['id']}"] if "id" in tree.notes else []
    if status := tree.failure:
        parts.append(f"not parsed: {status}")
    elif tree.notes.get("log_prob") is not None:
        parts.append(f"log probability {tree.notes['log_prob']:.2f}")
    return printable(", ".join(parts))


def lay_out(tree: Tree[Any], rules: RuleSet, meanings: bool | None = None) -> Layout:
    return arranged(nodes_of(tree, rules, meanings))


def nodes_of(tree: Tree[Any], rules: RuleSet, meanings: bool | None = None) -> Iterator[Node]:
    """In postorder. By default, `meanings` are shown if the words have been given any."""
    has_rules, leaves = is_derivation(tree) and not tree.failure, tree.leaves
    if meanings is None:
        meanings = any("meaning" in leaf.notes for leaf in leaves)
    shows_meanings = meanings and has_rules and len(leaves) <= MAX_WORDS_WITH_MEANINGS
    forms = iter(node_formulas(tree, rules) if shows_meanings else ())
    for node in tree.postorder():
        arity = len(node.children)
        rule = str(rule_at(node, rules) or VIOLATION) if has_rules and arity else ""
        label, meaning = printable(str(node.label)), printable(next(forms, ""))
        yield Node(label, printable(rule), meaning, arity, "" if arity else printable(node.word))


def arranged(nodes: Iterable[Node]) -> Layout:
    words: list[str] = []
    widths: list[int] = []
    boxes: list[Box] = []
    waiting: list[tuple[Box, int]] = []  # each finished node, and its width
    for label, rule, meaning, arity, word, stands_in in nodes:
        below = [waiting.pop() for _ in range(arity)]
        if not below:
            words.append(word)
            widths.append(GAP + cells(word))
        start, end = below[-1][0].start if below else len(words) - 1, len(words)
        height = max((child.height + 1 for child, _ in below), default=0)
        box = Box(label, rule, start, end, height, arity, meaning, stands_in)
        width = sum(width for _, width in below) or widths[-1]
        needed = max(cells(label), cells(meaning), cells(rule) + 2 * bool(rule))
        lacking = max(0, GAP + needed - width)
        for step in range(lacking):
            widths[start + step % (end - start)] += 1
        boxes.append(box)
        waiting.append((box, width + lacking))
    return Layout(words, boxes, [0, *accumulate(widths)])


def aligned(layouts: Sequence[Layout]) -> list[Layout]:
    """Layouts of one sentence, widened so that each word has the same column in all."""
    widths = ([end - start for start, end in pairwise(each.edges)] for each in layouts)
    edges = [0, *accumulate(map(max, zip(*widths, strict=True)))]
    return [replace(each, edges=edges) for each in layouts]
