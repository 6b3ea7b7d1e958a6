"""The real GPT-2, where it is on disk or can be downloaded."""

import pytest

from ccg_rnng.parser.gold import score_trees
from tests.nn.lm.test_reading import Plain


@pytest.fixture(scope="module")
def parser(bundled):
    return bundled("english-gpt2")


def test_lm_surprisal_is_gpt2s_own(parser):
    words = ["Mr.", "Lee's", "owls", "didn't", "hunt,", "unsurprisingly."]
    plain, texts = Plain(parser), [" ".join(words[:i]) for i in range(len(words) + 1)]
    found = [row.lm_surprisal for row in parser.surprisal(texts[-1], beam=10)[:-1]]
    assert found == pytest.approx(list(map(plain.word_bits, texts, texts[1:])), abs=1e-3)


def test_a_verb_that_disagrees_is_surprising(parser):
    good, bad = parser.surprisal_all(f"The letters on the desk {verb}" for verb in ("are", "is"))
    assert bad[5].surprisal > good[5].surprisal + 2


def test_the_joint_search_rescues_a_garden_path(parser):
    parse = parser.parse("When the girl left the room became very quiet.")
    assert str(parse.tree.leaves[3].label) == r"S[dcl]\NP"
    [scored] = score_trees(parser.model, [parse.tree])
    assert parse.word_log_prob == pytest.approx(scored.words.sum(), abs=1e-2)
    assert parse.log_prob == pytest.approx(scored.words.sum() + scored.actions.sum(), abs=1e-2)


def test_it_parses_a_reduced_relative(parser):
    tree = parser.parse("The horse raced past the barn fell.").tree
    assert [str(tree.leaves[i].label) for i in (2, 6)] == [r"S[pss]\NP", r"S[dcl]\NP"]


def test_by_default_it_remembers_the_sentence_before(parser):
    text = "Ida bought a theodolite. She cleaned the theodolite."
    remembered, afresh = (parser.surprisal(text, window=w)[-2] for w in (None, "sentence"))
    assert remembered.surprisal < afresh.surprisal - 8
