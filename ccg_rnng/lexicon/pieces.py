"""Why a sentence has no derivation: its largest pieces, and what keeps them apart."""

from itertools import islice, pairwise

from ccg_rnng.ccg.category import Atom, Category
from ccg_rnng.ccg.rules import Kind, RuleSet
from ccg_rnng.lexicon.cky import Chart

_LISTED_CATEGORIES, _EXPLAINED_GAPS = 3, 3


def why_none(chart: Chart, starts: list[Category]) -> str:
    if not chart.words:
        return "there are no words"
    pieces = [
        (repr(" ".join(chart.words[first:end])), _simplest_first(chart, first, end))
        for first, end in pairwise(_fewest_cuts(chart))
    ]
    if len(pieces) == 1:
        return f"the words make {_listed(pieces[0][1])}, but a sentence is {_listed(starts)}"
    listed = ", ".join(f"{words} as {_listed(categories)}" for words, categories in pieces)
    gaps = [
        f"{left} and {right} do not combine: {_why_apart(chart.rules, lefts[0], rights[0])}"
        for (left, lefts), (right, rights) in islice(pairwise(pieces), _EXPLAINED_GAPS)
    ]
    if "conj" not in chart.rules.source and any(Atom("conj") in each for _, each in pieces):
        gaps.append(
            f"{chart.rules.name} has no rule for conj: "
            r"give the word the category (X\*X)/*X, or use the rules of ccgbank"
        )
    return "\n".join([f"the largest pieces are {listed}", *gaps])


def _why_apart(rules: RuleSet, left: Category, right: Category) -> str:
    reason = rules.explain(left, right)
    if rules.combine(left, right):
        return f"{reason}, but the treebank has no such phrase"
    if _need_raising(rules, left, right):
        return f"{reason}; >T, which {rules.name} lacks, would join them"
    return reason


def _need_raising(rules: RuleSet, left: Category, right: Category) -> bool:
    """Whether the set has no type raising, and would compose the two if `left` were raised."""
    if any(rule.kind is Kind.TYPE_RAISING for rule in rules):
        return False
    steps = rules.with_rule(">T").combine(left)
    raised = (step.result for step in steps if step.rule.kind is Kind.TYPE_RAISING)
    joins = (step for category in raised for step in rules.combine(category, right))
    return any(step.rule.kind is Kind.COMPOSITION for step in joins)


def _fewest_cuts(chart: Chart) -> list[int]:
    """Where the fewest pieces that cover the sentence begin and end. Neighbours never combine."""
    length = len(chart.words)
    best = {length: [length]}
    for start in reversed(range(length)):
        best[start] = [start, *min((best[end] for end in reversed(chart.cells[start])), key=len)]
    return best[0]


def _simplest_first(chart: Chart, start: int, end: int) -> list[Category]:
    totals = chart.cells[start][end].before_unary
    return sorted(totals, key=lambda category: (totals[category][1], category.size))


def _listed(categories: list[Category]) -> str:
    rest = len(categories) - _LISTED_CATEGORIES
    return " or ".join([*map(str, categories[:_LISTED_CATEGORIES]), *[f"{rest} more"] * (rest > 0)])
