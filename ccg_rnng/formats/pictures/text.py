"""Pictures for a terminal."""

from typing import Any

from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.formats.pictures.layout import GAP, Box, Layout, caption, cells, lay_out
from ccg_rnng.tree import Tree

MAX_CELLS = 20_000_000


def write(tree: Tree[Any], rules: RuleSet, meanings: bool | None = None) -> str:
    layout = lay_out(tree, rules, meanings)
    rows = layout.rows()
    if layout.width * len(rows) > MAX_CELLS:
        return f"{caption(tree)}, too large to draw\n{' '.join(layout.words)}\n\n"
    lines = [caption(tree), _line(layout, rows[0], layout.words)]
    for row in rows:
        lines.append(_line(layout, row, [_bar(layout, box) for box in row]))
        lines.append(_line(layout, row, [box.label for box in row]))
        if any(box.meaning for box in row):
            lines.append(_line(layout, row, [box.meaning for box in row]).rstrip())
    return "\n".join(lines) + "\n\n"


def _bar(layout: Layout, box: Box) -> str:
    left, right = layout.extent(box)
    return "-" * (right - left - cells(box.rule)) + box.rule


def _line(layout: Layout, row: list[Box], texts: list[str]) -> str:
    """Each text centred under its box."""
    parts, filled = [], 0
    for box, text in zip(row, texts, strict=True):
        left = (layout.edges[box.start] + layout.edges[box.end] - GAP - cells(text)) // 2
        parts.append(" " * (left - filled) + text)
        filled = left + cells(text)
    return "".join(parts)
