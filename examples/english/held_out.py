"""Keep the sentences of test sets out of training text."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ccg_rnng import read_suites, read_treebank, split_sentences

RUN = 8


class HeldOut:
    """Holds any text that is a test sentence, or has `RUN` words in a row in common with one.

    Case, punctuation and tokenisation make no difference.

    >>> "We don't know!" in HeldOut(["we do n't know ."])
    True
    """

    def __init__(self, sentences: Iterable[str] = ()) -> None:
        self._keys = {key for sentence in sentences for key in _keys(sentence)}

    @classmethod
    def from_files(cls, paths: Iterable[Path]) -> "HeldOut":
        """Read the kinds of file in `READERS`, and any other file or folder as a treebank.

        Every cell of a table and every string of a record is held out, so no column need be named.
        """
        texts = {text for path in paths for text in READERS.get(path.suffix, _trees)(path)}
        return cls(sentence for text in texts for sentence in (text, *split_sentences(text)))

    def __contains__(self, text: str) -> bool:
        return not self._keys.isdisjoint(_keys(text))


def _keys(text: str) -> Iterator[str]:
    text = re.sub(r"-[LR][RSC]B-| (?=n['’]t\b)", "", text)
    words = re.findall(r"[^\W_]+", text.casefold())
    yield "".join(words)
    for start in range(len(words) - RUN + 1):
        yield "".join(words[start : start + RUN])


def _trees(path: Path) -> Iterator[str]:
    return (" ".join(tree.words) for tree in read_treebank(path))


def _supertagged(path: Path) -> Iterator[str]:
    for line in _lines(path):
        yield " ".join(token.rsplit("|", 2)[0] for token in line.split())


def _tab_separated(path: Path) -> Iterator[str]:
    return (cell for line in _lines(path) for cell in line.split("\t"))


def _comma_separated(path: Path) -> Iterator[str]:
    return (cell for row in csv.reader(_lines(path)) for cell in row)


def _word_per_row(path: Path) -> Iterator[str]:
    """Natural Stories as it was displayed."""
    yield " ".join(line.partition("\t")[0] for line in _lines(path)[1:])


def _records(path: Path) -> Iterator[str]:
    return _strings([json.loads(line) for line in _lines(path) if line.strip()])


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)


def _syntaxgym(path: Path) -> Iterator[str]:
    for suite in read_suites(path):
        yield from (" ".join(regions.values()) for item in suite.items for regions in item.values())


def _xml(path: Path) -> Iterator[str]:
    """FraCaS's problems, or a parser's derivations."""
    root = ElementTree.parse(path).getroot()
    return root.itertext() if root.tag == "fracas-problems" else _trees(path)


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8-sig").splitlines(keepends=True)


READERS: dict[str, Callable[[Path], Iterator[str]]] = {
    ".stagged": _supertagged,
    ".tsv": _tab_separated,
    ".txt": _tab_separated,
    ".csv": _comma_separated,
    ".tok": _word_per_row,
    ".jsonl": _records,
    ".json": _syntaxgym,
    ".xml": _xml,
}
