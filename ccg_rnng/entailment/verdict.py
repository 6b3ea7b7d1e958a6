"""An answer, with the formulas behind it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ccg_rnng.entailment.limits import DEFAULT_LIMIT
from ccg_rnng.entailment.problems import CONTRADICTION, NEUTRAL
from ccg_rnng.entailment.prover import needed
from ccg_rnng.logic.formulas import Formula, as_term, negation
from ccg_rnng.logic.notation import as_text
from ccg_rnng.logic.terms import build
from ccg_rnng.logic.tptp import annotated

OK, LIMIT, INCONSISTENT, NO_FORMULA, NO_PARSE = (
    "ok",
    "limit",
    "inconsistent",
    "no-formula",
    "no-parse",
)


def text_of(formula: Formula) -> str:
    return build(as_term(formula, {}), as_text, eta=False)


@dataclass(frozen=True)
class Question:
    """What the prover was asked."""

    premises: Formula
    hypothesis: Formula
    axioms: Sequence[Formula]
    granted: Sequence[Formula] = ()
    """What may be assumed as well, to find that the two cannot both be true."""
    in_view: Sequence[Formula] = ()
    """So may this: that the two are about the same things in one scene."""

    def axioms_for(self, answer: str) -> list[Formula]:
        return [*self.axioms, *([*self.granted, *self.in_view] if answer == CONTRADICTION else ())]

    def refuting(self, answer: str) -> list[Formula]:
        """What the axioms rule out, if this is the answer."""
        return [
            self.premises,
            self.hypothesis if answer == CONTRADICTION else negation(self.hypothesis),
        ]


@dataclass(frozen=True)
class Verdict:
    """If `status` is not "ok", nothing was settled: `answer` is "neutral", and `cause` says why."""

    answer: str
    status: str = OK
    cause: str = ""
    question: Question | None = field(default=None, repr=False)

    @property
    def premises(self) -> str:
        """Their formula, in NLTK's notation, or nothing if they have none."""
        return text_of(self.question.premises) if self.question else ""

    @property
    def hypothesis(self) -> str:
        return text_of(self.question.hypothesis) if self.question else ""

    @property
    def axioms(self) -> list[str]:
        """Those that the proof needs. Finding them takes a further proof for each."""
        if not self.question or self.answer == NEUTRAL:
            return []
        axioms, claims = self.question.axioms_for(self.answer), self.question.refuting(self.answer)
        return [*map(text_of, needed(axioms, claims, DEFAULT_LIMIT))]

    def tptp(self) -> str:
        """The problem for another prover. For a contradiction, the conjecture is the denial."""
        if not self.question:
            return f"% {self.status}\n"
        premises, counterexample = self.question.refuting(self.answer)
        axioms = enumerate(self.question.axioms_for(self.answer), 1)
        return "".join(
            [
                *(annotated(f"axiom_{number}", "axiom", each) for number, each in axioms),
                annotated("premises", "hypothesis", premises),
                annotated("goal", "conjecture", negation(counterexample)),
            ]
        )
