import json
import shutil
import socket
from contextlib import nullcontext
from pathlib import Path
from string import ascii_lowercase

import pytest
import torch
from safetensors.torch import load_file, save_file

from ccg_rnng import CcgRnngError, Parser, train
from ccg_rnng.nn.pretrained import PretrainedEncoder
from ccg_rnng.nn.windows import end_to_end, side_by_side
from ccg_rnng.settings import Settings
from ccg_rnng.vocab.text import NumberedText
from tests.models import sample, untrained
from tests.nn.test_storage import edit

transformers = pytest.importorskip("transformers")


def save_tiny_encoder(folder, layers=1):
    """It spells words out, and has room for only 24 tokens."""
    specials = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "."]
    tokens = [*specials, *ascii_lowercase, *(f"##{letter}" for letter in ascii_lowercase)]
    transformers.BertTokenizer({token: i for i, token in enumerate(tokens)}).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(tokens),
        hidden_size=8,
        num_hidden_layers=layers,
        num_attention_heads=2,
        intermediate_size=8,
        max_position_embeddings=24,
    )
    transformers.BertModel(config).save_pretrained(folder)
    return folder


def reader_of(folder, **options):
    return PretrainedEncoder(Settings.of(encoder=str(folder), size=4, **options))


@pytest.fixture(scope="module")
def fine_tuned(tmp_path_factory):
    encoder, trees = save_tiny_encoder(tmp_path_factory.mktemp("encoder")), sample("ccg", "dev")
    model = train(
        trees, trees, out=tmp_path_factory.mktemp("model"), encoder=str(encoder), size=8, epochs=2
    )
    shutil.rmtree(encoder)
    return model


def test_a_fine_tuned_model_needs_only_its_own_folder(fine_tuned):
    parser, sentences = Parser.load(fine_tuned), [["cats", "[SEP]", "\u0301"], ["mice"] * 40]
    parses = list(parser.parse_all(sentences))
    assert [parse.tree.words for parse in parses] == list(map(tuple, sentences))
    scores = parser.action_log_probs(parse.tree for parse in parses)
    assert [parse.log_prob for parse in parses] == pytest.approx(list(map(sum, scores)), abs=1e-3)
    assert parser.parse(sentences[0]).log_prob == pytest.approx(parses[0].log_prob, abs=1e-3)


def test_a_run_killed_while_saving_its_encoder_leaves_nothing_to_the_next(fine_tuned, tmp_path):
    out, trees = tmp_path / "model", sample("ccg", "dev")[:4]
    (out / "encoder").mkdir(parents=True)
    shutil.copy(fine_tuned / "pieces.model", out)
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json"):
        (out / "encoder" / name).write_text('{"cut sho')
    (out / "encoder" / "added_tokens.json").write_text('{"of another encoder": 58}')
    encoder = str(save_tiny_encoder(tmp_path / "encoder"))
    train(trees, trees, out=out, encoder=encoder, size=8, epochs=1, resume=True)
    assert Parser.load(out).parse("Cats sleep.").tree.words == ("Cats", "sleep", ".")
    assert not (out / "encoder" / "added_tokens.json").exists()


def test_every_word_of_a_long_sentence_is_read_in_its_own_place(tmp_path):
    """With no layers and no positions, a word's vector can depend on nothing but the word."""
    reader = reader_of(save_tiny_encoder(tmp_path, layers=0)).eval()
    torch.nn.init.zeros_(reader.encoder.embeddings.position_embeddings.weight)
    words, vocabulary = (
        [word for tree in sample("ccg")[:9] for word in tree.words],
        untrained().vocabulary,
    )
    whole = reader(NumberedText.of([words], vocabulary), 0.0).words[:-1]
    one_by_one = reader(NumberedText.of([[word] for word in words], vocabulary), 0.0).words[::2]
    torch.testing.assert_close(whole, one_by_one)


@pytest.mark.parametrize("family", ["bert", "camembert", "roberta", "xlm-roberta"])
def test_windows_laid_end_to_end_are_read_as_the_library_reads_them(family):
    sizes = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(
        family, vocab_size=50, intermediate_size=8, initializer_range=0.5, **sizes
    )
    torch.manual_seed(0)
    encoder = transformers.AutoModel.from_config(config).eval()
    windows = [torch.randint(2, 50, [n]).tolist() for n in torch.randint(1, 40, [70])]
    found, wanted = (
        torch.cat([states[at : at + len(own)] for at, own in zip(offsets, windows, strict=True)])
        for states, offsets in (end_to_end(encoder, windows), side_by_side(encoder, windows, 1))
    )
    torch.testing.assert_close(found, wanted, atol=1e-4, rtol=0)


def test_loading_leaves_the_librarys_warnings_and_bars_as_they_were(fine_tuned):
    logging = transformers.logging
    logging.set_verbosity_warning()
    logging.enable_progress_bar()
    Parser.load(fine_tuned)
    assert logging.get_verbosity() == logging.WARNING
    assert logging.is_progress_bar_enabled()


def test_an_encoders_own_code_is_never_run(fine_tuned, tmp_path):
    folder = shutil.copytree(fine_tuned, tmp_path / "model")
    (folder / "encoder" / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    custom = {"model_type": "mine", "auto_map": {"AutoConfig": "mine.C", "AutoModel": "mine.M"}}
    (folder / "encoder" / "config.json").write_text(json.dumps(custom))
    with pytest.raises(CcgRnngError, match="encoder"):
        Parser.load(folder)
    assert not (tmp_path / "ran").exists()


@pytest.fixture
def strangers(fine_tuned, tmp_path, monkeypatch):
    """A copy of the model, with no way to the network."""
    attempts = []

    def refuse(*arguments, **options):
        attempts.append(arguments)
        raise OSError("no network in this test")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.chdir(tmp_path)
    yield shutil.copytree(fine_tuned, Path("model"))
    assert not attempts


def test_a_missing_encoder_is_not_looked_for_on_the_hub(strangers):
    shutil.rmtree(strangers / "encoder")  # "model/encoder" could be a repository's name
    with pytest.raises(CcgRnngError, match=r"encoder.config\.json: this file .* is missing"):
        Parser.load(strangers)


@pytest.mark.parametrize(
    "key", ["attn_implementation", "_attn_implementation_internal", "experts_implementation"]
)
def test_an_encoder_cannot_choose_its_kernels(strangers, tmp_path, key):
    before = Parser.load(strangers).parse("cats sleep").log_prob
    edit(strangers / "encoder" / "config.json", **{key: "someone/kernel"})
    assert Parser.load(strangers).parse("cats sleep").log_prob == before
    edit(save_tiny_encoder(tmp_path / "source") / "config.json", **{key: "someone/kernel"})
    config = reader_of(tmp_path / "source").encoder.config
    assert "someone/kernel" not in (config._attn_implementation, config._experts_implementation)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("config.json", {"vocab_size": 10**7, "hidden_size": 1000}),
        ("config.json", {"max_position_embeddings": 10**10}),
        ("config.json", {"num_hidden_layers": 10**6}),
        ("config.json", {"num_labels": 10**7}),
        ("config.json", {"vocab_size": 3}),
        ("config.json", {"model_type": "yoso"}),
        ("config.json", {"model_type": "detr", "backbone": "someone/else"}),
        ("config.json", {"configuration_files": ["config.4.0.0.json"]}),
        ("tokenizer_config.json", {"tokenizer_class": "BertModel"}),
        ("tokenizer_config.json", {"gguf_file": "other.gguf"}),
        ("tokenizer_config.json", {"model_max_length": 2}),
        ("tokenizer.json", {"model": None}),
    ],
    ids=str,
)
def test_an_encoders_files_cannot_fetch_hang_or_fill_the_memory(strangers, name, change):
    edit(strangers / "encoder" / name, **change)
    with pytest.raises(CcgRnngError) as refusal:
        Parser.load(strangers)
    assert Path(refusal.value.file).is_relative_to(strangers / "encoder")


def test_an_encoder_without_its_tokenizer_is_refused(strangers, tmp_path):
    for path in save_tiny_encoder(tmp_path / "source").glob("tokenizer*"):
        path.unlink()
    with pytest.raises(CcgRnngError, match="tokenizer's files are missing"):
        train(out=tmp_path / "new", encoder=str(tmp_path / "source"))
    (strangers / "encoder" / "tokenizer.json").unlink()
    with pytest.raises(CcgRnngError, match="tokenizer's files are missing"):
        Parser.load(strangers)


@pytest.mark.parametrize("part", ["", "encoder.layer.0.output", "pooler"])
def test_no_weight_that_the_reader_uses_stays_random(tmp_path, part):
    path = save_tiny_encoder(tmp_path) / "model.safetensors"
    weights = load_file(path).items()
    save_file({"other_" * k.startswith(part) + k: w.clone() for k, w in weights}, path)
    refusal = pytest.raises(CcgRnngError, match=r"lack .* of its weights")
    with nullcontext() if part == "pooler" else refusal:
        reader_of(tmp_path)


def test_an_encoder_can_be_cut_short_partly_frozen_and_tuned_again(tmp_path):
    source, trees = save_tiny_encoder(tmp_path / "source", layers=3), sample("ccg", "dev")
    options = {"size": 8, "reader_layers": 2, "frozen_layers": 1, "encoder_learning_rate": 0.01}
    first = train(trees, trees, out=tmp_path / "first", encoder=str(source), epochs=1, **options)
    pretrained = load_file(source / "model.safetensors")
    shutil.rmtree(source)
    second = train(trees, trees, out=tmp_path / "second", init=first, epochs=1)
    tuned = Parser.load(second).model.network.pretrained.encoder.state_dict()

    def is_kept(name):
        return torch.equal(tuned[name], pretrained[name])

    assert is_kept("embeddings.word_embeddings.weight")
    assert is_kept("encoder.layer.0.output.dense.weight")
    assert not is_kept("encoder.layer.1.output.dense.weight")
    assert "encoder.layer.2.output.dense.weight" not in tuned


def test_an_encoder_cannot_keep_more_layers_than_it_has(tmp_path):
    with pytest.raises(CcgRnngError, match="no list of 2"):
        reader_of(save_tiny_encoder(tmp_path), reader_layers=2)
