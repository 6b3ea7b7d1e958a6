"""From one request's options to each sentence's best parses."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, repeat
from math import inf
from typing import Any

import numpy as np

from ccg_rnng.ccg.category import Category
from ccg_rnng.decoding.confidence import mean_share
from ccg_rnng.decoding.engine import Engine
from ccg_rnng.decoding.trees import Trees, best_trees, reranked_trees
from ccg_rnng.decoding.widening import Policy, beam_settings
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.limits import MAX_BEAM
from ccg_rnng.nn.scorer import NetworkScorer
from ccg_rnng.parser.results import Confidence, Parse, failed, tree_of
from ccg_rnng.parser.roots import root_numbers
from ccg_rnng.search.beam import Guide
from ccg_rnng.search.guide import PartialAnnotation
from ccg_rnng.semantics.distinct import new_meanings
from ccg_rnng.semantics.templates import Templates
from ccg_rnng.sentence import Sentence
from ccg_rnng.settings import CONSISTENCY
from ccg_rnng.state.hypotheses import Hypothesis, log_total

# Most of a CCG beam says the same thing in other ways.
_PARSES_TO_A_MEANING = 10


class Parsing:
    def __init__(
        self,
        engine: Engine,
        beam: int | None = None,
        word_beam: int | None = None,
        *,
        margin: float | None = None,
        widen: bool = True,
        nbest: int = 1,
        distinct: bool = False,
        templates: Templates | str | None = None,
        consistency: str = "constrain",
        root: Any = None,
        recombine: bool = True,
    ) -> None:
        self._engine, self._model = engine, engine.model
        grammar, own = engine.model.grammar, engine.model.settings
        if consistency not in CONSISTENCY:
            raise CcgRnngError(f"consistency must be one of {', '.join(CONSISTENCY)}")
        if nbest < 1:
            raise CcgRnngError("nbest must be at least 1")
        if consistency == "filter" and own.grammar == "ccg" and not grammar.lexical:
            raise CcgRnngError("without lexical categories, no rule can judge this model's trees")
        if distinct and not grammar.lexical:
            raise CcgRnngError("only CCG derivations have meanings to tell apart")
        self._nbest, self._distinct = nbest, distinct
        self._templates = Templates.load(templates) if isinstance(templates, str) else templates
        self._prunes = consistency == "constrain"
        self._filters = consistency == "filter" and grammar.lexical
        # A tagger knows a category's probability better than a beam does, and for less work.
        self._watches = grammar.lexical and not engine.model.network.tagger
        self._root = None if root is None else root_numbers(self._model, root)

        # Recombination drops the very alternatives that a filter or an n-best list needs.
        first = beam_settings(own, beam, word_beam, margin, recombine and consistency != "filter")
        if nbest > 1:
            wanted = min(nbest * (_PARSES_TO_A_MEANING if distinct else 1), MAX_BEAM)
            wide = max(first.beam, wanted), max(first.word_beam, wanted)
            first = beam_settings(own, *wide, margin or inf)
        self.policy = Policy.of(own, first, widen)

    def sentence_log_probs(self, parses: Sequence[Parse]) -> Iterator[float]:
        """Over all trees that a beam finds, which takes a search by the joint probability
        and without recombination."""
        found: Iterable[Parse] = parses
        policy = self.policy.with_first(recombination_margin=inf)
        if self._model.network.has_proposal or policy.first != self.policy.first:
            found = self.stream((parse.sentence for parse in parses), policy, by_joint=True)
        return (parse.sentence_log_prob for parse in found)

    def guided(
        self, words: Sentence, spans: Collection[tuple[int, int]], categories: Mapping[int, Any]
    ) -> Parse:
        if not (given := self.annotation(words, spans, categories)):
            return failed(self._model, words, "not-found")
        # What the user asks for may be any distance behind what the model would choose.
        [parse] = self.stream([words], self.policy.with_first(margin=inf), guide=given)
        is_found = parse.status in ("ok", "too-long")
        return parse if is_found else failed(self._model, words, "not-found")

    def annotation(
        self, words: Sentence, spans: Collection[tuple[int, int]], categories: Mapping[int, Any]
    ) -> PartialAnnotation | None:
        """None if two spans cross."""
        if categories and not self._model.grammar.lexical:
            raise CcgRnngError("this model does not predict lexical categories")
        for start, end in [*spans, *((position, position + 1) for position in categories)]:
            if not 0 <= start < end <= len(words):
                raise CcgRnngError(f"({start}, {end}) is not a range of the {len(words)} tokens")
        labels = {position: self._label_number(label) for position, label in categories.items()}
        phrases = [(start, end) for start, end in spans if end - start > 1]
        if any(a < c < b < d for a, b in phrases for c, d in phrases):
            return None
        return PartialAnnotation(self._model.grammar.actions, phrases, labels)

    def stream(
        self,
        sentences: Iterable[Sequence[str]],
        policy: Policy | None = None,
        guide: Guide | None = None,
        by_joint: bool = False,
    ) -> Iterator[Parse]:
        engine, policy = self._engine, policy or self.policy

        def parse(batch: list[Sentence]) -> list[Parse]:
            text, automata = self._model.numbered(batch), engine.automata(self._prunes, self._root)
            scorer = engine.scorer(text, automata)
            if self._model.network.has_proposal and not by_joint:
                found = reranked_trees(
                    engine.proposal(text, automata), scorer, policy, guide, self._watches
                )
            else:
                found = best_trees(scorer, policy, guide, self._watches)
            return list(map(self._best, found, batch, *self._tags_and_confidences(scorer, found)))

        refuse = partial(failed, self._model, status="too-long")
        return engine.stream(sentences, policy.first, parse, refuse)

    def _tags_and_confidences(
        self, scorer: NetworkScorer, found: list[Trees]
    ) -> tuple[Iterable[list[int]], Iterable[Confidence | None]]:
        if self._watches:
            return repeat([]), (partial(mean_share, trees.categories) for trees in found)
        if not (tagger := self._engine.tagger) or scorer.contexts is None:
            return repeat([]), repeat(None)
        tags, probs = tagger(scorer.contexts)
        starts, labels = scorer.starts.tolist(), self._model.grammar.lexical_labels
        columns = {label: column for column, label in enumerate(labels)}

        def tagged(start: int, position: int, label: int) -> float:
            assert probs is not None
            return float(probs.item(start + position, columns[label])) if label in columns else 0.0

        own_tags = (own[:-1].tolist() for own in np.split(tags, starts[1:]))
        return own_tags, (partial(tagged, start) if labels else None for start in starts)

    def _best(
        self, finished: Trees, words: Sentence, tags: list[int], confidence: Confidence | None
    ) -> Parse:
        grammar, total = self._model.grammar, log_total(finished)

        def parse_of(hypothesis: Hypothesis) -> Parse:
            tree = tree_of(self._model, hypothesis, words, tags, confidence)
            of_words = sum(step.word_score for step in hypothesis.path())
            return Parse(tree, hypothesis.score, "ok", of_words, total, sentence=words)

        wanted: Iterable[Parse] = map(parse_of, finished)
        if self._filters:
            wanted = (parse for parse in wanted if grammar.is_consistent(parse.tree))
        if self._distinct and grammar.rules:
            is_new = new_meanings(grammar.rules, self._templates)
            wanted = (parse for parse in wanted if is_new(parse.tree))
        if not (best := list(islice(wanted, self._nbest))):
            status = "inconsistent" if finished else "no-derivation"
            return replace(failed(self._model, words, status), sentence_log_prob=total)
        if self._nbest == 1:
            return best[0]
        best = [parse.noted(rank=rank) for rank, parse in enumerate(best, 1)]
        return replace(best[0], runners_up=tuple(best[1:]))

    def _label_number(self, label: Any) -> int:
        grammar = self._model.grammar
        label = Category.parse(str(label)) if grammar.lexical else str(label)
        if label not in grammar.label_numbers:
            raise CcgRnngError(f"{label} is not among this model's labels")
        return grammar.label_numbers[label]
