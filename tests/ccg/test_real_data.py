"""The bundled rule sets against real treebanks and inventories."""

import random
from itertools import islice

import pytest

from ccg_rnng.ccg.audit import audit, best_rule_set, is_consistent
from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.rules import RuleSet, combine, identify
from ccg_rnng.formats import read_treebank
from ccg_rnng.tree import Tree

TREEBANKS = [
    "sick/candc.pl.gz",
    "sick/easyccg.pl.gz",
    "geometry/geo-dev.auto",
    *(f"ccgweb/{language}.parse.tags" for language in ("en", "de", "it", "nl")),
]
# The Parallel Meaning Bank writes lx for type raising too.
OUR_NAMES = {"fa": ">", "ba": "<", "fc": ">B", "fxc": ">Bx", "bxc": "<Bx", "gbxc": "<Bx2"}
OUR_NAMES |= {"tr": ">T <T", "lx": "lex >T <T"}


@pytest.fixture(scope="module")
def inventory(real_data):
    def rows(name):
        lines = (real_data / "categories" / f"{name}.txt").read_text("utf-8").splitlines()
        return [list(map(Category.parse, line.split())) for line in lines]

    return rows


@pytest.fixture(scope="module", params=TREEBANKS)
def trees(real_data, request):
    return list(islice(read_treebank(real_data / request.param), 1000))


def share(outcomes):
    outcomes = list(map(bool, outcomes))
    return sum(outcomes) / len(outcomes)


def corrupted(tree, labels, chance):
    """The tree with one inner node's category replaced by another of `labels`."""
    target = chance.choice([node for node in tree.postorder() if node.children])
    other = chance.choice([label for label in labels if label is not target.label])
    return tree.fold(
        lambda node, below: Tree(other if node is target else node.label, tuple(below), node.word)
    )


def test_every_lexical_category_round_trips(real_data):
    for line in (real_data / "categories/ccgbank-lexical-categories.txt").read_text().split():
        assert f"({Category.parse(line)})" == line


def test_inventories(inventory):
    japanese = RuleSet.load("japanese")
    assert share(identify(p, *c) for *c, p in inventory("english-rule-instances")) >= 0.99
    assert all(japanese.identify(*row) for row in inventory("japanese-rule-instances"))
    assert share(combine(*pair) for pair in inventory("ccgbank-sibling-pairs")) >= 0.98
    assert share(identify(p, *c) for *c, p in inventory("ccgbank-type-changes")) >= 0.6


def test_treebanks_are_accepted(trees):
    found = audit(trees)
    assert len(found.violations) <= 0.005 * found.nodes
    assert best_rule_set(trees).name == "ccgbank"


def test_rules_are_those_that_the_file_names(trees):
    for node in (node for tree in trees for node in tree.postorder() if "rule" in node.notes):
        ours = identify(node.label, *(child.label for child in node.children))
        theirs = node.notes["rule"]
        assert ours is None or ours.name in OUR_NAMES.get(theirs, theirs).split()


def test_one_wrong_category_is_noticed(trees):
    labels = sorted({node.label for tree in trees for node in tree.postorder()})
    chance, rules = random.Random(0), RuleSet.load()
    wrong = [corrupted(tree, labels, chance) for tree in trees if tree.children]
    assert share(not is_consistent(tree, rules) for tree in wrong) >= 0.95


def test_the_abc_treebank(real_data):
    if not (real_data / "abc").is_dir():
        pytest.skip("no sample of the ABC Treebank")
    trees, rules = list(read_treebank(real_data / "abc")), RuleSet.load("abc")
    found, chance = audit(trees, rules), random.Random(0)
    assert len(found.violations) <= 0.005 * found.nodes
    labels = sorted({node.label for tree in trees for node in tree.postorder()})
    wrong = [corrupted(tree, labels, chance) for tree in trees if tree.children]
    assert share(not is_consistent(tree, rules) for tree in wrong) >= 0.95


@pytest.mark.parametrize(
    ("file", "name"),
    [("gum-ccg/dev.auto.gz", "gum-ccg"), ("categories/japanese-derivation.txt", "japanese")],
)
def test_other_dialects(real_data, file, name):
    trees = list(read_treebank(real_data / file))
    found = audit(trees, RuleSet.load(name))
    assert found.better_fit() is None
    assert len(found.violations) <= 0.001 * found.nodes
