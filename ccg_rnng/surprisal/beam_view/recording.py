"""From a text to the steps of its view, by the same searches as `surprisal` runs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from ccg_rnng.engine import Engine
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.limits import too_long
from ccg_rnng.search.pruning import BeamSettings
from ccg_rnng.surprisal.beam_view.analyses import Analysis, Node, Step, nodes_of
from ccg_rnng.surprisal.beam_view.histories import Beam, History, next_action_probs, word_beams
from ccg_rnng.surprisal.beam_view.view import BeamView
from ccg_rnng.surprisal.measures import Measures
from ccg_rnng.surprisal.tokens import TokenMeasurer, first_lost
from ccg_rnng.surprisal.words import Sentence, TextOrTokens, divide, sentence_rows
from ccg_rnng.transitions import Strategy

# Every step repeats the words before it, so a view grows as the square of the length.
MOST_TOKENS = 200
_LEAST_LISTED = 0.001


class _Token(NamedTuple):
    """What one search found at a token, or at the sentence's end."""

    measures: Measures
    beam: Beam
    forecast: dict[str, float]
    """Of the token's lexical category, if the model chooses that after the `SHIFT`."""
    is_widened: bool


def view_beam(
    engine: Engine, text: TextOrTokens, beam: int | None, word_beam: int | None, top: int
) -> BeamView:
    if top < 1:
        raise CcgRnngError("top must be at least 1")
    if not (sentences := divide(engine.model.tokenizer, text)):
        raise CcgRnngError("a sentence must have words")
    for _, tokens in sentences:
        if len(tokens) > MOST_TOKENS:
            limit = f"the beam is shown for at most {MOST_TOKENS}"
            raise CcgRnngError(f"this sentence has {len(tokens)} tokens, and {limit}")
        if cause := too_long(tokens):
            raise CcgRnngError(f"this sentence is too long: {cause}")
    recorder = _Recorder(engine, beam, word_beam, top)
    return BeamView([recorder.steps(sentence, part) for part, sentence in enumerate(sentences, 1)])


class _Recorder:
    def __init__(self, engine: Engine, beam: int | None, word_beam: int | None, top: int) -> None:
        self._measurer, self._top = TokenMeasurer(engine), top
        self._settings = engine.beam_settings(beam, word_beam)
        self._may_widen = beam is None and word_beam is None
        self._actions = engine.model.grammar.actions.actions
        self._is_lexical = engine.model.grammar.lexical
        strategy = Strategy.parse(engine.model.settings.strategy)
        self._shifts_first = self._is_lexical and strategy.children_before(1) == 1

    def steps(self, sentence: Sentence, part: int) -> list[Step]:
        found = self._search(sentence.tokens, self._settings)
        if self._may_widen and (at := first_lost([token.measures for token in found])) is not None:
            found[at:] = self._search(sentence.tokens, self._measurer.wider(self._settings))[at:]
        measures, rule_names = (token.measures for token in found), self._measurer.rules.names
        rows = sentence_rows(sentence.words, measures, rule_names, part)

        ends = list(accumulate(len(row.tokens) for row in rows))
        last_tokens = [*(found[end - 1] for end in ends[:-1]), found[-1]]
        beams = [token.beam for token in last_tokens]
        parents = list(_parents(beams, ends))
        shown = _shown(parents, self._top)
        steps = []
        for row, end, token, ranks, of in zip(rows, ends, last_tokens, shown, parents, strict=True):
            analyses = [
                Analysis(
                    rank, p, parent, (*sentence.tokens[h.start : end],), h.start, self._nodes(h)
                )
                for rank, ((h, p), parent) in enumerate(zip(token.beam.items(), of, strict=True), 1)
            ]
            categories = _categories(analyses, end) if self._is_lexical else []
            if token.forecast:
                categories[-1] = token.forecast
            steps.append(
                Step(
                    row,
                    beam_size=len(analyses),
                    analyses=tuple(analysis for analysis in analyses if analysis.rank in ranks),
                    categories=tuple(map(_likeliest_first, categories)),
                    last_is_predicted=bool(token.forecast),
                    former_leader=sum((a.probability for a in analyses if a.parent == 1), 0.0),
                    is_widened=token.is_widened,
                )
            )
        return steps

    def _search(self, tokens: list[str], settings: BeamSettings) -> list[_Token]:
        scorer, search, [measures] = self._measurer.search([tokens], settings)
        beams = word_beams(search)
        forecasts: list[dict[str, float]] = [{} for _ in beams]
        if self._shifts_first:
            for position, probs in enumerate(next_action_probs(scorer, beams[:-1])):
                pairs = zip(self._actions, probs.tolist(), strict=True)
                forecasts[position] = {str(action.label): p for action, p in pairs if action.n == 1}
        found = zip(measures, beams, forecasts, strict=True)
        return [_Token(*token, is_widened=settings != self._settings) for token in found]

    def _nodes(self, history: History) -> tuple[Node, ...]:
        return nodes_of(map(self._actions.__getitem__, history.actions), history.start)


def _parents(beams: Sequence[Beam], ends: Sequence[int]) -> Iterator[list[int | None]]:
    """For each analysis of each step, its rank at the step before."""
    for previous, start, beam in zip([{}, *beams], [0, *ends], beams, strict=False):
        ranks = {history: rank for rank, history in enumerate(previous, 1)}
        yield [ranks.get(history.before(start)) for history in beam]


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
