"""The sentences that are made for the English parser to learn from."""

import random
import re
import sys
from collections import Counter
from pathlib import Path

import pytest

from ccg_rnng import Category, read_treebank
from ccg_rnng.conversion import to_ccg

sys.path.insert(0, str(Path(__file__).parents[1] / "examples/english"))

from generator import informal, made_sentences
from generator.expectations import meets
from generator.grammar import Grammar
from generator.inflection import inflected
from generator.parts import parts_by_slot
from generator.sentences import drafted

TREES = """
(S (NP-SBJ (DT The) (JJ old) (NN ferry)) (VP (VBD carried) (NP (JJ heavy) (NNS crates))
  (PP-DIR (IN to) (NP (NNP Oban))) (PP-TMP (IN in) (NP (CD 1950)))) (. .))
(S (NP-SBJ (NNS Sailors)) (VP (MD can) (VP (VB carry) (NP (DT a) (NN rope))
  (PP-LOC (IN in) (NP (NNP Leith))))) (. .))
(S (NP-SBJ (PRP They)) (VP (VBP think) (SBAR (IN that) (S (NP-SBJ (NNP Morag))
  (VP (VBZ relies) (PP-CLR (IN on) (NP (NNS ropes))))))) (. .))
(S (NP-SBJ (NNS Pilots)) (VP (MD may) (VP (VB want) (S (NP-SBJ (-NONE- *PRO*))
  (VP (TO to) (VP (VB think) (NP (NNS thoughts))))))) (. .))
(S (NP-SBJ-7 (DT The) (NN pier)) (VP (VBD was) (VP (VBN mended) (NP (-NONE- *-7)))) (. .))
(S (NP-SBJ (NNP Morag)) (VP (MD will) (VP (VB rely) (PP-CLR (IN on) (NP (NNS tides))))) (. .))
(S (NP-SBJ (NNS Gulls)) (VP (VBD thought) (SBAR (-NONE- 0) (S (NP-SBJ (DT the) (NN sea))
  (VP (VBD was) (ADJP-PRD (JJ calm)))))) (. .))
(S (NP-SBJ (NNS Boys)) (VP (VBD rowed)) (. .))
(S (NP-SBJ (NNS Girls)) (VP (MD can) (VP (VB row) (NP (NNS skiffs)))) (. .))
"""


@pytest.fixture(scope="module")
def trees(tmp_path_factory):
    path = tmp_path_factory.mktemp("generator") / "trees.ptb"
    path.write_text(TREES * 3)  # a word must be seen three times
    return list(read_treebank(path, traces=True))


@pytest.fixture(scope="module")
def parts(trees):
    return parts_by_slot(trees, random.Random(0))


def derived(filled):
    draft = drafted(filled, Grammar({}).tags)
    return draft, to_ccg(draft.penn)


def test_a_clause_is_inverted_around_each_gap(parts):
    plain = {
        (slot, re.sub(r"\([^ ()]+ |\)|/\S+?(?=[ )]|$)", "", part))
        for slot, own in parts.items()
        for part in own
    }
    assert {
        ("object_gap", "did the old ferry carry _ to Oban in 1950"),
        ("time_gap", "did the old ferry carry heavy crates to Oban _"),
        ("fronted_preposition", "on <$body> will Morag rely _"),
        ("stranded_gap", "do <quiz_subject_pl> think that Morag relies on _"),
        ("reason_gap", "was the pier mended *-2 _"),
        ("negative", "wo n't Morag rely on tides"),
        ("real_inner_gap", "~carry _ in Leith"),
        ("optional_real", "~row"),
    } <= plain


def test_every_frame_gives_its_key_words_their_categories(parts):
    grammar = Grammar(parts)
    slot_of = {id(frames): slot for slot, frames in grammar.slots.items()}
    used = set()

    class Recording(random.Random):
        def choice(self, options):
            chosen = super().choice(options)
            used.add((slot_of.get(id(options)), chosen))
            return chosen

    chance, tried, passed = Recording(0), Counter(), Counter()
    for _ in range(6000):
        used.clear()
        draft = drafted(grammar.fill("<sentence>", chance), grammar.tags)
        tried.update(used)
        if not draft.faults(to_ccg(draft.penn)):
            passed.update(used)
    frames = {(slot, each) for slot in grammar.slots for each in grammar.slots[slot] if "{" in each}
    assert len(frames & passed.keys()) > 0.97 * len(frames)
    assert not [frame for frame, n in tried.items() if n >= 3 and passed[frame] < n / 2]


def test_a_word_with_another_category_is_a_fault():
    draft, derivation = derived("(S (NP-SBJ we) (VP {VP/NP}~row/VBD))")
    assert draft.faults(derivation) == [r"S[dcl]\NP for VP/NP"]


@pytest.mark.parametrize(
    ("category", "demand", "is_met"),
    [
        (r"(S[ng]\NP)/NP", "VP/NP", True),
        (r"(S[ng]\NP)/NP", "DCL/NP", False),
        (r"(S[ng]\NP)/NP", "VP", False),
        (r"(S[ng]\NP)/NP", "DCL|ING...", True),
        (r"(S\NP)\(S\NP)", "VP...", False),
        ("NP[nb]/N", "NP/N", True),
    ],
)
def test_demands(category, demand, is_met):
    assert meets(Category.parse(category), demand) is is_met


def test_sentences_are_distinct_repeatable_and_not_held_out(trees):
    made = made_sentences(trees, 300, seed=3)
    texts = [" ".join(tree.words) for tree in made]
    assert len(set(texts)) == 300 and not re.search("[<>{}~^$_*]", "".join(texts))
    assert made[:30] == made_sentences(trees, 30, seed=3) != made_sentences(trees, 30, seed=4)
    first = next(text for text in texts if text[0].isupper() and text.endswith("."))
    again = made_sentences(trees, 30, seed=3, held_out={first})
    assert first not in [" ".join(tree.words) for tree in again]


def test_a_treebank_without_the_parts_is_refused(trees):
    with pytest.raises(ValueError, match="nothing that can fill"):
        made_sentences(trees[4:5], 100)


def test_an_informal_copy_keeps_the_analysis():
    _, tree = derived("(S ^ (NP-SBJ a ~owl/sg) (VP ~see/VBD (NP Oban/NNP)) .)")
    _, typed = derived("(S (NP-SBJ a ~owl/sg) (VP ~see/VBD (NP oban/NNP)))")
    assert informal(tree) == typed == informal(typed)
    assert informal(tree, lower_case=False).words == ("An", "owl", "saw", "Oban")
    assert informal(tree, stopless=False).words == ("an", "owl", "saw", "oban", ".")


@pytest.mark.parametrize(
    "forms",
    [
        "carry carries carried carried carrying",
        "stop stops stopped stopped stopping",
        "visit visits visited visited visiting",
        "agree agrees agreed agreed agreeing",
        "die dies died died dying",
        "fix fixes fixed fixed fixing",
        "write writes wrote written writing",
    ],
)
def test_verb_forms(forms):
    tags = ("VB", "VBZ", "VBD", "VBN", "VBG")
    assert [inflected(forms.split()[0], tag)[1] for tag in tags] == forms.split()
