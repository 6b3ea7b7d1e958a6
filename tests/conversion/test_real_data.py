"""The converter against open treebanks and CCGbank's own inventory."""

from ccg_rnng import read_treebank, to_ccg


def test_masc_converts_to_ccgbanks_categories(real_data):
    listed = (real_data / "categories" / "ccgbank-lexical-categories.txt").read_text().split()
    known = {line[1:-1] for line in listed}
    trees = [to_ccg(tree) for tree in read_treebank(real_data / "masc" / "dev", traces=True)]
    converted = [tree for tree in trees if not tree.failure]
    categories = [str(leaf.label) for tree in converted for leaf in tree.leaves]
    assert len(converted) / len(trees) > 0.92
    assert sum(category in known for category in categories) / len(categories) > 0.993


def test_genia_gets_its_gold_supertags(real_data):
    trees = read_treebank(real_data / "genia" / "dev.ptb", traces=True)
    lines = (real_data / "genia" / "dev.stagged").read_text().replace("[nb]", "").splitlines()
    right = sum(
        str(leaf.label).replace("[nb]", "") == token.rpartition("|")[2]
        for tree, line in zip(trees, lines, strict=True)
        for leaf, token in zip(to_ccg(tree).leaves, line.split(), strict=False)
    )
    assert right / sum(len(line.split()) for line in lines) > 0.92
