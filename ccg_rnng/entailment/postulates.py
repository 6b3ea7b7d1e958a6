"""The meaning postulates of `grammar/english-postulates.toml`, as a problem needs them."""

import tomllib
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import NamedTuple

from ccg_rnng.logic.formulas import (
    EQUALS,
    Formula,
    Predication,
    Quantified,
    Written,
    from_written,
    parts,
    predications,
    signature,
)
from ccg_rnng.logic.notation import read_meaning
from ccg_rnng.logic.terms import build
from ccg_rnng.resources import GRAMMAR
from ccg_rnng.semantics.english.verbs import ROLES


class _Postulate(NamedTuple):
    formula: Formula
    needs: frozenset[str]
    """The signatures of its antecedent's predicates, other than roles."""
    gives: frozenset[str]


def postulates_for(atoms: Iterable[Predication], is_scene: bool) -> list[Formula]:
    """Those that lie on some chain from these predicates back to them."""
    present = frozenset(map(signature, atoms))
    reached, available = list[_Postulate](), set(present)
    while new := [
        each for each in _postulates(is_scene) if each.needs <= available and each not in reached
    ]:
        reached += new
        available.update(*(each.gives for each in new))
    useful, wanted = list[_Postulate](), set(present)
    while new := [each for each in reached if each.gives <= wanted and each not in useful]:
        useful += new
        wanted.update(*(each.needs for each in new))
    return [each.formula for each in useful]


@cache
def _postulates(is_scene: bool) -> list[_Postulate]:
    document = tomllib.loads((GRAMMAR / "english-postulates.toml").read_text(encoding="utf-8"))
    return [
        _read(rule.replace("WORD", word))
        for entry in document["always"] + document["scenes"] * is_scene
        for word, rule in product(entry.get("words", "WORD").split(), entry["rules"])
    ]


def _read(text: str) -> _Postulate:
    formula = implication = from_written(build(read_meaning(text), Written))
    while isinstance(implication, Quantified):
        implication = implication.body
    antecedent, consequent = (
        frozenset(signature(a) for a in predications(side) if a.predicate not in (EQUALS, *ROLES))
        for side in parts(implication)
    )
    return _Postulate(formula, antecedent, consequent)
