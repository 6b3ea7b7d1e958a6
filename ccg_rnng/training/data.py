"""The trees to train on, and a reason for each one that cannot be used."""

import logging
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import sha256
from os import PathLike
from typing import Any, NamedTuple

from ccg_rnng import resources
from ccg_rnng.constraints.grammar import longest_chain
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats import read_treebank
from ccg_rnng.formats.corpus import corpus_split
from ccg_rnng.limits import MAX_UNARY_CHAIN, too_long
from ccg_rnng.settings import Settings
from ccg_rnng.training.documents import Document, documents_of
from ccg_rnng.transitions import Strategy
from ccg_rnng.tree import Tree
from ccg_rnng.vocab.views import as_predicted

log = logging.getLogger(__name__)

Source = str | PathLike[str] | Iterable[str | PathLike[str] | Tree[Any]]
"""A path, or any number of paths and trees."""

_HELD_OUT_SHARE = 0.05
_FEW_HELD_OUT = 10
# Neighbours share a context, which is then read once for all of them.
_HELD_OUT_TOGETHER = 20


class LeftOut(NamedTuple):
    tree: Tree[Any]
    reason: str

    def __str__(self) -> str:
        notes = self.tree.notes
        return str(CcgRnngError(self.reason, notes.get("file"), notes.get("line")))


@dataclass(frozen=True)
class Data:
    train: list[Tree[Any]]
    dev: list[Tree[Any]]
    unusable: list[LeftOut]
    documents: list[Document]
    """If context is read, all the text. Each tree's note `place` counts through its sentences."""

    @staticmethod
    def read(
        settings: Settings,
        train: Source | None,
        dev: Source | None,
        corpus: str | PathLike[str] | None,
    ) -> "Data":
        grammar = settings.grammar
        if corpus is not None:
            if train is not None or dev is not None:
                raise CcgRnngError("give either a corpus or train and dev, not both")
            train, dev = (corpus_split(corpus, grammar, split) for split in ("train", "dev"))
        elif train is None:
            if dev is not None:
                raise CcgRnngError("dev data needs train data")
            log.info("No data given: using the small bundled sample, which is model-labelled.")
            ending = "auto" if grammar == "ccg" else "ptb"
            train, dev = (resources.DATA / f"sample-{part}.{ending}" for part in ("train", "dev"))
        documents: list[Document] = []
        trees, unusable = _read(train, settings, documents)
        if dev is not None:
            dev_trees, unusable_dev = _read(dev, settings, documents)
            return Data(trees, dev_trees, unusable + unusable_dev, documents)
        if len(trees) < 2:
            raise CcgRnngError("one tree is too few to hold some out: give dev data too")
        held = max(round(_HELD_OUT_SHARE * len(trees)), min(len(trees) // 4, _FEW_HELD_OUT), 1)
        size = _HELD_OUT_TOGETHER if documents else 1
        runs = [trees[start : start + size] for start in range(0, len(trees), size)]
        random.Random(0).shuffle(runs)
        trees = [tree for run in runs for tree in run]
        log.info("No dev data given: holding out %d of the %d trees.", held, len(trees))
        parts = [trees[held:], trees[:held]]
        if size > 1:
            parts = [sorted(part, key=lambda tree: tree.notes["place"]) for part in parts]
        return Data(parts[0], parts[1], unusable, documents)

    def fingerprint(self) -> str:
        parts = ["\n".join(map(str, trees)) for trees in (self.train, self.dev)]
        return sha256("\n\n".join([*parts, *map(str, self.documents)]).encode()).hexdigest()


def listed(source: Source) -> list[str | PathLike[str] | Tree[Any]]:
    return [source] if isinstance(source, str | PathLike) else list(source)


def _read(
    source: Source, settings: Settings, documents: list[Document]
) -> tuple[list[Tree[Any]], list[LeftOut]]:
    """If the model reads beyond a sentence, their text is added to `documents`."""
    usable, unusable, trees = [], [], _trees(source, settings.grammar)
    if settings.window != "sentence" and not settings.proposal_only:  # `parse` reads no context
        first = sum(map(len, documents))
        placed = [tree.noted(place=place) for place, tree in enumerate(trees, first)]
        documents += documents_of(placed)
        trees = iter(placed)
    for tree in trees:
        if reason := _objection(tree, settings):
            unusable.append(LeftOut(tree, reason))
        else:
            usable.append(as_predicted(tree, settings))
    if not usable:
        raise CcgRnngError(": ".join(map(str, ["no usable tree", *unusable[:1]])))
    return usable, unusable


def _trees(source: Source, grammar: str) -> Iterator[Tree[Any]]:
    for given in listed(source):
        if not isinstance(given, Tree):
            yield from read_treebank(given, grammar)
        elif given.failure or isinstance(given.label, str) == (grammar == "cfg"):
            yield given
        else:
            raise CcgRnngError(f"some of these trees are not {grammar.upper()} trees")


def _objection(tree: Tree[Any], settings: Settings) -> str | None:
    widest = max(len(node.children) for node in tree.postorder())
    if tree.failure:
        return f"it has no analysis ({tree.failure})"
    if settings.grammar == "ccg" and widest > 2:
        return f"a node has {widest} children, but a CCG step has one or two"
    if (
        settings.max_n
        and (n := Strategy.parse(settings.strategy).children_before(widest)) > settings.max_n
    ):
        return f"it needs NT(X;{n}), but max_n is {settings.max_n}"
    if longest_chain(tree, settings.derivations) > MAX_UNARY_CHAIN:
        return f"it has more than {MAX_UNARY_CHAIN} unary nodes in a row"
    return too_long(tree.words)
