import errno
import json
import os
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from ccg_rnng import CcgRnngError, Parser, Tree, resources, train
from ccg_rnng.nn.hardware import uses_bfloat16
from ccg_rnng.nn.teacher_forcing import TeacherForcing
from ccg_rnng.settings import Settings
from ccg_rnng.training.folder import sole_writer
from tests.models import sample

TINY = {"size": 8, "reader_size": 8, "batch_size": 16, "device": "cpu", "precision": "fp32"}
SAMPLE = resources.DATA / "sample-dev.auto"


def run(out, **options):
    return train(SAMPLE, SAMPLE, out=out, **{**TINY, "epochs": 3, **options})


def losses(folder):
    lines = map(json.loads, (folder / "metrics.jsonl").read_text().splitlines())
    return [(line["epoch"], line["train_loss"], line["dev_loss"]) for line in lines]


def assert_same_run(first, second):
    assert losses(first) == losses(second)
    for name in ("weights.safetensors", "checkpoint.safetensors"):
        torch.testing.assert_close(
            load_file(first / name), load_file(second / name), rtol=0, atol=0
        )


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return run(tmp_path_factory.mktemp("unbroken"))


@pytest.fixture
def tiny_config(tmp_path):
    path = tmp_path / "tiny.toml"
    path.write_text("size = 8\nepochs = 1\n")
    return path


def test_training_lowers_the_loss_and_reports_each_epoch(trained):
    lines = [json.loads(line) for line in (trained() / "metrics.jsonl").read_text().splitlines()]
    assert lines[0].keys() >= {"epoch", "train_loss", "dev_loss", "seconds", "sentences_per_second"}
    assert lines[-1]["dev_loss"] < 0.8 * lines[0]["dev_loss"]
    assert "sample-train.auto" in (trained() / "README.md").read_text()
    assert not any(
        str(resources.DATA).encode() in path.read_bytes()
        for path in trained().iterdir()
        if path.name != "checkpoint.safetensors"
    )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"model": "discriminative"},
        {"averaging": False},
        {"model": "discriminative", "optimizer": "muon", "tagging": 1.0, "bucketed": True},
    ],
    ids=str,
)
def test_resuming_continues_exactly(tmp_path, options):
    run(tmp_path / "parts", epochs=1, **options)
    train(out=tmp_path / "parts", resume=True, epochs=3, device="cpu")
    assert_same_run(tmp_path / "parts", run(tmp_path / "whole", **options))


class Killed(BaseException):
    pass


@pytest.mark.parametrize("writes", range(11))
def test_a_run_that_dies_at_any_write_resumes_to_the_same_end(tmp_path, unbroken, writes):
    done, replace = count(), Path.replace

    def replace_or_die(path, target):
        if next(done) == writes:
            raise Killed
        return replace(path, target)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Path, "replace", replace_or_die)
        run(tmp_path)
    if (tmp_path / "weights.safetensors").exists():
        assert Parser.load(tmp_path).parse("Cats sleep.").status == "ok"
    assert_same_run(run(tmp_path, resume=True), unbroken)


def test_a_full_disk_leaves_the_last_good_model(tmp_path, unbroken):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = {path: path.read_bytes() for path in run(tmp_path, epochs=1).iterdir()}
    with pytest.MonkeyPatch.context() as patch, pytest.raises(CcgRnngError, match="No space"):
        patch.setattr(os, "fsync", full)
        run(tmp_path, resume=True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert_same_run(run(tmp_path, resume=True), unbroken)


def test_a_non_finite_loss_leaves_the_last_good_model(tmp_path, unbroken):
    forward = TeacherForcing.forward

    def poisoned(*arguments, **options):
        scores = forward(*arguments, **options)
        return scores._replace(actions=scores.actions * torch.nan)

    run(tmp_path, epochs=1)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(CcgRnngError, match="finite"):
        patch.setattr(TeacherForcing, "forward", poisoned)
        run(tmp_path, resume=True)
    assert_same_run(run(tmp_path, resume=True), unbroken)


def test_training_stops_when_dev_no_longer_improves(tmp_path):
    """But not within the 40 steps of warming up, which here take 13 epochs."""
    assert len(losses(run(tmp_path, epochs=50, patience=2, learning_rate=0.0))) == 15


def test_given_epochs_override_a_presets_minimum(tmp_path):
    assert len(losses(run(tmp_path, preset="ishii-miyao", epochs=2))) == 2


def test_resuming_never_turns_into_training_on_the_sample(tmp_path):
    with pytest.raises(CcgRnngError, match="no run to resume"):
        train(out=tmp_path, resume=True)
    run(tmp_path, epochs=1)
    for name in ("checkpoint.safetensors", "metrics.jsonl", "README.md"):
        (tmp_path / name).unlink()
    with pytest.raises(CcgRnngError, match="a model is here"):
        run(tmp_path, resume=True)


def test_bfloat16_follows_float32(tmp_path, unbroken):
    assert losses(run(tmp_path, precision="bf16"))[-1] == pytest.approx(losses(unbroken)[-1], 0.01)


def test_bfloat16_is_chosen_only_for_large_products_on_a_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: True)
    models = [Settings.of(), Settings.of(size=1024), Settings.of(encoder="any")]
    assert [uses_bfloat16(model, torch.device("cuda")) for model in models] == [False, True, True]


@pytest.mark.parametrize("has_it, amx", [(True, False), (True, True), (False, False)])
def test_bfloat16_is_chosen_on_a_cpu_only_where_it_is_quicker(monkeypatch, has_it, amx):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: has_it)
    monkeypatch.setattr(torch.cpu, "_is_amx_tile_supported", lambda: amx)
    models = [Settings.of(), Settings.of(model="discriminative"), Settings.of(size=64)]
    chosen = [uses_bfloat16(model, torch.device("cpu")) for model in models]
    assert chosen == [has_it and not amx] * 2 + [False]


def test_nothing_is_overwritten_unasked(tmp_path, unbroken):
    with pytest.raises(CcgRnngError, match="--resume"):
        run(unbroken)
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(CcgRnngError, match="other files"):
        run(tmp_path, resume=True)
    with sole_writer(tmp_path / "busy"), pytest.raises(CcgRnngError, match="another process"):
        run(tmp_path / "busy")


def test_a_run_cannot_resume_as_something_else(unbroken):
    with pytest.raises(CcgRnngError, match="began with strategy"):
        run(unbroken, resume=True, strategy="top-down")
    with pytest.raises(CcgRnngError, match="other data"):
        train(sample("ccg")[:9], SAMPLE, out=unbroken, resume=True)


def test_trees_left_out_are_counted_on_the_screen_and_listed_in_the_folder(tmp_path, caplog):
    leaf = sample("ccg")[0].leaves[0]
    flat = Tree(leaf.label, (leaf,) * 3, notes={"file": "mine.auto", "line": 7})
    failed = [flat.noted(status="unconverted", line=line) for line in range(10, 40)]
    trees, dev = [flat, *failed, *sample("ccg")[:20]], [SAMPLE, failed[0]]
    train(trees, dev, out=tmp_path, epochs=1, **TINY)
    listed = (tmp_path / "left-out.txt").read_text()
    no_analysis, unusable, out_of_loss = (
        record.getMessage() for record in caplog.records if record.levelname == "WARNING"
    )
    assert "no analysis: 31," in no_analysis and listed.count("(unconverted)") == 31
    assert "unusable: 1," in unusable and "mine.auto:7: a node has 3 children" in listed
    assert f"dev loss: {listed.count('sample-dev.auto:')}," in out_of_loss


@pytest.fixture
def halves(tmp_path):
    lines = SAMPLE.read_text().splitlines(keepends=True)
    for name, own in (("first.auto", lines[:30]), ("second.auto", lines[30:])):
        (tmp_path / name).write_text("".join(own))
    return [str(tmp_path / name) for name in ("first.auto", "second.auto")]


@pytest.mark.parametrize("way", ["options", "config", "python"])
def test_several_files_are_all_used_and_resumed(cli, tmp_path, halves, unbroken, way):
    out, config = tmp_path / "model", tmp_path / "config.toml"
    in_config = {"train": halves, "dev": halves} if way == "config" else {}
    config.write_text("".join(f"{k} = {json.dumps(v)}\n" for k, v in (TINY | in_config).items()))
    repeated = [word for path in halves for word in ("--train", path, "--dev", path)]
    if way == "python":
        train(map(Path, halves), halves, out=out, epochs=1, **TINY)
    else:
        cli("train", "--config", config, "--out", out, "--epochs", 1, *repeated * (not in_config))
    assert cli("train", "--out", out, "--resume", "--epochs", 3, "--device", "cpu").exit_code == 0
    assert_same_run(out, unbroken)


@pytest.mark.parametrize("text", ["batch-size = 1\nbatch_size = 2", "corpus = ['a', 'b']"])
def test_a_config_drops_no_value(cli, tmp_path, text):
    (tmp_path / "config.toml").write_text(text)
    result = cli("train", "--config", tmp_path / "config.toml", "--out", tmp_path / "model")
    assert result.exit_code == 2 and "config.toml" in result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "train --corpus a --corpus b",
        "train --config=a --resume --train c --config b",
        "evaluate gold --model a --model b",
        "parse model --templates a --templates b",
        "sweep grid --shard a --shard b",
    ],
)
def test_no_command_drops_a_repeated_option(cli, arguments):
    result = cli(*arguments.split())
    assert result.exit_code == 2 and "takes one value, but was given 'a' and 'b'" in result.stderr


def test_the_first_command_shows_a_parse_and_the_next(cli, tmp_path, monkeypatch, tiny_config):
    monkeypatch.chdir(tmp_path)
    for folder in ("ccg", "ccg-2"):
        result = cli("train", "--grammar", "ccg", "--config", tiny_config)
        assert result.exit_code == 0
        assert "model-labelled" in result.stderr
        assert "chase" in result.stdout
        assert f"ccg-rnng parse {Path('runs', folder)} " in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--grammar", "cfg", "--train", SAMPLE], "CCG"),
        (["--train", "no-such-file"], "no-such-file"),
        (["--train", os.devnull], os.devnull),
        (["--strategy", "sideways"], "sideways"),
        (["--rules", "klingon"], "klingon"),
        (["--dev", SAMPLE], "needs train"),
        (["--model", "generative", "--encoder", "any"], "discriminative"),
        (["--device", "abacus"], "abacus"),
        (["--config", SAMPLE], "TOML"),
    ],
)
def test_bad_input_gets_one_message(cli, tmp_path, arguments, cause):
    result = cli("train", "--out", tmp_path / "model", *arguments)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert not (tmp_path / "model").exists()


def torchrun(*arguments, program=("-m", "--", "ccg_rnng")):
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--standalone"]
    command = [*launch, "--local-addr=127.0.0.1", *program, *map(str, arguments)]
    loopback = {**os.environ, "GLOO_SOCKET_IFNAME": "lo", "CUDA_VISIBLE_DEVICES": ""}
    return subprocess.run(
        command, env=loopback, check=True, stdout=subprocess.PIPE, text=True, timeout=300
    ).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback device")
def test_no_thread_of_the_process_group_outlives_python(tmp_path):
    script = tmp_path / "run.py"
    script.write_text(
        "import atexit, pathlib, ccg_rnng\n"
        "tasks = pathlib.Path('/proc/self/task')\n"
        "atexit.register(lambda: print(*(name.read_text() for name in tasks.glob('*/comm'))))\n"
        f"ccg_rnng.train({str(SAMPLE)!r}, out={str(tmp_path / 'out')!r}, size=8, epochs=1)\n"
    )
    threads = torchrun(program=[script])
    assert threads.strip() and "gloo" not in threads


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback device")
def test_two_processes_do_what_one_does(cli, tmp_path):
    # 36 trees in batches of 7 leave one process with nothing in the last.
    config = tmp_path / "steady.toml"
    config.write_text("size = 8\nepochs = 2\nbatch_size = 7\ndropout = 0\nword_dropout = 0\n")
    options = ["--train", SAMPLE, "--dev", SAMPLE, "--config", config, "--precision", "fp32"]
    torchrun("train", *options, "--out", tmp_path / "two")
    cli("train", *options, "--out", tmp_path / "one", "--device", "cpu")
    for two, one in zip(losses(tmp_path / "two"), losses(tmp_path / "one"), strict=True):
        assert two == pytest.approx(one, rel=1e-5)

    text = tmp_path / "text.txt"
    text.write_text("".join(" ".join(tree.words) + "\n" for tree in sample("ccg")[:7]))
    for command in (["parse", "--format", "ptb"], ["surprisal"]):
        arguments = [*command, tmp_path / "one", text, "--beam", 3]
        shared, alone = torchrun(*arguments).splitlines(), cli(*arguments).stdout.splitlines()
        assert [row.split("\t")[:3] for row in shared] == [row.split("\t")[:3] for row in alone]
