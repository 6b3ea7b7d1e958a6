"""A model's actions, numbered."""

from collections.abc import Iterable, Sequence
from typing import Any

from ccg_rnng.transitions import FINISH, NT, REDUCE, SHIFT, Action

SHIFT_ID, REDUCE_ID, FINISH_ID, FIRST_NT = range(4)


class ActionSet:
    """`SHIFT`, `REDUCE` and `FINISH`, then `NT(X;n)` for each n and, within it, each label.

    >>> print(*ActionSet(["S", "NP"], ns=[0, 1]).actions)
    SHIFT REDUCE FINISH NT(S;0) NT(NP;0) NT(S;1) NT(NP;1)
    """

    def __init__(self, labels: Sequence[Any], ns: Iterable[int]) -> None:
        self.ns = sorted(set(ns))
        self.first_with_n = {n: FIRST_NT + rank * len(labels) for rank, n in enumerate(self.ns)}
        self.actions = [SHIFT, REDUCE, FINISH, *(NT(x, n) for n in self.ns for x in labels)]
        self.ids: dict[Action, int] = {action: i for i, action in enumerate(self.actions)}
        self.openings = [(-1, 0)] * FIRST_NT + [(x, n) for n in self.ns for x in range(len(labels))]
        """Each action's label, by its number, and its n."""

    def __len__(self) -> int:
        return len(self.actions)
