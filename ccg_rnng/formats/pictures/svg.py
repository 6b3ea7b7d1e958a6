"""Pictures in SVG."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from html import escape
from itertools import accumulate
from typing import Any, NamedTuple

from ccg_rnng.ccg.audit import best_rule_set
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.formats.nodes import is_derivation
from ccg_rnng.formats.pictures.layout import VIOLATION, Box, Layout, caption, cells, lay_out
from ccg_rnng.tree import Tree

_CELL, _ROW, _LINE, _MARGIN = 8.5, 32, 18, 14
_INK, _LABEL, _FAINT, _FAULT = "#1f2328", "#0b4f9e", "#656d76", "#cf222e"


class _Drawing(NamedTuple):
    shapes: str
    width: float
    height: float


def to_svg(tree: Tree[Any], rules: RuleSet | None = None, meanings: bool | None = None) -> str:
    """One tree as SVG. Without `rules`, steps are named by the bundled set that fits best.

    Each node's meaning is shown if the words have any, unless `meanings` says otherwise.
    """
    rules = rules or best_rule_set([tree] if is_derivation(tree) else [])
    return _image(_draw(tree, rules, meanings))


def marked_svg(
    layout: Layout, is_proof: bool, marked: Collection[int] = (), colour: str = ""
) -> str:
    """With a patch of `colour` behind the labels of some nodes, counted in postorder."""
    return _image(_drawing(layout, is_proof, dict.fromkeys(marked, colour)))


def document(trees: Iterable[Tree[Any]], rules: RuleSet) -> Iterator[str]:
    """One image of all the trees. Its size comes first, so this format cannot stream."""
    parts, width, top = [], 0.0, 0.0
    for tree in trees:
        drawing, title = _draw(tree, rules), caption(tree)
        parts.append(_text(title, 0, top + 10, f' fill="{_FAINT}" text-anchor="start"'))
        parts.append(f'<g transform="translate(0 {top + 22:g})">\n{drawing.shapes}</g>\n')
        width, top = max(width, drawing.width, cells(title) * _CELL), top + drawing.height + 50
    yield _image(_Drawing("".join(parts), width, max(top - 28, 0)))


def _image(drawing: _Drawing) -> str:
    size = f'width="{drawing.width + 2 * _MARGIN:.0f}" height="{drawing.height + 2 * _MARGIN:.0f}"'
    box = f"0 0 {drawing.width + 2 * _MARGIN:.0f} {drawing.height + 2 * _MARGIN:.0f}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="{box}" font-size="14" '
        'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" text-anchor="middle">\n'
        f'<rect {size} rx="6" fill="white"/>\n'
        f'<g transform="translate({_MARGIN} {_MARGIN})" fill="{_LABEL}">\n'
        f"{drawing.shapes}</g>\n</svg>\n"
    )


def _draw(tree: Tree[Any], rules: RuleSet, meanings: bool | None = None) -> _Drawing:
    return _drawing(lay_out(tree, rules, meanings), is_derivation(tree), {})


def _drawing(layout: Layout, is_proof: bool, patches: Mapping[int, str]) -> _Drawing:
    in_words, *in_rows = layout.breaks()
    rows = [_ROW + _LINE * (layout.has_meanings + breaks) for breaks in in_rows]
    if is_proof:
        shapes = _proof(layout, [*accumulate(rows, initial=_LINE * in_words)], patches)
    else:
        shapes = _branches(layout, [*accumulate(reversed(rows), initial=0)][-2::-1], patches)
    return _Drawing("".join(shapes), layout.width * _CELL, sum(rows) + _LINE * in_words + 16)


def _proof(layout: Layout, tops: list[int], patches: Mapping[int, str]) -> Iterator[str]:
    for index, box in enumerate(layout.boxes):
        left, right = (edge * _CELL for edge in layout.extent(box))
        middle, bar = (left + right) / 2, tops[box.height] + 21
        colour = _FAULT if box.rule == VIOLATION else _FAINT
        if not box.arity:
            yield _word(layout, box, middle, tops[0] + 12 - _overhang(layout.words[box.start]))
        if box.rule:
            yield _text(
                box.rule, right, bar + 4, f' fill="{colour}" font-size="11" text-anchor="end"'
            )
            right -= cells(box.rule) * _CELL * 11 / 14 + 2
        yield _stroke(left, bar, right, bar, colour)
        if index in patches:
            yield _patch(box.label, middle, bar + 19, patches[index])
        yield _text(box.label, middle, bar + 19, f' fill="{_FAULT}"' * (colour == _FAULT))
        if box.meaning:
            under = bar + 19 + _overhang(box.label) + _LINE
            yield _text(box.meaning, middle, under, f' fill="{_INK}"')


def _branches(layout: Layout, tops: list[int], patches: Mapping[int, str]) -> Iterator[str]:
    waiting: list[tuple[float, float]] = []
    for index, box in enumerate(layout.boxes):
        x, y = sum(layout.extent(box)) / 2 * _CELL, tops[box.height] + 12
        foot = y + _overhang(box.label)
        if below := [waiting.pop() for _ in range(box.arity)]:
            # Square joints, because a slanting line could cross a label.
            x = (below[0][0] + below[-1][0]) / 2
            yield _stroke(x, foot + 4, x, foot + 10, _FAINT)
            yield _stroke(below[0][0], foot + 10, below[-1][0], foot + 10, _FAINT)
            yield from (_stroke(at, foot + 10, at, down, _FAINT) for at, down in below)
        else:
            yield _word(layout, box, x, foot + 22)
        if index in patches:
            yield _patch(box.label, x, y, patches[index])
        yield _text(box.label, x, y)
        waiting.append((x, y - 14))


def _word(layout: Layout, box: Box, x: float, y: float) -> str:
    style = f'"{_FAINT}" font-style="italic"' if box.stands_in else f'"{_INK}" font-weight="bold"'
    return _text(layout.words[box.start], x, y, f" fill={style}")


def _text(text: str, x: float, y: float, style: str = "") -> str:
    return "".join(
        f'<text x="{x:.0f}" y="{y + number * _LINE:.0f}"{style}>{escape(line)}</text>\n'
        for number, line in enumerate(text.split("\n"))
    )


def _overhang(text: str) -> int:
    return text.count("\n") * _LINE


def _patch(label: str, x: float, y: float, colour: str) -> str:
    width = cells(label) * _CELL + 8
    place = f'x="{x - width / 2:.0f}" y="{y - 14:.0f}" width="{width:.0f}" height="19"'
    return f'<rect class="mark" {place} rx="4" fill="{colour}"/>\n'


def _stroke(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return f'<path d="M{x1:.0f} {y1 + 0.5:.1f}L{x2:.0f} {y2 + 0.5:.1f}" stroke="{colour}"/>\n'
