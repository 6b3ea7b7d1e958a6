"""Each token's measures from a generative model: which searches are run, and how widely."""

from collections.abc import Iterable, Iterator
from functools import partial
from math import nan
from typing import NamedTuple

import numpy as np
import torch

from ccg_rnng.arrays import Floats
from ccg_rnng.engine import Engine
from ccg_rnng.limits import MAX_BEAM
from ccg_rnng.parallel.batches import Words
from ccg_rnng.search.batch import beam_search
from ccg_rnng.search.incremental import IncrementalSearch
from ccg_rnng.search.pruning import BeamSettings
from ccg_rnng.search.scorer import Scorer
from ccg_rnng.state.hypotheses import log_total
from ccg_rnng.surprisal.measures import Measures, RuleNumbers, measure

_WIDENING = 10
# A word that moves belief this far is borne only by analyses at the very edge of the beam.
_LOST_BITS = 8.0


class Searched(NamedTuple):
    scorer: Scorer
    search: IncrementalSearch
    measures: list[list[Measures]]


class TokenMeasurer:
    def __init__(self, engine: Engine) -> None:
        self._engine, self.rules = engine, RuleNumbers(engine.model.grammar)
        self._has_lm = bool(engine.model.language_model)

    def stream(
        self, sentences: Iterable[Words], beam: int | None, word_beam: int | None, ends: bool = True
    ) -> Iterator[list[Measures]]:
        """A beam that the caller sets is never widened. Without `ends`, they have no rows."""
        settings = self._engine.beam_settings(beam, word_beam)
        handle = self._measure_widening if beam is None and word_beam is None else self._measure
        rules = dict.fromkeys(self.rules.names, nan)
        refused = Measures("too-long", rules, lm_surprisal=nan if self._has_lm else None)
        return self._engine.stream(
            sentences,
            settings,
            partial(handle, ends=ends),
            lambda words: [refused] * (len(words) + ends),
        )

    def _measure_widening(
        self, batch: list[Words], settings: BeamSettings, ends: bool
    ) -> list[list[Measures]]:
        """From the word at which the beam loses its analysis, the rows are a wider search's.

        The rows before it stay as they are, so no row depends on a later word.
        """
        measured = self._measure(batch, settings, ends)
        lost = [(i, at) for i, rows in enumerate(measured) if (at := first_lost(rows)) is not None]
        at_once = max(len(batch) // _WIDENING, 1)  # in as much memory as the first search
        for first in range(0, len(lost), at_once):
            group = lost[first : first + at_once]
            again = self._measure([batch[i] for i, _ in group], self.wider(settings), ends)
            for (i, at), rows in zip(group, again, strict=True):
                measured[i][at:] = rows[at:]
        return measured

    def wider(self, settings: BeamSettings) -> BeamSettings:
        return self._engine.beam_settings(min(_WIDENING * settings.beam, MAX_BEAM), None)

    def _measure(
        self, batch: list[Words], settings: BeamSettings, ends: bool
    ) -> list[list[Measures]]:
        return self.search(batch, settings, ends).measures

    @torch.inference_mode()
    def search(self, batch: list[Words], settings: BeamSettings, ends: bool = True) -> Searched:
        engine, most_words = self._engine, self._engine.model.grammar.longest_sentence
        scorer = engine.scorer(batch)
        search = IncrementalSearch(scorer, settings, most_words).run()
        unfinished = np.flatnonzero([ends and not trees for trees in search.finished])
        reparsed: Floats = np.zeros(0)
        if again := [batch[i] for i in unfinished]:
            reparsed = np.array(list(map(log_total, beam_search(engine.scorer(again), settings))))
        lm_surprisals = scorer.text.reading.surprisals if scorer.text.reading else None
        measures = measure(search, self.rules, unfinished, reparsed, lm_surprisals)
        return Searched(scorer, search, measures if ends else [rows[:-1] for rows in measures])


def first_lost(rows: list[Measures]) -> int | None:
    """The token at which the beam lost its analysis, if it did."""
    lost = (i for i, row in enumerate(rows) if row.status != "ok" or row.syntactic > _LOST_BITS)
    return next(lost, None)
