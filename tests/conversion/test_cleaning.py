"""The habits of later treebanks give way to those of the Penn Treebank."""

import pytest


def tagged(tree):
    return " ".join(f"{leaf.word}/{leaf.notes['tag']}" for leaf in tree.leaves)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(NP (ADJP (RB well) (HYPH -) (VBN fed)) (NNS cats))", "well-fed/JJ cats/NNS"),
        ("(NP (NN hit) (HYPH -) (CC and) (HYPH -) (NN run))", "hit-and-run/NN"),
        (
            "(NP (ADJP (AFX pre) (HYPH -) (CC and) (JJ postwar)) (NN art))",
            "pre-/AFX and/CC postwar/JJ art/NN",
        ),
        (
            "(NP (ADJP (NML (NNP San) (NNP Remo)) (HYPH -) (VBN based)) (NNS firms))",
            "San/NNP Remo-based/VBN firms/NNS",
        ),
        ("(NP (NN tea) (HYPH -) (HYPH -) (NN milk))", "tea/NN -/HYPH -/HYPH milk/NN"),
        ("(S (EDITED (NP (PRP I))) (NP-SBJ (PRP we)) (VP (VBD won)))", "we/PRP won/VBD"),
        ("(S (NP-SBJ (PRP We)) (VP (MD RSQUOll) (VP (VB go))))", "We/PRP 'll/MD go/VB"),
        ("(NP (NML (NN oak) (SYM $$) (NN ash)) (NNS logs))", "oak/ash/NN logs/NNS"),
        ("(NP (NN-4 oak) (CC-1 or) (RB-TMP-TMP now) (NN=2 ash))", "oak/NN or/CC now/RB ash/NN"),
        ("(S (NP-SBJ Ada) (VP (VBZ is) (ADJP-PRD calm)))", "Ada/NN is/VBZ calm/JJ"),
    ],
)
def test_words_and_tags(text, expected, convert):
    assert tagged(convert(text)) == expected


@pytest.mark.parametrize(
    ("later", "penn"),
    [
        (
            "(NP (QP (DT some) (IN of)) (DT the) (NNS oars))",
            "(NP (NP (DT some)) (PP (IN of) (NP (DT the) (NNS oars))))",
        ),
        ("(NP (QP (DT a) (JJ few)) (NNS oars))", "(NP (DT a) (JJ few) (NNS oars))"),
        (
            "(NP (NP (NN hope)) (SBAR (IN that) (S (NP-SBJ (PRP it)) (VP (VBZ thaws)))))",
            "(NP (NN hope) (SBAR (IN that) (S (NP-SBJ (PRP it)) (VP (VBZ thaws)))))",
        ),
        (
            "(NP (NP (NN tin)) (CODE -LRB-) (NP (NN Sn)) (CODE -RRB-))",
            "(NP (NP (NN tin)) (PRN (-LRB- -LRB-) (NP (NN Sn)) (-RRB- -RRB-)))",
        ),
        (
            "(S (NP-SBJ (NP (NNP Bo)) (, ,) (NP (DT a) (NN cook))) (, ,) (VP (VBD sang) (. .)))",
            "(S (NP-SBJ (NP (NNP Bo)) (, ,) (NP (DT a) (NN cook)) (, ,)) (VP (VBD sang)) (. .))",
        ),
        (
            "(S (NP-<ANIM>-<AGENT-V1> (PRP we)) (VP (VBP-<V1> row) (NP-OBJ (NNS boats))))",
            "(S (NP-SBJ (PRP we)) (VP (VBP row) (NP (NNS boats))))",
        ),
        (
            "(NP (NP (NNS men)) (SBAR (NP-SBJ (WP who)) (S (VP (VBP row)))))",
            "(NP (NP (NNS men)) (SBAR (WHNP (WP who)) (S (VP (VBP row)))))",
        ),
        ("(HEADING (NP (NNS Methods)))", "(NP (NNS Methods))"),
    ],
)
def test_two_spellings_of_one_analysis(later, penn, convert):
    assert not convert(penn).failure
    assert convert(later) == convert(penn)


def test_straight_quotes_open_and_close(convert):
    tree = convert('(S (NP-SBJ (" ") (NN Luck) (" ")) (VP (VBZ helps)))')
    assert [str(leaf.label) for leaf in tree.leaves[:3]] == ["LRB", "N", "RRB"]
