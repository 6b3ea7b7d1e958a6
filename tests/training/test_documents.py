"""Training with a language model: context, the stored reading, and the proposal model alone."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from ccg_rnng import CcgRnngError, Parser, train
from ccg_rnng.nn.lm import stored
from ccg_rnng.sentence import NO_CONTEXT
from ccg_rnng.settings import Settings
from ccg_rnng.training.data import Data
from ccg_rnng.training.documents import documents_of, sentences_of
from ccg_rnng.tree import failed_tree
from tests.language_models import tilted, tiny_language_model
from tests.models import sample

TREES = sample("ccg")[:30]


def small(folder, trees=TREES, **options):
    sizes = {"language_model": tiny_language_model(), "size": 4, "reader_size": 4}
    return train(trees, TREES[:5], out=folder, epochs=1, precision="fp32", **sizes | options)


@pytest.mark.parametrize(
    ("notes", "sizes"),
    [
        ([{"file": "a", "id": "1"}, {"file": "a", "id": "2"}, {"file": "b", "id": "3"}], [2, 1]),
        ([{"file": "a", "id": each} for each in ("x.1", "y.1", "y.2")], [1, 2]),
        ([{"file": "a", "document": 1}, {"file": "a", "document": 2}, {"document": 2}], [1, 2]),
        ([{}, {}, {}], [1, 1, 1]),
    ],
)
def test_documents_are_told_apart_by_file_by_id_or_as_the_caller_says(notes, sizes):
    trees = [replace(tree, notes=own) for tree, own in zip(TREES, notes, strict=False)]
    assert list(map(len, documents_of(trees))) == sizes


def test_a_tree_that_is_left_out_or_held_out_is_still_context():
    model, broken = tilted(positions=1024).model, failed_tree(["Owls", "owls"], "no-parse")
    trees = [tree.noted(document=1) for tree in (broken, *TREES[:8])]
    data = Data.read(Settings.of(language_model="any"), trees, None, None)
    sentences = sentences_of(model, data.documents)
    assert all(sentences[t.notes["place"]].tokens == t.words for t in data.train + data.dev)
    [text] = model.language_model.decode([list(sentences[2].context.pieces)])
    assert text.startswith(f"Owls owls {TREES[0].words[0]}")
    assert [i for i, each in enumerate(sentences) if each.context == NO_CONTEXT] == [0, 5]


def test_a_stored_reading_in_parts_is_the_reading(tmp_path, monkeypatch):
    monkeypatch.setattr(stored, "POSITIONS_IN_PART", 50)
    model = tilted().model
    sentences, some = sentences_of(model, documents_of(TREES)), np.array([29, 0, 12, 13])
    ours, theirs = (model.numbered(sentences, at).take(some)[0].reading for at in (tmp_path, None))
    assert len([*tmp_path.iterdir()]) > 3
    for column, expected in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(column, expected, rtol=2e-3, atol=1e-3)


def test_a_run_that_stops_while_reading_reads_only_the_rest(tmp_path, monkeypatch):
    monkeypatch.setattr(stored, "POSITIONS_IN_PART", 100)
    read, calls, fatal = stored.read, [], []

    def counted(*arguments):
        calls.append(None)
        if len(calls) in fatal:
            raise KeyboardInterrupt
        return read(*arguments)

    monkeypatch.setattr(stored, "read", counted)
    whole = small(tmp_path / "whole", cache=tmp_path / "cache")
    parts = len(calls)
    small(tmp_path / "again", cache=tmp_path / "cache", seed=2)
    assert len(calls) == parts > 2
    fatal.append(parts + 3)
    with pytest.raises(KeyboardInterrupt):
        small(tmp_path / "stopped")
    folder = small(tmp_path / "stopped", resume=True)
    assert len(calls) == 2 * parts + 1 and not (folder / ".reading").exists()
    assert len({(each / "weights.safetensors").read_bytes() for each in (whole, folder)}) == 1
    assert Parser.load(folder).settings.window == "passage"


def test_training_the_proposal_model_alone_changes_no_joint_probability(tmp_path):
    first, made = small(tmp_path / "first"), sample("ccg")[20:80]
    second = small(tmp_path / "second", made, init=first, proposal_only=True)
    before, after = Parser.load(first), Parser.load(second)
    assert before.action_log_probs(made) == after.action_log_probs(made)
    old, new = (parser.model.network.state_dict() for parser in (before, after))
    changed = {name.split(".")[0] for name in old if not torch.equal(old[name], new[name])}
    assert changed == {"reader", "end"}
    assert "that the initial model lacks" in (second / "left-out.txt").read_text()
    with pytest.raises(CcgRnngError, match="give --init"):
        small(tmp_path / "third", proposal_only=True)
