"""What runs where, on a machine with a GPU."""

import pytest
import torch

from ccg_rnng import Parser
from ccg_rnng.parser import parser as loading

SENTENCE = "The ferry that you missed has left."
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.mark.parametrize(
    ("name", "moved"),
    [("english", ()), ("english-roberta", "pretrained.encoder."), ("english-gpt2", "tilt.tables.")],
)
def test_by_default_only_a_pretrained_network_leaves_the_cpu(bundled, monkeypatch, name, moved):
    monkeypatch.setattr(loading, "choose_device", lambda *_: torch.device("meta"))
    monkeypatch.setattr(loading, "Parser", lambda model, _: model.network)
    network = bundled(name)
    for key, tensor in (*network.named_parameters(), *network.named_buffers()):
        assert tensor.is_meta == key.startswith(moved), key


@needs_gpu
@pytest.mark.parametrize("device", [None, "cuda"])
@pytest.mark.parametrize("name", ["english", "english-roberta", "english-gpt2"])
def test_a_gpu_gives_the_bundled_models_the_same_parse(name, device):
    cpu, gpu = (Parser.load(name, each).parse(SENTENCE) for each in ("cpu", device))
    assert gpu.tree == cpu.tree and gpu.log_prob == pytest.approx(cpu.log_prob, abs=1e-2)


@needs_gpu
def test_a_language_model_on_a_gpu_writes_for_a_grammar_on_the_cpu():
    assert len(list(Parser.load("english-gpt2").generate(2, seed=0, max_words=8))) == 2
