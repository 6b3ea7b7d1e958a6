r"""What a user's own rule means: a stated lambda term, or the one that its schema allows.

Read as types, `(X\Y)\Z => (X\Z)\Y` has just one term that uses all that it is given, and that term
swaps two arguments. Finding it is proof search, by the Curry-Howard correspondence.
"""

from __future__ import annotations

import logging
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import count
from typing import NamedTuple

from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.readings import Operation, read_step, shape
from ccg_rnng.ccg.rules import Kind, Rule, RuleSet
from ccg_rnng.ccg.schema import Schema
from ccg_rnng.logic.notation import as_text, read_meaning
from ccg_rnng.logic.terms import LAMBDA, build

# A schema whose search is longer than this must state its meaning.
_SEARCH_STEPS, _SEARCH_ATOMS = 5000, 60

Used = frozenset[int]


class Proof(NamedTuple):
    """A term that binds `arity` more variables and applies one, `head`, to its `arguments`.

    Variables are numbered in order of binding, after the children.
    """

    arity: int
    head: int
    arguments: tuple[Proof, ...]

    def written(self, known: int, unwritten: int = 0) -> str:
        """As text, inside `known` variables, the last `unwritten` of which it must bind too."""
        bound = [(LAMBDA, f"V{n}") for n in range(known - unwritten, known + self.arity)]
        arguments = [argument.written(known + self.arity) for argument in self.arguments]
        return as_text(bound, f"V{self.head}", arguments)


_RAISING = Proof(1, 1, (Proof(0, 0, ()),))


class RuleMeaning(NamedTuple):
    term: str
    """It takes the children's meanings, from left to right."""
    proof: Proof | None
    """How the children's arguments are rearranged, if the schema and the term settle that."""


@lru_cache(maxsize=1 << 16)
def meaning_of_step(
    rules: RuleSet, parent: Category, children: tuple[Category, ...], name: str | None = None
) -> RuleMeaning | None:
    """The meaning that the first licensing rule, or the one with this name, has of its own."""
    if not has_own_meanings(rules):
        return None
    licences = [(rule, schema) for rule, schema, _ in rules.licences(parent, *children)]
    licences.sort(key=lambda licence: licence[0].name != name)
    return _meaning(*licences[0]) if licences else None


@lru_cache(maxsize=64)
def has_own_meanings(rules: RuleSet) -> bool:
    return any(_meaning(rule, schema) for rule in rules for schema in rule.schemas)


@lru_cache(maxsize=1 << 16)
def warn_if_unsettled(rules: RuleSet, parent: Category, children: tuple[Category, ...]) -> None:
    """For a step that gets a default meaning: say so, if its rule leaves reason for doubt."""
    operation = read_step(rules, parent, children).operation
    changes = operation is Operation.KEEP and shape(children[0]) is not shape(parent)
    if operation is Operation.JOIN or (changes and len(children) == 1):
        for rule, schema, _ in rules.licences(parent, *children):
            if not rule.meaning and (operation is Operation.JOIN or len(_proofs(schema)) > 1):
                _warn(rule.name, schema.text)
            return


@cache
def _warn(name: str, text: str) -> None:
    logging.getLogger(__name__).warning(
        "the schema '%s' does not settle what rule %s means: give it a 'meaning'", text, name
    )


@lru_cache(maxsize=1 << 12)
def _meaning(rule: Rule, schema: Schema) -> RuleMeaning | None:
    proofs = _proofs(schema) if rule.kind is Kind.TYPE_CHANGE else []
    size = len(schema.children)
    if rule.meaning:
        if len(proofs) > 1:
            stated = _normal(rule.meaning)
            proofs = [proof for proof in proofs if _normal(proof.written(size, size)) == stated]
        return RuleMeaning(rule.meaning, proofs[0] if proofs else None)
    # Raising with either slash, as in topicalisation, is read off the categories.
    if len(proofs) != 1 or (size == 1 and proofs[0] == _RAISING):
        return None
    return RuleMeaning(proofs[0].written(size, size), proofs[0])


def _normal(meaning: str) -> str:
    return build(read_meaning(meaning), as_text)


@lru_cache(maxsize=1 << 12)
def _proofs(schema: Schema) -> list[Proof]:
    """Features tell literals apart if they can, as `NP[acc]` from `NP[dat]`."""
    types = (schema.parent, *schema.children)
    if any(each.conj for each in types) or sum(each.size for each in types) > _SEARCH_ATOMS:
        return []
    return _search(*types) or _search(*(each.without_features() for each in types))


def _search(parent: Category, *children: Category) -> list[Proof]:
    """The terms that use every variable, and each child and each function only once."""
    steps = count()

    def prove(goal: Category, types: list[Category], used: Used) -> Iterator[tuple[Proof, Used]]:
        bound = frozenset(range(len(types), len(types) + goal.arity))
        types = types + _taken_by(goal)
        for head, offered in enumerate(types):
            is_free = head not in used or (head >= len(children) and not offered.arity)
            if offered.target is goal.target and is_free and next(steps) < _SEARCH_STEPS:
                for arguments, after in prove_all(_taken_by(offered), types, used | {head}):
                    if bound <= after:
                        yield Proof(goal.arity, head, arguments), after - bound

    def prove_all(
        goals: list[Category], types: list[Category], used: Used
    ) -> Iterator[tuple[tuple[Proof, ...], Used]]:
        if not goals:
            yield (), used
            return
        for first, middle in prove(goals[0], types, used):
            for rest, after in prove_all(goals[1:], types, middle):
                yield (first, *rest), after

    found = prove(parent, list(children), frozenset())
    proofs = [proof for proof, used in found if len(used) == len(children)]
    return proofs if next(steps) < _SEARCH_STEPS else []


def _taken_by(category: Category) -> list[Category]:
    return [argument for _, argument in reversed(category.arguments)]
