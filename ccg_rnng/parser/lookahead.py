"""Parsing with a language model, which has two opinions of every tree.

One is the joint probability, which never looks ahead. The other is that of `Network.looking_ahead`,
which is the more accurate. They err in different places, so trees are ranked by their product, as
in Fried, Stern and Klein (2017).
"""

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from ccg_rnng.engine import Engine
from ccg_rnng.nn.model import Model
from ccg_rnng.nn.scorer import NetworkScorer
from ccg_rnng.parallel.batches import Words
from ccg_rnng.parser.rescoring import rescore
from ccg_rnng.search.pruning import stranded
from ccg_rnng.state.hypotheses import Hypothesis
from ccg_rnng.vocab.text import NumberedText

Finished = list[list[Hypothesis]]
"""Each sentence's trees, the best first."""
Search = Callable[[Engine, Sequence[Words]], tuple[NetworkScorer, Finished]]

_STRANDED_MARGIN = 4.0


def search_looking_ahead(
    engine: Engine, sentences: Sequence[Words], search: Search
) -> tuple[NetworkScorer, Finished]:
    """Each hypothesis's score is its joint probability, which need not fall with its rank."""
    scorer, finished = search(engine.looking_ahead, sentences)
    # Words count against a wrong stack only in the joint search, so it can leave a garden path
    # down which this one has gone.
    lost = [i for i, own in enumerate(finished) if own and stranded(own[0], _STRANDED_MARGIN)]
    if lost:
        joint, others = search(engine, [sentences[i] for i in lost])
        _rescore(engine.looking_ahead.model, joint.text, others)
        for i, more in zip(lost, others, strict=True):
            finished[i] = [*{_actions(each): each for each in more + finished[i]}.values()]
    ahead = {each: each.score for each in chain.from_iterable(finished)}
    _rescore(engine.model, scorer.text, finished)
    return scorer, [sorted(own, key=lambda each: -ahead[each] - each.score) for own in finished]


def _rescore(model: Model, text: NumberedText, finished: Finished) -> None:
    sentences = np.repeat(np.arange(len(finished)), list(map(len, finished)))
    rescore(model, text, sentences, list(chain.from_iterable(finished)))


def _actions(hypothesis: Hypothesis) -> tuple[int, ...]:
    return tuple(step.action for step in hypothesis.path())
