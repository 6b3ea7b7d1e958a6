import pytest

from ccg_rnng import CcgRnngError, Parser, RuleSet, read_treebank, train
from ccg_rnng.ccg.audit import audit, best_rule_set, is_consistent
from tests.formats.samples import read, written

RULES = RuleSet.load("abc")
OWL = r"(PPs#role=c (NP#role=c#deriv=unary-NP-type-raising (N 梟)) (<NP\PPs>#role=h が))"
FLEW = r"(<PPs\Sm>#role=h (<PPs\Sm>#role=h 飛ん) (<Sm\Sm>#role=a だ))"
OUR_OWL, OUR_FLEW = r"(PPs (NP (N 梟)) (PPs\NP が))", r"(Sm\PPs (Sm\PPs 飛ん) (Sm\Sm だ))"
READINGS = {
    f"(Sm {OWL} {FLEW})": f"(Sm {OUR_OWL} {OUR_FLEW})",
    f"(Sm (PPs#role=c *speaker*) {FLEW})": f"(Sm {OUR_FLEW})",
    f"(Sm (<Sm/Sm>#role=a *LFQ*-1) (Sm#role=h {OWL} {FLEW}))": f"(Sm {OUR_OWL} {OUR_FLEW})",
    rf"(Sm {OWL} (<PPs\Sm> (PP-LGS *pro*) (<PP-LGS\<PPs\Sm>> 撃たれる)))": (
        rf"(Sm {OUR_OWL} (Sm\PPs ((Sm\PPs)\PP-LGS 撃たれる)))"
    ),
    "(NP#deriv=conj (N 梟) (P と) (PU 、) (N 鷹) (P と) (N 鷲) (PU 。))": (
        "(NP (N (N (N 梟) (N[conj] (P と) (N[conj] (PU 、)"
        " (N (N 鷹) (N[conj] (P と) (N 鷲)))))) (PU 。)))"
    ),
    r"(FRAG#deriv=leave (LRB 「) (NP (N 梟)) (RRB 」))": (
        "(FRAG (NP (LRB 「) (NP (NP (N 梟)) (RRB 」))))"
    ),
}
TREEBANK = "".join(f"(TOP {tree} (ID {n}_owls;JP))\n" for n, tree in enumerate(READINGS))


@pytest.mark.parametrize(("theirs", "ours"), READINGS.items())
@pytest.mark.parametrize("frame", ["{}", "( {} (ID a))", "(TOP (COMMENT {{p=1}})\n {}\n (ID a))"])
def test_a_tree_is_read_as_a_derivation(theirs, ours, frame):
    [tree] = read(frame.format(theirs))
    assert str(tree) == ours and is_consistent(tree, RULES)


def test_ids_stay_and_a_tree_with_no_sign_is_read_like_the_rest():
    trees = read(f"(TOP (NP (N 梟) (N *pro*)) (ID first))\n{TREEBANK}")
    assert [tree.notes["id"] for tree in trees[:2]] == ["first", "0_owls;JP"]
    assert best_rule_set(trees) == RULES and trees[0].words == ("梟",)


@pytest.mark.parametrize("format", ["auto", "ptb", "json", "prolog", "candc-xml", "jigg-xml", "ja"])
def test_every_format_keeps_the_derivations(format):
    assert read(written(read(TREEBANK), format)) == read(TREEBANK)


@pytest.mark.parametrize("label", [r"<NP\PPs", r"<NP\>", "<NP|PPs>", "<" * 500 + "N" + ">" * 500])
def test_a_bad_category_is_named_with_its_line(label):
    with pytest.raises(CcgRnngError, match=r":7: .* is not a category of the ABC Treebank"):
        read(f"{TREEBANK}(TOP ({label} が))")


@pytest.mark.parametrize(
    "tree",
    [
        r"(Sm (PPo1 (NP (N 梟)) (<NP\PPo1> を)) (<PPs\Sm> 飛ぶ))",
        r"(Sm (<PPs\Sm> 飛ぶ) (PPs 梟が))",
        r"(<N/N> (<PPs\Sm> 飛ぶ))",
        r"(<PPs\Sm> (<PPs\Sa> 飛ん) (<Sm\Sm> だ))",
    ],
)
def test_the_rules_refuse_a_wrong_step(tree):
    assert len(audit(read(tree), RULES).violations) == 1


def test_a_model_trains_on_it(tmp_path):
    (path := tmp_path / "owls.psd").write_text(TREEBANK, encoding="utf-8")
    small = {"size": 8, "reader_size": 8, "epochs": 1, "device": "cpu"}
    parser = Parser.load(train(train=path, dev=path, grammar="ccg", out=tmp_path / "m", **small))
    assert parser.rules == RULES
    assert is_consistent(parser.parse(next(read_treebank(path)).words).tree, RULES)
