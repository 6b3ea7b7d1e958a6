"""The CKY algorithm, which counts a sentence's derivations without building any."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.lexicon.combinations import Join, Node, Phrases, Steps
from ccg_rnng.lexicon.limits import MAX_WORDS, Budget, TooMuchWork
from ccg_rnng.tree import Tree

Leaves = Sequence[Sequence[tuple[Node, Category]]]
"""For each word, its possible leaves, each with its category as the rules should see it."""
Totals = dict[Category, list[int]]
"""For each category, how many derivations it has, and the least cost of one."""


class Item(NamedTuple):
    """The derivations of a category over some words, before or after any unary steps."""

    start: int
    end: int
    category: Category
    after_unary: bool = True


class Way(NamedTuple):
    """One way to make an item: `nodes`, each over the last, over a derivation of each part."""

    parts: tuple[Item, ...]
    nodes: tuple[Node, ...]
    derivations: int
    cost: int
    """The fewest steps other than application that it can take."""
    of_last_part: int = 1
    """How many derivations the second of two parts has."""

    def build(self, children: Sequence[Tree[Category]]) -> Tree[Category]:
        for node in self.nodes:
            children = [Tree(node.label, tuple(children), node.word, node.notes)]
        return children[0]


class Cell(NamedTuple):
    """One span's categories. Cells with the same categories have the same `kind`."""

    kind: int
    categories: tuple[Category, ...]
    counts: list[int]
    costs: list[int]
    before_unary: Totals

    def item(self, start: int, end: int, at: int) -> Item:
        """The item for all derivations of the category at this position."""
        category = self.categories[at]
        unchanged, _ = self.before_unary.get(category, (0, 0))
        return Item(start, end, category, after_unary=unchanged < self.counts[at])


class Chart:
    def __init__(self, leaves: Leaves, rules: RuleSet, phrases: Phrases, max_steps: int) -> None:
        if len(leaves) > MAX_WORDS:
            raise TooMuchWork(f"the sentence has {len(leaves)} words, and the limit is {MAX_WORDS}")
        self.rules, self.max_steps = rules, max_steps
        self.words = [options[0][0].word for options in leaves]
        self._leaves = [[(leaf, rules.normal(seen)) for leaf, seen in each] for each in leaves]
        self._budget = Budget(max_steps, "this sentence", "restrict the rules or the lexicon")
        lexical = dict.fromkeys(category for each in self._leaves for _, category in each)
        self._steps = Steps(rules, lexical, phrases, self._budget)
        self._kinds: dict[tuple[Category, ...], int] = {}
        self._joins: dict[tuple[int, int], list[Join]] = {}
        self._ways = cache(self._ways_over)
        # Only cells that hold something: by their start and then their end, and the reverse.
        self.cells: list[dict[int, Cell]] = [{} for _ in leaves]
        self._ending: list[dict[int, Cell]] = [{} for _ in range(len(leaves) + 1)]
        for end in range(1, len(leaves) + 1):
            for start in reversed(range(end)):
                if totals := self._totals(start, end):
                    self.cells[start][end] = self._ending[end][start] = self._cell(totals)

    def ways(self, item: Item) -> list[Way]:
        """The ways to make an item, simplest first."""
        return self._ways(item.start, item.end)[item]

    def _totals(self, start: int, end: int) -> Totals:
        totals: Totals = {}
        for _, category in self._leaves[start] if end == start + 1 else ():
            totals.setdefault(category, [0, 0])[0] += 1
        for _, left, right, joins in self._splits(start, end):
            self._budget.spend(2 + len(joins))
            for one, other, parent, cost, _ in joins:
                count = left.counts[one] * right.counts[other]
                cost += left.costs[one] + right.costs[other]
                if (total := totals.get(parent)) is None:
                    totals[parent] = [count, cost]
                else:
                    total[0] += count
                    if cost < total[1]:
                        total[1] = cost
        return totals

    def _splits(self, start: int, end: int) -> Iterator[tuple[int, Cell, Cell, list[Join]]]:
        rights = self._ending[end]
        for middle, left in self.cells[start].items():
            if right := rights.get(middle):
                kinds = left.kind, right.kind
                if kinds not in self._joins:
                    self._joins[kinds] = self._steps.joins(left.categories, right.categories)
                yield middle, left, right, self._joins[kinds]

    def _cell(self, before_unary: Totals) -> Cell:
        totals: Totals = {}
        for category, (count, cost) in before_unary.items():
            chains = self._steps.chains(category)
            self._budget.spend(3 * len(chains))
            for top, chain in chains:
                total = totals.setdefault(top, [0, cost + len(chain)])
                total[:] = total[0] + count, min(total[1], cost + len(chain))
        categories = tuple(sorted(totals, key=str))
        counts, costs = ([totals[category][at] for category in categories] for at in (0, 1))
        kind = self._kinds.setdefault(categories, len(self._kinds))
        return Cell(kind, categories, counts, costs, before_unary)

    def _ways_over(self, start: int, end: int) -> dict[Item, list[Way]]:
        ways: defaultdict[Item, list[Way]] = defaultdict(list)
        for leaf, category in self._leaves[start] if end == start + 1 else ():
            ways[Item(start, end, category, False)].append(Way((), (leaf,), 1, 0))
        for middle, left, right, joins in self._splits(start, end):
            for one, other, parent, cost, node in joins:
                parts = left.item(start, middle, one), right.item(middle, end, other)
                count = left.counts[one] * right.counts[other]
                cost += left.costs[one] + right.costs[other]
                ways[Item(start, end, parent, False)].append(
                    Way(parts, (node,), count, cost, right.counts[other])
                )
        for category, (count, cost) in self.cells[start][end].before_unary.items():
            part = Item(start, end, category, False)
            for top, chain in self._steps.chains(category):
                ways[Item(start, end, top)].append(Way((part,), chain, count, cost + len(chain)))
        return {item: sorted(each, key=lambda way: way.cost) for item, each in ways.items()}
