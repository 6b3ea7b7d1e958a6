import json
import pickle
import re
import shlex
import shutil
import sys
from dataclasses import asdict
from functools import reduce
from operator import getitem
from pathlib import Path
from unittest.mock import Mock

import pytest
from safetensors.torch import load_file

from ccg_rnng import CcgRnngError, Parser, train
from ccg_rnng.nn.storage import save_tensors
from ccg_rnng.settings import VALUES_BEFORE_ADDED, Settings

FILES = ["model.json", "pieces.model", "weights.safetensors"]
RELEASED = Path(__file__).parent / "released"


@pytest.fixture
def folder(trained, tmp_path):
    return shutil.copytree(trained(), tmp_path / "model")


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("damage", ["truncated", "a web page", "empty", "missing"])
def test_a_damaged_file_is_named(folder, name, damage):
    whole = (folder / name).read_bytes()
    (folder / name).unlink()
    if damage != "missing":
        content = {"truncated": whole[: len(whole) // 2], "a web page": b"<!DOCTYPE html><p>404"}
        (folder / name).write_bytes(content.get(damage, b""))
    with pytest.raises(CcgRnngError, match=name):
        Parser.load(folder)


def test_weights_that_are_not_numbers_are_refused(folder):
    weights = load_file(folder / "weights.safetensors")
    save_tensors(folder / "weights.safetensors", {name: w / 0 for name, w in weights.items()})
    with pytest.raises(CcgRnngError, match="not finite"):
        Parser.load(folder)


def test_a_pickle_is_never_opened(folder, tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "sprung",)

    (folder / "weights.safetensors").write_bytes(pickle.dumps(Trap()))
    with pytest.raises(CcgRnngError, match="weights"):
        Parser.load(folder)
    assert not (tmp_path / "sprung").exists()


def edit(path, **changes):
    """`settings__size=1` sets `size` in the table `settings`."""
    stored = json.loads(path.read_text())
    for name, value in changes.items():
        *tables, key = name.split("__")
        reduce(getitem, tables, stored)[key] = value
    path.write_text(json.dumps(stored))


@pytest.mark.parametrize(
    "change",
    [
        {"format": 99},
        {"lexicon": []},
        {"settings__attention_heads": 4},
        {"settings__reader": "convolutional"},
        {"settings__strategy": "head-first"},
        {"grammar__max_depth": 4},
        {"grammar__rules": "name = 'later'\nmodalities = true\n"},
        {"tokenizer__lower_case": True},
    ],
    ids=str,
)
def test_what_a_later_release_wrote_asks_for_a_later_release(folder, change):
    edit(folder / "model.json", **change)
    with pytest.raises(CcgRnngError, match=r"model\.json: this model needs a newer ccg-rnng"):
        Parser.load(folder)


@pytest.mark.parametrize(
    "change",
    [
        {"settings__size": 33},
        {"settings__size": 16_000},
        {"settings__size": 10**9},
        {"settings__layers": 3},
        {"settings__layers": 10**9},
        {"settings__model": "discriminative", "settings__reader_size": 16_000},
        {"settings__beam": 10**9},
        {"settings__fast_track": float("inf")},
        {"grammar__max_children": 10**9},
        {"grammar__max_children": 1000, "grammar__strategy": "bottom-up"},
        {"grammar__max_chain": 10**9},
        {"grammar__longest_sentence": -1},
        {"grammar__roots": [10**11]},
        {"grammar__licensed": [[0, 10**11]]},
        {"label_parts": [[0]]},
    ],
    ids=str,
)
def test_sizes_that_the_weights_do_not_bear_out_are_refused(folder, change):
    edit(folder / "model.json", **change)
    with pytest.raises(CcgRnngError, match=r"model\.json") as refusal:
        Parser.load(folder)
    assert "newer" not in refusal.value.cause
    with pytest.raises(CcgRnngError, match=r"model\.json"):
        train(out=folder, resume=True)


def test_a_label_cannot_name_a_part_far_beyond_the_weights(folder):
    parts = json.loads((folder / "model.json").read_text())["label_parts"]
    edit(folder / "model.json", label_parts=[[10**10], *parts[1:]])
    with pytest.raises(CcgRnngError, match=r"model\.json: its sizes are far beyond"):
        Parser.load(folder)


def test_every_setting_added_since_the_first_release_says_what_older_models_did():
    first = json.loads((RELEASED / "format-1-generative" / "model.json").read_text())["settings"]
    assert asdict(Settings()).keys() - first.keys() == VALUES_BEFORE_ADDED.keys()


def test_a_setting_that_a_model_lacks_takes_the_older_value_not_the_default(folder, monkeypatch):
    settings = json.loads((folder / "model.json").read_text())["settings"]
    del settings["margin"]
    edit(folder / "model.json", settings=settings)
    monkeypatch.setitem(VALUES_BEFORE_ADDED, "margin", 0.0)
    assert Parser.load(folder).settings.margin == 0.0 != Settings().margin


def test_the_documented_upload_sends_the_model_to_the_top_of_its_repository(folder, monkeypatch):
    hub, sent = pytest.importorskip("huggingface_hub"), {}
    from huggingface_hub.cli.hf import main

    page = (Path(__file__).parents[2] / "docs" / "model-folders.md").read_text()
    [line] = re.findall("^hf upload .*", page, re.MULTILINE)
    monkeypatch.setattr(sys, "argv", shlex.split(line.replace("runs/ccg", folder.as_posix())))
    monkeypatch.setattr(hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(hub.HfApi, "create_repo", lambda *_, **__: Mock(repo_id="OWNER/NAME"))
    monkeypatch.setattr(hub.HfApi, "upload_folder", lambda _, **given: sent.update(given) or "")
    with pytest.raises(SystemExit, match="0"):
        main()
    assert sent["path_in_repo"] in (".", "")
    names = [*FILES, "README.md", "checkpoint.safetensors", ".lock", ".model.json.partial"]
    kept = hub.utils.filter_repo_objects(names, ignore_patterns=sent["ignore_patterns"])
    assert list(kept) == [*FILES, "README.md"]


def test_only_an_explicit_repository_is_downloaded(trained, monkeypatch):
    hub, asked = pytest.importorskip("huggingface_hub"), []

    def download(name, revision, allow_patterns):
        asked.append((name, revision))
        return trained()

    monkeypatch.setattr(hub, "snapshot_download", download)
    assert Parser.load("hf:owner/name@v1").parse("Cats sleep.").status == "ok"
    with pytest.raises(CcgRnngError, match="no such model folder"):
        Parser.load("runs/mistyped")
    assert asked == [("owner/name", "v1")]


@pytest.mark.parametrize("name", sorted(folder.name for folder in RELEASED.iterdir()))
def test_released_models_open_and_score_as_they_did(name, monkeypatch):
    """Never remake these: a release that cannot pass needs a migration."""
    if (RELEASED / name / "pretrained").exists():
        pytest.importorskip("transformers")
        monkeypatch.chdir(RELEASED / name)  # from where the model names that folder
    expected = json.loads((RELEASED / name / "expected.json").read_text())
    parser = Parser.load(RELEASED / name)
    parse = parser.parse(expected["sentence"])
    assert str(parse.tree) == expected["tree"]
    assert parse.log_prob == pytest.approx(expected["log_prob"], abs=1e-3)
    if passage := expected.get("passage"):
        bits = [row.surprisal for row in parser.surprisal(passage, beam=100)]
        assert bits == pytest.approx(expected["surprisal"], abs=1e-3)


def test_half_precision_halves_the_weights_and_keeps_the_scores(trained):
    whole, half = trained(), trained(half_precision=True)
    assert (half / FILES[2]).stat().st_size < 0.52 * (whole / FILES[2]).stat().st_size
    first, second = (Parser.load(folder).parse("Cats chase mice.") for folder in (whole, half))
    assert second.log_prob == pytest.approx(first.log_prob, abs=0.02)
