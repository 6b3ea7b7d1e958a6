"""The network as sampling's `Sampler`."""

import numpy as np

from ccg_rnng.nn.frozen.arithmetic import tensor_of
from ccg_rnng.nn.scorer import NetworkScorer
from ccg_rnng.state.hypotheses import Hypothesis, Subtree
from ccg_rnng.vocab.text import NumberedText


class NetworkSampler(NetworkScorer):
    words_are_costly = False

    def sample_words(
        self, hypotheses: list[Hypothesis], random: np.random.Generator
    ) -> tuple[list[str], list[Subtree]]:
        speller, features = self._network.speller, tensor_of(self._features(hypotheses))
        assert speller
        words = speller.sample(features, random)
        text = NumberedText.of([[word] for word in words], self._model.vocabulary)
        return words, self._add_words(text)[0][::2]

    def respelt(self, finished: Hypothesis, tokens: list[str]) -> list[str]:
        return tokens
