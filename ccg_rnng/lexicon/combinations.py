"""What the rules make of the categories of one sentence, worked out once for each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ccg_rnng.ccg.category import BACKWARD, FORWARD, Category, Functor
from ccg_rnng.ccg.rule_meanings import has_own_meanings, meaning_of_step
from ccg_rnng.ccg.rules import Kind, Rule, RuleSet
from ccg_rnng.ccg.schema import Schema
from ccg_rnng.ccg.variables import variables_in
from ccg_rnng.lexicon import limits
from ccg_rnng.lexicon.limits import Budget, TooMuchWork
from ccg_rnng.tree import NO_NOTES, Tree

Node = Tree[Category]
"""A node that has yet to be given its children."""
Chain = tuple[Node, ...]
"""Unary steps, from the lowest."""
Key = tuple[int, tuple[Category, ...]]
"""A schema's number, and the shapes on which its two children must agree."""
Phrases = frozenset[Category] | None
"""The categories of a treebank's nodes, to which phrases are kept, or None for no such limit."""


class Join(NamedTuple):
    """A binary step. `left` and `right` are positions in two lists of categories."""

    left: int
    right: int
    parent: Category
    cost: int
    node: Node


class Steps:
    def __init__(
        self, rules: RuleSet, lexical: Iterable[Category], phrases: Phrases, budget: Budget
    ) -> None:
        self._rules, self._budget = rules, budget
        self._phrases = phrases and _like_phrases(rules, phrases)
        self._schemas = _schemas(rules)
        self._raisings = _raisings(lexical, rules)
        self.chains = cache(self._chains)
        self._unary, self._binary = cache(self._over_one), cache(self._over_two)
        self._index = cache(self._by_key)

    def joins(self, lefts: Sequence[Category], rights: tuple[Category, ...]) -> list[Join]:
        """Every step over one of `lefts` and one of `rights`."""
        index, joins = self._index(rights), []
        for at, left in enumerate(lefts):
            keys = _keys(self._rules, left, 0)
            if keys is None:
                partners = set(range(len(rights)))
            else:
                partners = {each for key in (None, *keys) for each in index.get(key, ())}
            self._budget.spend(5 + 3 * len(partners))
            for other in sorted(partners):
                steps = self._binary(left, rights[other])
                joins += [Join(at, other, node.label, cost, node) for cost, node in steps]
        return joins

    def _by_key(self, rights: tuple[Category, ...]) -> dict[Key | None, list[int]]:
        index = defaultdict(list)
        for at, right in enumerate(rights):
            keys = _keys(self._rules, right, 1)
            for key in (None,) if keys is None else keys:
                index[key].append(at)
        self._budget.spend(10 * len(rights))
        return index

    def _over_two(self, left: Category, right: Category) -> list[tuple[int, Node]]:
        atoms = left.size + right.size
        self._budget.spend(limits.STEPS_FOR_NEW_PAIR + limits.STEPS_FOR_ATOM * atoms)
        if variables_in(left) or variables_in(right):
            self._budget.spend(limits.STEPS_FOR_ATOM * atoms * len(self._schemas))
        return self._allowed(_binary_steps(self._rules, left, right))

    def _over_one(self, child: Category) -> list[Node]:
        self._budget.spend(limits.STEPS_FOR_NEW_CATEGORY + limits.STEPS_FOR_ATOM * child.size)
        found = []
        for rule, schema in self._schemas:
            if rule.kind is Kind.TYPE_RAISING:
                found += [(rule, parent) for parent in self._raised(schema, child)]
            elif len(schema.children) == 1:
                found += [(rule, parent) for parent in schema.results((child,))]
        return [node for _, node in self._allowed(_nodes(self._rules, (child,), found))]

    def _allowed(self, steps: list[tuple[int, Node]]) -> list[tuple[int, Node]]:
        if not self._phrases:
            return steps
        return [step for step in steps if step[1].label.with_conj(False) in self._phrases]

    def _raised(self, schema: Schema, child: Category) -> Iterator[Category]:
        """Raising has endless results, so only what some word takes as an argument is raised."""
        if (functors := self._raisings.get(child.without_features())) is None:
            return
        if "T" in schema.where:
            yield from schema.results((child,))
        parents = tuple(_raised_over(functor, child) for functor in functors)
        yield from schema.licensed((child,), parents, self._rules.optional_features)

    def _chains(self, category: Category) -> list[tuple[Category, Chain]]:
        """Each run of unary steps from a category, the empty one first, and what it ends in.

        A run never goes back to a category that it has left, and never repeats a step.
        """
        chains: list[tuple[Category, Chain]] = [(category, ())]
        for top, chain in chains:
            if len(chain) > limits.MAX_UNARY_STEPS:
                raise TooMuchWork(
                    f"unary rules change {category} to {chain[0].label}, {chain[1].label} and on "
                    f"past the limit of {limits.MAX_UNARY_STEPS} steps in a row: restrict them"
                )
            held = [category, *(node.label for node in chain)]
            for node in self._unary(top):
                self._budget.spend(20)
                if held.count(node.label) <= (node.label is top):
                    chains.append((node.label, (*chain, node)))
        return chains


@lru_cache(maxsize=8)
def _like_phrases(rules: RuleSet, phrases: frozenset[Category]) -> frozenset[Category]:
    """Each, with and without its features, and all that it gives by application."""
    found = [rules.normal(phrase).with_conj(False) for phrase in phrases]
    found += [functor.result for phrase in found for functor in _spine(phrase)]
    return frozenset([*found, *(phrase.without_features() for phrase in found)])


def _spine(category: Category) -> Iterator[Functor]:
    while isinstance(category, Functor):
        yield category
        category = category.result


@lru_cache(maxsize=64)
def _schemas(rules: RuleSet) -> list[tuple[Rule, Schema]]:
    return [(rule, schema) for rule in rules for schema in rule.schemas]


@lru_cache(maxsize=1 << 16)
def _keys(rules: RuleSet, category: Category, side: int) -> frozenset[Key] | None:
    """Two categories can combine only if they share a key. One with a variable may fit any."""
    if variables_in(category):
        return None
    keys = set()
    for number, (_, schema) in enumerate(_schemas(rules)):
        if len(schema.children) == 2:
            parts = schema.match(schema.children[side], category)
            if parts is not None:
                shapes = {part.name: part.category.without_features() for part in parts}
                keys.add((number, tuple(shapes[name] for name in schema.shared)))
    return frozenset(keys)


@lru_cache(maxsize=1 << 17)
def _binary_steps(rules: RuleSet, left: Category, right: Category) -> list[tuple[int, Node]]:
    schemas, mine, yours = _schemas(rules), _keys(rules, left, 0), _keys(rules, right, 1)
    if mine is not None and yours is not None:
        schemas = [schemas[number] for number in sorted(number for number, _ in mine & yours)]
    found = [(rule, parent) for rule, schema in schemas for parent in schema.results((left, right))]
    return _nodes(rules, (left, right), found)


def _nodes(
    rules: RuleSet, children: tuple[Category, ...], found: Iterable[tuple[Rule, Category]]
) -> list[tuple[int, Node]]:
    """One node for each parent and meaning, with its cost: 1 for any step but application."""
    nodes: dict[object, tuple[int, Node]] = {}
    for rule, result in found:
        parent = rules.normal(result)
        notes = {"rule_name": rule.name} if has_own_meanings(rules) else NO_NOTES
        key = parent, meaning_of_step(rules, parent, children, rule.name)
        nodes.setdefault(key, (rule.kind is not Kind.APPLICATION, Tree(parent, notes=notes)))
    return list(nodes.values())


def _raisings(lexical: Iterable[Category], rules: RuleSet) -> dict[Category, list[Functor]]:
    """By the shape of its argument, each functor in the words' categories to raise that over."""
    found: defaultdict[Category, dict[Functor, None]] = defaultdict(dict)
    for category in lexical:
        for functor in _innermost(category) if rules.follows_nltk else _functors(category):
            if not variables_in(functor):
                # Without features T passes any on. In NLTK nothing is passed on.
                result = functor.result if rules.follows_nltk else functor.result.without_features()
                shape = functor.argument.without_features()
                found[shape][functor.with_parts(result, shape)] = None
    return {shape: list(functors) for shape, functors in found.items()}


def _functors(category: Category) -> Iterator[Functor]:
    if isinstance(category, Functor):
        yield category
        yield from _functors(category.result)
        yield from _functors(category.argument)


def _innermost(category: Category) -> list[Functor]:
    """NLTK raises only the last argument of a word that takes two or more."""
    return [f for f in _functors(category) if f.arity == 1][: category.arity > 1]


def _raised_over(functor: Functor, child: Category) -> Category:
    slash = FORWARD if functor.slash == BACKWARD else BACKWARD
    taken = functor.with_parts(functor.result, child)
    return Functor(functor.result, slash, taken, modality=functor.modality)
