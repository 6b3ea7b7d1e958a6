"""Checking whole derivations against a rule set."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.resources import RULE_SETS
from ccg_rnng.tree import Tree


@dataclass(frozen=True)
class Violation:
    file: str | None
    line: int | None
    parent: Category
    children: tuple[Category, ...]
    reason: str

    def __str__(self) -> str:
        place = "".join(f"{part}:" for part in (self.file, self.line) if part is not None)
        step = " ".join(map(str, (*self.children, "=>", self.parent)))
        return f"{place} {step}: {self.reason}".lstrip()


@dataclass
class Audit:
    """What `rules` makes of the derivations added so far."""

    rules: RuleSet
    sentences: int = 0
    consistent_sentences: int = 0
    nodes: int = 0
    violations: list[Violation] = field(default_factory=list)
    _steps: Counter[tuple[Category, ...]] = field(default_factory=Counter, repr=False)
    _reasons: dict[tuple[Category, ...], str] = field(default_factory=dict, repr=False)

    def add(self, tree: Tree[Category]) -> None:
        before = len(self.violations)
        if tree.failure:
            self.nodes += 1
            self._refuse(tree, tree, f"the sentence has no parse ({tree.failure})")
        for node, step in _steps_of(tree):
            self.nodes += 1
            self._steps[step] += 1
            if self.rules.identify(*step) is None:
                if step not in self._reasons:
                    self._reasons[step] = self.rules.explain(*step[1:], parent=step[0])
                self._refuse(tree, node, self._reasons[step])
        self.sentences += 1
        self.consistent_sentences += len(self.violations) == before

    def rule_counts(self) -> dict[str, int]:
        """How many nodes each rule accounts for, commonest first."""
        counts: Counter[str] = Counter()
        for step, count in self._steps.items():
            if rule := self.rules.identify(*step):
                counts[rule.name] += count
        return dict(counts.most_common())

    def better_fit(self) -> RuleSet | None:
        """A bundled set under which at least half of the refused steps would go, if any."""
        refused = _refused(self.rules, self._steps)
        best = _best_for(self._steps) if refused else None
        return best if best and 2 * _refused(best, self._steps) <= refused else None

    def report(self) -> dict[str, Any]:
        """The audit as values that JSON can hold."""
        return {
            "rule_set": self.rules.name,
            "sentences": self.sentences,
            "consistent_sentences": self.consistent_sentences,
            "nodes": self.nodes,
            "rules": self.rule_counts(),
            "violations": [
                vars(v) | {"parent": str(v.parent), "children": list(map(str, v.children))}
                for v in self.violations
            ],
        }

    def __str__(self) -> str:
        counts = [f"{count:>9,}  {name}" for name, count in self.rule_counts().items()]
        summary = (
            f"{self.consistent_sentences:,} of {self.sentences:,} derivations and "
            f"{self.nodes - len(self.violations):,} of {self.nodes:,} nodes "
            f"follow the rules of {self.rules.name}"
        )
        return "\n".join([*map(str, self.violations), *counts, summary])

    def _refuse(self, root: Tree[Category], node: Tree[Category], reason: str) -> None:
        file, line = root.notes.get("file"), node.notes.get("line", root.notes.get("line"))
        children = tuple(child.label for child in node.children)
        self.violations.append(Violation(file and str(file), line, node.label, children, reason))


def audit(trees: Iterable[Tree[Category]], rules: RuleSet | None = None) -> Audit:
    """Check every step of every derivation, by default against `ccgbank`."""
    found = Audit(rules or RuleSet.load())
    for tree in trees:
        found.add(tree)
    return found


def is_consistent(tree: Tree[Category], rules: RuleSet) -> bool:
    """Whether the tree is a derivation in which a rule licenses every step."""
    return not tree.failure and all(rules.identify(*step) for _, step in _steps_of(tree))


def best_rule_set(trees: Iterable[Tree[Category]]) -> RuleSet:
    """The bundled set that licenses most of a treebank's nodes; `ccgbank` on a tie."""
    return _best_for(Counter(step for tree in trees for _, step in _steps_of(tree)))


def _steps_of(tree: Tree[Category]) -> Iterator[tuple[Tree[Category], tuple[Category, ...]]]:
    """Each inner node, with its category and then its children's."""
    for node in () if tree.failure else tree.postorder():
        if node.children:
            yield node, (node.label, *[child.label for child in node.children])


def _refused(rules: RuleSet, steps: Counter[tuple[Category, ...]]) -> int:
    return sum(count for step, count in steps.items() if rules.identify(*step) is None)


def _best_for(steps: Counter[tuple[Category, ...]]) -> RuleSet:
    return min(map(RuleSet.load, RULE_SETS), key=lambda rules: _refused(rules, steps))
