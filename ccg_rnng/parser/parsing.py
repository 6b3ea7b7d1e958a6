"""From one request's options to each sentence's best parses."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any

import torch

from ccg_rnng.ccg.category import Category
from ccg_rnng.collector import collector_paused
from ccg_rnng.engine import Engine
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.limits import MAX_BEAM, too_long
from ccg_rnng.nn.scorer import NetworkScorer
from ccg_rnng.parallel.batches import Words
from ccg_rnng.parser.lookahead import Finished, search_looking_ahead
from ccg_rnng.parser.results import Parse, failed, tree_of
from ccg_rnng.search.batch import beam_search
from ccg_rnng.search.beam import Guide
from ccg_rnng.search.guide import PartialAnnotation
from ccg_rnng.search.pruning import BeamSettings
from ccg_rnng.semantics.logical_forms import formula
from ccg_rnng.settings import CONSISTENCY
from ccg_rnng.state.hypotheses import Hypothesis, log_total
from ccg_rnng.tree import Tree

_WIDEST_RETRY = 2000
# Most of a CCG beam says the same thing in other ways.
_PARSES_TO_A_MEANING = 10


class Parsing:
    def __init__(
        self,
        engine: Engine,
        beam: int | None = None,
        word_beam: int | None = None,
        margin: float | None = None,
        nbest: int = 1,
        distinct: bool = False,
        consistency: str = "constrain",
        root: Any = None,
        recombine: bool = True,
    ) -> None:
        self._engine, self._model = engine, engine.model
        grammar, is_ccg = engine.model.grammar, engine.model.settings.grammar == "ccg"
        if consistency not in CONSISTENCY:
            raise CcgRnngError(f"consistency must be one of {', '.join(CONSISTENCY)}")
        if nbest < 1:
            raise CcgRnngError("nbest must be at least 1")
        if consistency == "filter" and is_ccg and not grammar.lexical:
            raise CcgRnngError("without lexical categories, no rule can judge this model's trees")
        if distinct and not grammar.lexical:
            raise CcgRnngError("only CCG derivations have meanings to tell apart")
        self._nbest, self._distinct = nbest, distinct
        self._looks_ahead = bool(self._model.language_model)
        self._prunes = consistency == "constrain"
        self._filters = consistency == "filter" and grammar.lexical
        self._root = None if root is None else self._root_number(root)

        # Recombination drops the very alternatives that a filter or an n-best list needs.
        recombine = recombine and consistency != "filter"
        self.settings = engine.beam_settings(beam, word_beam, margin, recombine)
        if nbest > 1:
            wanted = min(nbest * (_PARSES_TO_A_MEANING if distinct else 1), MAX_BEAM)
            wide = max(self.settings.beam, wanted), max(self.settings.word_beam, wanted)
            self.settings = engine.beam_settings(*wide, margin or inf)

    def stream(self, sentences: Iterable[Words]) -> Iterator[Parse]:
        return self._stream(sentences, self.settings, self._looks_ahead)

    def sentence_log_probs(self, parses: Sequence[Parse]) -> Iterator[float]:
        """Over all trees that a beam finds, which takes a search by the joint probability
        and without recombination."""
        found: Iterable[Parse] = parses
        if self._looks_ahead or self.settings.recombination_margin < inf:
            settings = replace(self.settings, recombination_margin=inf)
            found = self._stream((parse.tree.words for parse in parses), settings, False)
        return (parse.sentence_log_prob for parse in found)

    def _stream(
        self, sentences: Iterable[Words], settings: BeamSettings, looks_ahead: bool
    ) -> Iterator[Parse]:
        refuse = partial(failed, self._model, status="too-long")
        search = partial(self._search, looks_ahead=looks_ahead)
        return self._engine.stream(sentences, settings, search, refuse)

    def guided(
        self, words: Words, spans: Collection[tuple[int, int]], categories: Mapping[int, Any]
    ) -> Parse:
        """What is given can leave a beam with no way on, so the search is widened until it has."""
        if categories and not self._model.grammar.lexical:
            raise CcgRnngError("this model does not predict lexical categories")
        for start, end in [*spans, *((position, position + 1) for position in categories)]:
            if not 0 <= start < end <= len(words):
                raise CcgRnngError(f"({start}, {end}) is not a range of the {len(words)} tokens")
        labels = {position: self._label_number(label) for position, label in categories.items()}
        phrases = [(start, end) for start, end in spans if end - start > 1]
        given = PartialAnnotation(self._model.grammar.actions, phrases, labels)
        if too_long(words):
            return failed(self._model, words, "too-long")
        settings = self.settings
        while (
            parse := self._search([words], settings, self._looks_ahead, given)[0]
        ).status != "ok":
            if settings.word_beam >= _WIDEST_RETRY:
                return failed(self._model, words, "not-found")
            wider = min(8 * max(settings.beam, settings.word_beam), _WIDEST_RETRY)
            settings = BeamSettings(wider, wider)
        return parse

    @torch.inference_mode()
    @collector_paused()
    def _search(
        self,
        sentences: list[Words],
        settings: BeamSettings,
        looks_ahead: bool,
        guide: Guide | None = None,
    ) -> list[Parse]:
        def search(engine: Engine, batch: Sequence[Words]) -> tuple[NetworkScorer, Finished]:
            scorer = engine.scorer(batch, self._prunes, self._root)
            return scorer, beam_search(scorer, settings, guide)

        if looks_ahead:
            scorer, finished = search_looking_ahead(self._engine, sentences, search)
        else:
            scorer, finished = search(self._engine, sentences)
        return list(map(self._best, finished, sentences, scorer.best_tags()))

    def _best(self, finished: list[Hypothesis], words: Words, tags: list[int]) -> Parse:
        total = log_total(finished)
        meanings, best = set[Hashable](), list[Parse]()
        for hypothesis in finished:
            tree = tree_of(self._model, hypothesis, words, tags)
            if self._is_wanted(tree, meanings):
                of_words = sum(step.word_score for step in hypothesis.path())
                best.append(Parse(tree, hypothesis.score, "ok", of_words, total))
                if len(best) == self._nbest:
                    break
        if not best:
            status = "inconsistent" if finished else "no-derivation"
            return replace(failed(self._model, words, status), sentence_log_prob=total)
        if self._nbest == 1:
            return best[0]
        best = [parse.noted(rank=rank) for rank, parse in enumerate(best, 1)]
        return replace(best[0], runners_up=tuple(best[1:]))

    def _is_wanted(self, tree: Tree[Any], meanings: set[Hashable]) -> bool:
        grammar = self._model.grammar
        if self._filters and not grammar.is_consistent(tree):
            return False
        if self._distinct and grammar.rules:
            if (meaning := formula(tree, grammar.rules)) in meanings:
                return False
            meanings.add(meaning)
        return True

    def _label_number(self, label: Any) -> int:
        grammar = self._model.grammar
        label = Category.parse(str(label)) if grammar.lexical else str(label)
        if label not in grammar.labels:
            raise CcgRnngError(f"{label} is not among this model's labels")
        return grammar.labels.index(label)

    def _root_number(self, root: Any) -> int:
        number, grammar = self._label_number(root), self._model.grammar
        if self._model.constrained and number not in grammar.roots:
            usual = " ".join(str(grammar.labels[label]) for label in grammar.roots[:10])
            raise CcgRnngError(f"{root} was never a root in training; these were: {usual}")
        return number
