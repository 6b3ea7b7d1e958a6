"""Each token's measures, and the analyses behind them, from a generative model."""

from collections.abc import Iterable, Iterator, Sequence
from math import inf, nan
from typing import NamedTuple

import numpy as np

from ccg_rnng.decoding.engine import Engine
from ccg_rnng.decoding.trees import best_trees
from ccg_rnng.decoding.widening import Policy, beam_settings
from ccg_rnng.nn.scorer import NetworkScorer
from ccg_rnng.search.beam import Guide
from ccg_rnng.search.incremental import IncrementalSearch
from ccg_rnng.sentence import Sentence
from ccg_rnng.state.hypotheses import Hypothesis, log_total
from ccg_rnng.surprisal.measures import Measures, RuleNumbers, measure


class Token(NamedTuple):
    """What search found at a token, or at the sentence's end."""

    measures: Measures
    analyses: list[Hypothesis]
    is_widened: bool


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
        missing = nan if engine.model.language_model else None
        refused = Measures("too-long", rules, lm_surprisal=missing, lm_entropy=missing)

        def measured(batch: list[Sentence]) -> list[list[Measures]]:
            found = self.decode(engine.scorer(engine.model.numbered(batch)), ends)
            return [[token.measures for token in tokens] for tokens in found]

        first = self._policy.first
        return engine.stream(sentences, first, measured, lambda s: [refused] * (len(s) + ends))

    def search(
        self, scorer: NetworkScorer, ends: bool = True, guide: Guide | None = None
    ) -> IncrementalSearch:
        policy, reading = self._policy, scorer.text.whole_reading
        baselines = reading.log_probs if reading else None
        most_words = self.engine.model.grammar.longest_sentence
        # A guide may ask for anything, and has no rivals to show by their cost that it was lost.
        first = policy.retreat.settings if guide and policy.retreat else policy.first
        retreat = None if guide else policy.retreat
        return IncrementalSearch(scorer, first, most_words, retreat, baselines, ends, guide).run()

    def decode(self, scorer: NetworkScorer, ends: bool = True) -> list[list[Token]]:
        search, reading = self.search(scorer, ends), scorer.text.whole_reading
        unfinished = np.flatnonzero([end not in search.word_beams for end in search.ends])
        reparsed = np.full(len(unfinished), -inf)
        if ends and len(unfinished):
            trees = best_trees(scorer.take(unfinished), Policy(self._policy.first))
            reparsed[:] = list(map(log_total, trees))
        of_language_model = (reading.surprisals, reading.entropies) if reading else ()
        rows = measure(search, self.rules, unfinished, reparsed, of_language_model)
        places = iter(search.prefixes.searched_at.tolist())
        found = [
            [
                Token(row, search.word_beams.get(at, []), at in search.widened)
                for row, at in zip(own, places, strict=False)
            ]
            for own in rows
        ]
        return found if ends else [own[:-1] for own in found]
