"""What the prover must be told of the symbols that the grammar of meanings brings in."""

from collections.abc import Iterator
from itertools import combinations, pairwise, permutations, product

from ccg_rnng.entailment.vocabulary import Vocabulary
from ccg_rnng.logic.formulas import (
    ALL,
    EQUALS,
    GROUP,
    INDIVIDUAL,
    SITUATION,
    Formula,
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
    signature,
)
from ccg_rnng.logic.notation import constant
from ccg_rnng.semantics.english.adjectives import MORE
from ccg_rnng.semantics.english.counting import AT_LEAST, SEVERAL
from ccg_rnng.semantics.english.first_order import (
    AS_LARGE,
    LARGE_BESIDE,
    LARGER,
    MEMBER,
    MODALS,
    MOST_WITNESSES,
    witnessed,
)
from ccg_rnng.semantics.english.nouns import PERSON
from ccg_rnng.semantics.english.words import OPPOSITES, table

_PEOPLE = table("people")
_PERSONAL_PRONOUNS = [constant(word) for word in ("i", "you", "he", "she", "we")]


def logical_axioms(vocabulary: Vocabulary) -> Iterator[Formula]:
    for schema in (_names, _people, _numbers, _group_sizes, _scales, _situations):
        yield from schema(vocabulary)


def _names(vocabulary: Vocabulary) -> Iterator[Formula]:
    """Different names name different things, unless they share a word or are said to be one."""
    equated = [set(atom.arguments) for atom in vocabulary.atoms if atom.predicate == EQUALS]
    for one, other in combinations(vocabulary.names, 2) if equated else ():
        if {one, other} not in equated and set(one.split("_")).isdisjoint(other.split("_")):
            yield negation(equal(one, other))
    x = Variable()
    for name in vocabulary.names:
        if INDIVIDUAL in vocabulary.sorts(name):  # a first word may be taken for either
            yield closed(ALL, [x], iff(holds(name, x), equal(x, name)))


def _people(vocabulary: Vocabulary) -> Iterator[Formula]:
    """Who can be *someone*."""
    if vocabulary.sorts(PERSON):
        arguments = {each for atom in vocabulary.atoms for each in atom.arguments}
        pronouns = [each for each in _PERSONAL_PRONOUNS if each in arguments]
        yield from (holds(PERSON, name) for name in [*vocabulary.names, *pronouns])
        for noun in vocabulary.predicates:
            if noun in _PEOPLE and noun != PERSON:
                yield from vocabulary.implications(noun, PERSON)


def _numbers(vocabulary: Vocabulary) -> Iterator[Formula]:
    """Just enough arithmetic for the numbers that are mentioned."""
    group, numbers = Variable(GROUP), _numbers_in(vocabulary)
    for fewer, more in pairwise(numbers):
        yield every(group, _at_least(group, more), _at_least(group, fewer))
    if numbers:
        yield every(group, _at_least(group, numbers[0]), _has_members(group, MOST_WITNESSES))
    if GROUP in vocabulary.sorts(SEVERAL):
        yield every(group, holds(SEVERAL, group), _has_members(group, 2))
        yield from (every(group, _at_least(group, n), holds(SEVERAL, group)) for n in numbers[:1])


def _group_sizes(vocabulary: Vocabulary) -> Iterator[Formula]:
    """What follows if one group is larger than another."""
    relations = [
        name for name in (LARGER, AS_LARGE, LARGE_BESIDE) if "gg" in vocabulary.sorts(name)
    ]
    group, rival, x, y = Variable(GROUP), Variable(GROUP), Variable(), Variable()
    if relations:  # each thing is a group of one
        alone = closed(ALL, [y], iff(holds(MEMBER, y, group), equal(y, x)))
        yield closed(ALL, [x], exists(group, holds("group", group), alone))
    for stronger, weaker in pairwise(relations):
        yield from vocabulary.implications(stronger, weaker)
    if LARGER not in relations:
        return
    larger, numbers = holds(LARGER, group, rival), _numbers_in(vocabulary)
    converse = holds(AS_LARGE if AS_LARGE in relations else LARGER, rival, group)
    yield closed(ALL, [group, rival], implies(larger, negation(converse)))
    yield closed(ALL, [group, rival], implies(larger, _has_members(group, 2)))
    for number in numbers:
        outnumbers = _at_least(group, number + 1 if number + 1 in numbers else number)
        yield closed(
            ALL, [group, rival], implies(both(larger, _at_least(rival, number)), outnumbers)
        )


def _numbers_in(vocabulary: Vocabulary) -> list[int]:
    counts = (atom.arguments[1] for atom in vocabulary.atoms if signature(atom) == f"{AT_LEAST}_gx")
    return sorted({int(str(number)) for number in counts})


def _at_least(group: Variable, number: int) -> Formula:
    return holds(AT_LEAST, group, str(number))


def _has_members(group: Variable, number: int) -> Formula:
    x = Variable()
    return witnessed(number, abstraction(x, holds(MEMBER, x, group)))


def _scales(vocabulary: Vocabulary) -> Iterator[Formula]:
    """The words at one end of a scale are synonyms, and exclude those at the other."""
    mentioned = [name.removeprefix(MORE) for name in vocabulary.predicates]
    scales = [[[word for word in end if word in mentioned] for end in ends] for ends in OPPOSITES]
    listed = {word for ends in scales for end in ends for word in end}
    scales += [
        [[word], []] for word in mentioned if vocabulary.sorts(MORE + word) and word not in listed
    ]
    for up, down in scales:
        for one, other in [*permutations(up, 2), *permutations(down, 2)]:
            yield from vocabulary.implications(one, other)
            yield from vocabulary.implications(MORE + one, MORE + other)
        for one, other in product(up, down):
            yield from vocabulary.implications(one, other, is_denied=True)
        for same, opposite in ((up, down), (down, up)):
            for word in same:
                for sorts in filter(lambda sorts: len(sorts) > 1, vocabulary.sorts(MORE + word)):
                    yield from _order(word, sorts, same, opposite, vocabulary)


def _order(
    word: str, sorts: str, same: list[str], opposite: list[str], vocabulary: Vocabulary
) -> Iterator[Formula]:
    """A comparative is an order, and its adjective holds from some point of that upwards."""
    x, y, z = (Variable(sorts[0]) for _ in range(3))
    rest = [Variable(sort) for sort in sorts[2:]]

    def more(one: Variable, other: Variable, scale: str = word) -> Formula:
        return holds(MORE + scale, one, other, *rest)

    yield closed(ALL, [x, y, *rest], implies(more(x, y), negation(more(y, x))))
    yield closed(ALL, [x, y, z, *rest], implies(both(more(x, y), negation(more(z, y))), more(x, z)))
    for antonym in opposite:
        yield closed(ALL, [x, y, *rest], iff(more(x, y), more(y, x, antonym)))
    for adjective in same + opposite:
        for own in vocabulary.sorts(adjective):
            if own[0] == sorts[0] and SITUATION not in own + sorts:
                standard = rest or [Variable(sort) for sort in own[1:]]
                differ = both(
                    holds(adjective, x, *standard), negation(holds(adjective, y, *standard))
                )
                ordered = more(x, y) if adjective in same else more(y, x)
                yield closed(ALL, [x, y, *standard], implies(differ, ordered))


def _situations(vocabulary: Vocabulary) -> Iterator[Formula]:
    """What must be may be, so some situation is possible."""
    situation = Variable(SITUATION)
    for relation in dict.fromkeys(relation for force, relation in MODALS.values() if force == ALL):
        if SITUATION in vocabulary.sorts(relation):
            yield exists(situation, holds(relation, situation))
