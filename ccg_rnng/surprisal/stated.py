"""The probability, word by word, of an analysis that the user states by categories or spans.

An analysis that people would not think of soon leaves an ordinary beam. So one search is held to
the statement, and the ordinary one gives only the weight of its rivals.
"""

from itertools import accumulate
from math import exp, inf, nan
from typing import NamedTuple

import numpy as np

from ccg_rnng.decoding.engine import decoding
from ccg_rnng.decoding.reranking import replayed
from ccg_rnng.search.guide import PartialAnnotation
from ccg_rnng.search.scorer import IMPOSSIBLE, Scorer
from ccg_rnng.sentence import Sentence
from ccg_rnng.state.hypotheses import Hypothesis, log_total
from ccg_rnng.surprisal.tokens import TokenMeasurer


class AnalysisRow(NamedTuple):
    """After one displayed word, or at the end of the sentence if `word` is empty."""

    position: int
    word: str
    probability: float
    """Given the words so far, that nothing built over them goes against the statement."""
    log_prob: float
    """In nats, of that together with the words."""


@decoding()
def analysis_rows(
    measurer: TokenMeasurer, sentence: Sentence, stated: PartialAnnotation
) -> list[AnalysisRow]:
    engine, only = measurer.engine, np.zeros(1, np.int64)
    scorer = engine.scorer(engine.model.numbered([sentence]))
    held, free = (measurer.search(scorer.take(only), guide=guide) for guide in (stated, None))
    lasts = [end - 1 for end in accumulate(len(tokens) for _, tokens in sentence.words)]
    words, agreeing = [word for word, _ in sentence.words], dict[Hypothesis, bool]()
    rows = []
    for position, (word, at) in enumerate(
        [*zip(words, lasts, strict=True), ("", len(sentence))], 1
    ):
        own = held.word_beams.get(at, [])
        others = [] if min(free.restarts, default=inf) <= at else free.word_beams.get(at, [])
        rivals = [each for each in others if not _agrees(each, stated, agreeing)]
        log_prob, total = _with_category(scorer, own, stated, at), log_total(own + rivals)
        rows.append(
            AnalysisRow(position, word, exp(log_prob - total) if own + rivals else nan, log_prob)
        )
    return rows


def _agrees(
    hypothesis: Hypothesis, stated: PartialAnnotation, known: dict[Hypothesis, bool]
) -> bool:
    steps = []
    while hypothesis.previous and hypothesis not in known:
        steps.append(hypothesis)
        hypothesis = hypothesis.previous
    agrees = known.get(hypothesis, True)
    for step in reversed(steps):
        known[step] = agrees = agrees and stated(step.previous, step.action)
    return agrees


def _with_category(
    scorer: Scorer, beam: list[Hypothesis], stated: PartialAnnotation, at: int
) -> float:
    """The beam's log-probability, with the token's own category if that comes after its `SHIFT`."""
    if not beam or at not in stated.labels or 0 in stated.actions.ns:
        return log_total(beam)
    copies = replayed(scorer, 0, beam)
    log_probs = scorer.action_log_probs([copies[each] for each in beam], np.full(len(beam), at + 1))
    of_category = log_probs[:, stated.actions.first_with_n[1] + stated.labels[at]].astype(float)
    total = float(np.logaddexp.reduce(of_category + [each.score for each in beam]))
    return total if total > IMPOSSIBLE / 2 else -inf
