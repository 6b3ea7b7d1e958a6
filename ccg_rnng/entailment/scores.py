"""How answers compare with labels."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ccg_rnng.entailment.problems import NEUTRAL, Problem


class Scores(NamedTuple):
    """Counts over the labelled problems. An answer other than `neutral` is a claim."""

    problems: int
    right: int
    claims: int
    right_claims: int
    claims_due: int

    @staticmethod
    def of(problems: Iterable[Problem], answers: Iterable[str]) -> "Scores":
        answered = zip(answers, problems, strict=True)
        pairs = [(answer, problem.label) for answer, problem in answered if problem.label]
        return Scores(
            len(pairs),
            sum(answer == label for answer, label in pairs),
            sum(answer != NEUTRAL for answer, _ in pairs),
            sum(answer == label != NEUTRAL for answer, label in pairs),
            sum(label != NEUTRAL for _, label in pairs),
        )

    def __str__(self) -> str:
        """
        >>> print(Scores(problems=2, right=1, claims=1, right_claims=1, claims_due=2))
        accuracy 50.0 (1 of 2), precision 100.0 (1 of 1), recall 50.0 (1 of 2)
        """
        shares = {
            "accuracy": (self.right, self.problems),
            "precision": (self.right_claims, self.claims),
            "recall": (self.right_claims, self.claims_due),
        }
        return ", ".join(
            f"{name} {f'{100 * part / whole:.1f}' if whole else '-'} ({part:,} of {whole:,})"
            for name, (part, whole) in shares.items()
        )


def by_section(problems: Sequence[Problem], answers: Sequence[str]) -> dict[str, Scores]:
    """For a file that has sections, as FraCaS's does."""
    sections = dict.fromkeys(each.section for each in problems if each.section and each.label)
    return {
        section: Scores.of(
            [each if each.section == section else each._replace(label=None) for each in problems],
            answers,
        )
        for section in sections
    }
