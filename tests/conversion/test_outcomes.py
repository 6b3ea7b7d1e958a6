"""There is one result for each sentence: a valid derivation, or its words and a reason."""

import json
from itertools import count, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ccg_rnng import RuleSet, Tree, read_treebank, to_ccg, treebank_to_ccg
from ccg_rnng.resources import DATA

RULES = RuleSet.load("ccgbank")
PLAIN = "( (S (NP-SBJ (NNS Owls)) (VP (VBP hunt))) )\n"
GAPPING = """( (S (S (NP-SBJ=1 (NNP Bo)) (VP (VBD had) (NP=2 (NN tea))))
    (CC and) (S (NP-SBJ=1 (NNP Ada)) (NP=2 (NN milk)))) )\n"""
DAMAGED = "( (S (NP-SBJ (NNS Eels) swim) (VP (VBP bite))) )\n"


def is_valid(tree):
    nodes = (node for node in tree.postorder() if node.children)
    return all(
        RULES.identify(node.label, *(each.label for each in node.children)) for node in nodes
    )


def test_the_command_keeps_order_and_counts_reasons(cli, tmp_path):
    result = cli("convert", "--to-ccg", input=PLAIN + GAPPING + DAMAGED + PLAIN)
    assert result.exit_code == 0
    assert result.stderr.endswith("Converted 2 of 4 sentences. Left flat: gapping 1, damaged 1.\n")
    (tmp_path / "out.auto").write_text(result.stdout)
    trees = list(read_treebank(tmp_path / "out.auto"))
    assert [tree.failure for tree in trees] == [None, "gapping", "damaged", None]
    assert " ".join(trees[1].words) == "Bo had tea and Ada milk"
    assert trees[2].words == ("Eels", "swim", "bite")
    assert trees[0].leaves[1].notes == {"tag": "VBP", "indexed": r"S[dcl]\NP_1"}


def test_the_command_writes_other_formats(cli):
    result = cli("convert", "--to-ccg", "--format", "json", input=PLAIN)
    assert "S[dcl]" in json.dumps(json.loads(result.stdout))


def test_the_command_needs_something_to_do(cli):
    result = cli("convert", input=PLAIN)
    assert result.exit_code == 2 and "--to-ccg" in result.stderr


def test_derivations_are_refused(cli):
    result = cli("convert", DATA / "sample-dev.auto", "--to-ccg")
    assert result.exit_code == 2 and "only Penn trees" in result.stderr and not result.stdout


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("(S (NP (XX Owls)) (VP (XX hunt) (NP (XX mice))))", "tagged XX"),
        ("(S (NP (NNS Owls)) (VP (XX hunt) (NP (NNS mice))))", "tagged XX"),
        ("(S (NP (NOUN Owls)) (VP (VERB hunt)))", "NOUN, VERB"),
        ("(S (NP Owls) (VP hunt))", "VP"),
        ("(s (np (nns owls)) (vp (vbp hunt)))", "nns"),
        ("(IP-MAT (NP-SBJ (NNS Owls)) (VBP hunt))", "IP"),
        ("(S (NP^S (NNS Owls)) (@S (VP^S (VBP hunt)) (. .)))", "NP^S, @S"),
        ("(S (NP (NN Tea)) (VP (COP is) (ADJP (JJ hot))))", "COP"),
    ],
)
def test_other_labels_are_refused_by_name(text, named, cli):
    result = cli("convert", "--to-ccg", input=text)
    assert result.exit_code == 2 and named in result.stderr and not result.stdout


def test_one_unknown_label_costs_only_its_sentence(cli):
    result = cli("convert", "--to-ccg", input=PLAIN + PLAIN.replace("VBP", "VPB") + PLAIN)
    assert result.exit_code == 0
    assert result.stderr.endswith("Left flat: unknown-label 1. Unknown labels: VPB.\n")


@pytest.mark.parametrize("trace", ["(-NONE-A-PASS- *T*-1)", "(-NONE-ABAR- *)", "(NN *T*-1)"])
def test_a_trace_is_never_a_word(trace, convert):
    tree = convert(f"(S (NP-1 (PRP It)) (VP (VBD was) (VP (VBN sold) (NP {trace}))))")
    assert tree.words == ("It", "was", "sold")


@pytest.mark.parametrize(
    "text",
    [
        "(S (NP-SBJ (PRP We)) (VP (VP (VBD sat) (ADVP (RB down))) (VP (VBD ate))))",
        "(S (S (NP-SBJ (PRP We)) (VP (VBD sat))) (S (NP-SBJ (PRP it)) (VP (VBD hailed))))",
        "(NP (NP (NNS boats)) (VP (VBD sank)))",
        "(S (NP-SBJ (PRP We)) (VP (VBD sat)) (SQ (VBD did) (NP-SBJ (PRP it)) (VP (VB hail))))",
    ],
)
def test_no_finite_clause_becomes_a_modifier_for_want_of_an_analysis(text, convert):
    assert convert(text).failure == "loose-clause"


def test_a_treebank_streams():
    endless = (Tree("NP", (Tree("CD", word=str(number)),)) for number in count())
    assert [tree.words for tree in islice(treebank_to_ccg(endless), 2)] == [("0",), ("1",)]


def test_a_sentence_of_only_disfluency_keeps_its_words(convert):
    tree = convert("(S (EDITED (NP (DT the))))")
    assert (tree.failure, tree.words) == ("disfluency", ("the",))


def test_limits():
    word = deep = Tree("NN", word="sand")
    for _ in range(5000):
        deep = Tree("NP", (deep,))
    assert (to_ccg(deep).failure, to_ccg(deep).words) == ("too-deep", ("sand",))
    assert to_ccg(Tree("NP", (word,) * 1001)).failure == "too-long"
    assert is_valid(to_ccg(Tree("NP", (word,) * 1000)))


def phrases(children):
    def phrase(label, below):
        return Tree(label.split("-")[0].split("=")[0], tuple(below), notes={"full_label": label})

    labels = "S S-TPC-1 SQ SINV SBAR SBARQ VP NP NP-SBJ NP-1 NP=1 WHNP-1 NML PP ADJP-PRD QP PRN UCP"
    return st.builds(
        phrase, st.sampled_from(labels.split()), st.lists(children, min_size=1, max_size=5)
    )


TAGS = ["NN", "DT", "JJ", "CD", "$", "POS", "VBD", "VBN", "TO", "IN", "RB", "CC", ",", ":", "-LRB-"]
WORDS = st.builds(lambda tag: Tree(tag, word="w"), st.sampled_from(TAGS))
TRACES = st.builds(
    lambda kind: Tree("NP", (Tree("-NONE-", word=kind),)),
    st.sampled_from(["*", "*T*-1", "*RNR*-1", "0"]),
)


@settings(max_examples=300)
@given(phrases(st.recursive(WORDS | WORDS | TRACES, phrases, max_leaves=8)), WORDS)
def test_any_tree_keeps_its_words_and_gets_no_invalid_step(phrase, last):
    tree = Tree("S", (phrase, last))
    result = to_ccg(tree)
    assert result.words == tuple(word for word in tree.words if word == "w")
    assert result.failure or is_valid(result)
