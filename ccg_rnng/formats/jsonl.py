"""JSON lines: one tree a line, with every note.

The nodes are a flat list, children first, because JSON libraries refuse deep nesting.
"""

import json
import math
from collections.abc import Mapping
from typing import Any

from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats.nodes import Lines, Trees, is_derivation, read_category
from ccg_rnng.formats.rule_names import rule_at
from ccg_rnng.tree import Tree

_SENTENCE_NOTES = ("id", "rank", "status", "log_prob")
_NUMBERS = ("rank", "log_prob", "head")
_TEXTS = ("status", "rule", "tag", "original_tag", "lemma", "indexed", "full_label", "meaning")
_STRUCTURE = frozenset({"label", "word", "children", "start", "end", "combinator"})
_NOT_FOR_NODES = _STRUCTURE | {*_SENTENCE_NOTES, "file", "line", "skipped"}


def read(lines: Lines, file: str) -> Trees:
    for line, text in lines:
        if not text.strip():
            continue
        try:
            record = json.loads(text)
            if "\\ud" in text.lower():  # half of a surrogate pair is not text
                json.dumps(record, ensure_ascii=False).encode()
            yield _tree(record, file, line)
        except KeyError as error:
            raise CcgRnngError(f"this tree has no {error} field", file, line) from error
        except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
            raise CcgRnngError(f"this line is not a tree in JSON: {error}", file, line) from error


def _tree(record: Any, file: str, line: int) -> Tree[Any]:
    built: dict[int, Tree[Any]] = {}
    for index, node in enumerate(record["nodes"]):
        label, word, below = node["label"], node.get("word", ""), node.get("children", [])
        if not (label and isinstance(label, str) and isinstance(word, str)):
            raise ValueError(f"node {index} needs text for its label and word")
        if bool(word) == bool(below):
            raise ValueError(f"node {index} needs either a word or children")
        children = [built.popitem() for _ in below if built][::-1]
        if [child for child, _ in children] != below:
            raise ValueError(f"node {index} does not come just after its children")
        notes = _checked({key: node[key] for key in node if key not in _NOT_FOR_NODES})
        if record["grammar"] == "ccg":
            label = read_category(label, file, line)
        built[index] = Tree(label, tuple(child for _, child in children), word, notes)
    if len(built) != 1:
        raise ValueError(f"it has {len(built)} roots")
    notes = {key: record[key] for key in _SENTENCE_NOTES if record.get(key) is not None}
    return built.popitem()[1].noted(**_checked(notes), line=line)


def _checked(notes: dict[str, Any]) -> dict[str, Any]:
    for key, value in notes.items():
        if key in _TEXTS and not isinstance(value, str):
            raise ValueError(f"{key} must be text")
        if key in _NUMBERS and not math.isfinite(value):
            raise ValueError(f"{key} must be a number")
    return notes


def write(tree: Tree[Any], rules: RuleSet) -> str:
    nodes: list[dict[str, Any]] = []
    waiting: list[int] = []
    has_rules = is_derivation(tree) and not tree.failure
    for node, start, end in tree.spans():
        first = len(waiting) - len(node.children)
        content: dict[str, Any] = (
            {"children": waiting[first:]} if node.children else {"word": node.word}
        )
        notes = {key: node.notes[key] for key in node.notes if key not in _NOT_FOR_NODES}
        if has_rules and node.children:
            content["combinator"] = rule.name if (rule := rule_at(node, rules)) else None
        waiting[first:] = [len(nodes)]
        nodes.append({"label": str(node.label), "start": start, "end": end, **content, **notes})
    grammar = "ccg" if is_derivation(tree) else "cfg"
    record = {**_about(tree.notes), "grammar": grammar, "words": tree.words, "nodes": nodes}
    return json.dumps(record, ensure_ascii=False, default=str) + "\n"


def _about(notes: Mapping[str, Any]) -> dict[str, Any]:
    about = {key: notes[key] for key in _SENTENCE_NOTES if key in notes}
    if not math.isfinite(about.get("log_prob") or 0):
        about["log_prob"] = None  # JSON has no infinity
    return about
