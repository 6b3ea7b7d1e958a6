"""The loss against rivals, with each analysis scored by itself."""

import numpy as np
import pytest
import torch

from ccg_rnng import CcgRnngError, train
from ccg_rnng.constraints.action_set import FINISH_ID, SHIFT_ID
from ccg_rnng.nn.teacher_forcing import TeacherForcing
from ccg_rnng.settings import Settings
from ccg_rnng.training import rivals
from tests.language_models import tilted
from tests.models import sample, untrained


@pytest.mark.parametrize("make", [lambda: tilted().model, lambda: untrained(strategy="top-down")])
@torch.no_grad()
def test_the_loss_is_the_gold_analysis_share_after_each_word(make, monkeypatch):
    model, trees, met = make(), sample("ccg")[:3], []
    taken = rivals._RivalBeam._word_taken

    def watched(beam, shifted):
        met.append((beam.start, beam.position, {each.actions(): each.score for each in shifted}))
        return taken(beam, shifted)

    monkeypatch.setattr(rivals._RivalBeam, "_word_taken", watched)
    examples, batch, forcing = model.examples(trees), np.arange(3), TeacherForcing(model.network)
    contest = rivals.contest_of(model, examples, batch)
    scores, plain = (forcing(each, batch) for each in (contest.examples, examples))
    log_probs = scores.actions + scores.words
    torch.testing.assert_close(log_probs[contest.is_gold], plain.actions + plain.words)

    expected = 0.0
    for start, position, found in met:
        i = examples.text.starts.tolist().index(start)
        gold, alone = model.action_numbers(trees[i]), forcing(examples, batch[i : i + 1])
        end = np.flatnonzero(np.isin(gold, [SHIFT_ID, FINISH_ID]))[position] + 1
        own = float((alone.actions + alone.words)[:end].sum())
        expected += np.logaddexp.reduce([*(found | {tuple(gold[:end]): own}).values()]) - own
    assert float(contest.loss(log_probs)) == pytest.approx(expected, rel=1e-4) and expected > 1


def test_rivals_change_what_is_learnt(tmp_path):
    trees, small = sample("ccg")[:20], {"size": 4, "epochs": 1, "batch_size": 10}
    folders = [train(trees, trees, out=tmp_path / str(w), rivals=w, **small) for w in (0, 1)]
    assert len({(folder / "weights.safetensors").read_bytes() for folder in folders}) == 2
    with pytest.raises(CcgRnngError, match="rivals need a generative model"):
        Settings.of(model="discriminative", rivals=1.0)
