"""SyntaxGym's predictions, read with `grammar/prediction.lark` and never run as code."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ccg_rnng.syntax import NotationError, read_with


@dataclass(frozen=True)
class Region:
    condition: str
    number: float | None
    """None stands for the whole sentence."""


_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "<": operator.lt,
    ">": operator.gt,
    "=": lambda left, right: abs(left - right) <= 1e-3 + 1e-5 * abs(right),  # as in SyntaxGym
    "&": min,
    "|": max,
}
Step = Region | float | str


@dataclass(frozen=True)
class Formula:
    """A prediction about the surprisal of regions, held in postfix order.

    >>> formula = Formula.parse("[(2;%odd%) - (2;%plain%)] > 1.5")
    >>> formula.holds(lambda region: {"odd": 9.0, "plain": 4.0}[region.condition])
    True
    """

    text: str
    steps: tuple[Step, ...]

    @classmethod
    def parse(cls, text: str) -> Formula:
        steps = read_with("prediction", _ToPostfix, text, NotationError)
        return cls(text.strip(), tuple(steps))

    @property
    def regions(self) -> list[Region]:
        return [step for step in self.steps if isinstance(step, Region)]

    def holds(self, surprisal: Callable[[Region], float]) -> bool:
        values: list[float] = []
        for step in self.steps:
            if isinstance(step, str):
                values[-2:] = [_OPERATORS[step](*values[-2:])]
            else:
                values.append(surprisal(step) if isinstance(step, Region) else step)
        return bool(values[0])


class _ToPostfix:
    def region(self, parts: list[str]) -> list[Step]:
        number, condition = parts
        return [Region(condition.strip("%"), None if number == "*" else float(number))]

    def number(self, parts: list[str]) -> list[Step]:
        return [float("".join(parts))]

    def operation(self, parts: list[Any]) -> list[Step]:
        left: list[Step] = parts[0]
        left += [*parts[2], str(parts[1])]
        return left
