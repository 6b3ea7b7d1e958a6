"""The steps of a derivation, each checked against the `ccgbank` rule set."""

from functools import cache

from ccg_rnng.ccg.category import BACKWARD, FORWARD, Category, Functor
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.conversion.atoms import VERB_PHRASE, S, is_predicate
from ccg_rnng.conversion.phrase import UnconvertibleError
from ccg_rnng.tree import Tree

Derivation = Tree[Category]

licensed = RuleSet.load("ccgbank").identify

_HEADS = ({"head": 0}, {"head": 1})
# Past ((N/N)/(N/N))/((N/N)/(N/N)), modifiers of modifiers compose and grow no further.
_ATOMS_OF_LARGEST_MODIFIED = 4


def unary(category: Category, child: Derivation) -> Derivation:
    if not licensed(category, child.label):
        raise UnconvertibleError("no-rule")
    return Tree(category, (child,), "", _HEADS[0])


def binary(category: Category, head: Derivation, other: Derivation, is_right: bool) -> Derivation:
    """`is_right` says whether `other` follows the head."""
    left, right = (head, other) if is_right else (other, head)
    if not licensed(category, left.label, right.label):
        raise UnconvertibleError("no-rule")
    return Tree(category, (left, right), "", _HEADS[not is_right])


@cache
def modified(category: Category) -> Category:
    r"""What a modifier sees of its head: no features but `adj`, and no arguments but the subject.

    >>> print(modified(Category.parse(r"(S[dcl]\NP)/PP")))
    S\NP
    """
    if not isinstance(category, Functor):
        return category.without_features()
    features = category.target.features
    if is_predicate(category):
        return category if features == ("adj",) else VERB_PHRASE
    # S[dcl]\S[dcl] is a verb that wants a quotation, and no modifier.
    is_modifier = category.is_modifier and features in ((), ("adj",))
    if is_modifier and category.size <= _ATOMS_OF_LARGEST_MODIFIED:
        return category
    return modified(category.result)


@cache
def modifier(head: Category, actual: Category, is_right: bool) -> Category:
    """The simplest modifier of a `head` that composes with its `actual` category, gap and all."""
    slash = BACKWARD if is_right else FORWARD
    for target in (modified(head), head):
        candidate = Functor(target, slash, target)
        if licensed(actual, *((actual, candidate) if is_right else (candidate, actual))):
            return candidate
    return Functor(actual, slash, actual)


@cache
def raised(argument: Category, result: Category, is_right: bool) -> Category:
    """An argument as a function over the functor that takes it and gives `result`."""
    if result.without_features() in (S, VERB_PHRASE):
        result = modified(result)
    return result // (result / argument) if is_right else result / (result // argument)


def is_raisable(argument: Category) -> bool:
    return bool(licensed(raised(argument, S, True), argument))
