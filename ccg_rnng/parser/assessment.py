"""An evaluation with the figures that only the model itself can give."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import tee
from math import exp, inf
from typing import Any

from tqdm import tqdm

from ccg_rnng.evaluation import ActionCounts, Report, evaluate, kinds_of
from ccg_rnng.evaluation.kinds import require_one_kind
from ccg_rnng.evaluation.pairing import is_whole_tree
from ccg_rnng.evaluation.spool import Spool, spooled
from ccg_rnng.nn.model import Model
from ccg_rnng.parser.gold import are_derivable, gold_history_pairs, score_trees
from ccg_rnng.parser.parsing import Parsing
from ccg_rnng.parser.results import Parse
from ccg_rnng.tree import Tree

# Search and teacher forcing add the same terms in different orders.
_ROUNDING = 1e-3

_with_progress = partial(tqdm, unit="sent", leave=False, disable=None)


def assess(
    model: Model, gold: Iterable[Any], parsing: Parsing, gold_history: bool, perplexity: bool
) -> Report:
    gold, grammar = spooled(gold), model.grammar
    # Refuse the wrong gold before parsing it.
    kinds_of(gold, [], model.settings)
    deque(require_one_kind(zip(gold)), maxlen=0)
    parses = Spool(_with_progress(parsing.stream(each.words for each in gold), total=len(gold)))
    parses.fill()  # here, as `evaluate` rests the cycle collector
    report = evaluate(
        gold,
        (parse.tree.noted(id=str(number)) for number, parse in enumerate(parses, 1)),
        grammar.rules,
        seen_steps=grammar.labelled(grammar.only_seen),
        category_counts=model.category_counts,
        model=model.settings,
    )
    if model.settings.generative:
        _add_perplexities(report, model, parses, parsing if perplexity else None)
    # A damaged or unconverted gold sentence has no tree to compare with.
    if any(map(is_whole_tree, gold)):
        if model.network.has_proposal:  # its parses are not chosen by their joint probability
            derivable = list(are_derivable(model, filter(is_whole_tree, gold)))
            report.figures["underivable_gold"] = 100 * derivable.count(False) / len(derivable)
        else:
            pairs = (pair for pair in zip(gold, parses, strict=True) if is_whole_tree(pair[0]))
            _compare_with_gold(report, model, pairs)
        if gold_history:
            counts = ActionCounts()
            counts.update(gold_history_pairs(model, filter(is_whole_tree, gold)))
            counts.add_to(report)
    return report


def _add_perplexities(
    report: Report, model: Model, parses: Sequence[Parse], parsing: Parsing | None
) -> None:
    words = Counter(word for parse in parses for word in parse.tree.words)
    if parsing:
        total = sum(_with_progress(parsing.sentence_log_probs(parses), total=len(parses)))
        report.figures["word_perplexity"] = _perplexity(total, words.total())
    if model.network.speller:
        given_best = sum(parse.word_log_prob for parse in parses)
        pieces = _pieces(model, words)
        report.figures["piece_perplexity_given_best_actions"] = _perplexity(given_best, pieces)


def _compare_with_gold(
    report: Report, model: Model, pairs: Iterable[tuple[Tree[Any], Parse]]
) -> None:
    """A gold tree that outscores the parse is search's error; any other miss is the model's."""
    counts = dict.fromkeys(("search_errors", "model_errors", "underivable_gold"), 0)
    sentences, words, given_gold = 0, Counter[str](), 0.0
    behind, ahead = tee(pairs)
    for (gold, parse), own in zip(behind, score_trees(model, (t for t, _ in ahead)), strict=True):
        sentences += 1
        if not own.complete:
            counts["underivable_gold"] += 1
            continue
        gap = float(own.actions.sum() + own.words.sum()) - parse.log_prob
        counts["search_errors"] += gap > _ROUNDING
        counts["model_errors"] += gap < -_ROUNDING
        words.update(gold.words)
        given_gold += float(own.words.sum())
    report.figures |= {name: 100 * count / sentences for name, count in counts.items()}
    if model.network.speller:
        pieces = _pieces(model, words)
        report.figures["piece_perplexity_given_gold_actions"] = _perplexity(given_gold, pieces)


def _pieces(model: Model, words: Counter[str]) -> int:
    return sum(count * len(model.vocabulary.split([word]).values) for word, count in words.items())


def _perplexity(log_prob: float, count: int) -> float | None:
    return exp(min(-log_prob / count, 700)) if count and log_prob > -inf else None
