import subprocess
import sys

import pytest

from ccg_rnng.morphology import lemma_of, lemmatize, tag_of
from ccg_rnng.tree import Tree
from tests.formats.samples import leaf

LEMMAS = {
    "VBG": "swinging:swing singeing:singe staying:stay dying:die putting:put building:build",
    "VBD": "left:leave saw:see found:find lay:lie felt:feel fixed:fix read:read 'd:have was:be",
    "VBN": "born:bear gone:go preferred:prefer wound:wind co-written:co-write been:be",
    "VBZ": "leaves:leave lives:live means:mean crosses:cross has:have does:do ai:be",
    "VBP": "saw:saw found:found lay:lay lower:lower are:be ’re:be 've:have wan:want",
    "MD": "could:could 'd:would wo:will ca:can 'll:will",
    "NNS": "leaves:leaf lives:life Mice:mouse things:thing species:species people:person "
    "crises:crisis cookies:cookie sheep:sheep well-wishers:well-wisher 1990s:1990s",
    "NN": "saw:saw building:building lens:lens news:news",
    "NNP": "Jones:jones Reading:reading Banks:banks",
    "NNPS": "Swedes:swede Jones:jones Netherlands:netherlands",
    "JJR": "bigger:big better:good worse:bad happier:happy more:more fewer:fewer",
    "JJS": "eldest:old nicest:nice most:most least:least",
    "RBR": "better:well sooner:soon",
    "JJ": "left:left tired:tired",
    "RB": "n’t:not",
    "POS": "'s:'s",
}
NEW_WORDS = {
    "NNS": "wugs:wug blickets:blicket frobberies:frobbery lunchboxes:lunchbox",
    "VBD": "vlogged:vlog glorped:glorp quazzified:quazzify frobnicated:frobnicate",
    "VBG": "vlogging:vlog snarfing:snarf gamerizing:gamerize",
    "JJR": "glitchier:glitchy",
}


@pytest.mark.parametrize(("tag", "pairs"), [*LEMMAS.items(), *NEW_WORDS.items()])
def test_a_lemma_follows_the_part_of_speech(tag, pairs):
    expected = dict(pair.split(":") for pair in pairs.split())
    assert {word: lemmatize(word, tag) for word in expected} == expected


@pytest.mark.parametrize(
    ("word", "category", "tag", "lemma"),
    [
        ("saw", r"(S[dcl]\NP)/NP", "VBD", "see"),
        ("saw", r"(S[b]\NP)/NP", "VB", "saw"),
        ("saw", "N", "NN", "saw"),
        ("leaves", r"S\NP", "VBZ", "leave"),
        ("leaves", "N", "NNS", "leaf"),
        ("geese", "N", "NNS", "goose"),
        ("bus", "N", "NN", "bus"),
        ("made", r"((S[dcl]\NP)/(S[b]\NP))/NP", "VBD", "make"),
        ("said", r"S[dcl]\S[dcl]", "VBD", "say"),
        ("might", r"(S[dcl]\NP)/(S[b]\NP)", "MD", "might"),
        ("wiser", r"S[adj]\NP", "JJR", "wise"),
        ("during", r"((S[X]\NP)\(S[X]\NP))/NP", "IN", "during"),
        ("Banks", "N", "NNP", "banks"),
    ],
)
@pytest.mark.parametrize("notes", [{}, {"tag": "XX", "lemma": "XX"}, {"tag": "POS"}])
def test_without_a_tag_the_category_decides(word, category, tag, lemma, notes):
    untagged = leaf(category, word, **notes)
    assert (tag_of(untagged), lemma_of(untagged)) == (tag, lemma)


@pytest.mark.parametrize(
    ("word", "tag", "category", "lemma"),
    [
        ("’s", "VBZ", r"(S[dcl]\NP)/(S[pt]\NP)", "have"),
        ("'s", "VBZ", r"(S[q]/(S[pt]\NP))/NP", "have"),
        ("'s", "VBZ", r"(S[dcl]\NP)/(S[pss]\NP)", "be"),
        ("'s", "POS", r"(NP/N)\NP", "'s"),
        ("'d", "MD", r"(S[dcl]\NP)/(S[pt]\NP)", "have"),
        ("leaves", "NNS", r"S[dcl]\NP", "leave"),
    ],
)
def test_the_category_settles_what_the_tag_does_not(word, tag, category, lemma):
    assert lemma_of(leaf(category, word, tag=tag)) == lemma


def test_a_capital_at_the_start_need_not_mean_a_name():
    assert lemma_of(leaf("N", "Owls", tag="NNPS"), is_first=True) == "owl"
    assert lemma_of(leaf("N", "Owls"), is_first=True) == "owl"
    assert lemma_of(leaf("N", "Jones"), is_first=True) == "jones"


def test_a_given_lemma_stands_and_a_constituency_tree_has_its_tag_as_label():
    assert lemma_of(leaf("N", "Mäuse", lemma="Maus")) == "Maus"
    assert lemma_of(Tree("VBD", word="flew")) == "fly"


def test_only_the_table_is_loaded():
    code = "import sys, ccg_rnng.morphology as m; m.lemmatize('owls', 'NNS'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "ccg_rnng.morphology" in modules
    assert not {"lemminflect", "spacy", "torch"} & set(modules)
