"""Laws that hold of every rule."""

from itertools import product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from ccg_rnng.ccg.audit import is_consistent
from ccg_rnng.ccg.category import BACKWARD, FORWARD, Atom, Category, Functor
from ccg_rnng.ccg.features import unify
from ccg_rnng.ccg.rules import Kind, RuleSet
from ccg_rnng.ccg.table import licensed_steps
from ccg_rnng.resources import RULE_SETS
from ccg_rnng.strategies import categories, derivations, lexicons, rule_instances

NAMES = [d + k for d in "><" for k in ("", "B", "Bx", "B2", "Bx2", "B3", "Bx4", "S", "Sx", "T")]
FREE = RuleSet("name = 'free'\n" + "".join(f"[[rules]]\nname = '{n}'\n" for n in NAMES))
BINARY = st.sampled_from([name for name in NAMES if "T" not in name])
OTHER_SLASH = {FORWARD: BACKWARD, BACKWARD: FORWARD}

ground = categories(["NP[a]", "NP[b]", "S[a]", "S[b]"], max_atoms=3)
loose = categories(["S", "S[a]", "S[b]", "S[X]", "NP"], max_atoms=3)
every_set = pytest.mark.parametrize("rules", [*map(RuleSet.load, RULE_SETS), FREE], ids=repr)


def results(name, *children):
    return [step.result for step in FREE.combine(*children) if step.rule.name == name]


def with_atoms(category, atoms):
    """The same slashes over the next atoms of an iterator."""
    if isinstance(category, Atom):
        return next(atoms).with_conj(category.conj)
    result = with_atoms(category.result, atoms)
    return Functor(result, category.slash, with_atoms(category.argument, atoms), category.conj)


@st.composite
def refeatured(draw, category, values=("", "a", "b", "X")):
    features = st.sampled_from(values)
    atoms = [Atom(atom.name, draw(features).split()) for atom in category.atoms]
    return with_atoms(category, iter(atoms))


def balance(category):
    """Van Benthem's count: how often each atom is given, less how often it is taken."""
    if isinstance(category, Atom):
        return {category: 1}
    given, taken = balance(category.result), balance(category.argument)
    counts = {atom: given.get(atom, 0) - taken.get(atom, 0) for atom in given | taken}
    return {atom: count for atom, count in counts.items() if count}


def apply(functor, argument):
    """Application with no unifier, on whichever side the slash says."""
    assert functor.argument is argument
    return functor.result


def mirrored(category):
    if isinstance(category, Atom):
        return category
    slash = OTHER_SLASH[category.slash]
    return Functor(mirrored(category.result), slash, mirrored(category.argument))


@every_set
@given(data=st.data())
def test_every_instance_is_licensed(rules, data):
    rule, parent, children = data.draw(rule_instances(rules))
    named = rules.identify(parent, *children)
    assert named is not None
    assert rules.rules.index(named) <= rules.rules.index(rule)


@every_set
@given(data=st.data())
def test_whatever_combine_gives_identify_accepts(rules, data):
    _, _, children = data.draw(rule_instances(rules, parts=loose))
    children = [data.draw(st.just(child) | refeatured(child)) for child in children]
    assert all(rules.identify(step.result, *children) for step in rules.combine(*children))


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=settings().max_examples // 5)
@given(data=st.data())
def test_each_combinator_is_sound(name, data):
    """The parent, given its arguments, is what the children make of them by application."""
    rule, parent, children = data.draw(rule_instances(FREE, name, ground))
    if rule.kind is Kind.TYPE_RAISING:
        assert apply(parent, parent.argument) is apply(parent.argument, children[0])
        assert (parent.slash == FORWARD) == (parent.argument.slash == BACKWARD) == rule.forward
        return
    assert results(name, *children) == [parent]
    functor, other = children if rule.forward else reversed(children)
    for _ in range(rule.degree):
        slash, given = parent.slash, parent.argument
        assert other.slash == slash
        parent, other = apply(parent, given), apply(other, given)
        if rule.kind is Kind.SUBSTITUTION:
            assert functor.slash == slash
            functor = apply(functor, given)
    assert apply(functor, other) is parent
    assert (functor.slash == FORWARD) == rule.forward
    assert rule.crossed == (rule.degree > 0 and slash != functor.slash)


@given(rule_instances(FREE, parts=ground))
def test_combinators_that_copy_nothing_conserve_atoms(instance):
    rule, parent, children = instance
    assume(rule.kind is not Kind.SUBSTITUTION)
    for child in children:
        parent = parent / child
    assert balance(parent) == {}


@given(BINARY, st.data())
def test_forward_and_backward_mirror_each_other(name, data):
    _, _, children = data.draw(rule_instances(FREE, name, loose))
    left, right = (data.draw(st.just(child) | refeatured(child)) for child in children)
    turned = str.maketrans("<>", "><")
    seen = {(s.rule.name.translate(turned), mirrored(s.result)) for s in FREE.combine(left, right)}
    steps = FREE.combine(mirrored(right), mirrored(left))
    assert seen == {(step.rule.name, step.result) for step in steps}


@given(ground, ground, ground, st.data())
def test_composing_then_applying_is_applying_twice(x, y, z, data):
    """Also where features are variables, or clash so that both ways fail."""
    first, second = (data.draw(st.just(c) | refeatured(c, ("a", "b", "X"))) for c in (x / y, y / z))
    twice = [r for inner in results(">", second, z) for r in results(">", first, inner)]
    composed = [r for both in results(">B", first, second) for r in results(">", both, z)]
    assert len(twice) == len(composed)
    for one, other in zip(twice, composed, strict=True):
        assert FREE.identify(one, other / z, z) and FREE.identify(other, one / z, z)


@given(ground, ground)
def test_modifiers_with_no_features_compose_and_apply_alike(phrase, rest):
    modifier = phrase.without_features() / phrase.without_features()
    assert results(">", modifier, phrase) == [phrase]
    assert results(">B", modifier, phrase / rest) == [phrase / rest]
    assert results(">B", rest / phrase, modifier) == [rest / phrase]
    assert results(">B", modifier, modifier) == [modifier]


@given(ground, ground)
def test_raising_then_applying_is_applying(target, argument):
    bare = target.without_features()
    raised = bare / (bare // argument)
    assert FREE.identify(raised, argument).name == ">T"
    assert results(">", raised, target // argument) == [target]


@given(BINARY, st.data())
def test_near_misses_are_refused(name, data):
    """Change one atom's name or feature anywhere, or turn the functor's slash."""
    _, parent, children = data.draw(rule_instances(FREE, name, ground))
    only = RuleSet(f"name = 'one'\n[[rules]]\nname = '{name}'")
    step = [parent, *children]
    assert only.identify(*step)
    place = data.draw(st.integers(0, 2))
    atoms = list(step[place].atoms)
    at = data.draw(st.integers(0, len(atoms) - 1))
    atoms[at] = data.draw(st.sampled_from([Atom("PP"), Atom(atoms[at].name, ["c"])]))
    assert not only.identify(
        *step[:place], with_atoms(step[place], iter(atoms)), *step[place + 1 :]
    )
    main = 1 if name.startswith(">") else 2
    functor = step[main]
    step[main] = Functor(functor.result, OTHER_SLASH[functor.slash], functor.argument)
    assert not only.identify(*step)


@given(loose, st.data())
def test_unification_commutes_and_absorbs(first, data):
    second = data.draw(refeatured(first))
    both = unify(first, second)
    assert unify(first, first) is first
    assert (both is None) == (unify(second, first) is None)
    assert both is None or unify(both, first) is unify(both, second) is both


@every_set
@settings(max_examples=settings().max_examples // 3)
@given(data=st.data())
def test_generated_derivations_are_consistent(rules, data):
    tree = data.draw(derivations(rules))
    assert is_consistent(tree, rules)
    assert not any(leaf.label.conj for leaf in tree.leaves)


@every_set
@settings(max_examples=settings().max_examples // 10)
@given(data=st.data())
def test_the_table_is_what_trying_everything_finds(rules, data):
    parts = categories(["S", "S[dcl]", "S[X]", "NP", "NP[nb]", "NP[thr]"], max_atoms=2)
    instances = data.draw(st.lists(rule_instances(rules, parts=parts), min_size=3, max_size=3))
    labels = [c for _, parent, children in instances for c in (parent, *children)]
    labels += [data.draw(refeatured(c, ("", "dcl", "X", "nb", "thr"))) for c in labels[:3]]
    assert_table_is_exact(rules, labels)


def test_the_table_of_a_small_english_grammar():
    labels = r"""N NP NP[nb] NP[thr] NP[nb]/N NP\NP NP[conj] conj , S[dcl] S[q] S\S S[dcl]\NP
        S[ng]\NP (S[dcl]\NP)/NP (S\NP)\(S\NP) S/(S\NP) S[X]/(S[X]\NP) S[dcl]/NP"""
    assert_table_is_exact(RuleSet.load(), list(map(Category.parse, labels.split())))


def assert_table_is_exact(rules, labels):
    distinct = list(dict.fromkeys(labels))
    every = [(p, c) for n in (1, 2) for c in product(distinct, repeat=n) for p in distinct]
    expected = [
        (parent, children) for parent, children in every if rules.identify(parent, *children)
    ]
    assert expected
    assert sorted(licensed_steps(rules, labels)) == sorted(expected)


@settings(max_examples=10)
@given(rule_instances("basic"), derivations("basic"), lexicons("nltk"))
def test_strategies_take_a_rule_set_by_name(step, tree, lexicon):
    basic = RuleSet.load("basic")
    assert step.rule in basic and is_consistent(tree, basic) and lexicon.rules.name == "nltk"
