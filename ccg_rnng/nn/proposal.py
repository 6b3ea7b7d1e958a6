"""A generative model's weights as a discriminative parser, which proposes trees to be reranked.

When a language model expects a word, every stack gives it about the same probability, so later
words say little against a wrong stack. The proposal model's actions see the whole sentence.
"""

import torch
from torch import Tensor

from ccg_rnng.nn.kernels.rows import INPUT_SCALE, to_device
from ccg_rnng.nn.network import Network
from ccg_rnng.nn.scorer import NetworkScorer
from ccg_rnng.nn.word_encoders import WordEncoding
from ccg_rnng.vocab.text import NumberedText

PROPOSAL_PARTS = ("reader", "end")
"""The network's attributes on which no word's or action's joint probability depends."""


def proposal_buffer(network: Network, words: Tensor, text: NumberedText) -> Tensor | None:
    """[positions, size] The actions' buffer term, from the vectors of all the sentence's words."""
    assert network.reader
    is_end = to_device(text.word_ids == 0, words)[:, None]
    words = torch.where(is_end, network.end * INPUT_SCALE, words)
    return network.reader.forward(words, text, network.dropout_rate).buffer


class ProposalScorer(NetworkScorer):
    _scores_words = False

    def _encode(self, text: NumberedText) -> WordEncoding:
        words = super()._encode(text).words
        return WordEncoding(words, proposal_buffer(self._frozen.network, words, text))
