"""Stated limits, past which a grammar or a sentence is refused."""

from ccg_rnng.errors import CcgRnngError

MAX_WORDS = 250
MAX_UNARY_STEPS = 20
"""In a row, over one phrase."""
MAX_STEPS = 10_000_000
"""A few seconds' work. One step is to join two phrases whose categories have been joined before."""

# What other work costs, in steps.
STEPS_FOR_NEW_CATEGORY, STEPS_FOR_NEW_PAIR, STEPS_FOR_ATOM, STEPS_FOR_MEANING = 500, 100, 10, 30


class TooMuchWork(CcgRnngError):
    """A grammar or a sentence past one of the limits."""


class Budget:
    """The steps that are left for one task."""

    def __init__(self, steps: int, task: str, advice: str) -> None:
        self._left = steps
        self._refusal = (
            f"{task} takes more than the limit of {steps:,} steps: {advice}, "
            "or raise --max-steps (in Python, max_steps)"
        )

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise TooMuchWork(self._refusal)
