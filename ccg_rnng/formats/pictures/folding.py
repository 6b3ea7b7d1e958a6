"""A picture that is too large for paper, cut at its phrases into parts that each fit."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ccg_rnng.formats.pictures.layout import GAP, Layout, Node, arranged, cells

# What a sheet of A4 or US Letter holds in type of 7.5 points.
MAX_CELLS, MAX_LINES = 108, 64
_HALF = MAX_CELLS // 2 - GAP  # so that any two words fit side by side
_NARROWEST_MEANING, _LINES_OF_MEANING = 26, 8
_NAME_CELLS = 12
_PLACE_TO_BREAK = re.compile(r"(?<=[ ,])|(?=[/\\])")


class Part(NamedTuple):
    name: str
    """As it is written where the part belongs."""
    layout: Layout


class _Phrase(NamedTuple):
    """A node over words `start` to `end`, with as much below it as is still attached."""

    root: Node
    start: int
    end: int
    nodes: list[Node]
    """In postorder, with their lines broken."""
    layout: Layout


def fits(layout: Layout) -> bool:
    lines = (2 + layout.has_meanings) * (layout.boxes[-1].height + 1) + sum(layout.breaks())
    return layout.width <= MAX_CELLS and lines <= MAX_LINES


def folded(nodes: Sequence[Node]) -> list[Part]:
    """The top of the tree, and then each phrase that was cut from it, in reading order."""
    folder = _Folder([node.word for node in nodes if not node.arity])
    waiting: list[_Phrase] = []
    for node in nodes:
        if node.arity:
            waiting[-node.arity :] = [folder.fitted(node, waiting[-node.arity :])]
        else:
            waiting.append(_leaf(node, start := waiting[-1].end if waiting else 0, start + 1))
    phrases = sorted(waiting + folder.apart, key=lambda each: (each.start, -each.end))
    return [Part(" ".join(folder.name(phrase)), phrase.layout) for phrase in phrases]


class _Folder:
    def __init__(self, words: list[str]) -> None:
        self._words = words
        self.apart: list[_Phrase] = []

    def name(self, phrase: _Phrase) -> tuple[str, str]:
        first, last = (_clipped(self._words[at]) for at in (phrase.start, phrase.end - 1))
        if (count := phrase.end - phrase.start) == 1:
            return f"[{phrase.end}]", first
        return f"[{phrase.start + 1}–{phrase.end}]", first + (" … " if count > 2 else " ") + last

    def fitted(self, node: Node, children: list[_Phrase]) -> _Phrase:
        """The node over its children, of which the widest are cut off until it fits."""
        while not fits((phrase := _over(node, children)).layout):
            if len(children) > 2 and not fits(_over(node, [*map(self._stand_in, children)]).layout):
                children = [*self._in_runs(node, children)]
            elif places := [at for at, child in enumerate(children) if child.root.arity]:
                widest = max(places, key=lambda at: children[at].layout.width)
                children[widest] = self._cut(children[widest])
            else:
                break  # one step with a meaning of many lines, which the page shrinks
        return phrase

    def _in_runs(self, node: Node, children: list[_Phrase]) -> Iterator[_Phrase]:
        """For a node with more children than a line holds, as a failed parse has."""
        some, start = Node(f"part of {node.label}", "", "", node.arity, ""), 0
        while (end := start + 2) <= len(children):
            while end < len(children) and fits(_over(some, children[start : end + 1]).layout):
                end += 1
            yield self._cut(self.fitted(some, children[start:end]))
            start = end
        yield from children[start:]

    def _cut(self, phrase: _Phrase) -> _Phrase:
        self.apart.insert(0, phrase)  # before any lower phrase over the same words
        return self._stand_in(phrase)

    def _stand_in(self, phrase: _Phrase) -> _Phrase:
        if not phrase.root.arity:
            return phrase
        node = Node(phrase.root.label, "", "", 0, "\n".join(self.name(phrase)), stands_in=True)
        return _leaf(node, phrase.start, phrase.end)


def _leaf(node: Node, start: int, end: int) -> _Phrase:
    nodes = [_with_lines_broken(node, 0, _HALF)]
    return _Phrase(node, start, end, nodes, arranged(nodes))


def _over(node: Node, children: list[_Phrase]) -> _Phrase:
    node = node._replace(arity=len(children))
    width = sum(child.layout.width + GAP for child in children) - GAP
    nodes = [each for child in children for each in child.nodes]
    nodes.append(_with_lines_broken(node, width, MAX_CELLS))
    return _Phrase(node, children[0].start, children[-1].end, nodes, arranged(nodes))


def _with_lines_broken(node: Node, width: int, most: int) -> Node:
    """`width` is that of the children. A meaning takes more, if it would need many lines."""
    wanted = max(cells(node.meaning) // _LINES_OF_MEANING, cells(node.label), _NARROWEST_MEANING)
    return node._replace(
        word=_broken(node.word, most),
        label=_broken(node.label, max(width, _HALF)),
        meaning=_broken(node.meaning, max(width, min(wanted, most))),
    )


def _broken(text: str, width: int) -> str:
    r"""
    >>> _broken(r"((S\NP)/PP)/NP", 8).split()
    ['((S\\NP)', '/PP)/NP']
    """
    if cells(text) <= width:
        return text
    lines = [""]
    for stretch in _PLACE_TO_BREAK.split(text):
        for piece in [stretch] if cells(stretch) <= width else stretch:
            if cells(lines[-1] + piece) > width:
                lines.append("")
            lines[-1] += piece
    return "\n".join(lines)


def _clipped(word: str) -> str:
    return _broken(word, _NAME_CELLS).partition("\n")[0] + "…" * (cells(word) > _NAME_CELLS)
