"""What rebranching asks of a rule set. It builds no step that the rules do not license."""

from functools import lru_cache
from typing import NamedTuple

from ccg_rnng.ccg.category import Category, Functor
from ccg_rnng.ccg.readings import Operation, read_step
from ccg_rnng.ccg.rules import Kind, RuleSet

# Each embedded clause can leave one more argument pending, so categories could grow without end.
MAX_ARITY = 20

# A treebank repeats a few thousand steps over and over.
_remembered = lru_cache(maxsize=1 << 16)


class Composition(NamedTuple):
    """Generalised composition, in which application has degree 0."""

    forward: bool
    degree: int


class Role(NamedTuple):
    """The part that a step plays in rebranching. It has none by default, and so stays as it is."""

    composition: Composition | None = None
    raises: bool = False
    mark: int | None = None
    """Which child is punctuation that the other absorbs."""
    conjoins: bool = False
    """Whether a conjunction takes the conjunct on its right."""
    adjoins: bool = False
    """Whether the right child is a modifier or a further conjunct of the left."""


@_remembered
def role_of(rules: RuleSet, parent: Category, *children: Category) -> Role:
    """A step may be rearranged only where its rule and its meaning agree on what it is."""
    rule = rules.identify(parent, *children)
    kind = rule.kind if rule else None
    reading = read_step(rules, parent, children)
    match reading.operation:
        case Operation.COMPOSE:
            composition = Composition(reading.primary == 0, reading.degree)
            is_licensed = (
                rule is not None
                and kind in (Kind.APPLICATION, Kind.COMPOSITION)
                and (rule.forward, rule.degree) == composition
            )
            adjoins = not composition.forward and rules.normal(children[1]).is_modifier
            return Role(composition if is_licensed else None, adjoins=adjoins)
        case Operation.RAISE:
            return Role(raises=kind is Kind.TYPE_RAISING)
        case Operation.KEEP if kind is Kind.PUNCTUATION and len(children) == 2:
            return Role(mark=1 - reading.primary if children[reading.primary] is parent else None)
    return Role(
        conjoins=reading.operation is Operation.CONJOIN,
        adjoins=reading.operation is Operation.COORDINATE,
    )


@_remembered
def composed(
    rules: RuleSet, composition: Composition, left: Category, right: Category, keep_ignored: bool
) -> Category | None:
    """What two categories give by this composition, if the rules allow it.

    With `keep_ignored`, the result still has the features that the rules ignore.
    """
    functor, argument = (left, right) if composition.forward else (right, left)
    if functor.arity - 1 + composition.degree > max(MAX_ARITY, functor.arity, argument.arity):
        return None
    for _, result in rules.combine(left, right):
        if role_of(rules, result, left, right).composition == composition:
            written = _as_written(functor, argument, composition.degree)
            return written if keep_ignored and rules.normal(written) is result else result
    return None


def _as_written(functor: Category, argument: Category, degree: int) -> Category:
    assert isinstance(functor, Functor)
    category = functor.result
    for slash, passed in argument.arguments[argument.arity - degree :]:
        category = Functor(category, slash, passed)
    return category


@_remembered
def raised(rules: RuleSet, argument: Category, result: Category) -> Category | None:
    r"""`result/(result\argument)`, if the rules allow it.

    The result has no features, as in CCGbank, because only the verb will tell them.
    """
    result = result.without_features()
    category = result / (result // rules.normal(argument))
    return category if role_of(rules, category, argument).raises else None
