"""Z3, under a limit that counts its steps and so is the same on any machine."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from itertools import count
from typing import Any

from ccg_rnng.errors import import_extra
from ccg_rnng.logic.formulas import (
    ALL,
    AND,
    EQUALS,
    EVENT,
    EXISTS,
    GROUP,
    IFF,
    IMPLIES,
    INDIVIDUAL,
    OR,
    SITUATION,
    Connective,
    Entity,
    Formula,
    Predication,
    Quantified,
    Variable,
    closed,
    either,
    equal,
    signature,
    sort_of,
)
from ccg_rnng.logic.terms import NOT, deep_recursion

_SIGNS = {AND: "and true", OR: "or false", NOT: "not", IMPLIES: "=>", IFF: "="}
_SORTS = "".join(f"(declare-sort {sort} 0)" for sort in (INDIVIDUAL, EVENT, SITUATION, GROUP))
_SHARE, _QUICK_SHARE = 4, 20


def _at_most(number: int, sort: str) -> Formula:
    anything, things = Variable(sort), [Variable(sort) for _ in range(number)]
    is_one = either(*[equal(anything, each) for each in things])
    return closed(EXISTS, things, closed(ALL, [anything], is_one))


_SMALL_WORLD = [*map(_at_most, (4, 4, 2, 4), (INDIVIDUAL, EVENT, SITUATION, GROUP))]


class Outcome(Enum):
    CONSISTENT = auto()
    INCONSISTENT = auto()
    UNKNOWN = auto()


def require_prover() -> Any:
    return import_extra("z3", "prover")


class Prover:
    """For one problem, on which it may spend `limit` steps in all.

    It starts afresh, so that no answer depends on the problems before.
    """

    def __init__(self, limit: int) -> None:
        self._z3, self._limit, self._spent = require_prover(), limit, 0
        self._context = self._z3.Context()
        self._symbols: dict[str, str] = {}
        self._declarations = [_SORTS]
        self._texts: dict[tuple[int, bool], tuple[Formula, str]] = {}

    def check(self, formulas: Sequence[Formula], is_quick: bool = False) -> Outcome:
        """No check gets all the steps, since the next may be easier."""
        quick, thorough = self._limit // _QUICK_SHARE, self._limit // _SHARE
        # Most sets that have a model have one in which each predicate holds of all or of nothing,
        # and that kind is far quicker to look for.
        if self._solved(formulas, quick, is_uniform=True) is Outcome.CONSISTENT:
            return Outcome.CONSISTENT
        outcome = self._solved(formulas, quick)
        if outcome is not Outcome.UNKNOWN or is_quick:
            return outcome
        # Left to itself, Z3 may go on inventing a new mouse for each new owl.
        if self._solved([*formulas, *_SMALL_WORLD], thorough) is Outcome.CONSISTENT:
            return Outcome.CONSISTENT
        return self._solved(formulas, thorough)

    def core(self, axioms: Sequence[Formula], formulas: Sequence[Formula]) -> list[Formula]:
        """The axioms in one proof that they rule out the formulas, or all if none is found."""
        flags = [self._symbol(f"a {number}", "() Bool") for number in range(len(axioms))]
        pairs = list(zip(flags, axioms, strict=True))
        texts = [f"(=> {flag} {self._text(axiom, False)})" for flag, axiom in pairs]
        solver = self._solver(texts + [self._text(each, False) for each in formulas], self._limit)
        if solver.check(*[self._z3.Bool(flag, self._context) for flag in flags]) != self._z3.unsat:
            return list(axioms)
        used = set(map(str, solver.unsat_core()))
        return [axiom for flag, axiom in pairs if flag in used]

    def _solver(self, texts: Sequence[str], steps: int) -> Any:
        solver = self._z3.SimpleSolver(ctx=self._context)
        solver.from_string("".join(self._declarations + [f"(assert {each})" for each in texts]))
        solver.set(rlimit=steps, ctrl_c=False)
        return solver

    def _solved(self, formulas: Sequence[Formula], steps: int, is_uniform: bool = False) -> Outcome:
        steps = min(steps, self._limit - self._spent)
        if steps < 1:  # to Z3, 0 is no limit
            return Outcome.UNKNOWN
        solver = self._solver([self._text(each, is_uniform) for each in formulas], steps)
        result = solver.check()
        if result == self._z3.unknown:
            self._spent += steps
            return Outcome.UNKNOWN
        self._spent = max(self._spent, solver.statistics().get_key_value("rlimit count"))
        return Outcome.CONSISTENT if result == self._z3.sat else Outcome.INCONSISTENT

    def _text(self, formula: Formula, is_uniform: bool) -> str:
        """In SMT-LIB, which Z3 reads far faster than Python can call its constructors."""
        numbers = count()

        def written(part: Entity | Formula, names: Mapping[Variable, str]) -> str:
            match part:
                case Variable():
                    return names[part]
                case Predication(predicate, arguments):
                    texts = " ".join([written(argument, names) for argument in arguments])
                    if predicate == EQUALS:
                        return f"(= {texts})"
                    if is_uniform:
                        return self._symbol(f"u {signature(part)}", "() Bool")
                    sorts = " ".join([sort_of(argument) for argument in arguments])
                    return f"({self._symbol(f'p {signature(part)}', f'({sorts}) Bool')} {texts})"
                case Quantified(sign, variable, body):
                    name = f"v{next(numbers)}"
                    inside = written(body, {**names, variable: name})
                    binder = "forall" if sign == ALL else "exists"
                    return f"({binder} (({name} {variable.sort})) {inside})"
                case Connective(sign, operands):
                    return f"({_SIGNS[sign]} {' '.join([written(o, names) for o in operands])})"
            return self._symbol(f"c {part}", f"() {INDIVIDUAL}")

        key = id(formula), is_uniform
        if key not in self._texts:
            with deep_recursion():
                self._texts[key] = formula, written(formula, {})
        return self._texts[key][1]

    def _symbol(self, key: str, type_: str) -> str:
        """Symbols are numbered, so that no word is ever read as SMT-LIB."""
        if key not in self._symbols:
            self._symbols[key] = f"f{len(self._symbols)}"
            self._declarations.append(f"(declare-fun {self._symbols[key]} {type_})")
        return self._symbols[key]


def needed(axioms: Sequence[Formula], formulas: Sequence[Formula], limit: int) -> list[Formula]:
    """Of axioms that are inconsistent with the formulas, those that cannot be spared."""
    kept = core = Prover(limit).core(axioms, formulas)
    for axiom in core:  # Z3's need not be minimal
        others = [each for each in kept if each is not axiom]
        if Prover(limit).check([*others, *formulas], is_quick=True) is Outcome.INCONSISTENT:
            kept = others
    return kept
