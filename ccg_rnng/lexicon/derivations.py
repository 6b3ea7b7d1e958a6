"""A sentence's derivations: counted at once, and built one at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from operator import index
from typing import overload

from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.features import unify
from ccg_rnng.lexicon.cky import Chart, Item, Way
from ccg_rnng.lexicon.distinct import one_for_each_meaning
from ccg_rnng.lexicon.pieces import why_none
from ccg_rnng.semantics.templates import Templates
from ccg_rnng.tree import Tree

# Derivations that follow each other share most of their subtrees.
_REMEMBERED_SUBTREES = 20_000

Numbered = tuple[Item, int]
"""One derivation of an item."""


class Derivations:
    """Iterate over them, or take any by its number. The first is the nearest to pure application.

    `count` may be far too large for a list. `rules` is the set that made them.
    """

    def __init__(
        self,
        chart: Chart,
        starts: list[Category],
        templates: Templates | None,
        unknown_words: Callable[[], str | None],
    ) -> None:
        self.rules = chart.rules
        self._chart, self._starts, self._templates = chart, starts, templates
        self._unknown_words = unknown_words
        self._built: dict[Numbered, Tree[Category]] = {}
        self._roots: list[Way] = []
        length = len(chart.words)
        if whole := length and chart.cells[0].get(length):
            self._roots = [
                Way((whole.item(0, length, at),), (), whole.counts[at], whole.costs[at])
                for at, category in enumerate(whole.categories)
                if self._is_sentence(category)
            ]
        self._roots.sort(key=lambda way: way.cost)
        self.count: int = sum(way.derivations for way in self._roots)

    def distinct(self) -> Iterator[Tree[Category]]:
        """One derivation for each logical form, found without listing the others."""
        roots = [way.parts[0] for way in self._roots]
        return one_for_each_meaning(self._chart, roots, self._templates)

    def explain(self) -> str:
        """In words, why there is no derivation, or else how many there are."""
        if self.count:
            return f"{self.count:,} derivation" + "s" * (self.count > 1)
        return self._unknown_words() or why_none(self._chart, self._starts)

    def __bool__(self) -> bool:
        return self.count > 0

    def __iter__(self) -> Iterator[Tree[Category]]:
        return map(self._numbered, range(self.count))

    @overload
    def __getitem__(self, number: int) -> Tree[Category]: ...

    @overload
    def __getitem__(self, number: slice) -> list[Tree[Category]]: ...

    def __getitem__(self, number: int | slice) -> Tree[Category] | list[Tree[Category]]:
        if isinstance(number, slice):
            return list(map(self._numbered, range(self.count)[number]))
        if not -self.count <= index(number) < self.count:
            raise IndexError(f"there is no derivation {number}: {self.explain()}")
        return self._numbered(index(number) % self.count)

    def __repr__(self) -> str:
        return f"<Derivations: {self.explain()}>"

    def _is_sentence(self, category: Category) -> bool:
        if self.rules.follows_nltk or category.is_variable:
            return category in self._starts
        return any(unify(self.rules.normal(start), category) for start in self._starts)

    def _numbered(self, number: int) -> Tree[Category]:
        if len(self._built) > _REMEMBERED_SUBTREES:
            self._built.clear()
        built, [whole] = self._built, _choose(self._roots, number)[1]
        chosen, waiting = [], [whole]
        while waiting:
            if (numbered := waiting.pop()) not in built:
                way, parts = _choose(self._chart.ways(numbered[0]), numbered[1])
                chosen.append((numbered, way, parts))
                waiting += parts
        for numbered, way, parts in reversed(chosen):
            built[numbered] = way.build([built[part] for part in parts])
        tree = built[whole]
        return self._templates.applied_to(tree, self.rules) if self._templates else tree


def _choose(ways: list[Way], number: int) -> tuple[Way, list[Numbered]]:
    """The way that makes the derivation with this number, and the derivation of each part."""
    for way in ways:
        if number < way.derivations:
            break
        number -= way.derivations
    numbers = divmod(number, way.of_last_part) if len(way.parts) == 2 else (number,)
    return way, list(zip(way.parts, numbers, strict=False))
