import json
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
import torch
from safetensors.torch import load_file, save_file
from torch import nn

from ccg_rnng import CcgRnngError, Parser, train
from ccg_rnng.nn.adapters import AdaptedLinear
from ccg_rnng.nn.storage import load_model
from tests.models import sample
from tests.nn.test_pretrained import save_tiny_encoder
from tests.nn.test_storage import edit

TREES = sample("ccg", "dev")
OPTIONS = {
    "size": 8,
    "adapter_rank": 2,
    "reader_layers": 2,
    "frozen_layers": 1,
    "batch_size": 8,
    "encoder_learning_rate": 0.05,
}
SENTENCE = "the cat chased the dog ."


def adapted(folder, source, **options):
    return train(TREES, TREES, out=folder, encoder=str(source), **OPTIONS | options)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return save_tiny_encoder(tmp_path_factory.mktemp("encoder"), layers=3)


@pytest.fixture(scope="module")
def folder(source, tmp_path_factory):
    return adapted(tmp_path_factory.mktemp("model"), source, epochs=2, patience=0)


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-4), (torch.bfloat16, 0.03)])
def test_the_quick_layer_has_the_plain_ones_values_and_gradients(dtype, tolerance):
    torch.manual_seed(0)
    quick = AdaptedLinear(nn.Linear(6, 10).requires_grad_(False), rank=3)
    nn.init.normal_(quick.adapter.up)
    plain, rows, slope = deepcopy(quick), torch.randn(3, 7, 6).requires_grad_(), torch.randn(10)
    quick.prepare_for_training(dtype)
    merged = rows @ plain.merged_weight().T + plain.bias
    wanted = (
        merged,
        *torch.autograd.grad(merged.mul(slope).sum(), [rows, *plain.adapter.parameters()]),
    )
    for layer in (quick, plain):
        output = layer(rows).float()
        inputs = [rows, *layer.adapter.parameters()]
        found = output, *torch.autograd.grad(output.mul(slope).sum(), inputs)
        for ours, theirs in zip(found, wanted, strict=True):
            assert (ours - theirs).norm() < tolerance * theirs.norm()


def test_the_folder_holds_only_what_was_learnt(folder):
    assert not (folder / "encoder").exists()
    for name in ("weights.safetensors", "checkpoint.safetensors"):
        saved = {k: w for k, w in load_file(folder / name).items() if "pretrained.encoder." in k}
        assert saved and all(".layer.1." in k and ".adapter." in k for k in saved)
        assert all(weight.any() for weight in saved.values())


def test_search_with_merged_adapters_scores_as_training_does(folder):
    parser = Parser.load(folder)
    parse = parser.parse(SENTENCE)
    [scores] = parser.action_log_probs([parse.tree])
    assert parse.log_prob == pytest.approx(sum(scores), abs=1e-3)
    assert pickle.loads(pickle.dumps(parser)).parse(SENTENCE).log_prob == parse.log_prob


def test_threads_that_share_a_fresh_parser_get_the_serial_results(folder):
    def work(parser, tree):
        return parser.action_log_probs([tree]), parser.parse(tree.words).log_prob

    shared, alone, trees = Parser.load(folder), Parser.load(folder), TREES[:12]
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(work, [shared] * len(trees), trees))
    assert found == [work(alone, tree) for tree in trees]


def test_bfloat16_parses_nearly_alike(folder):
    model = load_model(folder)
    exact = Parser(model).parse(SENTENCE).log_prob
    model.network.pretrained.parses_in_bfloat16 = True
    assert Parser(model).parse(SENTENCE).log_prob == pytest.approx(exact, rel=0.02)


def test_a_resumed_run_is_the_unbroken_one(folder, source, tmp_path):
    adapted(tmp_path, source, epochs=1, patience=0)
    train(TREES, TREES, out=tmp_path, resume=True, epochs=2)
    whole, resumed = (load_file(each / "checkpoint.safetensors") for each in (folder, tmp_path))
    torch.testing.assert_close(resumed, whole, rtol=0, atol=0)


def test_fine_tuning_goes_on_from_the_adapters(folder, tmp_path):
    options = {"init": folder, "epochs": 1, "encoder_learning_rate": 1e-4}
    tuned = train(TREES, TREES, out=tmp_path / "tuned", **options)
    before, after = (load_file(each / "weights.safetensors") for each in (folder, tuned))
    assert before.keys() == after.keys()
    assert all(0 < (after[k] - before[k]).abs().max() < 1e-3 for k in before if ".adapter." in k)
    with pytest.raises(CcgRnngError, match="initial model has frozen_layers = 1"):
        train(TREES, TREES, out=tmp_path / "other", frozen_layers=0, **options)


def test_an_encoder_that_has_changed_or_gone_is_refused(folder, source, tmp_path):
    model, moved = (shutil.copytree(each, tmp_path / each.name) for each in (folder, source))
    edit(model / "model.json", settings__encoder=str(moved))
    Parser.load(model)
    weights = load_file(source / "model.safetensors")
    save_file({name: w + 0.01 for name, w in weights.items()}, moved / "model.safetensors")
    with pytest.raises(CcgRnngError, match="encoder has changed"):
        Parser.load(model)
    shutil.rmtree(moved)
    with pytest.raises(CcgRnngError, match="encoder is missing"):
        Parser.load(model)


def test_a_hub_encoder_is_pinned_and_then_needs_no_connection(source, tmp_path, monkeypatch):
    commit, asked = "c0ffee" + "0" * 34, []

    def download(name, revision, local_files_only=False, **_):
        asked.append((name, revision, local_files_only))
        return shutil.copytree(source, tmp_path / commit, dirs_exist_ok=True)

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    model = adapted(tmp_path / "model", "owner/encoder", epochs=1)
    assert json.loads((model / "model.json").read_text())["encoder"]["revision"] == commit
    assert Parser.load(model).parse(SENTENCE).status == "ok"
    assert asked == [("owner/encoder", None, False), ("owner/encoder", commit, True)]
