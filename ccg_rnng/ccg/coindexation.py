r"""Which parts of a lexical category stand for the same words.

A category's parts are listed in preorder: `(S\NP)/PP` has the whole, `S\NP`, `S`, `NP` and `PP`.
Each part either receives a head from an argument or gives one out.
"""

from __future__ import annotations

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from ccg_rnng.ccg.category import Atom, Category, CategoryError, Functor
from ccg_rnng.ccg.readings import shape
from ccg_rnng.syntax import read_with
from ccg_rnng.tree import Tree

OWN_WORD = -1
_NP = Atom("NP")
# CCGbank does not make "a plan to leave" say that the plan leaves.
_GIVEN_NO_SUBJECT = {Atom("S", [form]) // _NP for form in ("to", "dcl", "b")}
_EXPLETIVE_FEATURES = {"expl", "thr"}
_NUMBERED_INDEX = re.compile(r"(?<=[_{])\d+")


class Coindexation(NamedTuple):
    links: tuple[int, ...]
    """For each part, the part whose head it has (perhaps itself), or `OWN_WORD`."""
    slots: tuple[tuple[int, int], ...]
    """The number of each argument that makes a dependency, and its part."""


@cache
def parts(category: Category) -> tuple[tuple[Category, bool], ...]:
    """Each part, and whether it gives a head out."""
    if not isinstance(category, Functor):
        return ((category, True),)
    flipped = ((part, not gives) for part, gives in parts(category.argument))
    return ((category, True), *parts(category.result), *flipped)


@lru_cache(maxsize=1 << 14)
def coindexation(category: Category, indexed: str | None = None) -> Coindexation:
    """What the treebank's co-indexed spelling says, or else the defaults."""
    indices = _read_indices(category, indexed) if indexed else []
    links = _written_links(category, indices) if any(indices) else _default_links(category)
    slots: list[tuple[int, int]] = []
    for number, (start, argument) in enumerate(_arguments(category), 1):
        result = category.arity - number + 1
        if links[result] == start and shape(parts(category)[result][0]) is shape(argument):
            slots.clear()  # the earlier arguments of a modifier are those of what it modifies
        slots.append((number, start))
    return Coindexation(tuple(links), tuple(slots))


@lru_cache(maxsize=1 << 14)
def type_change_links(old: Category, new: Category) -> tuple[int, ...]:
    """The links of a silent word `new/old`. A gap that nothing fills is linked to itself."""
    links = coindexation(new / old).links
    if new.with_conj(False) is _NP // _NP and old.with_conj(False) in _GIVEN_NO_SUBJECT:
        return (*links[:-1], len(links) - 1)
    return links


def passes_head(category: Category) -> bool:
    """Whether its result is headed by its argument, as with modifiers and determiners."""
    links = coindexation(category).links
    return isinstance(category, Functor) and links[1] == _arguments(category)[-1][0]


def indexed_text(leaf: Tree[Category]) -> str | None:
    """A leaf's co-indexed category, numbered from 1 so that like patterns are the same text."""
    text = leaf.notes.get("indexed")
    if text is None:
        return None
    numbers: dict[str, str] = {}
    return _NUMBERED_INDEX.sub(lambda old: numbers.setdefault(old[0], str(len(numbers) + 1)), text)


def usual_coindexation(trees: Iterable[Tree[Category]]) -> dict[Category, str]:
    """The commonest co-indexed spelling of each lexical category that has one."""
    spellings: defaultdict[Category, Counter[str]] = defaultdict(Counter)
    for tree in trees:
        for leaf in tree.leaves:
            if leaf.label.arity and (text := indexed_text(leaf)):
                spellings[leaf.label][text] += 1
    return {category: counts.most_common(1)[0][0] for category, counts in spellings.items()}


def _arguments(category: Category) -> list[tuple[int, Category]]:
    """Each argument in written order, with the position of its first part."""
    arguments = [argument for _, argument in category.arguments]
    starts = accumulate((len(parts(each)) for each in arguments), initial=category.arity + 1)
    return list(zip(starts, arguments, strict=False))


def _unlinked(category: Category) -> list[int]:
    return [OWN_WORD if at <= category.arity else at for at in range(len(parts(category)))]


def _default_links(category: Category) -> list[int]:
    links, arguments = _unlinked(category), _arguments(category)

    def link(part: int, to: int, size: int) -> None:
        links[part : part + size] = links[to : to + size]

    # A modifier hands on the head and the arguments of what it modifies.
    modified = 0
    for number, (start, argument) in reversed(list(enumerate(arguments, 1))):
        result = category.arity - number + 1
        if _without_nb(parts(category)[result][0]) == _without_nb(argument):
            link(result, start, len(parts(argument)))
            modified = number
            break
    # So does a determiner, and any other word that makes an NP of a nominal.
    if (
        arguments
        and category.target.name == "NP"
        and not modified
        and shape(arguments[0][1]) is _NP
    ):
        link(category.arity, arguments[0][0], 1)
    # Control, raising and extraction: an argument's gap is filled by a sister argument.
    for number in range(modified, len(arguments)):
        start, argument = arguments[number]
        sisters = arguments[number + 1 :] + arguments[:number][::-1]
        for offset, gap in reversed(_arguments(argument)):
            filler = _filler(sisters, gap)
            if filler is None and shape(gap) is shape(category.target) is _NP:
                filler = category.arity  # a free relative fills its own gap
            if filler is not None:
                link(start + offset, filler, len(parts(gap)))
                break
    return links


def _without_nb(category: Category) -> str:
    return str(category).replace("[nb]", "")


def _filler(sisters: list[tuple[int, Category]], gap: Category) -> int | None:
    """The first sister of the gap's shape. In "we find it hard" that is an expletive, so none."""
    for at, sister in sisters:
        if shape(sister) is shape(gap):
            return at if _EXPLETIVE_FEATURES.isdisjoint(sister.target.features) else None
    return None


def _written_links(category: Category, indices: list[str]) -> list[int]:
    links, listed = _unlinked(category), parts(category)
    receivers = defaultdict(list)
    for at, (_, gives) in enumerate(listed):
        if indices[at] and not gives:
            receivers[indices[at]].append(at)
    # A part with no index stands for the word itself, as does one indexed like the word's result.
    own = {"", *indices[: category.arity + 1]}
    for at, (part, gives) in enumerate(listed[1:], 1):
        if gives and indices[at] in receivers:
            # A phrase and its result may share an index, so prefer the part of the same shape.
            links[at] = min(
                receivers[indices[at]], key=lambda other: shape(listed[other][0]) is not shape(part)
            )
        elif gives and indices[at] in own:
            links[at] = OWN_WORD
    return links


def _read_indices(category: Category, indexed: str) -> list[str]:
    """Each part's index, or an empty string; nothing if the text does not fit the category."""
    with suppress(CategoryError):
        indices: list[str] = read_with("category", _IndexReader, indexed, CategoryError)
        if len(indices) == len(parts(category)):
            return indices
    logging.getLogger(__name__).warning(
        "%s does not co-index %s, which gets the default co-indexation", indexed, category
    )
    return []


class _IndexReader:
    def atom(self, written: list[str]) -> list[str]:
        return [""]

    def functor(self, written: list[list[str]]) -> list[str]:
        return ["", *written[0], *written[-1]]

    def indexed(self, written: list[Any]) -> Any:
        part, index = written
        # `<1>` numbers a slot; `:B`, `:U` and `*` only say that a dependency is long-range.
        return part if index.startswith("<") else [re.sub(r":[BU]|\*", "", index), *part[1:]]

    def conjunct(self, written: list[list[str]]) -> list[str]:
        return written[0]
