"""What a model's trees may look like: its labels, its limits and its licensed steps."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.ccg.table import licensed_steps
from ccg_rnng.constraints.action_set import ActionSet
from ccg_rnng.constraints.automaton import Automaton
from ccg_rnng.constraints.productions import AnyChildren, Productions, Symbols
from ccg_rnng.constraints.step_table import StepTable
from ccg_rnng.constraints.yields import mask_of
from ccg_rnng.transitions import Strategy
from ccg_rnng.tree import Tree

_MOST_STATES = 100_000


@dataclass(frozen=True)
class Grammar:
    """A label's number is its index in `labels`. With `rules`, the trees are CCG derivations."""

    labels: list[Any]
    strategy: Strategy
    rules: RuleSet | None
    max_children: int
    max_chain: int
    longest_sentence: int
    roots: list[int]
    bare_word_root: bool
    lexical_labels: list[int]
    licensed: list[list[int]]
    """The rules' steps among the labels that the model may use: the parent, then the children."""
    only_seen: list[list[int]]
    """Each step of the training trees that no rule allows."""

    @staticmethod
    def learn(trees: Sequence[Tree[Any]], strategy: Strategy, rules: RuleSet | None) -> "Grammar":
        nodes = [node for tree in trees for node in tree.postorder()]
        counts = Counter(node.label for node in nodes if node.children or rules)
        labels = sorted(counts, key=lambda label: (-counts[label], str(label)))
        number = {label: i for i, label in enumerate(labels)}
        licensed, seen, lexical = set[tuple[int, ...]](), set[tuple[int, ...]](), set[int]()
        if rules:
            steps = {(n.label, tuple(child.label for child in n.children)) for n in nodes}
            licensed = set(number_steps(_usable_steps(rules, labels, steps), number))
            seen = set(number_steps((step for step in steps if step[1]), number))
            lexical = {number[label] for label, children in steps if not children}
        return Grammar(
            labels,
            strategy,
            rules,
            max_children=max(2, *(len(node.children) for node in nodes)),
            max_chain=max(1, *(longest_chain(tree, bool(rules)) for tree in trees)),
            longest_sentence=max(len(tree.leaves) for tree in trees),
            roots=sorted({number[tree.label] for tree in trees if tree.children or rules}),
            bare_word_root=not rules and any(tree.is_leaf for tree in trees),
            lexical_labels=sorted(lexical),
            licensed=sorted(map(list, licensed)),
            only_seen=sorted(map(list, seen - licensed)),
        )

    def extended(self, trees: Sequence[Tree[Any]]) -> "Grammar":
        """All that this grammar allows, and these trees too. New labels come after the old."""
        new = Grammar.learn(trees, self.strategy, self.rules)
        labels = list(dict.fromkeys(self.labels + new.labels))
        number = {label: i for i, label in enumerate(labels)}
        steps = self._steps | new._steps
        usable = _usable_steps(self.rules, labels, steps) if self.rules else ()
        licensed = set(number_steps(usable, number))

        def united(own: list[int], added: list[int]) -> list[int]:
            return sorted({*own, *(number[new.labels[label]] for label in added)})

        return replace(
            self,
            labels=labels,
            max_children=max(self.max_children, new.max_children),
            max_chain=max(self.max_chain, new.max_chain),
            longest_sentence=max(self.longest_sentence, new.longest_sentence),
            roots=united(self.roots, new.roots),
            bare_word_root=self.bare_word_root or new.bare_word_root,
            lexical_labels=united(self.lexical_labels, new.lexical_labels),
            licensed=sorted(map(list, licensed)),
            only_seen=sorted(map(list, set(number_steps(steps, number)) - licensed)),
        )

    @property
    def lexical(self) -> bool:
        """Whether each word stands under a predicted category of its own."""
        return self.rules is not None

    @cached_property
    def actions(self) -> ActionSet:
        arities = range(1, self.max_children + 1)
        return ActionSet(self.labels, map(self.strategy.children_before, arities))

    @cached_property
    def label_numbers(self) -> dict[Any, int]:
        return {label: number for number, label in enumerate(self.labels)}

    def is_consistent(self, tree: Tree[Any]) -> bool:
        return all(
            (node.label, tuple(child.label for child in node.children)) in self._steps
            for node in tree.postorder()
            if node.children
        )

    def labelled(self, steps: Iterable[Sequence[int]]) -> set[tuple[Any, tuple[Any, ...]]]:
        labels = self.labels
        return {(labels[up], tuple(labels[down] for down in downs)) for up, *downs in steps}

    @cached_property
    def _steps(self) -> set[tuple[Any, tuple[Any, ...]]]:
        return self.labelled(self.licensed + self.only_seen)

    def automaton(self, consistent: bool, root: frozenset[int] | None = None) -> Automaton:
        """The legality rule for consistent derivations, or for any well-formed tree.

        `root` has the labels that a root may have. The rule is kept for the next call, until the
        states that search has reached grow too many.
        """
        if sum(map(len, self._automata.values())) > _MOST_STATES:
            self._automata.clear()
        if (consistent, root) in self._automata:
            return self._automata[consistent, root]
        symbols = self._well_formed.symbols
        productions = self._consistent if consistent else self._well_formed
        if root is not None:
            roots = symbols.with_any_chain(mask_of(root))
        elif consistent:
            roots = symbols.with_any_chain(mask_of(self.roots))
        else:
            roots = symbols.nodes | self.bare_word_root << symbols.word
        automaton = Automaton(productions, self.strategy, self.actions, roots)
        return self._automata.setdefault((consistent, root), automaton)

    @cached_property
    def _automata(self) -> dict[tuple[bool, frozenset[int] | None], Automaton]:
        return {}

    @cached_property
    def _well_formed(self) -> Productions:
        symbols = Symbols(len(self.labels), self.max_chain)
        return AnyChildren(symbols, self.max_children, self.lexical)

    @cached_property
    def _consistent(self) -> Productions:
        steps = self.licensed + self.only_seen
        return StepTable(self._well_formed.symbols, self.lexical_labels, steps)

    def __reduce__(self) -> tuple[Any, ...]:
        return Grammar, tuple(getattr(self, field.name) for field in fields(self))  # no tables

    def to_json(self) -> dict[str, Any]:
        return {
            **{field.name: getattr(self, field.name) for field in fields(self)},
            "labels": list(map(str, self.labels)),
            "strategy": str(self.strategy),
            "rules": self.rules and self.rules.source,
        }

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "Grammar":
        rules = RuleSet(stored["rules"]) if stored["rules"] else None
        labels = list(map(Category.parse, stored["labels"])) if rules else stored["labels"]
        strategy = Strategy.parse(stored["strategy"])
        return Grammar(**{**stored, "labels": labels, "strategy": strategy, "rules": rules})


def _usable_steps(
    rules: RuleSet, labels: Sequence[Category], seen: Collection[tuple[Any, tuple[Any, ...]]]
) -> Iterable[tuple[Any, tuple[Any, ...]]]:
    """A combinatory rule holds for any categories. A type change is a fact about one treebank,
    which its pattern only outlines, so only the instances seen in training count."""
    for parent, children in licensed_steps(rules, labels):
        rule = rules.identify(parent, *children)
        if (rule and rule.is_combinatory) or (parent, children) in seen:
            yield parent, children


def number_steps(
    steps: Iterable[tuple[Any, tuple[Any, ...]]], number: dict[Any, int]
) -> Iterable[tuple[int, ...]]:
    return ((number[parent], *map(number.__getitem__, children)) for parent, children in steps)


def longest_chain(tree: Tree[Any], lexical: bool) -> int:
    longest = chain = 0
    for node in tree.postorder():
        # In postorder an only child comes just before its parent.
        chain = chain + 1 if len(node.children) == 1 else int(lexical and not node.children)
        longest = max(longest, chain)
    return longest
