"""Pictures in an HTML page. A wide screen shows each whole; paper and a phone show it folded."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import chain
from typing import Any

from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.formats.nodes import is_derivation
from ccg_rnng.formats.pictures.folding import fits, folded
from ccg_rnng.formats.pictures.layout import arranged, caption, nodes_of
from ccg_rnng.formats.pictures.svg import marked_svg
from ccg_rnng.formats.words import printable
from ccg_rnng.tree import Tree

_TITLE_CHARACTERS = 60
_STYLE = """\
body { margin: 2em; font-family: sans-serif; background: white; color: #1f2328 }
figure { margin: 0 0 2.5em }
figcaption, p { overflow-wrap: anywhere; break-after: avoid; break-inside: avoid }
p { margin: 0.8em 0 0; font-size: 0.85em; font-style: italic }
small, p { color: #656d76 }
svg { display: block }
.picture { overflow-x: auto; break-inside: avoid }
.folded { display: none }
@media print, (max-width: 700px) {
  body { margin: 0.8em }
  svg { zoom: 0.72 }
  .whole { display: none }
  .folded { display: block }
}
@media print {
  body { margin: 0; font-size: 10pt }
  svg { max-width: 100%; max-height: 1250px; width: auto; height: auto }
  .picture { overflow: visible }
}
"""


def document(trees: Iterable[Tree[Any]], rules: RuleSet) -> Iterator[str]:
    remaining = iter(trees)
    first = next(remaining, None)
    yield (
        '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(_title(first))}</title>\n<style>\n{_STYLE}</style>\n</head>\n<body>\n"
    )
    if first is not None:
        yield from (_figure(tree, rules) for tree in chain([first], remaining))
    yield "</body>\n</html>\n"


def _title(first: Tree[Any] | None) -> str:
    if first is None:
        return "No trees"
    kind, sentence = "Derivations" if is_derivation(first) else "Trees", _sentence(first)
    return f"{kind}: {sentence[:_TITLE_CHARACTERS]}" + "…" * (len(sentence) > _TITLE_CHARACTERS)


def _sentence(tree: Tree[Any]) -> str:
    return printable(" ".join(tree.words))


def _figure(tree: Tree[Any], rules: RuleSet) -> str:
    nodes, is_proof = list(nodes_of(tree, rules)), is_derivation(tree)
    whole = arranged(nodes)
    pictures = _division("picture", marked_svg(whole, is_proof))
    if not fits(whole):
        parts = "".join(
            f"<p>{escape(name)}</p>\n" * bool(number)
            + _division("picture", marked_svg(layout, is_proof))
            for number, (name, layout) in enumerate(folded(nodes))
        )
        pictures = _division("whole", pictures) + _division("folded", parts)
    title = f"{escape(_sentence(tree))} <small>{escape(caption(tree))}</small>"
    return f"<figure>\n<figcaption>{title}</figcaption>\n{pictures}</figure>\n"


def _division(kind: str, content: str) -> str:
    return f'<div class="{kind}">\n{content}</div>\n'
