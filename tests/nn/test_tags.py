import pytest
import torch

from ccg_rnng.nn.frozen.tagger import FrozenTagger
from ccg_rnng.nn.storage import load_model
from ccg_rnng.settings import Settings
from ccg_rnng.tree import Tree
from ccg_rnng.vocab.tags import learn_tags, tag_of

SETTINGS = Settings.of(grammar="cfg", model="discriminative", tagging=1.0)


def tree_with(tags):
    return Tree("S", tuple(Tree(tag, (), "word") for tag in tags.split()))


def test_indices_function_tags_and_phrase_labels_are_not_learnt_as_tags():
    tree = tree_with("DT NNP CC-1 RB-TMP-TMP RB=2 VBG-SBJ-3 -LRB- PRP$ SBAR")
    assert learn_tags([tree], SETTINGS) == ["-LRB-", "CC", "DT", "NNP", "PRP$", "RB", "VBG"]
    assert tag_of(tree.leaves[3], SETTINGS) == "RB"


@pytest.mark.parametrize("tags", ["D-N N-A N-LOC", "NN-TL NP PP$", "名詞-一般", "INTJ NOUN"])
def test_other_tag_sets_keep_their_hyphens_and_names(tags):
    assert learn_tags([tree_with(tags)], SETTINGS) == tags.split()


@torch.no_grad()
def test_english_gives_no_stray_tag_whatever_the_context():
    model = load_model("english")
    torch.manual_seed(0)
    contexts = torch.randn(20_000, model.network.tagger.hidden.in_features)
    best, _ = FrozenTagger(model.network, [])(contexts)
    given = {model.tags[tag] for tag in best}
    assert len(given) > 30
    assert not given & {"CC-1", "CC-2", "NN-4", "RB-TMP", "RB-TMP-TMP", "RB=2", "NML", "SBAR"}
