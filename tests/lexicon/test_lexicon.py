import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.sem.logic import Expression

from ccg_rnng.ccg.category import Category
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats import read_treebank
from ccg_rnng.lexicon.lexicon import Lexicon
from ccg_rnng.resources import DATA
from ccg_rnng.strategies import lexicons

TEXT = r"""
:- S, NP   # a sentence comes first
TV :: (S\NP)/NP {\y x.LEMMA(x,y)}
Zoë => NP {zoe}
Hunts --> TV
eats=>TV {\y x.eat(x,y)}
gives => TV/NP
and => (X\.,X)/.,X
"""


def entries(lexicon):
    return {word: [str(entry) for entry in found] for word, found in lexicon.items()}


def test_families_meanings_and_variables():
    assert entries(Lexicon.parse(TEXT)) == {
        "Zoë": ["NP {zoe}"],
        "Hunts": [r"(S\NP)/NP {\y x.hunts(x,y)}"],
        "eats": [r"(S\NP)/NP {\y x.eat(x,y)}"],
        "gives": [r"((S\NP)/NP)/NP"],
        "and": [r"(X\⋆X)/⋆X"],
    }


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace(" =>", "\t=>\u00a0").strip(),
        unicodedata.normalize("NFD", TEXT),
    ],
)
def test_a_file_as_editors_save_it(tmp_path, saved):
    (tmp_path / "words.lex").write_bytes(saved.encode())
    assert Lexicon.load(tmp_path / "words.lex") == Lexicon.parse(TEXT)


def test_a_declared_letter_is_an_atom_and_any_other_a_variable():
    lexicon = Lexicon.parse(":- X, A\na => X/X\nx => X\nb => A\nany => X/Y\nsame => Z/Z")
    derived = [bool(lexicon.derive(text)) for text in ("a x", "a b", "any b", "same x")]
    assert derived == [True, False, True, True]
    assert not lexicon.derive("a b", start="A")
    assert Lexicon.parse(str(lexicon)) == lexicon


@pytest.mark.parametrize(
    ("line", "column", "cause"),
    [
        ("owl NP", 5, "expected '=>'"),
        ("owl =>", 7, "expected a category"),
        ("=> NP", 1, "expected a word"),
        ("owl => S/Np", 10, "Np is neither a primitive nor a family.*did you mean NP"),
        ("and => conj", 8, "primitives go on the ':-' line"),
        ("owl => (S/NP", 13, "ends too soon"),
        ("owl => S//NP", 10, "unexpected '/'"),
        ("owl => NP {owl", 11, "expected a meaning"),
        (r"owl => NP {\x.owl(x))}", 21, r"unexpected '\)'"),
        ("owl => NP {}", 12, "ends too soon"),
        (":- s", 4, "s and S are both S"),
    ],
)
def test_a_mistake_is_given_its_line_and_column(tmp_path, line, column, cause):
    text = f":- S, NP\nTV :: S/NP\n{line}\n"
    with pytest.raises(CcgRnngError, match=f"line 3, column {column}: .*{cause}"):
        Lexicon.parse(text)
    (tmp_path / "words.lex").write_text(text)
    with pytest.raises(CcgRnngError, match=f"words.lex:3:{column}: "):
        Lexicon.load(tmp_path / "words.lex")


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("owl => TV[pl]", "the features of TV[pl]"),
        ("A/B :: NP", "'A/B'"),
        (":- N_sg, (N", "'(N'"),
        ("owl => NP {owl} | S {hoot}", "'| S {hoot}'"),
    ],
)
def test_what_nltk_passes_over_in_silence_gets_a_note(caplog, line, note):
    Lexicon.parse(f":- S, NP\nTV :: S/NP\n{line}\nKim => NP")
    assert f"lexicon line 3: passed over {note}" in caplog.text


def test_a_variable_outside_its_binder_gets_a_note(caplog):
    Lexicon.parse(r"old => N/N {\P x.old(x) & P(x)}")
    [note] = caplog.messages
    assert "lexicon line 1: a binder reaches only the next term, which leaves P, x free" in note


def test_a_start_may_be_a_family():
    lexicon = Lexicon.parse(TEXT)
    assert lexicon.derive("gives Zoë", start="TV") and lexicon.derive("gives", start="TV/NP")


def test_a_meaning_may_be_an_nltk_expression():
    lexicon = Lexicon({"owl": (Category.parse("N"), Expression.fromstring(r"\x.owl(x)"))})
    assert entries(lexicon) == {"owl": [r"N {\x.owl(x)}"]}


def test_in_python_a_meaning_may_stand_in_braces():
    lexicon = Lexicon({"Kim": "NP {kim}", "left": r"S\NP"})
    assert lexicon["Kim"] == [(Category.parse("NP"), "kim")]
    assert "meaning" in lexicon.derive("Kim left", templates="english")[0].leaves[1].notes
    with pytest.raises(TypeError, match="one sentence"):
        lexicon.derive([["Kim", "left"]])


@given(lexicons(words=st.text("a#:-=>\\ {}", min_size=1, max_size=4)))
def test_a_lexicon_reads_back(lexicon):
    assert Lexicon.parse(str(lexicon)) == lexicon


def test_a_lexicon_read_off_a_treebank_derives_it():
    trees = list(read_treebank(DATA / "sample-dev.auto"))
    lexicon = Lexicon.from_treebank(trees)
    assert Lexicon.parse(str(lexicon)) == lexicon and lexicon.rules.name == "ccgbank"
    for tree in sorted(trees, key=lambda tree: len(tree.words))[:8]:
        assert tree in lexicon.derive(tree.words)
    assert 0 < len(Lexicon.from_treebank(trees, min_count=3)) < len(lexicon)


def test_a_treebanks_lexicon_makes_only_phrases_like_its_own():
    plain = Lexicon({"Kim": "NP", "saw": r"(S\NP)/NP", "the": "NP/N", "owl": "N"}, rules="basic")
    applied, composed = plain.derive("Kim saw the owl")
    lexicon = Lexicon.from_treebank([applied])
    assert list(lexicon.derive("Kim saw the owl", "basic")) == [applied]
    assert "no such phrase" in lexicon.derive("saw the", "basic").explain()
    assert Lexicon(lexicon).derive("Kim saw the owl", "basic").count == 2
    assert Lexicon.from_treebank([composed]).derive("Kim saw the owl", "basic").count == 2
