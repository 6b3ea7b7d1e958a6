"""Just enough arithmetic for the numbers that a problem mentions, and the sizes of its groups."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise, permutations

from ccg_rnng.entailment.vocabulary import Vocabulary
from ccg_rnng.logic.formulas import (
    ALL,
    GROUP,
    Formula,
    Predication,
    Variable,
    abstraction,
    both,
    closed,
    equal,
    every,
    exists,
    holds,
    iff,
    implies,
    negation,
    predications,
    signature,
)
from ccg_rnng.semantics.english.counting import AMOUNT, AT_LEAST, OVER, SEVERAL, UNDER
from ccg_rnng.semantics.english.first_order import (
    AS_LARGE,
    FAR_LARGER,
    LARGE_BESIDE,
    LARGER,
    LARGER_BY,
    MEMBER,
    MOST_WITNESSES,
    SHARE,
    TIMES_AS_LARGE,
    witnessed,
)

_GROUP, _RIVAL, _THIRD = Variable(GROUP), Variable(GROUP), Variable(GROUP)
_FROM_THE_STRONGEST = (FAR_LARGER, LARGER, AS_LARGE, LARGE_BESIDE)
_HALF = Fraction(1, 2)


def arithmetic(vocabulary: Vocabulary) -> Iterator[Formula]:
    relations = {atom.predicate for atom in vocabulary.atoms if "_gg" in signature(atom)}
    if not relations.isdisjoint((LARGER_BY, TIMES_AS_LARGE, FAR_LARGER, SHARE)):
        relations.add(LARGER)
    counts = vocabulary.counts if LARGER in relations else []
    atoms = [*vocabulary.atoms, *predications(*counts)]
    numbers = sorted({_numbers(a)[0] for a in atoms if signature(a) == f"{AT_LEAST}_gx"})
    yield from counts
    yield from _amounts(atoms)
    yield from _sizes(numbers, has_several=GROUP in vocabulary.sorts(SEVERAL))
    if relations:
        x, y = Variable(), Variable()  # each thing is a group of one
        alone = closed(ALL, [y], iff(holds(MEMBER, y, _GROUP), equal(y, x)))
        yield closed(ALL, [x], exists(_GROUP, holds("group", _GROUP), alone))
    for stronger, weaker in pairwise(each for each in _FROM_THE_STRONGEST if each in relations):
        yield _whenever(_compared(stronger), _compared(weaker))
    if LARGER in relations:
        yield from _order(numbers, AS_LARGE if AS_LARGE in relations else LARGER)
        if sum(signature(atom) == f"{LARGER}_gg" for atom in atoms) > 2:
            below = every(_THIRD, holds(LARGER, _RIVAL, _THIRD), holds(LARGER, _GROUP, _THIRD))
            yield _whenever(_compared(LARGER), below)
        yield from _margins(atoms, numbers)
        yield from _shares(atoms)


def _sizes(numbers: list[int], has_several: bool) -> Iterator[Formula]:
    for fewer, more in pairwise(numbers):
        yield every(_GROUP, _at_least(more), _at_least(fewer))
    for members, number in {min(n, MOST_WITNESSES): n for n in reversed(numbers)}.items():
        yield every(_GROUP, _at_least(number), _has_members(members))
    if has_several:
        yield every(_GROUP, holds(SEVERAL, _GROUP), _has_members(2))
        for number in [each for each in numbers if each > 2][:1]:
            yield every(_GROUP, _at_least(number), holds(SEVERAL, _GROUP))


def _amounts(atoms: list[Predication]) -> Iterator[Formula]:
    """A measure is under, at or over each number."""
    x, signatures = Variable(), [f"{name}_xx" for name in (AMOUNT, OVER, UNDER)]
    measures = [atom for atom in atoms if signature(atom) in signatures]
    if all(atom.predicate == AMOUNT for atom in measures):
        return
    written = {str(atom.arguments[1]) for atom in measures}
    numbers = sorted(filter(str.isdecimal, written), key=int)
    for number in numbers:
        at, over, under = (holds(name, x, number) for name in (AMOUNT, OVER, UNDER))
        yield closed(ALL, [x], iff(at, both(negation(over), negation(under))))
        yield every(x, over, negation(under))
    for less, more in pairwise(numbers):
        yield every(x, negation(holds(UNDER, x, more)), holds(OVER, x, less))


def _order(numbers: list[int], converse: str) -> Iterator[Formula]:
    larger = _compared(LARGER)
    yield _whenever(larger, both(negation(holds(converse, _RIVAL, _GROUP)), _has_members(2)))
    for number in numbers:
        yield _whenever(both(larger, _at_least(number, _RIVAL)), _up_to(number + 1, numbers))
        yield _whenever(both(_at_least(number), negation(_at_least(number, _RIVAL))), larger)


def _margins(atoms: list[Predication], numbers: list[int]) -> Iterator[Formula]:
    """*Five more* and *twice as many*."""
    for name in (LARGER_BY, TIMES_AS_LARGE):
        for [margin] in sorted({_numbers(a) for a in atoms if signature(a) == f"{name}_ggx"}):
            relation = _compared(name, margin)
            if name == LARGER_BY or margin > 1:
                yield _whenever(relation, _compared(LARGER))
            for number in numbers:
                total = number + margin if name == LARGER_BY else number * margin
                yield _whenever(both(relation, _at_least(number, _RIVAL)), _up_to(total, numbers))


def _shares(atoms: list[Predication]) -> Iterator[Formula]:
    """*Two thirds* are at least a quarter, and are most."""
    shares = sorted({_numbers(a) for a in atoms if signature(a) == f"{SHARE}_ggxx"})
    for one, other in permutations(shares, 2):
        if Fraction(*one) >= Fraction(*other):
            yield _whenever(_compared(SHARE, *one), _compared(SHARE, *other))
    for share in shares:
        pair = _compared(SHARE, *share), _compared(LARGER)
        yield _whenever(*(pair if Fraction(*share) > _HALF else pair[::-1]))


def _numbers(atom: Predication) -> tuple[int, ...]:
    return tuple(int(each) for each in atom.arguments if isinstance(each, str))


def _whenever(antecedent: Formula, consequent: Formula) -> Formula:
    return closed(ALL, [_GROUP, _RIVAL], implies(antecedent, consequent))


def _compared(relation: str, *numbers: int) -> Formula:
    return holds(relation, _GROUP, _RIVAL, *map(str, numbers))


def _at_least(number: int, group: Variable = _GROUP) -> Formula:
    return holds(AT_LEAST, group, str(number))


def _up_to(size: int, numbers: list[int]) -> Formula:
    """The most that the mentioned numbers can say of a group of this size."""
    return _at_least(max(number for number in numbers if number <= size))


def _has_members(number: int) -> Formula:
    x = Variable()
    return witnessed(number, abstraction(x, holds(MEMBER, x, _GROUP)))
