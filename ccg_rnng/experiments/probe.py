"""Scoring a model on targeted syntactic tests."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, islice
from statistics import fmean
from typing import Any

from tqdm import tqdm

from ccg_rnng.experiments.probe_formulas import Region
from ccg_rnng.experiments.probe_suites import METRICS, Item, Suite
from ccg_rnng.sentence import Sentence, Window
from ccg_rnng.surprisal.measures import Measures
from ccg_rnng.surprisal.words import Measurer, new_passage
from ccg_rnng.text.sentences import sentence_spans
from ccg_rnng.text.tokenizer import Tokenizer

Tokens = tuple[str, ...]

# How their suites' names begin. The mean leaves out fgd-embed3, fgd-embed4 and nn-nv-rpl.
_HU_2020 = (
    "center_embed",
    "cleft",
    "fgd_",
    "mvrr",
    "npi_",
    "npz_",
    "number_",
    "reflexive_",
    "subord",
)
_HU_2020_SUITES = 31
_HU_2020_FIRST_PREDICTION = "fgd_hierarchy"


@dataclass(frozen=True)
class SuiteScore:
    name: str
    benchmark: str
    items: int
    accuracy: float
    """The share of items, from 0 to 100, for which every prediction holds."""
    predictions: dict[str, float]
    """The same for each prediction alone."""
    flagged: int
    """Items whose verdict rests on a token with a status other than `ok`."""


@dataclass(frozen=True, repr=False)
class ProbeReport:
    suites: list[SuiteScore]
    language_model: ProbeReport | None = None
    """The same for the model's pretrained language model by itself, if it has one."""

    @property
    def means(self) -> dict[str, float]:
        """Each benchmark's mean accuracy, with its suites weighted equally."""
        means = {
            benchmark: fmean(s.accuracy for s in self.suites if s.benchmark == benchmark)
            for benchmark in dict.fromkeys(suite.benchmark for suite in self.suites)
        }
        if as_published := [_as_hu_2020(suite) for suite in self.suites if _is_in_hu_2020(suite)]:
            means["syntaxgym_hu2020"] = fmean(as_published)
        return means

    def as_dict(self) -> dict[str, Any]:
        alone = {"language_model": self.language_model.as_dict()} if self.language_model else {}
        return {**self.means, "suites": [asdict(suite) for suite in self.suites], **alone}

    def __repr__(self) -> str:
        rows = [("suite", "accuracy", "items", "flagged")]
        rows += [(s.name, f"{s.accuracy:.2f}", str(s.items), str(s.flagged)) for s in self.suites]
        rows += [(f"mean of {name}", f"{mean:.2f}", "", "") for name, mean in self.means.items()]
        width = max(len(row[0]) for row in rows)
        lines = [f"{a:{width}}  {b:>8}  {c:>5}  {d:>7}" for a, b, c, d in rows]
        if alone := self.language_model:
            scores = [*(suite.accuracy for suite in alone.suites), *alone.means.values()]
            cells = ["language model", *(f"{score:.2f}" for score in scores)]
            lines = [f"{line}  {cell:>14}" for line, cell in zip(lines, cells, strict=True)]
        if 0 < (given := sum(map(_is_in_hu_2020, self.suites))) != _HU_2020_SUITES:
            lines.append(
                f"Hu et al.'s mean is over {_HU_2020_SUITES} suites, and this has {given}."
            )
        return "\n".join(map(str.rstrip, lines))


def _is_in_hu_2020(suite: SuiteScore) -> bool:
    return suite.benchmark == "syntaxgym" and suite.name.startswith(_HU_2020)


def _as_hu_2020(suite: SuiteScore) -> float:
    if suite.name == _HU_2020_FIRST_PREDICTION:
        return next(iter(suite.predictions.values()))
    return suite.accuracy


@dataclass(frozen=True)
class _Sentence:
    tokens: Tokens
    regions: dict[float, slice]


@dataclass(frozen=True)
class _Scored:
    surprisals: list[float]
    """One for each token, and if it is read, a last one for the end of each sentence."""
    flagged: bool


def probe(
    parser: Measurer,
    suites: Sequence[Suite],
    beam: int | None = None,
    word_beam: int | None = None,
    *,
    window: Window | None = None,
) -> ProbeReport:
    """Run suites from `read_suites`. A sentence that several items share is searched once."""
    prepared = [[_sentences(item, s, parser.tokenizer) for item in s.items] for s in suites]
    scored: dict[bool, tuple[dict[Tokens, _Scored], dict[Tokens, _Scored]]] = {}
    for ends in {suite.reads_ends for suite in suites}:
        pairs = zip(suites, prepared, strict=True)
        items = (item for suite, items in pairs if suite.reads_ends == ends for item in items)
        needed = dict.fromkeys(sentence.tokens for item in items for sentence in item.values())
        distinct = [tokens for tokens in needed if tokens]
        passages = [_passage(parser, tokens, window) for tokens in distinct]
        measured = parser.token_measures(chain(*passages), beam, word_beam, ends=ends)
        joined = (_joined(own, measured, parser.has_grammar) for own in passages)
        scored[ends] = _scored(distinct, joined)

    def scores(which: int) -> list[SuiteScore]:
        pairs = zip(suites, prepared, strict=True)
        return [_score(suite, items, scored[suite.reads_ends][which]) for suite, items in pairs]

    has_language_model = parser.has_grammar and any(len(alone) > 1 for _, alone in scored.values())
    return ProbeReport(scores(0), ProbeReport(scores(1)) if has_language_model else None)


def _passage(parser: Measurer, tokens: Tokens, window: Window | None) -> list[Sentence]:
    """To a model that reads no context, earlier words can only be given as part of the sentence."""
    has_context = window is not None or parser.settings.window != "sentence"
    spans = sentence_spans(tokens) if has_context else [(0, len(tokens))]
    passage = new_passage(parser, window)
    return [passage.read(Sentence.of(tokens[start:end])) for start, end in spans]


def _joined(
    passage: list[Sentence], measured: Iterator[list[Measures]], with_ends: bool
) -> list[Measures]:
    """The rows of all its tokens, and after them those of its sentences' ends."""
    tokens, ends = list[Measures](), list[Measures]()
    for sentence, rows in zip(passage, measured, strict=False):
        tokens += rows[: len(sentence)]
        ends += rows[len(sentence) :]
    return tokens + ends * with_ends


def _scored(
    sentences: list[Tokens], measured: Iterable[list[Measures]]
) -> tuple[dict[Tokens, _Scored], dict[Tokens, _Scored]]:
    """By the model, and by its language model alone, which does not predict a sentence's end."""
    own, alone = ({Tokens(): _Scored([], False)} for _ in range(2))
    progress = tqdm(measured, total=len(sentences), unit=" sentences", delay=2, disable=None)
    for tokens, rows in zip(sentences, progress, strict=True):
        own[tokens] = _Scored([r.surprisal for r in rows], any(r.status != "ok" for r in rows))
        if bits := [r.lm_surprisal for r in rows[: len(tokens)] if r.lm_surprisal is not None]:
            alone[tokens] = _Scored(bits, math.isnan(sum(bits)))
    return own, alone


def _sentences(item: Item, suite: Suite, tokenizer: Tokenizer) -> dict[str, _Sentence]:
    """Each condition up to the last region that a prediction reads: no later word can matter."""
    last: dict[str, float] = {}
    for region in (region for prediction in suite.predictions for region in prediction.regions):
        number = math.inf if region.number is None else region.number
        last[region.condition] = max(number, last.get(region.condition, number))

    sentences = {}
    for condition, limit in last.items():
        texts = {number: text for number, text in item[condition].items() if number <= limit}
        words = iter(tokenizer.split_displayed(" ".join(texts.values())))
        tokens: list[str] = []
        regions = {}
        for number, text in texts.items():
            start = len(tokens)
            tokens += [t for _, pieces in islice(words, len(text.split())) for t in pieces]
            regions[number] = slice(start, len(tokens))
        sentences[condition] = _Sentence(tuple(tokens), regions)
    return sentences


def _score(
    suite: Suite, items: list[dict[str, _Sentence]], scored: Mapping[Tokens, _Scored]
) -> SuiteScore:
    verdicts = [_verdicts(suite, item, scored) for item in items]
    by_prediction = zip(suite.predictions, zip(*verdicts, strict=True), strict=True)
    flagged = [any(scored[s.tokens].flagged for s in item.values()) for item in items]
    return SuiteScore(
        suite.name,
        suite.benchmark,
        len(items),
        accuracy=100 * fmean(map(all, verdicts)),
        predictions={prediction.text: 100 * fmean(held) for prediction, held in by_prediction},
        flagged=sum(flagged),
    )


def _verdicts(
    suite: Suite, item: dict[str, _Sentence], scored: Mapping[Tokens, _Scored]
) -> list[bool]:
    def surprisal(region: Region) -> float:
        sentence = item[region.condition]
        values = scored[sentence.tokens].surprisals
        if suite.reads_ends:
            return sum(values)
        spans = sentence.regions
        parts = spans.values() if region.number is None else [spans[region.number]]
        return sum(METRICS[suite.metric](values[part]) for part in parts if values[part])

    return [prediction.holds(surprisal) for prediction in suite.predictions]
