"""On a GPU search computes in tensors, and not in NumPy. Here it does so on the CPU."""

import sys

import pytest
import torch

from ccg_rnng import Parser
from ccg_rnng.nn.frozen import network
from ccg_rnng.nn.kernels import products
from ccg_rnng.search import batch
from tests.language_models import tilted
from tests.models import sample, untrained
from tests.nn.test_teacher_forcing import MODELS

SENTENCES = [tree.words[:5] for tree in sample("ccg", "dev")[:3]]


def numbers_from(parser):
    numbers = [parse.log_prob for parse in parser.parse_all(SENTENCES, 2, 2)]
    if parser.settings.generative:
        numbers += [row.surprisal for rows in parser.surprisal_all(SENTENCES, 5) for row in rows]
        numbers += [parse.log_prob for parse in parser.generate(2, seed=0, max_words=4)]
        for step in parser.beam_view(SENTENCES[0][:2], 3).sentences[0]:
            numbers += [max(shares.values(), default=0) for shares in step.categories]
    return numbers


@pytest.mark.parametrize("options", [*MODELS, "language model"], ids=str)
def test_tensors_and_freeing_rows_change_no_number(options, monkeypatch):
    model = tilted().model if options == "language model" else untrained(**options)
    expected = numbers_from(Parser(model))
    for name, module in list(sys.modules.items()):
        if name.startswith("ccg_rnng.nn") and hasattr(module, "array_of"):
            monkeypatch.setattr(module, "array_of", lambda tensor: tensor)
    monkeypatch.setattr(network, "_with_frozen_reader", lambda network: network)
    monkeypatch.setattr(products, "onednn", lambda: None)
    monkeypatch.setattr(batch, "_FEWEST_SCORED_TO_COLLECT", 4)
    parser = Parser(model)
    assert isinstance(parser._engine._frozen.action_entries, torch.Tensor)
    assert numbers_from(parser) == pytest.approx(expected, abs=1e-3)
