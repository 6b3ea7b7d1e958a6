"""From the root down, hand each phrase its category, and build its binary derivation.

`derive(phrase, X)` gives a derivation of X, or of X/G if the phrase has a gap of category G.
"""

from ccg_rnng.ccg.category import BACKWARD, FORWARD, Atom, Category, Functor
from ccg_rnng.conversion.atoms import NP, N, S, clause, predicate
from ccg_rnng.conversion.combinators import (
    Derivation,
    binary,
    is_raisable,
    licensed,
    modifier,
    raised,
    unary,
)
from ccg_rnng.conversion.conjuncts import derive_clusters, derive_coordination
from ccg_rnng.conversion.indices import leaf_notes
from ccg_rnng.conversion.nominals import bare_nominal
from ccg_rnng.conversion.phrase import Phrase, Role, UnconvertibleError
from ccg_rnng.conversion.tables import CLAUSES, FINITE, WH
from ccg_rnng.tree import Tree

_COMMA = Atom(",")
_DETERMINER, _NON_BARE = NP / N, Atom("NP", ["nb"]) / N
_PREPOSITION = (NP // NP) / NP
_POSTMODIFIERS = (NP // NP, N // N)
_WITHIN_COMPOUND = (N // N, (N / N) // (N / N))
_FINITE = (clause("dcl"), predicate("dcl"), predicate("dcl") / NP, predicate("b"))
_QUESTION_WORD = clause("wq") / (clause("q") / NP)


def derive(phrase: Phrase, category: Category) -> Derivation:
    if phrase.word:
        if phrase.tag in FINITE and "INVERTED" not in phrase.tags and _is_adverbial(category):
            raise UnconvertibleError("loose-clause")
        notes = leaf_notes(category, phrase.tag, phrase.has_subject_control)
        return Tree(category, (), phrase.word, notes)
    if not phrase.children:
        raise UnconvertibleError("extraction")
    own = phrase.sought
    if category is not own and _changes_type(phrase, own, category):
        if own in _FINITE and not _is_bare_relative(phrase, own, category):
            raise UnconvertibleError("loose-clause")
        return unary(category, derive(phrase, own))
    if phrase.bound_gap and category is own:
        category = phrase.category
    elif phrase.bound_gap:
        _drop_gaps(phrase)
    if phrase.is_coordination:
        return derive_coordination(phrase, category, derive)
    if len(phrase.children) == 1:
        return derive(phrase.children[0], category)
    if (special := _SPECIAL.get(phrase.label)) and (tree := special(phrase, category)):
        return tree
    return _headed(phrase, category)


def _is_adverbial(category: Category) -> bool:
    """Whether a verb of this category would head a modifier of a clause or a noun phrase."""
    return category.target is S or (category.target is NP and category.arity > 1)


def _is_bare_relative(phrase: Phrase, own: Category, category: Category) -> bool:
    """As in "the day we met", the one place where a whole finite clause is a modifier."""
    return phrase.label == "SBAR" and own is clause("dcl") and category in _POSTMODIFIERS


def _changes_type(phrase: Phrase, own: Category, category: Category) -> bool:
    """Whether the phrase keeps its own category, under a unary rule that gives the one wanted."""
    if phrase.gap:
        return False
    if phrase.label == "N":
        return category is NP
    if phrase.label == "ADJP":  # after a noun, or as a predicate of the whole clause
        is_clausal = category in _POSTMODIFIERS or not phrase.tags.isdisjoint(("PRD", "ADV"))
    elif phrase.label == "VP":
        is_clausal = category.target is not N or category in _POSTMODIFIERS
    elif phrase.label == "SBAR":
        is_clausal = bool(phrase.head and phrase.head.label in CLAUSES)
    else:
        is_clausal = phrase.label in CLAUSES or phrase.label == "RRC"
    return is_clausal and bool(licensed(category, own))


def _drop_gaps(phrase: Phrase) -> None:
    """No rule makes this modifier of a clause with a gap, so the verb goes without the argument."""
    phrase.gap = phrase.bound_gap = None
    phrase.children = [
        child for child in phrase.children if not child.trace or child is phrase.head
    ]
    for child in phrase.children:
        if child.gap:
            _drop_gaps(child)


def _headed(phrase: Phrase, category: Category) -> Derivation:
    head = phrase.head
    assert head
    sisters = _sisters(phrase, head)
    # The head's category is the phrase's, with a slash for each complement.
    for sister, is_right in reversed(sisters):
        if sister.role is Role.COMPLEMENT:
            argument = _argument(sister, phrase, category)
            category = Functor(category, FORWARD if is_right else BACKWARD, argument)
    is_determiner = category is _DETERMINER and "DETERMINER" in head.tags
    tree = derive(head, _NON_BARE if is_determiner else category)
    while sisters:
        sister, is_right = sisters.pop(0)
        if "CLUSTER" in sister.tags:
            cluster = [sister]
            while sisters and cluster[-1].label != "CLUSTERS":
                cluster.append(sisters.pop(0)[0])
            for each in cluster:
                if each.role is Role.COMPLEMENT and isinstance(category, Functor):
                    category = category.result
            tree = binary(category, tree, derive_clusters(cluster, derive), True)
        elif sister.role is Role.COMPLEMENT:
            assert isinstance(category, Functor)
            tree = _take_complement(tree, category, sister, is_right, is_determiner)
            category = category.result
        else:
            tree = _take_other(tree, category, sister, is_right)
    return tree


def _sisters(phrase: Phrase, head: Phrase) -> list[tuple[Phrase, bool]]:
    """The head's sisters in the order that it takes them, and whether each is to its right."""
    children = phrase.children
    at, end = children.index(head), len(children)
    while end > at + 1 and children[end - 1].mark:
        end -= 1
    right = children[at + 1 : end]
    if phrase.gap or phrase.bound_gap:
        right = _with_gap_in_reach(right)
    sisters = [(child, True) for child in right]
    sisters += [(child, False) for child in reversed(children[:at])]
    return sisters + [(child, True) for child in children[end:]]


def _with_gap_in_reach(sisters: list[Phrase]) -> list[Phrase]:
    """A gap is taken last if a complement after it could not be raised to compose past it."""
    for at, gap in enumerate(sisters):
        later = [each for each in sisters[at + 1 :] if each.role is Role.COMPLEMENT]
        if gap.trace and any("SBJ" in each.tags or not is_raisable(each.sought) for each in later):
            return [*sisters[:at], *sisters[at + 1 :], gap]
    return sisters


def _argument(complement: Phrase, parent: Phrase, result: Category) -> Category:
    if "CLEFT" in complement.tags:
        return NP // NP
    if "GERUND" in complement.tags:
        return NP
    # The end of a range, and an abbreviation within a compound, are like what they follow.
    is_abbreviation = parent.label == "PRN" and result in _WITHIN_COMPOUND
    if parent.label == "RANGE" or (is_abbreviation and bare_nominal(complement)):
        return result.argument if isinstance(result, Functor) else result
    if parent.label == "WHPP" and result.target is _QUESTION_WORD.target:
        return _QUESTION_WORD
    return complement.sought


def _take_complement(
    tree: Derivation, functor: Functor, complement: Phrase, is_right: bool, is_determiner: bool
) -> Derivation:
    has_gap = tree.label is not functor and not is_determiner
    if complement.trace:
        if has_gap:
            raise UnconvertibleError("extraction")
        return tree
    result, argument = functor.result, derive(complement, functor.argument)
    if has_gap and not complement.gap:
        argument = unary(raised(functor.argument, result, is_right), argument)
    if gap := tree.label.arguments[-1][1] if has_gap else complement.gap:
        result = result / gap
    if is_determiner:  # AUTO files make the noun the head
        return binary(result, argument, tree, False)
    return binary(result, tree, argument, is_right)


def _take_other(tree: Derivation, head: Category, sister: Phrase, is_right: bool) -> Derivation:
    if sister.role is Role.PUNCTUATION:
        return binary(tree.label, tree, derive(sister, sister.mark_category), is_right)
    if sister.role is Role.ADJUNCT:
        adjunct = derive(sister, modifier(head, tree.label, is_right))
        if sister.gap and tree.label is head:  # otherwise the gap is parasitic
            return _compose_with_modifier(tree, adjunct, sister.gap)
        return binary(tree.label, tree, adjunct, is_right)
    gap = sister.sought if is_right else NP
    if tree.label is not head / gap:
        raise UnconvertibleError("extraction")
    filler = derive(sister, gap)
    return binary(head, tree, filler if is_right else unary(S / (S / NP), filler), is_right)


def _compose_with_modifier(head: Derivation, adjunct: Derivation, gap: Category) -> Derivation:
    """As in "a picture of", which lacks an NP."""
    return binary(NP / gap, unary(NP / (NP // NP), head), adjunct, True)


def _loose_noun_phrase(phrase: Phrase, category: Category) -> Derivation | None:
    """CCGbank's `, NP => adverb` and `NP , => adverb`."""
    labels = [_COMMA if child.mark else NP for child in phrase.children]
    if not licensed(category, *labels):
        return None
    left, right = map(derive, phrase.children, labels)
    is_right = labels[0] is NP
    return binary(category, left if is_right else right, right if is_right else left, is_right)


def _pied_piping(phrase: Phrase, category: Category) -> Derivation | None:
    """In the relatives "in which" and "some of which", the wh-word takes the words before it."""
    first, last = phrase.children[0], phrase.children[-1]
    if len(phrase.children) != 2 or last.label not in WH or first.label in WH:
        return None
    if phrase.label == "WHPP" and category.target is not _QUESTION_WORD.target:
        before = derive(first, _PREPOSITION)
    elif last.label == "WHPP" and len(last.children) == 2:
        preposition, last = last.children
        before = _compose_with_modifier(derive(first, NP), derive(preposition, _PREPOSITION), NP)
    else:
        return None
    return binary(category, derive(last, category // before.label), before, False)


_SPECIAL = {"LOOSE": _loose_noun_phrase, "WHPP": _pied_piping, "WHNP": _pied_piping}
