"""Tagging as a second task for a discriminative model's word encoder (Søgaard and Goldberg 2016).

Each word's lexical category and part of speech are predicted from its context alone. The parts of
speech go into the parses.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from ccg_rnng.nn.kernels.products import Linear, linear

UNTAGGED = -1
_NEVER = -1e4  # which half precision can hold


class Tagger(nn.Module):
    def __init__(self, context: int, size: int, labels: int, tags: int) -> None:
        super().__init__()
        self.hidden = Linear(context, 2 * size)
        self.category_bias = nn.Parameter(torch.zeros(labels))
        self.tags = Linear(size, tags)

    def loss(self, contexts: Tensor, labels: Tensor, gold: Tensor) -> Tensor:
        """In nats, summed. Categories are scored against the parser's own `labels`, [labels, size].
        `gold` is [positions, 2]: a category's number and a tag's, or `UNTAGGED`."""
        for_category, for_tag = self.hidden(contexts).relu().chunk(2, dim=1)
        logits = linear(for_category, labels, self.category_bias), self.tags(for_tag)
        losses = [
            cross_entropy(own.float(), wanted, ignore_index=UNTAGGED, reduction="sum")
            for own, wanted in zip(logits, gold.T, strict=True)
        ]
        return losses[0] + losses[1]

    def rule_out(self, tags: list[int]) -> None:
        self.tags.bias.data[tags] = _NEVER
