"""The joint probability of trees that were found in some other way than by it."""

from collections.abc import Sequence

import numpy as np

from ccg_rnng.arrays import Ints, starts_of
from ccg_rnng.nn.model import Model
from ccg_rnng.nn.teacher_forcing import TeacherForcing
from ccg_rnng.state.hypotheses import Hypothesis
from ccg_rnng.vocab.text import NumberedText

_BATCH = 64


def rescore(
    model: Model, text: NumberedText, sentences: Ints, finished: Sequence[Hypothesis]
) -> None:
    """Give each hypothesis, which is of that sentence of `text`, its score under `model`."""
    for first in range(0, len(finished), _BATCH):
        batch = finished[first : first + _BATCH]
        sequences = [[step.action for step in hypothesis.path()] for hypothesis in batch]
        examples = model.traced(text.take(sentences[first : first + _BATCH])[0], sequences)
        scores = TeacherForcing(model.network)(examples, np.arange(len(batch)))
        actions, words = (
            np.add.reduceat(part.double().cpu().numpy(), starts_of(examples.traces.legal)).tolist()
            for part in (scores.actions, scores.words)
        )
        for hypothesis, of_actions, of_words in zip(batch, actions, words, strict=True):
            for step in hypothesis.path():
                step.word_score = 0.0  # the last holds them all
            hypothesis.score, hypothesis.word_score = of_actions + of_words, of_words
