from collections import defaultdict

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from ccg_rnng import RuleSet, check_actions, read_treebank
from ccg_rnng.constraints.action_set import SHIFT_ID
from ccg_rnng.constraints.automaton import START
from ccg_rnng.constraints.grammar import Grammar
from ccg_rnng.constraints.lengths import HORIZON, at_least, plus, repeated
from ccg_rnng.state.hypotheses import Subtree, Transitions
from ccg_rnng.state.traces import trace
from ccg_rnng.transitions import NT, Strategy, oracle, replay
from tests.constraints.toys import all_sequences, blind_grammars, is_table, table_grammars
from tests.models import STRATEGIES, sample


def traced(sequences, automaton):
    starts = np.zeros(len(sequences), np.int64)
    return trace(sequences, automaton, starts, np.zeros(HORIZON, np.int64))


def stacks_along(sequence, automaton):
    """The stack before each action, and after the last."""
    transitions, word = Transitions([automaton]), Subtree(automaton.symbols.word)
    stacks = [transitions.begin()]
    for action in sequence:
        stacks.append(transitions.take(stacks[-1], action, 0.0, word))
    return stacks


def masks_along(sequence, automaton):
    """Before each action, knowing how many words remain."""
    length = sequence.count(SHIFT_ID)
    return [
        automaton.legal_within(stack.state, length - stack.position, length - stack.position)
        for stack in stacks_along(sequence, automaton)[:-1]
    ]


THREE_ITEMS = Grammar(
    [*"AB"],
    Strategy(1.0),
    RuleSet.load(),
    2,
    1,
    9,
    [0],
    False,
    [0, 1],
    [[0, 0, 1], [0, 1, 1], [1, 1, 1]],
    [],
)


@settings(max_examples=5 * settings().max_examples)
@example(THREE_ITEMS, 4)
@given(table_grammars() | blind_grammars(), st.integers(1, 4))
def test_an_action_is_legal_exactly_when_enumeration_can_finish_it(grammar, length):
    sequences, automaton = all_sequences(grammar, length), grammar.automaton(is_table(grammar))
    assume(len(sequences) < 3000)
    if not sequences:
        at_start = automaton.legal_within(START, length, length)
        assert not automaton.masks[at_start].any()
        return
    following = defaultdict(set)
    for sequence in sequences:
        for i, action in enumerate(sequence):
            following[sequence[:i]].add(action)

    traces = traced(sequences, automaton)
    assert traces.complete.all()
    prefixes = [sequence[:i] for sequence in sequences for i in range(len(sequence))]
    masks = [mask for sequence in sequences for mask in masks_along(sequence, automaton)]
    for prefix, mask in dict(zip(prefixes, masks, strict=True)).items():
        assert set(np.flatnonzero(automaton.masks[mask])) == following[prefix]


@given(table_grammars() | blind_grammars(), st.randoms(use_true_random=False))
def test_whatever_the_training_mask_allows_can_be_finished(grammar, random):
    """With the test above, the mask allows a prefix exactly when it has a completion."""
    automaton, actions = grammar.automaton(is_table(grammar)), []
    assume(automaton.masks[automaton.legal(START)].any())
    while not actions or str(grammar.actions.actions[actions[-1]]) != "FINISH":
        place = stacks_along(actions, automaton)[-1].state
        # Wander for a while, then head for the nearest end.
        windows = [HORIZON] if len(actions) < 8 else range(100)
        masks = (automaton.legal_within(place, 0, most) for most in windows)
        options = next(filter(len, (np.flatnonzero(automaton.masks[mask]) for mask in masks)))
        actions.append(int(random.choice(options.tolist())))
    sequence = [grammar.actions.actions[action] for action in actions]
    tree = replay(sequence, "w" * actions.count(SHIFT_ID), grammar.lexical)
    assert oracle(tree, grammar.strategy, grammar.lexical) == sequence
    assert not is_table(grammar) or grammar.is_consistent(tree)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_lengths_are_exact_up_to_the_limit(strategy):
    """A -> A B and B -> C C have only trees of an odd number of words."""
    steps, rules = [[0, 0, 1], [1, 2, 2]], RuleSet.load("basic")
    grammar = Grammar(
        [*"ABC"], Strategy.parse(strategy), rules, 2, 1, 9, [0], False, [0, 2], steps, []
    )
    automaton, lengths = grammar.automaton(True), np.arange(HORIZON)
    masks = [automaton.legal_within(START, length, length) for length in range(HORIZON)]
    assert (automaton.masks[masks].any(1) == lengths % 2).all()


@given(*[st.integers(-(1 << 12), 1 << 12)] * 2)
def test_sums_of_lengths_equal_sums_of_sets(first, second):
    def counts(lengths):
        return {n for n in range(40) if lengths >> n & 1}

    sums = {a + b for a in counts(first) for b in counts(second)}
    assert counts(plus(first, second)) == {n for n in sums if n < 40}
    assert repeated(0b1100) == 1 | at_least(2)


def assert_gold_is_legal(trees, strategy, rules):
    grammar = Grammar.learn(trees, Strategy.parse(strategy), rules)
    oracles = [oracle(tree, grammar.strategy, grammar.lexical) for tree in trees]
    for tree, actions in zip(trees, oracles, strict=True):
        rebuilt = replay(actions, tree.words, grammar.lexical).postorder()
        for node, again in zip(tree.postorder(), rebuilt, strict=True):
            assert (node.word, len(node.children)) == (again.word, len(again.children))
            assert node.label == again.label or (node.is_leaf and not rules)

    automaton = grammar.automaton(consistent=bool(rules))
    sequences = [[grammar.actions.ids[a] for a in actions] for actions in oracles]
    traces = traced(sequences, automaton)
    assert traces.complete.all()
    # Search prunes by the words that remain, and must not prune gold either.
    masks = [mask for sequence in sequences for mask in masks_along(sequence, automaton)]
    assert automaton.masks[masks, traces.actions.values].all()


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("grammar", ["ccg", "cfg"])
def test_the_samples_gold_actions_are_legal(grammar, strategy):
    assert_gold_is_legal(sample(grammar), strategy, RuleSet.load() if grammar == "ccg" else None)


@pytest.fixture(scope="module", params=["gum-ccg/train.auto.gz", "gum-cfg/train.ptb.gz"])
def gum(request, real_data):
    rules = RuleSet.load("gum-ccg") if "auto" in request.param else None
    return list(read_treebank(real_data / request.param)), rules


@pytest.mark.parametrize("strategy", STRATEGIES[:4])
def test_all_of_gums_gold_actions_are_legal(gum, strategy):
    assert_gold_is_legal(gum[0], strategy, gum[1])


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_prefix_of_a_derivation_is_accepted(strategy):
    for tree in sample("ccg")[::110]:
        actions = oracle(tree, Strategy.parse(strategy), True)
        assert check_actions(actions, strategy).status == "complete"
        for end in range(0, len(actions), 4):
            assert check_actions(actions[:end], strategy).status == "prefix"


@pytest.mark.parametrize(
    ("actions", "strategy", "index"),
    [
        (r"NT(S;0) NT(NP;0) SHIFT REDUCE NT(S/NP;0)", "top-down", 4),
        (r"SHIFT NT(NP;1) REDUCE SHIFT NT(NP;1) REDUCE NT(S;2)", "bottom-up", 6),
        (r"NT(NP;0)", "left-corner", 0),
        (r"NT(NP;0) SHIFT SHIFT", "top-down", 2),
        (r"NT(NP;0) SHIFT REDUCE FINISH SHIFT", "top-down", 4),
        (r"FINISH", "top-down", 0),
    ],
)
def test_the_first_hopeless_action_is_named(actions, strategy, index):
    verdict = check_actions(actions.split(), strategy, "basic")
    assert not verdict
    assert (verdict.index, str(verdict.action)) == (index, actions.split()[index])


def test_a_given_set_of_categories_can_leave_no_completion():
    actions = ["NT(S;0)", "NT(NP;0)"]
    assert check_actions(actions, categories=["S", "NP", r"S\NP"], rules="basic")
    assert str(check_actions(actions, categories=["S", "NP"], rules="basic").action) == str(
        NT("NP")
    )
