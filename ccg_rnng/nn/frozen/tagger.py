"""The tagger of `nn/tagger.py`, for the words of parsed sentences."""

import torch
from torch import Tensor

from ccg_rnng.arrays import Floats, Ints
from ccg_rnng.nn.frozen.arithmetic import Product, array_of, on_host, tensor_of
from ccg_rnng.nn.network import Network


class FrozenTagger:
    @torch.no_grad()
    def __init__(self, network: Network, lexical_labels: list[int]) -> None:
        tagger = network.tagger
        assert tagger
        self._hidden = Product(tagger.hidden.weight.data, tagger.hidden.bias.data)
        self._tags = Product(tagger.tags.weight.data, tagger.tags.bias.data)
        categories = network.label_targets()[lexical_labels], tagger.category_bias[lexical_labels]
        self._categories = Product(*categories) if lexical_labels else None

    def __call__(self, contexts: Tensor) -> tuple[Ints, Floats | None]:
        """Each word's likeliest part of speech, and the probability of each lexical label."""
        hidden = tensor_of(self._hidden(array_of(contexts))).relu_()
        for_category, for_tag = (array_of(half.contiguous()) for half in hidden.chunk(2, dim=1))
        tags = on_host(self._tags(for_tag)).argmax(1)
        if not self._categories:
            return tags, None
        return tags, tensor_of(self._categories(for_category)).softmax(1).cpu().numpy()
