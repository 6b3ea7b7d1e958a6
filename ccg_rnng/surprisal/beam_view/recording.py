"""From a text to the steps of its view, by the same searches as `surprisal` runs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, islice
from math import exp

import numpy as np

from ccg_rnng.decoding.engine import decoding
from ccg_rnng.decoding.reranking import replayed
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.limits import too_long
from ccg_rnng.nn.scorer import NetworkScorer
from ccg_rnng.search.scorer import Scorer
from ccg_rnng.sentence import Sentence
from ccg_rnng.state.hypotheses import Hypothesis, log_total
from ccg_rnng.surprisal.beam_view.analyses import Analysis, Step, nodes_of
from ccg_rnng.surprisal.beam_view.view import BeamView
from ccg_rnng.surprisal.tokens import TokenMeasurer
from ccg_rnng.surprisal.words import sentence_rows

# Every step repeats the words before it, so a view grows as the square of the length.
MOST_TOKENS = 200
_LEAST_LISTED = 0.001
# A language model reads the context that they share once.
_SENTENCES_READ_TOGETHER = 100


def view_beam(measurer: TokenMeasurer, sentences: list[Sentence], top: int) -> BeamView:
    if not sentences:
        raise CcgRnngError("a sentence must have words")
    return BeamView(list(steps_of_each(measurer, enumerate(map(viewable, sentences), 1), top)))


def viewable(sentence: Sentence) -> Sentence:
    if len(sentence) > MOST_TOKENS:
        limit = f"the beam is shown for at most {MOST_TOKENS}"
        raise CcgRnngError(f"this sentence has {len(sentence)} tokens, and {limit}")
    if cause := too_long(sentence):
        raise CcgRnngError(f"this sentence is too long: {cause}")
    return sentence


def steps_of_each(
    measurer: TokenMeasurer, parts: Iterable[tuple[int, Sentence]], top: int
) -> Iterator[list[Step]]:
    """Each sentence comes after its number in its passage."""
    if top < 1:
        raise CcgRnngError("top must be at least 1")
    engine, remaining = measurer.engine, iter(parts)
    while batch := list(islice(remaining, _SENTENCES_READ_TOGETHER)):
        with decoding():
            scorer = engine.scorer(engine.model.numbered([sentence for _, sentence in batch]))
        for i, (part, sentence) in enumerate(batch):
            with decoding():
                steps = _steps(measurer, scorer.take(np.array([i])), sentence, part, top)
            yield steps


def _steps(
    measurer: TokenMeasurer, scorer: NetworkScorer, sentence: Sentence, part: int, top: int
) -> list[Step]:
    grammar = measurer.engine.model.grammar
    [found] = measurer.decode(scorer)
    rows = sentence_rows(sentence, (token.measures for token in found), measurer.rules.names, part)
    shifts_first = grammar.lexical and grammar.strategy.children_before(1) == 1
    copies = replayed(scorer, 0, (each for token in found for each in token.analyses))

    ends = list(accumulate(len(row.tokens) for row in rows))
    lasts = [found[end - 1] for end in ends[:-1]] + found[-1:]
    parents = list(_parents([token.analyses for token in lasts], ends))
    steps, shown = [], _shown(parents, top)
    for row, end, token, ranks, of in zip(rows, ends, lasts, shown, parents, strict=True):
        analyses, total = [], log_total(token.analyses)
        for rank, (each, parent) in enumerate(zip(token.analyses, of, strict=True), 1):
            start, nodes = each.path()[0].previous.position, nodes_of(each, grammar)
            analyses.append(
                Analysis(rank, exp(each.score - total), parent, sentence[start:end], start, nodes)
            )
        categories = _categories(analyses, end) if grammar.lexical else []
        if is_predicted := shifts_first and bool(row.word):
            categories[-1] = _forecast(scorer, [copies[each] for each in token.analyses], analyses)
        steps.append(
            Step(
                row,
                beam_size=len(analyses),
                analyses=tuple(analysis for analysis in analyses if analysis.rank in ranks),
                categories=tuple(map(_likeliest_first, categories)),
                last_is_predicted=is_predicted,
                former_leader=sum((a.probability for a in analyses if a.parent == 1), 0.0),
                is_widened=token.is_widened,
            )
        )
    return steps


def _forecast(
    scorer: Scorer, stacks: list[Hypothesis], analyses: list[Analysis]
) -> dict[str, float]:
    """Of the last token's lexical category, which the model chooses after the `SHIFT`.

    Search scores that too, but keeps only what suits the next word.
    """
    log_probs = scorer.action_log_probs(stacks, np.full(len(stacks), stacks[0].position))
    probs = np.array([analysis.probability for analysis in analyses]) @ np.exp(log_probs)
    pairs = zip(scorer.automata[0].actions.actions, probs.tolist(), strict=True)
    return {str(action.label): p for action, p in pairs if action.n == 1}


def _parents(beams: list[list[Hypothesis]], ends: list[int]) -> Iterator[list[int | None]]:
    """For each analysis of each step, its rank at the step before.

    They are matched by their actions, since a wider search may have made the later step.
    """
    for previous, start, beam in zip([[], *beams], [0, *ends], beams, strict=False):
        ranks = {each.actions(): rank for rank, each in enumerate(previous, 1)}
        so_far = (next((s for s in each.path() if s.position == start), each) for each in beam)
        yield [ranks.get(each.actions()) for each in so_far]


def _shown(parents: Sequence[Sequence[int | None]], top: int) -> list[set[int]]:
    """Each step's top ranks, and the ancestors of later ones, so that a late winner is seen while
    it is still behind."""
    shown: list[set[int]] = []
    ancestors: set[int] = set()
    for step in reversed(parents):
        shown.append(ancestors | set(range(1, min(top, len(step)) + 1)))
        ancestors = {parent for rank in shown[-1] if (parent := step[rank - 1])}
    return shown[::-1]


def _categories(analyses: Sequence[Analysis], length: int) -> list[dict[str, float]]:
    """A token's lexical category is the lowest node over it alone."""
    totals: list[dict[str, float]] = [defaultdict(float) for _ in range(length)]
    for analysis in analyses:
        lowest = {n.start: n.label for n in reversed(analysis.nodes) if n.end == n.start + 1}
        for position, label in lowest.items():
            totals[position][label] += analysis.probability
    return totals


def _likeliest_first(shares: Mapping[str, float]) -> dict[str, float]:
    listed = (pair for pair in shares.items() if pair[1] >= _LEAST_LISTED)
    return dict(sorted(listed, key=lambda pair: -pair[1]))
