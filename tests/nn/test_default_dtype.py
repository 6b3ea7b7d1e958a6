"""A program may have made float64 PyTorch's default for its own purposes."""

import pytest
import torch

from ccg_rnng import Parser, train
from tests.models import sample

SENTENCE = "The cat chased the dog."


def options_for(kind, folder):
    if kind == "language model":
        from tests.language_models import tiny_language_model

        return {"language_model": tiny_language_model()}
    if kind in ("encoder", "adapters"):
        from tests.nn.test_pretrained import save_tiny_encoder

        return {"encoder": str(save_tiny_encoder(folder)), "adapter_rank": int(kind == "adapters")}
    return {"model": kind, "tagging": float(kind == "discriminative")}


@pytest.mark.parametrize(
    "kind", ["generative", "discriminative", "encoder", "adapters", "language model"]
)
def test_a_model_trains_and_parses_the_same_under_float64(kind, tmp_path, request):
    options, trees = options_for(kind, tmp_path / "source"), sample("ccg", "dev")[:10]
    request.addfinalizer(lambda: torch.set_default_dtype(torch.float32))
    torch.set_default_dtype(torch.float64)
    folder = train(trees, trees, out=tmp_path / "model", size=4, reader_size=4, epochs=1, **options)
    parser = Parser.load(folder)
    found = parser.parse(SENTENCE, beam=4).log_prob
    if parser.settings.generative:
        assert parser.surprisal(SENTENCE, beam=4) and next(parser.generate(1, 0, 4))
    torch.set_default_dtype(torch.float32)
    assert found == Parser.load(folder).parse(SENTENCE, beam=4).log_prob
