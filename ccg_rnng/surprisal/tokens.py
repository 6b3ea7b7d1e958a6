"""Each token's measures, and the analyses behind them, from a generative model."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from math import inf, log, nan
from typing import NamedTuple

import numpy as np

from ccg_rnng.decoding.engine import Engine
from ccg_rnng.decoding.trees import best_trees
from ccg_rnng.decoding.widening import Policy, beam_settings
from ccg_rnng.nn.scorer import NetworkScorer
from ccg_rnng.search.incremental import IncrementalSearch
from ccg_rnng.search.pruning import BeamSettings
from ccg_rnng.sentence import Sentence
from ccg_rnng.state.hypotheses import Hypothesis, log_total
from ccg_rnng.surprisal.measures import Measures, RuleNumbers, measure


class Token(NamedTuple):
    """What search found at a token, or at the sentence's end."""

    measures: Measures
    analyses: list[Hypothesis]
    is_widened: bool


class Tokens(list[Token]):
    """One sentence's, as an `Outcome`."""

    def costs(self) -> Iterable[float]:
        return (row.syntactic * log(2) if row.status == "ok" else inf for row, _, _ in self)

    def joined(self, wider: "Tokens", lost_at: int) -> "Tokens":
        """The earlier tokens stay as they are, so that none depends on a later word."""
        return Tokens(self[:lost_at] + wider[lost_at:])


class TokenMeasurer:
    def __init__(
        self, engine: Engine, rules: RuleNumbers, beam: int | None, word_beam: int | None
    ) -> None:
        """A beam that the caller sets is never widened."""
        self.engine, self.rules, own = engine, rules, engine.model.settings
        first = beam_settings(own, beam, word_beam)
        self._policy = Policy.of(own, first, widen=beam is None and word_beam is None)

    def stream(self, sentences: Iterable[Sequence[str]], ends: bool) -> Iterator[list[Measures]]:
        """Without `ends`, they have no rows."""
        engine, rules = self.engine, dict.fromkeys(self.rules.names, nan)
        lm_surprisal = nan if engine.model.language_model else None
        refused = Measures("too-long", rules, lm_surprisal=lm_surprisal)

        def measured(batch: list[Sentence]) -> list[list[Measures]]:
            found = self.decode(engine.scorer(engine.model.numbered(batch)), ends)
            return [[token.measures for token in tokens] for tokens in found]

        first = self._policy.first
        return engine.stream(sentences, first, measured, lambda s: [refused] * (len(s) + ends))

    def decode(self, scorer: NetworkScorer, ends: bool = True) -> list[Tokens]:
        return self._policy.decode(scorer, partial(self._search, ends=ends))

    def _search(
        self, scorer: NetworkScorer, settings: BeamSettings, is_widened: bool, ends: bool
    ) -> list[Tokens]:
        search = IncrementalSearch(
            scorer, settings, self.engine.model.grammar.longest_sentence
        ).run()
        unfinished = np.flatnonzero([end not in search.word_beams for end in search.ends])
        reparsed = np.full(len(unfinished), -inf)
        if ends and len(unfinished) and (is_widened or self._policy.tolerance == inf):
            reparsed[:] = list(
                map(log_total, best_trees(scorer.take(unfinished), Policy(settings)))
            )
        lm_surprisals = scorer.text.reading.surprisals if scorer.text.reading else None
        rows = measure(search, self.rules, unfinished, reparsed, lm_surprisals)
        beams = (search.word_beams.get(at, []) for at in search.prefixes.searched_at.tolist())
        found = [[Token(row, next(beams), is_widened) for row in own] for own in rows]
        return [Tokens(own if ends else own[:-1]) for own in found]
