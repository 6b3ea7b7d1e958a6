"""A treebank as running text, for a language model that reads each sentence in its context."""

import re
from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from ccg_rnng.formats.nodes import NO_WORDS
from ccg_rnng.nn.lm.stored import parts_of
from ccg_rnng.nn.model import Model
from ccg_rnng.nn.planning import Examples
from ccg_rnng.parallel.process_group import ProcessGroup
from ccg_rnng.sentence import Passage, Sentence
from ccg_rnng.tree import Tree

Document = list[tuple[str, ...]]
"""Each sentence's tokens."""

# Stimuli often stand alone, as all that is parsed does, so some training sentences must too.
_ALONE_ONE_IN = 5
_NUMBER_IN_DOCUMENT = re.compile(r"(.+)\.\d+")


def document_of(tree: Tree[Any]) -> Hashable:
    """Neighbouring trees are one text if this is the same for both.

    >>> document_of(Tree("N", word="owls").noted(file="all.auto", id="news_01.7"))
    ('all.auto', 'news_01')
    """
    if "document" in tree.notes:
        return str(tree.notes["document"])
    if "file" not in tree.notes:
        return object()
    named = _NUMBER_IN_DOCUMENT.fullmatch(str(tree.notes.get("id")))
    return tree.notes["file"], named and named[1]


def documents_of(trees: Iterable[Tree[Any]]) -> list[Document]:
    """A tree that cannot be trained on is still a part of its text."""
    return [
        [() if tree.words == NO_WORDS else tree.words for tree in own]
        for _, own in groupby(trees, document_of)
    ]


def sentences_of(model: Model, documents: Iterable[Document]) -> list[Sentence]:
    sentences = []
    for document in documents:
        passage = Passage(model.context_after, model.settings.window)
        for i, alone in enumerate(map(Sentence.of, document)):
            in_context = passage.read(alone)
            sentences.append(in_context if i % _ALONE_ONE_IN else alone)
    return sentences


def examples_of(
    model: Model,
    trees: Sequence[Tree[Any]],
    sentences: Sequence[Sentence],
    store: Path,
    group: ProcessGroup,
) -> Examples:
    """The processes share the reading, and each then finds all its parts in the `store`."""
    if model.language_model and group.size > 1:
        for part in [*parts_of(sentences)][group.rank :: group.size]:
            model.numbered(part, store)
        group.gather(None)
    return model.examples(trees, model.numbered(sentences, store))
