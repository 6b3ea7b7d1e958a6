"""One derivation for each meaning.

Two derivations of an item that mean the same do so in any context, so each item keeps only one of
them (Karttunen 1989). Unlike a normal form, this loses no meaning under any rule set.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from operator import getitem
from typing import NamedTuple

from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.interpretation import Interpreter, Phrase
from ccg_rnng.lexicon.cky import Chart, Item, Way
from ccg_rnng.lexicon.limits import STEPS_FOR_MEANING, Budget
from ccg_rnng.logic.notation import as_text
from ccg_rnng.logic.terms import Term, build
from ccg_rnng.semantics.distinct import new_meanings
from ccg_rnng.semantics.logical_forms import Combinators
from ccg_rnng.semantics.templates import Templates
from ccg_rnng.tree import Tree

# Each pass lets an item keep so many times more meanings, so that the first few come at once.
_GROWTH = 4


class _Meant(NamedTuple):
    tree: Tree[Category]
    phrase: Phrase[Term]
    has_stated_word: bool


def one_for_each_meaning(
    chart: Chart, roots: list[Item], templates: Templates | None
) -> Iterator[Tree[Category]]:
    meanings, most = _Meanings(chart, templates), _GROWTH
    is_new = new_meanings(chart.rules, None)  # the trees have their templates' notes already
    unfinished, seen = _below(chart, roots), dict.fromkeys(roots, 0)
    while unfinished:
        unfinished = [item for item in unfinished if not meanings.collect(item, most)]
        for root in roots:
            yield from filter(is_new, (meant.tree for meant in meanings.found[root][seen[root] :]))
            seen[root] = len(meanings.found[root])
        most *= _GROWTH


def _below(chart: Chart, roots: list[Item]) -> list[Item]:
    """The items that the roots are made of, each after its parts."""
    items, seen = list(roots), set(roots)
    for item in items:
        for way in chart.ways(item):
            items += [part for part in way.parts if part not in seen]
            seen.update(way.parts)
    return sorted(items, key=lambda item: (item.end - item.start, item.after_unary))


class _Meanings:
    def __init__(self, chart: Chart, templates: Templates | None) -> None:
        self.found: defaultdict[Item, list[_Meant]] = defaultdict(list)
        self._chart, self._templates = chart, templates
        self._interpreter = Interpreter(chart.rules, Combinators())
        self._finished: set[Item] = set()
        self._tried: set[tuple[Item, int, tuple[int, ...]]] = set()
        self._keys: set[tuple[object, ...]] = set()
        self._budget = Budget(chart.max_steps, "listing these meanings", "take only the first few")

    def collect(self, item: Item, most: int) -> bool:
        """Find more of an item's meanings, until it has `most`. True if it now has them all."""
        ways, found = self._chart.ways(item), self.found[item]
        for number, way in enumerate(ways):
            options = [self.found[part] for part in way.parts]
            for choice in product(*(range(len(each)) for each in options)):
                if (item, number, choice) not in self._tried:
                    if len(found) >= most:
                        return False
                    self._tried.add((item, number, choice))
                    self._budget.spend(STEPS_FOR_MEANING)
                    meant = self._made(way, list(map(getitem, options, choice)))
                    # Reducing is slow, and one way seldom makes the same of different parts.
                    if len(ways) == 1 or self._is_new(item, meant):
                        found.append(meant)
        if all(part in self._finished for way in ways for part in way.parts):
            self._finished.add(item)
        return item in self._finished

    def _made(self, way: Way, parts: list[_Meant]) -> _Meant:
        for node in way.nodes:
            tree = Tree(node.label, tuple([part.tree for part in parts]), node.word, node.notes)
            if self._templates:
                tree = self._templates.noted(tree, self._chart.rules)
            phrase = self._interpreter.step(tree, [part.phrase for part in parts])
            stated = any(p.has_stated_word for p in parts) if parts else "meaning" in tree.notes
            parts = [_Meant(tree, phrase, stated)]
        return parts[0]

    def _is_new(self, item: Item, meant: _Meant) -> bool:
        texts = [build(term, as_text, eta=False) for term in meant.phrase if term is not None]
        self._budget.spend(sum(map(len, texts)))
        key = item, meant.has_stated_word, *texts
        is_new = key not in self._keys
        self._keys.add(key)
        return is_new
