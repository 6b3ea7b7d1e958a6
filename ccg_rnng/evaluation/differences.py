"""The worst sentences of an evaluation, and where each one's two analyses differ."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from heapq import nlargest
from typing import Any, NamedTuple

from ccg_rnng.ccg.dependencies import Dependency
from ccg_rnng.collector import collector_paused
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.evaluation.brackets import BracketCounts, Brackets
from ccg_rnng.evaluation.dependencies import DependencyCounts
from ccg_rnng.evaluation.pairing import Analysis, known_words
from ccg_rnng.evaluation.report import Confusion, Report
from ccg_rnng.evaluation.supertags import SupertagCounts
from ccg_rnng.tree import Tree

# Brackets come last, since two derivations can differ in them and mean the same.
RANKED_BY = ("dependency_f1", "supertag_accuracy", "bracket_f1")


@dataclass
class Side:
    """One analysis, and what only it has."""

    analysis: Analysis
    categories: dict[int, str] = field(default_factory=dict)
    """By the word's position."""
    nodes: set[int] = field(default_factory=set)
    """By their places in postorder."""
    dependencies: list[Dependency] = field(default_factory=list)


@dataclass
class Differences:
    number: int
    """In the gold standard, from 1."""
    index: int
    """In `Report.by_sentence`."""
    words: dict[int, str]
    """By position. A dependency file may not give them all."""
    gold: Side
    predicted: Side


class Example(NamedTuple):
    """A sentence with a confusion: its number, its words, and where the confusion is."""

    number: int
    words: list[str]
    positions: list[int]


@collector_paused()
def examples_of(
    report: Report, confusions: Iterable[Confusion], most: int
) -> dict[Confusion, list[Example]]:
    """For each confusion, the first sentences that have it."""
    found: dict[Confusion, list[Example]] = {confusion: [] for confusion in confusions}
    wanted = {(each.gold, each.predicted): examples for each, examples in found.items()}
    measure = next((each for each in report.measures if isinstance(each, SupertagCounts)), None)
    if measure is None or report.pairs is None:
        return found
    sides: list[Any]
    for number, *sides in report.pairs.numbered():
        pairs = [(str(gold), str(parse)) for gold, parse in measure.categories(*sides)]
        for pair in wanted.keys() & pairs:
            positions = [position for position, each in enumerate(pairs) if each == pair]
            wanted[pair].append(Example(number, list(sides[0].words), positions))
            if len(wanted[pair]) == most:
                del wanted[pair]
        if not wanted:
            break
    return found


def faulty_sentences(report: Report) -> dict[int, tuple[int, ...]]:
    """The errors of each kind in each sentence that has any, by its place in `by_sentence`."""
    tallies = [report.by_sentence[key] for key in RANKED_BY if key in report.by_sentence]
    errors = (tuple(each.errors for each in counts) for counts in zip(*tallies, strict=True))
    return {index: counts for index, counts in enumerate(errors) if any(counts)}


@collector_paused()
def worst_sentences(report: Report, count: int) -> list[Differences]:
    """Those with the most errors first."""
    if report.pairs is None:
        raise CcgRnngError("this report has no sentences: give one that `evaluate` made")
    faulty = faulty_sentences(report)
    chosen = dict.fromkeys(nlargest(count, faulty, key=faulty.__getitem__))
    found = {
        index: _differences(report, index, *pair)
        for index, pair in enumerate(report.pairs.numbered())
        if index in chosen
    }
    return [found[index] for index in chosen]


def _differences(
    report: Report, index: int, number: int, gold: Analysis, parse: Analysis
) -> Differences:
    ours, theirs = Side(gold), Side(parse)
    sides: tuple[Any, Any] = gold, parse
    for measure in report.measures:
        if isinstance(measure, SupertagCounts):
            for position, (wanted, found) in enumerate(measure.categories(*sides)):
                if found is not None and not measure.agree(wanted, found):
                    ours.categories[position], theirs.categories[position] = str(wanted), str(found)
            for side in ours, theirs:
                side.nodes.update(_leaves_with_categories(side))
        elif isinstance(measure, BracketCounts):
            left, right = measure.brackets(*sides)
            ours.nodes.update(_unmatched(left, right))
            theirs.nodes.update(_unmatched(right, left))
        elif isinstance(measure, DependencyCounts):
            first, second = map(measure.dependencies, sides)
            ours.dependencies = sorted(first - second, key=_in_reading_order)
            theirs.dependencies = sorted(second - first, key=_in_reading_order)
    words = {**known_words(parse)[0], **known_words(gold)[0]}
    return Differences(number, index, dict(sorted(words.items())), ours, theirs)


def _leaves_with_categories(side: Side) -> Iterator[int]:
    if isinstance(side.analysis, Tree):
        for place, (node, start, _) in enumerate(side.analysis.spans()):
            if node.is_leaf and start in side.categories:
                yield place


def _unmatched(brackets: Brackets, others: Brackets) -> Iterator[int]:
    unused = Counter(others)
    for place, bracket in enumerate(brackets):
        unused[bracket] -= 1
        if bracket and unused[bracket] < 0:
            yield place


def _in_reading_order(dependency: Dependency) -> tuple[int, int, int]:
    return dependency.functor, dependency.slot, dependency.argument
