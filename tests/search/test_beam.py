"""Search against enumeration, with a look-up table in the network's place."""

import zlib
from dataclasses import replace
from itertools import product
from math import log

import numpy as np
import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from ccg_rnng.arrays import starts_of
from ccg_rnng.constraints.action_set import FINISH_ID, FIRST_NT, REDUCE_ID, SHIFT_ID
from ccg_rnng.constraints.grammar import Grammar
from ccg_rnng.search import batch
from ccg_rnng.search.batch import beam_search
from ccg_rnng.search.guide import PartialAnnotation
from ccg_rnng.search.incremental import IncrementalSearch
from ccg_rnng.search.pruning import BeamSettings
from ccg_rnng.search.scorer import IMPOSSIBLE
from ccg_rnng.state.hypotheses import Subtree
from ccg_rnng.state.traces import trace
from ccg_rnng.surprisal.measures import RuleNumbers, measure
from ccg_rnng.transitions import Strategy, replay
from tests.constraints.toys import all_sequences, blind_grammars, is_table, table_grammars

grammars = table_grammars() | blind_grammars()
UNBOUNDED = BeamSettings(10**6, 10**6)


def looked_up(history, mask):
    """Arbitrary but fixed log-probabilities: of each action, and of the next word."""
    values = np.random.default_rng(zlib.crc32(bytes(history))).normal(size=len(mask) + 1)
    logits = np.where(mask, values[1:], -np.inf)
    return logits - np.logaddexp.reduce(logits, initial=-1e9), -abs(values[0])


class Table:
    """Each position has its own leaf, as it would if words' vectors depended on their context."""

    most_at_once = 3

    def __init__(self, grammar, sentences, generative=True):
        self.lengths = np.array([len(words) for words in sentences])
        self.starts, self._given = starts_of(self.lengths + 1), (grammar, sentences)
        self.word_ids = np.array([word for words in sentences for word in (*words, 0)])
        self.automata, self.generative = [grammar.automaton(is_table(grammar))], generative
        self.leaves = [Subtree(self.automata[0].symbols.word) for _ in self.word_ids]

    def take(self, sentences):
        grammar, given = self._given
        return Table(grammar, [given[i] for i in sentences], self.generative)

    def action_log_probs(self, hypotheses, positions):
        masks = self.automata[0].masks
        rows = [looked_up(h.actions(), masks[h.legal])[0] for h in hypotheses]
        return np.maximum(rows, IMPOSSIBLE)

    def word_log_probs(self, hypotheses, positions):
        usual = np.array([looked_up(h.actions(), [True])[1] for h in hypotheses])
        return usual * (1 + self.word_ids[positions])

    def keep_only(self, hypotheses):
        pass


class Prefixes(dict):
    """The score of each beginning of a tree, and the action, if any, that is `forced` after it."""

    def __init__(self):
        self[()], self.forced = 0.0, {}

    def settled(self, prefix):
        while (action := self.forced.get(prefix)) not in (None, SHIFT_ID, FINISH_ID):
            prefix = (*prefix, action)
        return prefix


def prefix_scores(grammar, length, generative=True):
    sequences, automaton = all_sequences(grammar, length), grammar.automaton(is_table(grammar))
    if not 0 < len(sequences) < 300:
        reject()
    traces = trace(sequences, automaton, np.zeros(len(sequences), int), np.zeros(9, int))
    masks, scores = iter(automaton.masks[traces.masks]), Prefixes()
    for sequence in sequences:
        for i, action in enumerate(sequence):
            actions, word = looked_up(sequence[:i], mask := next(masks))
            step = actions[action] + word * (generative and action == SHIFT_ID)
            scores[sequence[: i + 1]] = scores[sequence[:i]] + step
            if mask.sum() == 1:
                scores.forced[sequence[:i]] = action
    return scores


def enumerated(grammar, length, generative=True):
    scores = prefix_scores(grammar, length, generative)
    return {sequence: score for sequence, score in scores.items() if FINISH_ID in sequence}


def searched(grammar, lengths, settings, generative=True, guide=None):
    found = beam_search(Table(grammar, [[0] * n for n in lengths], generative), settings, guide)
    return [{end.actions(): end.score for end in finished} for finished in found]


@given(grammars, st.integers(1, 4), st.sampled_from([np.inf, 1000.0]), st.booleans())
def test_an_unbounded_beam_is_enumeration(grammar, length, margin, generative):
    expected = enumerated(grammar, length, generative)
    [found] = searched(grammar, [length], replace(UNBOUNDED, margin=margin), generative)
    assert found == pytest.approx(expected)
    assert next(iter(found)) == max(expected, key=expected.get)


settings = st.builds(
    BeamSettings,
    *[st.integers(1, 3)] * 2,
    st.sampled_from([1e-20, 0.01, 2.0, np.inf]),
    st.sampled_from([0.0, 0.02]),
    st.sampled_from([1, np.inf]),
    st.sampled_from([0.0, 1.0, np.inf]),
)


@given(grammars, st.integers(1, 4), settings, st.booleans())
def test_a_finite_beam_always_finishes_within_the_total(grammar, length, settings, generative):
    expected = enumerated(grammar, length, generative)
    [found] = searched(grammar, [length], settings, generative)
    assert found
    assert found == pytest.approx({sequence: expected[sequence] for sequence in found})
    totals = [np.logaddexp.reduce(list(scores.values())) for scores in (found, expected)]
    assert totals[0] <= totals[1] + 1e-9


@given(grammars, st.lists(st.integers(1, 7), min_size=2, max_size=3), settings)
def test_a_batch_changes_no_result(grammar, lengths, settings):
    alone = [searched(grammar, [length], settings)[0] for length in lengths]
    assert searched(grammar, lengths, settings) == alone


def plain_beam_search(scores, settings, generative=True):
    """One sentence, in lists, with no margin."""

    def best(prefixes, count):
        return sorted(prefixes, key=scores.get, reverse=True)[:count]

    def threshold():
        return scores[pool[-1]] if len(pool) == settings.word_beam else -np.inf

    pool, unscored = [()], (FINISH_ID,) if generative else (FINISH_ID, SHIFT_ID)
    if counts_actions := settings.fast_track or settings.max_actions < np.inf:
        unscored = ()
    while not any(FINISH_ID in prefix for prefix in pool):
        going, pool, arrived, waited = pool, [], 0, 0
        while True:
            going = going if counts_actions else [scores.settled(prefix) for prefix in going]
            free = [(*p, scores.forced[p]) for p in going if scores.forced.get(p) in unscored]
            going = [p for p in going if scores.forced.get(p) not in unscored]
            arrived += sum(scores[p] > threshold() for p in free)
            pool = best(pool + free, settings.word_beam)
            if not (going := [p for p in going if scores[p] > threshold()]):
                break
            moves = [p for p in scores if p and p[:-1] in going]
            # Search sees an action's score before its word's.
            moves = [p for p in moves if before_word(scores, p, generative) >= threshold()]
            ends = [p for p in moves if p[-1] in (SHIFT_ID, FINISH_ID)]
            others = [p for p in moves if p not in ends]
            if settings.fast_track:
                fast = best(ends, max(round(settings.fast_track * settings.beam), 1))
                kept = best(moves, settings.beam) + fast
                ends, others = ([p for p in part if p in kept] for part in (ends, others))
            arrived, waited = arrived + sum(scores[p] > threshold() for p in ends), waited + 1
            pool = best(pool + ends, settings.word_beam)
            going = best([p for p in others if scores[p] > threshold()], settings.beam)
            is_full = settings.fast_track and arrived >= settings.beam
            if is_full or (arrived and waited > settings.max_actions):
                break
    return {prefix: scores[prefix] for prefix in pool}


def before_word(scores, prefix, generative):
    pays = generative and prefix[-1] == SHIFT_ID
    return scores[prefix] - pays * looked_up(prefix[:-1], [True])[1]


@given(grammars, st.integers(2, 4), settings, st.booleans())
def test_a_finite_beam_keeps_what_the_plain_search_keeps(grammar, length, settings, generative):
    settings = replace(settings, margin=np.inf, recombination_margin=np.inf)
    expected = plain_beam_search(prefix_scores(grammar, length, generative), settings, generative)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batch, "_FEWEST_TO_TRIM", 0)
        assert searched(grammar, [length], settings, generative) == [pytest.approx(expected)]


@pytest.mark.parametrize("rule", [{"fast_track": 0.02}, {"fast_track": 0.7}, {"max_actions": 1}])
def test_the_fast_track_and_the_limit_on_actions_prune_as_stated(rule):
    changed = 0
    for theta, beam_size, word_beam in product([None, 0.0, 1.0], [2, 3], [2, 6]):
        grammar = Grammar(["A"], Strategy(theta), None, 3, 1, 20, [0], True, [0], [], [])
        scores, usual = prefix_scores(grammar, 3), BeamSettings(beam_size, word_beam)
        expected = plain_beam_search(scores, replace(usual, **rule))
        assert searched(grammar, [3], replace(usual, **rule)) == [pytest.approx(expected)]
        changed += expected != plain_beam_search(scores, usual)
    assert changed


def signature(grammar, sequence):
    """The stack after these actions, with each subtree as only its label, unary chain and end."""
    stack, position = [], 0
    for action in sequence:
        position += action == SHIFT_ID
        if action != REDUCE_ID:
            stack.append(action if action >= FIRST_NT else (None, 0, position))
            continue
        at = max(i for i, entry in enumerate(stack) if isinstance(entry, int))
        label, n = grammar.actions.openings[stack.pop(at)]
        children = stack[at - n :]
        stack[at - n :] = [(label, children[0][1] + 1 if len(children) == 1 else 0, position)]
    return tuple(stack)


@given(grammars, st.integers(2, 5), st.sampled_from([0.0, 1.0]))
def test_recombination_drops_exactly_the_dominated_prefixes(grammar, length, margin):
    scores = prefix_scores(grammar, length)
    # The plain way: a word at a time, and within it a step at a time.
    ended, shifted = [], [()]
    while shifted:
        best, level, shifted = {}, [scores.settled(p) for p in shifted], []
        while level:
            moves = [p for p in scores if p and p[:-1] in level]
            ended += [p for p in moves if p[-1] == FINISH_ID]
            shifted += [p for p in moves if p[-1] == SHIFT_ID]
            moves = [scores.settled(p) for p in moves if p[-1] not in (SHIFT_ID, FINISH_ID)]
            for p in moves:
                best[signature(grammar, p)] = max(
                    best.get(signature(grammar, p), -np.inf), scores[p]
                )
            level = [p for p in moves if scores[p] >= best[signature(grammar, p)] - margin]
    [found] = searched(grammar, [length], replace(UNBOUNDED, recombination_margin=margin))
    assert found == pytest.approx({sequence: scores[sequence] for sequence in ended})


@given(grammars, st.integers(2, 4), st.data())
def test_given_spans_and_labels_select_exactly_the_trees_that_have_them(grammar, length, data):
    start = data.draw(st.integers(0, length - 2))
    span = start, data.draw(st.integers(start + 2, length))
    labels = {start: grammar.lexical_labels[0]} if grammar.lexical else {}

    def fits(sequence):
        actions = [grammar.actions.actions[action] for action in sequence]
        tree = replay(actions, "w" * length, grammar.lexical)
        labelled = all(tree.leaves[i].label == grammar.labels[x] for i, x in labels.items())
        return labelled and span in {(first, end) for _, first, end in tree.spans()}

    expected = set(filter(fits, enumerated(grammar, length)))
    guide = PartialAnnotation(grammar.actions, [span], labels)
    assert (
        set(searched(grammar, [length], UNBOUNDED, data.draw(st.booleans()), guide)[0]) == expected
    )


def measured(grammar, search):
    unfinished = np.flatnonzero([end not in search.word_beams for end in search.ends])
    no_rules = RuleNumbers(replace(grammar, rules=None))
    return measure(search, no_rules, unfinished, np.full(len(unfinished), -np.inf))


@given(grammars, st.integers(1, 3))
def test_unbounded_surprisals_add_up_to_the_sentences_probability(grammar, length):
    trees = enumerated(grammar, length)
    total = np.logaddexp.reduce(list(trees.values()))
    search = IncrementalSearch(Table(grammar, [[0] * length]), UNBOUNDED, length).run()
    [rows] = measured(grammar, search)
    assert sum(row.surprisal for row in rows) == pytest.approx(-total / log(2))
    assert {row.status for row in rows} == {"ok"}
    weights = np.exp(np.array(list(trees.values())) - total)
    since_last_word = [sequence[::-1].index(SHIFT_ID) for sequence in trees]
    assert rows[-1].actions == pytest.approx(weights @ since_last_word)
    assert rows[-1].entropy == pytest.approx(-weights @ np.log2(weights), abs=1e-9)


@given(grammars, st.integers(1, 3))
def test_lexical_is_the_words_mean_cost_and_syntactic_the_change_of_belief(grammar, length):
    scores = prefix_scores(grammar, length)
    search = IncrementalSearch(Table(grammar, [[0] * length]), UNBOUNDED, length).run()
    [rows] = measured(grammar, search)
    before = 0.0
    for position, row in enumerate(rows[:-1]):
        paths = [analysis.actions() for analysis in search.word_beams[position]]
        assert set(paths) >= {
            p for p in scores if p[-1:] == (SHIFT_ID,) and p.count(SHIFT_ID) == position + 1
        }
        word = np.array([looked_up(path[:-1], [True])[1] for path in paths])
        joint = np.array([analysis.score for analysis in search.word_beams[position]])
        after = np.logaddexp.reduce(joint)
        log_p, log_q = joint - word - before, joint - after
        assert row.lexical == pytest.approx(np.exp(log_q) @ -word / log(2))
        assert row.syntactic == pytest.approx(np.exp(log_q) @ (log_q - log_p) / log(2), abs=1e-9)
        before = after
    assert rows[-1].lexical == 0


@given(
    grammars, st.lists(st.lists(st.integers(0, 1), min_size=1, max_size=5), min_size=2), settings
)
def test_sharing_beginnings_changes_no_measure(grammar, sentences, settings):
    enumerated(grammar, 2)

    def search(sentences):
        return IncrementalSearch(Table(grammar, sentences), settings, 5).run()

    alone = [measured(grammar, search([words]))[0] for words in sentences]
    assert measured(grammar, search(sentences)) == alone
    twice = search([sentences[0]] * 2)
    assert twice.prefixes.first_unshared[1] == twice.ends[1]
