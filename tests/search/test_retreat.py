"""Incremental search that goes back and widens, against whole searches of each width."""

from math import inf

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ccg_rnng import Parser
from ccg_rnng.search import batch
from ccg_rnng.search.incremental import IncrementalSearch, Retreat
from ccg_rnng.search.pruning import BeamSettings
from ccg_rnng.state.hypotheses import log_total
from tests.decoding.test_policy import GRAMMAR
from tests.models import untrained
from tests.search.test_beam import Table, enumerated, grammars, measured

NARROW, WIDE = BeamSettings(2, 1), BeamSettings(12, 8)


def search(settings, retreat=None, length=9, **options):
    return IncrementalSearch(Table(GRAMMAR, [[0] * length]), settings, 20, retreat, **options).run()


def beams(search):
    return {at: [each.actions() for each in own] for at, own in search.word_beams.items()}


def test_a_costly_word_is_the_wider_searchs_and_the_earlier_words_stay():
    narrow, wide = search(NARROW), search(WIDE)
    totals = [0, *(log_total(narrow.word_beams[at]) for at in range(9))]
    costs = [totals[at] - totals[at + 1] + narrow.word_beams[at][0].word_score for at in range(9)]
    lost = int(np.argmax(costs))
    found = search(NARROW, Retreat(WIDE, costs[lost] - 1e-6, words=9))
    assert min(found.widened) == lost > 0
    assert [beams(found)[at] for at in range(lost)] == [beams(narrow)[at] for at in range(lost)]
    assert beams(found)[lost] == beams(wide)[lost] != beams(narrow)[lost]
    assert found.before[lost] == wide.before[lost]


def test_it_goes_back_no_further_than_it_may():
    baselines = np.where(np.arange(10) == 6, 1e3, -inf)  # so that only this word is costly
    narrow, found = search(NARROW), search(NARROW, Retreat(WIDE, 99, words=3), baselines=baselines)
    assert 6 in found.widened and len(found.word_beams[6]) > 1
    [kept] = beams(narrow)[3]
    assert {actions[: len(kept)] for actions in beams(found)[6]} == {kept}
    [later] = beams(narrow)[4]
    assert {actions[: len(later)] for actions in beams(found)[6]} != {later}


def test_no_word_is_searched_widely_twice(monkeypatch):
    scored, score = [], Table.action_log_probs
    monkeypatch.setattr(
        Table, "action_log_probs", lambda t, h, p: scored.extend(h) or score(t, h, p)
    )
    assert beams(search(NARROW, Retreat(WIDE, -inf, words=8))) == beams(search(WIDE))
    with_retreats = len(scored)
    scored.clear()
    search(WIDE)
    assert with_retreats - len(scored) < 2 * len(scored)


@given(
    grammars,
    st.lists(st.lists(st.integers(0, 1), min_size=1, max_size=5), min_size=2),
    st.floats(0, 3),
    st.integers(1, 3),
)
def test_sharing_beginnings_changes_no_measure(grammar, sentences, tolerance, words):
    enumerated(grammar, 2)

    def rows(sentences):
        retreat = Retreat(WIDE, tolerance, words)
        return measured(
            grammar, IncrementalSearch(Table(grammar, sentences), NARROW, 5, retreat).run()
        )

    assert rows(sentences) == [rows([own])[0] for own in sentences]


def test_the_stacks_that_it_may_go_back_to_are_not_freed(monkeypatch):
    parser, text = Parser(untrained(beam=3, word_beam=2, margin=1.0)), "The owl hunts the old mice."
    assert any(step.is_widened for step in parser.beam_view(text).sentences[0][2:])
    expected = [row.surprisal for row in parser.surprisal(text)]
    monkeypatch.setattr(batch, "_FEWEST_SCORED_TO_COLLECT", -inf)
    assert [row.surprisal for row in parser.surprisal(text)] == pytest.approx(expected, abs=1e-4)
