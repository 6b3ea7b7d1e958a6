"""What the prover must be told of the symbols that the grammar of meanings brings in."""

from collections.abc import Iterator
from itertools import combinations, permutations, product

from ccg_rnng.entailment.arithmetic import arithmetic
from ccg_rnng.entailment.vocabulary import Vocabulary
from ccg_rnng.logic.formulas import (
    ALL,
    EQUALS,
    EVENT,
    INDIVIDUAL,
    SITUATION,
    TRUE,
    Formula,
    Variable,
    both,
    closed,
    equal,
    every,
    exists,
    holds,
    iff,
    implies,
    negation,
)
from ccg_rnng.logic.notation import constant
from ccg_rnng.semantics.english.adjectives import MORE
from ccg_rnng.semantics.english.anaphora import SECOND
from ccg_rnng.semantics.english.first_order import MODALS
from ccg_rnng.semantics.english.modifiers import CONTENT
from ccg_rnng.semantics.english.nouns import IDENTITY, PERSON
from ccg_rnng.semantics.english.verbs import AGENT
from ccg_rnng.semantics.english.words import OPPOSITES, listed, table

_PEOPLE = table("people")
_BELIEFS, _KNOWING = sorted(listed("beliefs")), sorted(listed("knowing"))
_PERSONAL_PRONOUNS = [constant(word) for word in ("i", "you", "he", "she", "we")]
_PERSONAL_PRONOUNS += [f"he{SECOND}", f"she{SECOND}"]
_DELIBERATE = listed("deliberate")


def logical_axioms(vocabulary: Vocabulary) -> Iterator[Formula]:
    for schema in (
        _names,
        _people,
        _agents,
        arithmetic,
        _scales,
        _situations,
        _identity,
        _attitudes,
    ):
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
    """Who can be *someone*, and that a man and a woman are two."""
    nouns = [noun for noun in vocabulary.predicates if noun in _PEOPLE]
    for one, other in combinations(nouns, 2):
        if {_PEOPLE[one], _PEOPLE[other]} == {"he", "she"} and vocabulary.sorts(EQUALS):
            yield from vocabulary.implications(one, other, INDIVIDUAL, is_denied=True)
    if vocabulary.sorts(PERSON):
        arguments = {each for atom in vocabulary.atoms for each in atom.arguments}
        pronouns = [each for each in _PERSONAL_PRONOUNS if each in arguments]
        yield from (holds(PERSON, name) for name in [*vocabulary.people, *pronouns])
        for noun in nouns:
            if noun != PERSON:
                yield from vocabulary.implications(noun, PERSON)


def _agents(vocabulary: Vocabulary) -> Iterator[Formula]:
    """What was destroyed was destroyed by something, and what was bought by someone."""
    event, x = Variable(EVENT), Variable()
    for verb in vocabulary.agentless:
        is_person = holds(PERSON, x) if verb in _DELIBERATE and vocabulary.sorts(PERSON) else TRUE
        yield every(event, holds(verb, event), exists(x, holds(AGENT, event, x), is_person))


def _scales(vocabulary: Vocabulary) -> Iterator[Formula]:
    """The words at one end of a scale are synonyms, and exclude those at the other."""
    mentioned = [name.removeprefix(MORE) for name in vocabulary.predicates]
    scales = [[[word for word in end if word in mentioned] for end in ends] for ends in OPPOSITES]
    scaled = {word for ends in scales for end in ends for word in end}
    scales += [
        [[word], []] for word in mentioned if vocabulary.sorts(MORE + word) and word not in scaled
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
    """What must be may be, so some situation is possible. There is just one future."""
    situation, other = Variable(SITUATION), Variable(SITUATION)
    _, future = MODALS["will"]
    if SITUATION in vocabulary.sorts(future):
        are_both = both(holds(future, situation), holds(future, other))
        yield closed(ALL, [situation, other], implies(are_both, equal(situation, other)))
    for relation in dict.fromkeys(relation for force, relation in MODALS.values() if force == ALL):
        if SITUATION in vocabulary.sorts(relation):
            yield exists(situation, holds(relation, situation))


def _identity(vocabulary: Vocabulary) -> Iterator[Formula]:
    """In any situation, identity is reflexive and symmetric."""
    x, y, situation = Variable(), Variable(), Variable(SITUATION)
    if vocabulary.sorts(IDENTITY):
        are_one = holds(IDENTITY, x, y, situation)
        yield closed(ALL, [x, situation], holds(IDENTITY, x, x, situation))
        yield closed(ALL, [x, y, situation], implies(are_one, holds(IDENTITY, y, x, situation)))


def _attitudes(vocabulary: Vocabulary) -> Iterator[Formula]:
    """Who knows that something is so believes it."""
    event, situation = Variable(EVENT), Variable(SITUATION)
    for one, other in product(_KNOWING + _BELIEFS, _BELIEFS):
        if one != other and vocabulary.sorts(one) and vocabulary.sorts(other):
            has_content = exists(situation, holds(CONTENT, event, situation))
            yield every(event, both(holds(one, event), has_content), holds(other, event))
