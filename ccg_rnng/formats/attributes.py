"""A word's tag, lemma and other notes, as the attributes of Prolog and XML files."""

import re
from collections.abc import Mapping
from typing import Any

from ccg_rnng.formats.words import escape_quoted, escape_tag, unescape
from ccg_rnng.tree import Tree

# Names that a format or a tree's root has its own use for.
_STRUCTURAL = {
    *("id", "file", "line", "log_prob", "status", "rank", "rule", "head", "full_label", "word"),
    "skipped",
    *("surf", "cat", "category", "exact", "start", "span", "terminal", "root", "guessed"),
}
_NAME = re.compile(r"(?!xml)[a-z]\w*", re.ASCII)
_OFFSET = re.compile(r"[0-9]{1,15}")
_PROBABILITY = re.compile(r"[01]\.[0-9]+")


def read_attributes(attributes: Mapping[str, str], lemma: str = "lemma") -> dict[str, Any]:
    """Notes for a leaf. `lemma` is this format's name for the lemma."""
    notes: dict[str, Any] = {}
    for name, value in attributes.items():
        if name == "pos":
            notes["tag"] = value
        elif name in ("from", "to") and _OFFSET.fullmatch(value):
            notes[name] = int(value)
        elif name == "confidence" and _PROBABILITY.fullmatch(value):
            notes[name] = float(value)
        elif name not in _STRUCTURAL:
            notes["lemma" if name == lemma else name] = unescape(value)
    return notes


def write_attributes(leaf: Tree[Any], lemma: str = "lemma") -> dict[str, str | int]:
    attributes: dict[str, str | int] = {}
    for name, value in leaf.notes.items():
        if name == "tag":
            attributes["pos"] = escape_tag(str(value))
        elif name not in _STRUCTURAL and _NAME.fullmatch(name):
            written = value if type(value) is int else escape_quoted(str(value))
            attributes[lemma if name == "lemma" else name] = written
    return attributes
