"""The symbols of a problem, from which the axioms that bear on it are chosen."""

from collections import ChainMap
from collections.abc import Iterator, Sequence

from ccg_rnng.logic.formulas import (
    ALL,
    Formula,
    Variable,
    closed,
    holds,
    implies,
    negation,
    predications,
    sort_of,
)
from ccg_rnng.semantics.english.context import Mention
from ccg_rnng.semantics.english.grammar import Reading
from ccg_rnng.semantics.english.verbs import AGENT


class Side:
    """The words of the premises, or of the hypothesis, in any of their readings."""

    def __init__(self, readings: Sequence[Reading]) -> None:
        self.uses = list(dict.fromkeys(use for each in readings for use in each.discourse.uses))
        self.compounds = dict(ChainMap(*(each.discourse.compounds for each in readings)))
        self.symbols = {use.symbol for use in self.uses}


class Vocabulary:
    def __init__(self, premises: Sequence[Reading], hypotheses: Sequence[Reading]) -> None:
        readings = [*premises, *hypotheses]
        self.sides = Side(premises), Side(hypotheses)
        self.uses = list(dict.fromkeys(use for side in self.sides for use in side.uses))
        self.names = list(dict.fromkeys(name for each in readings for name in each.discourse.names))
        self.describes_scene = any(each.discourse.describes_scene for each in readings)
        self.agentless = list(dict.fromkeys(v for e in readings for v in e.discourse.agentless))
        self.counts = [formula for each in readings for formula in each.counts]
        self.atoms = predications(
            *(
                formula
                for each in readings
                for formula in (each.formula, *each.assumed, *each.in_view)
            )
        )
        agents = {x for atom in self.atoms if atom.predicate == AGENT for x in atom.arguments}
        mentions = [each.discourse.mentions for each in readings]
        self.people = [
            name
            for name in self.names
            if any(_is_personal(own.get(name), name in agents) for own in mentions)
        ]
        self.predicates: dict[str, dict[str, None]] = {}
        for atom in self.atoms:
            sorts = "".join([sort_of(argument) for argument in atom.arguments])
            self.predicates.setdefault(atom.predicate, {})[sorts] = None

    def sorts(self, *predicates: str) -> list[str]:
        """Those of the arguments with which any of the predicates is found, such as `ex`."""
        found = (sorts for name in predicates for sorts in self.predicates.get(name, ()))
        return list(dict.fromkeys(found))

    def implications(
        self, one: str, other: str, sort: str = "", is_denied: bool = False
    ) -> Iterator[Formula]:
        """That one predicate implies another, or denies it, for whatever arguments they take.

        With a `sort`, the first of those must be of it.
        """
        for sorts in (each for each in self.sorts(one, other) if each.startswith(sort)):
            variables = [Variable(sort) for sort in sorts]
            then = negation(holds(other, *variables)) if is_denied else holds(other, *variables)
            yield closed(ALL, variables, implies(holds(one, *variables), then))


def _is_personal(name: Mention | None, is_agent: bool) -> bool:
    """No list has every name, and one that acts is seldom a place's."""
    kind = name.agreement if name else ""
    return kind in ("he", "she", "person") or (kind == "name" and is_agent)
