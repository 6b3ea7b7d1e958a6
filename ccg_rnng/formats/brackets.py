"""Penn brackets, holding constituency trees or derivations."""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import Any

from ccg_rnng.formats import abc, penn
from ccg_rnng.formats.bracket_scanner import LOOSE, TREE_ID, Nodes, scan
from ccg_rnng.formats.headers import read_under_headers
from ccg_rnng.formats.nodes import (
    NO_WORDS,
    Lines,
    Trees,
    excerpt,
    is_derivation,
    is_known_by_position,
    read_category,
)
from ccg_rnng.formats.words import escape_tag, escape_token, unescape
from ccg_rnng.tree import NO_LABEL, NO_NOTES, Tree, failed_tree

log = logging.getLogger(__name__)

_OUR_WRAPPER = re.compile(r"TOP(-CCG)?(?:-ID=(.+))?")
_OUR_STATUS = "X-STATUS="
_FAILURE_LABELS = frozenset({"NOPARSE", "FAIL", "FAILED"})
_SLASH_OR_FEATURE = re.compile(r"\\|[\w)]/[A-Z(]|\w\[")
_TREES_TO_JUDGE_BY = 100


def read(lines: Lines, file: str, traces: bool = False) -> Trees:
    is_marked_ccg = False

    def sentences(body: Lines, header: str) -> Trees:
        nonlocal is_marked_ccg
        for nodes, notes in scan(body, file):
            if ours := _OUR_WRAPPER.fullmatch(nodes[-1][0]):
                is_marked_ccg |= bool(ours[1])
                notes |= {"id": unescape(ours[2])} if ours[2] else {}
            if tree := _sentence(nodes, notes, file, traces):
                yield tree

    trees = read_under_headers(lines, file, sentences, NO_LABEL)
    first = list(islice(trees, _TREES_TO_JUDGE_BY))
    if any(map(abc.is_abc, first)):
        return (abc.as_derivation(tree, file) for tree in chain(first, trees))
    if is_marked_ccg or _look_like_derivations(first):
        return (as_derivation(tree, file) for tree in chain(first, trees))
    return chain(first, trees)


def _sentence(nodes: Nodes, notes: dict[str, Any], file: str, traces: bool) -> Tree[str] | None:
    """The tree that these nodes make, a flat one if they are damaged, or None with no words."""
    if all(isinstance(content, int) for _, content in nodes):  # as in `(())`
        return failed_tree(NO_WORDS, "no-parse").noted(**notes)
    ids = [name for label, name in nodes if label == TREE_ID]
    notes |= {"id": ids[0]} if ids else {}
    has_markup = any(penn.is_markup(label) for label, _ in nodes)
    nodes = _without_markup(nodes) if ids or has_markup else nodes
    if damage := _damage(nodes):
        log.warning("%s:%d: kept only the words of a damaged tree: %s", file, notes["line"], damage)
        return failed_tree(_words(nodes, bool(ids)) or NO_WORDS, "damaged").noted(**notes)
    tree = _build(nodes, bool(ids), traces) if nodes else None
    if tree is None or (traces and all(leaf.label == penn.EMPTY for leaf in tree.leaves)):
        if not has_markup:
            log.warning("%s:%d: left out a tree that has only empty elements", file, notes["line"])
        return None
    while tree.label in penn.WRAPPERS and len(tree.children) == 1:
        tree = tree.children[0]
    if tree.label in penn.WRAPPERS and tree.children:
        return Tree("TOP", tree.children, "", notes)
    if tree.label in _FAILURE_LABELS and tree.children:
        return failed_tree(tree.words, "no-parse").noted(**notes)
    if (full := tree.notes.get("full_label", "")).startswith(_OUR_STATUS):
        status = unescape(full.removeprefix(_OUR_STATUS))
        return Tree(tree.label, tree.children, tree.word, {**notes, "status": status})
    return tree.noted(**notes)


def _without_markup(nodes: Nodes) -> Nodes:
    kept: Nodes = []
    starts: list[int] = []  # where each finished subtree begins in `kept`
    for label, content in nodes:
        start, is_emptied = len(kept), False
        if isinstance(content, int) and content:
            bounds = [*starts[-content:], len(kept)]
            del starts[-content:]
            start, content = bounds[0], sum(a < b for a, b in pairwise(bounds))
            is_emptied = not content
        elif label == "CODE" and content in ("-LRB-", "-RRB-"):
            label = str(content)  # MASC tags a sentence's own parentheses so
        if is_emptied or label == TREE_ID or penn.is_markup(label):
            del kept[start:]
        else:
            kept.append((label, content))
        starts.append(start)
    return kept


def _damage(nodes: Nodes) -> str | None:
    for label, content in nodes:
        if label == LOOSE:
            return f"{excerpt(str(content))} needs a tag and brackets of its own"
        if not content:
            return f"({label}) holds nothing"
    return None


def _words(nodes: Nodes, has_id: bool) -> list[str]:
    """A damaged tree's words. An empty element that has lost its brackets is still not one."""
    words, previous = [], ""
    for tag, token in nodes:
        if isinstance(token, str) and token:
            tag, previous = previous if tag == LOOSE else tag, token
            if token != penn.EMPTY and not penn.is_empty_element(tag, token, has_id):
                words.append(unescape(token))
    return words


def _build(nodes: Nodes, has_id: bool, traces: bool) -> Tree[str] | None:
    built: list[Tree[str] | None] = []
    for full, content in nodes:
        children: tuple[Tree[str], ...] = ()
        label, word = full, ""
        if isinstance(content, int):
            label, children = penn.bare_label(full), tuple(filter(None, built[-content:]))
            del built[-content:]
        elif not penn.is_empty_element(full, content, has_id):
            label, word = penn.bare_tag(full), unescape(content)
        elif traces and full == penn.EMPTY:
            word = unescape(content)
        elif traces:
            label, children = penn.bare_label(full), (Tree(penn.EMPTY, word=content),)
        kept = NO_NOTES if label == full else {"full_label": full}
        built.append(Tree(label, children, word, kept) if children or word else None)
    return built[0]


def _look_like_derivations(trees: list[Tree[Any]]) -> bool:
    """Whether these trees are binary, with slashes or features in their words' labels."""
    nodes = [node for tree in trees if not tree.failure for node in tree.postorder()]
    return all(len(node.children) <= 2 for node in nodes) and any(
        _SLASH_OR_FEATURE.search(str(node.label)) for node in nodes if node.is_leaf
    )


def as_derivation(tree: Tree[str], file: str) -> Tree[Any]:
    def convert(node: Tree[str], children: list[Tree[Any]]) -> Tree[Any]:
        notes = {key: value for key, value in node.notes.items() if key != "full_label"}
        label = penn.bare_tag(node.notes.get("full_label", node.label))  # PP-LGS is one atom
        category = read_category(label, file, tree.notes["line"])
        return Tree(category, tuple(children), node.word, notes)

    return tree.fold(convert)


def document(trees: Iterable[Tree[Any]]) -> Iterator[str]:
    """A tree a line. What else must be said goes after a hyphen in a label, which evalb ignores."""
    for position, tree in enumerate(trees, 1):
        marks = ""
        if position == 1 and is_derivation(tree) and not _look_like_derivations([tree]):
            marks += "-CCG"  # `(NP (N owls))` could be either kind
        if not is_known_by_position(tree, position):
            marks += f"-ID={escape_token(str(tree.notes['id']))}"
        if status := tree.failure:
            tree = tree.noted(full_label=_OUR_STATUS + escape_token(status))
        yield f"(TOP{marks} {tree.fold(_node)})\n" if marks else f"{tree.fold(_node)}\n"


def _node(node: Tree[Any], children: list[str]) -> str:
    label = escape_tag(penn.with_braces(node.notes.get("full_label") or str(node.label)))
    if children:
        return f"({label} {' '.join(children)})"
    token = escape_token(node.word)
    if label != penn.EMPTY and penn.is_empty_element(label, token):
        token = "-U+0030-" if token == "0" else "\\" + token
    return f"({label} {token})"
