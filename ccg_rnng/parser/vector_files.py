"""Phrase vectors in a NumPy archive. They wait on disk, since a corpus has gigabytes of them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.parser.parser import Parser
from ccg_rnng.parser.vectors import TREES_AT_ONCE
from ccg_rnng.tree import Tree

_COLUMNS = ("id", "rank", "start", "end", "label")


def saving_vectors(parser: Parser, trees: Iterable[Tree[Any]], path: Path) -> Iterator[Tree[Any]]:
    """The trees again, as they come. The archive replaces `path` once all of them have."""
    if not path.parent.is_dir():
        raise CcgRnngError("could not be saved: there is no such folder", path)
    with TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as folder:
        archive = _Archive(parser, Path(folder))
        for tree in trees:
            archive.add(tree)
            yield tree
        archive.finished().replace(path)


class _Archive:
    def __init__(self, parser: Parser, folder: Path) -> None:
        self._parser, self._folder = parser, folder
        self._waiting: list[Tree[Any]] = []
        self._labels: dict[Any, int] = {}

    def add(self, tree: Tree[Any]) -> None:
        self._waiting.append(tree)
        if len(self._waiting) == TREES_AT_ONCE:
            self._flush()

    def finished(self) -> Path:
        self._flush()
        nodes = self._stored("nodes", np.int32, len(_COLUMNS))
        arrays: dict[str, Any] = dict(zip(_COLUMNS, nodes.T, strict=True))
        arrays["labels"] = np.array(list(map(str, self._labels)), str)
        arrays["vectors"] = self._stored("vectors", np.float32, self._parser.settings.size)
        np.savez(archive := self._folder / "archive.npz", **arrays)
        return archive

    def _flush(self) -> None:
        trees, self._waiting, labels = self._waiting, [], self._labels
        with (
            (self._folder / "vectors").open("ab") as vectors,
            (self._folder / "nodes").open("ab") as nodes,
        ):
            for tree, found in zip(trees, self._parser.vectors_all(trees), strict=True):
                if found is None:
                    continue
                which = int(tree.notes["id"]), tree.notes.get("rank", 1)
                rows = [
                    (*which, start, end, labels.setdefault(node.label, len(labels)))
                    for node, start, end in tree.spans()
                ]
                vectors.write(found.astype(np.float32).tobytes())
                nodes.write(np.array(rows, np.int32).tobytes())

    def _stored(self, name: str, kind: type, width: int) -> Any:
        file = self._folder / name
        values = np.memmap(file, kind, "r") if file.stat().st_size else np.zeros(0, kind)
        return values.reshape(-1, width)
