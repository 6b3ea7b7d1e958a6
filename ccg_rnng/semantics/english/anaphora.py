"""Binding pronouns and definite descriptions, as in Dynamic Predicate Logic.

An indefinite can be referred to from the rest of a conjunction, and from the consequent of a
conditional (Groenendijk and Stokhof 1991). Where it is, its quantifier is moved out to cover both:
that makes the donkey of *every farmer who owns a donkey feeds it* universal.
"""

from collections.abc import Iterator, Sequence

from ccg_rnng.logic.formulas import (
    ALL,
    AND,
    EXISTS,
    IMPLIES,
    TRUE,
    Connective,
    Entity,
    Formula,
    Predication,
    Quantified,
    Variable,
    abstraction,
    applied,
    both,
    closed,
    equal,
    every,
    free_variables,
    holds,
    implies,
    parts,
    rebuilt,
    substituted,
)
from ccg_rnng.logic.notation import constant
from ccg_rnng.semantics.english.context import Discourse, Mention
from ccg_rnng.semantics.english.counting import AT_LEAST, PROPORTIONS, SEVERAL
from ccg_rnng.semantics.english.nouns import AMONG

_COUNTS = (AT_LEAST, SEVERAL, *PROPORTIONS)
# For each pronoun, the kinds of antecedent that agree with it, from the likeliest down.
_AGREEMENT: dict[str, list[tuple[str, ...]]] = {
    "he": [("he", "person", "name", "")],
    "she": [("she", "person", "name", "")],
    "it": [("",), ("it", "name")],
    "they": [("they",), ("person",)],
}
_PERSONAL = ("he", "she")
SECOND = "_2"
"""It ends the constant of the second pronoun in *he admires him*."""
_HANDED_ON = "_handed_on"


def handed_on(pronoun: str, position: int, discourse: Discourse) -> Formula:
    """Once it is resolved, that the pronoun's constant is what it would stand for here."""
    discourse.pronouns[variable := Variable()] = Mention(position, pronoun)
    return holds(_HANDED_ON, variable)


class Anaphora:
    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse
        self._names = discourse.names
        self._antecedents: dict[Variable, Entity] = {}
        self._used: list[Entity] = []
        self._properties: dict[Variable, Formula] = {}
        """All that was said of each plural or indefinite."""
        self._bound: dict[Variable, Entity] = {}
        self._last: dict[str, Entity] = {}
        """What each pronoun last stood for."""
        self._outside: int | None = None
        """How many accessible variables lie outside all the operators that we are under."""

    def resolved(self, formula: Formula, accessible: Sequence[Variable] = ()) -> Formula:
        self._discourse.budget.spend()
        if self._outside is not None or _is_open(formula):
            return self._resolved(formula, accessible)
        self._outside = len(accessible)
        formula = self._resolved(formula, accessible)
        self._outside = None
        return formula

    def again(self, part: Formula) -> Formula:
        """A part of what has been resolved, whose pronouns stand for what they did there."""
        return self.resolved(substituted(part, self._bound))

    def _resolved(self, formula: Formula, accessible: Sequence[Variable]) -> Formula:
        match formula:
            case Connective(sign, operands) if sign == AND:
                resolved, crossing = self._in_sequence(operands, accessible)
                return closed(EXISTS, crossing, both(*resolved))
            case Connective(sign, operands) if sign == IMPLIES:
                resolved, crossing = self._in_sequence(operands, accessible)
                return closed(ALL, crossing, implies(*resolved))
            case Quantified(sign, variable, body):
                if sign == EXISTS and (earlier := self._described_before(variable, accessible)):
                    self._antecedents[variable] = earlier
                    self._used.append(earlier)
                    return self.resolved(substituted(body, {variable: earlier}), accessible)
                formula = rebuilt(
                    formula, lambda body: self.resolved(body, [*accessible, variable])
                )
                if sign == EXISTS and isinstance(formula, Quantified):
                    self._properties[variable] = formula.body
                return formula
            case Predication(predicate, (Variable() as pronoun,)) if predicate == _HANDED_ON:
                return self._handed_on(self._discourse.pronouns[pronoun], accessible)
            case Predication(predicate, (one, group)) if predicate == AMONG:
                return self._among(self._argument(one, accessible), group, accessible)
            case Predication(predicate, (*numbers, Quantified() as restrictor, scope)) if (
                predicate in PROPORTIONS
            ):
                return holds(predicate, *numbers, *self._proportion(restrictor, scope, accessible))
            case Predication(predicate, arguments):
                return holds(predicate, *[self._argument(each, accessible) for each in arguments])
        return rebuilt(formula, lambda part: self.resolved(part, accessible))

    def _in_sequence(
        self, operands: Sequence[Formula], accessible: Sequence[Variable]
    ) -> tuple[list[Formula], list[Variable]]:
        """The operands, less the quantifiers of the variables that one takes from an earlier."""
        resolved: list[Formula] = []
        introduced: list[Variable] = []
        crossing: set[Entity] = set()
        plurals: dict[Variable, Formula] = {}
        for operand in operands:
            first = len(self._used)
            operand = self.resolved(operand, [*accessible, *introduced, *plurals])
            used = self._used[first:]
            for x, fits in plurals.items():
                if x in used:
                    operand, used = every(x, fits, operand), [*used, *free_variables(fits)]
            crossing.update(each for each in used if each in introduced)
            resolved.append(operand)
            introduced += _exported(operand)
            plurals |= {
                x: fits
                for x, fits in _counted(operand)
                if x in self._discourse.mentions and self._discourse.mentions[x].agreement == "they"
            }
            self._properties |= plurals
        moved = [each for each in dict.fromkeys(introduced) if each in crossing]
        return [_unquantified(each, moved) for each in resolved] if moved else resolved, moved

    def _proportion(
        self,
        restrictor: Quantified,
        scope: Entity | Formula,
        accessible: Sequence[Variable],
    ) -> tuple[Formula, Formula]:
        """*Most farmers who own a donkey feed it*: most own one that they feed."""
        x = restrictor.variable
        (noun, verb), crossing = self._in_sequence(
            [restrictor.body, applied(scope, x)], [*accessible, x]
        )
        verb = closed(EXISTS, crossing, both(noun, verb)) if crossing else verb
        return abstraction(x, closed(EXISTS, crossing, noun)), abstraction(x, verb)

    def _among(
        self, one: Entity | Formula, group: Entity | Formula, accessible: Sequence[Variable]
    ) -> Formula:
        """*One of them*, after *two owls sang*, is an owl that sang."""
        first, group = len(self._used), self._argument(group, accessible)
        if not isinstance(group, Variable) or group not in self._properties:
            return holds(AMONG, one, group)
        fits = substituted(self._properties[group], {group: one})
        self._used[first:] = free_variables(fits)
        return fits

    def _argument(
        self, argument: Entity | Formula, accessible: Sequence[Variable]
    ) -> Entity | Formula:
        if isinstance(argument, Formula):
            return self.resolved(argument, accessible)
        if isinstance(argument, str) or argument not in self._discourse.pronouns:
            return argument
        pronoun = self._discourse.pronouns[argument]
        self._used.append(self._antecedent(pronoun, accessible))
        self._last[pronoun.agreement] = self._bound[argument] = self._used[-1]
        return self._used[-1]

    def _handed_on(self, pronoun: Mention, accessible: Sequence[Variable]) -> Formula:
        kind = pronoun.agreement
        if kind in self._discourse.unbound:  # the constant is in use
            return TRUE
        entity = self._last.get(kind)
        if entity is None or entity not in (*self._names, *accessible):
            entity = self._antecedent(pronoun, accessible)
        self._used.append(entity)
        return TRUE if entity == constant(kind) else equal(constant(kind), entity)

    def _known(self, entity: Entity | None) -> Entity | None:
        return self._antecedents.get(entity, entity) if isinstance(entity, Variable) else entity

    def _antecedent(self, pronoun: Mention, accessible: Sequence[Variable]) -> Entity:
        """The one that is possible, or else a constant."""
        discourse, kind = self._discourse, pronoun.agreement
        arguments = [
            self._antecedent(discourse.pronouns[each], accessible)
            if isinstance(each, Variable) and each in discourse.pronouns
            else self._known(each)
            for each in (pronoun.subject, *pronoun.objects)
        ]
        excluded = [] if pronoun.is_possessive else arguments
        found = self._candidates(pronoun, accessible, excluded)
        match arguments[:1] if arguments[0] in found else found:
            case [str(name)] if discourse.mentions[name].agreement != "name" or (
                kind == "it" or discourse.mentions[name].may_be_person
            ):  # who has been "he" is not "she" afterwards
                discourse.mentions[name] = discourse.mentions[name]._replace(agreement=kind)
                return name
            case [Variable() as variable]:
                return variable
        discourse.unbound |= {kind} & {*_PERSONAL, "it"}
        return constant(kind) + SECOND * (kind in _AGREEMENT and constant(kind) in excluded)

    def _candidates(
        self, pronoun: Mention, accessible: Sequence[Variable], excluded: Sequence[Entity | None]
    ) -> list[Entity]:
        """Those under the same quantifier, condition or negation come before the rest of a text."""
        earlier = self._earlier(pronoun, [*self._names, *accessible], excluded)
        local = accessible[self._outside :] if self._outside is not None else ()

        def is_possible(entity: Entity, each: Mention) -> bool:
            if pronoun.agreement in _PERSONAL and not each.agreement:  # "every owl loves his tree"
                return each.may_be_person and entity in local and each.end < pronoun.position
            return pronoun.agreement != "they" or isinstance(entity, Variable)

        for kinds in _AGREEMENT.get(pronoun.agreement, ()):
            found = [x for x, m in earlier.items() if m.agreement in kinds and is_possible(x, m)]
            if found:
                return [entity for entity in found if entity in local] or found
        return []

    def _described_before(
        self, variable: Variable, accessible: Sequence[Variable]
    ) -> Entity | None:
        """*The owl*, after *an old owl*."""
        definite = self._discourse.mentions.get(variable)
        if not definite or not definite.is_definite or not definite.lemmas:
            return None
        found = [
            entity
            for entity, each in self._earlier(
                definite, accessible, [self._known(definite.subject)]
            ).items()
            if each.lemmas >= definite.lemmas
            and (each.agreement, each.noun) == (definite.agreement, definite.noun)
        ]
        return found[0] if len(found) == 1 else None

    def _earlier(
        self, anaphor: Mention, entities: Sequence[Entity], excluded: Sequence[Entity | None]
    ) -> dict[Entity, Mention]:
        mentions = self._discourse.mentions
        # A clause that is both asserted and related to another is there twice. The nearer counts.
        found = {
            entity if isinstance(entity, str) else mentions[entity].position: entity
            for entity in entities
            if entity in mentions
            and mentions[entity].position < anaphor.position
            and entity not in excluded
        }
        return {entity: mentions[entity] for entity in found.values()}


def _is_open(formula: Formula) -> bool:
    """Whether what it introduces can be referred to afterwards."""
    return not isinstance(formula, Predication) and formula.sign in (AND, EXISTS)


def _exported(formula: Formula) -> list[Variable]:
    if not _is_open(formula):
        return []
    own = [formula.variable] if isinstance(formula, Quantified) else []
    return own + [variable for part in parts(formula) for variable in _exported(part)]


def _counted(formula: Formula) -> Iterator[tuple[Variable, Formula]]:
    """Who *they* may be after *two owls sang*: all the owls that sang (Evans 1980)."""
    match formula:
        case Predication(predicate, (*_, Quantified("\\", x, _))) if predicate in _COUNTS:
            yield x, both(*[applied(each, x) for each in parts(formula)])
        case Quantified(sign, x, Connective(inner, (restrictor, _))) if (sign, inner) == (
            ALL,
            IMPLIES,
        ):
            yield x, restrictor
        case _ if _is_open(formula):
            for part in parts(formula):
                yield from _counted(part)


def _unquantified(formula: Formula, variables: Sequence[Variable]) -> Formula:
    if not _is_open(formula):
        return formula
    if isinstance(formula, Quantified) and formula.variable in variables:
        return _unquantified(formula.body, variables)
    return rebuilt(formula, lambda part: _unquantified(part, variables))
