"""Derive a coordination as CCGbank does: from the right, as `X (conj X)`."""

from collections.abc import Callable

from ccg_rnng.ccg.category import Atom, Category, Functor
from ccg_rnng.conversion.atoms import VERB_PHRASE, S, is_predicate
from ccg_rnng.conversion.clusters import pairing
from ccg_rnng.conversion.combinators import Derivation, binary, modifier, unary
from ccg_rnng.conversion.coordination import is_separator
from ccg_rnng.conversion.phrase import Phrase, Role, UnconvertibleError
from ccg_rnng.conversion.tables import CLAUSES

Derive = Callable[[Phrase, Category], Derivation]

_CONJ = Atom("conj")
_ADVERB = VERB_PHRASE // VERB_PHRASE


def derive_coordination(phrase: Phrase, category: Category, derive: Derive) -> Derivation:
    # Clauses of different kinds keep their own categories. Other conjuncts take the first one's.
    are_clauses = category is phrase.category and phrase.label in CLAUSES | {"FRAG"}

    def conjunct(child: Phrase) -> Derivation:
        are_predicates = is_predicate(child.sought) and is_predicate(category)
        keeps_own = are_clauses and child is not phrase.head and not are_predicates
        return derive(child, child.sought if keeps_own else category)

    return _conjoin(phrase.children, conjunct, derive, bool(phrase.gap or phrase.bound_gap))


def _conjoin(
    children: list[Phrase], conjunct: Callable[[Phrase], Derivation], derive: Derive, has_gap: bool
) -> Derivation:
    *rest, last = children
    tree = conjunct(last)
    while rest:
        separators = []
        while is_separator(rest[-1]) and len(rest) > 1:
            separators.append(rest.pop())
        left = conjunct(rest.pop())
        words = [each for each in separators if not each.mark]
        if len(words) > 1 or not separators:
            raise UnconvertibleError("coordination")
        if has_gap and left.label is not tree.label:
            raise UnconvertibleError("extraction")
        for separator in separators:
            if separator is (words or separators)[0]:
                tree = _link(left.label, separator, tree, derive)
            else:
                tree = binary(tree.label, tree, derive(separator, separator.mark_category), False)
        tree = binary(left.label, left, tree, True)
    return tree


def _link(left: Category, separator: Phrase, right: Derivation, derive: Derive) -> Derivation:
    """No rule conjoins unlike categories, so there the conjunction makes a modifier."""
    if left is right.label:
        word = derive(separator, separator.mark_category if separator.mark else _CONJ)
        return binary(left.with_conj(), right, word, False)
    adjunct = modifier(S if left.target.name == "S" else left, left, True)
    return binary(adjunct, derive(separator, adjunct / right.label), right, True)


def derive_clusters(sisters: list[Phrase], derive: Derive) -> Derivation:
    """Conjoin the verb's own cluster, which is `sisters` but the last, with those in the last."""
    *own, remnants = sisters
    wanted = {pairing(each): each.sought for each in own if each.role is Role.COMPLEMENT}
    if remnants.label != "CLUSTERS" or "" in wanted or any(each.gap for each in sisters):
        raise UnconvertibleError("gapping")

    def cluster(phrase: Phrase) -> Derivation:
        return _compose(phrase.children, wanted, derive)

    return _conjoin([Phrase("CLUSTER", own), *remnants.children], cluster, derive, True)


def _compose(items: list[Phrase], wanted: dict[str, Category], derive: Derive) -> Derivation:
    """Raise each complement over the verb that lacks it, and compose them all backwards."""
    verb: Category = VERB_PHRASE
    trees = []
    for item in reversed(items):
        if item.mark:
            trees.append(derive(item, item.mark_category))
        elif argument := wanted.get(pairing(item)):
            trees.append(unary(verb // (verb / argument), derive(item, argument)))
            verb = verb / argument
        elif verb is VERB_PHRASE:
            trees.append(derive(item, _ADVERB))
        else:
            raise UnconvertibleError("gapping")
    tree = trees.pop()
    while trees:
        following = trees.pop()
        if not (tree.label.arity and following.label.arity):  # one of them is a mark
            category = tree.label if tree.label.arity else following.label
        else:
            category = _result(following.label) // tree.label.arguments[-1][1]
        tree = binary(category, tree, following, True)
    return tree


def _result(category: Category) -> Category:
    assert isinstance(category, Functor)
    return category.result
