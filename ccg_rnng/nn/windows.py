"""An encoder's pass over windows of tokens that differ in length.

Each way gives every token's state, [rows, width], and the row at which each window begins.
"""

from itertools import chain, groupby
from math import ceil
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from ccg_rnng.arrays import Ints, ranges, starts_of
from ccg_rnng.nn.kernels.products import MANY_ROWS, rounded_up
from ccg_rnng.nn.kernels.rows import to_device

_TOKENS_AT_ONCE = 4096
_MOST_PADDING = 1.2
_LIKE_BERT = ("bert", "camembert", "roberta", "xlm-roberta")


def encode(encoder: Any, windows: list[list[int]], padding: int) -> tuple[Tensor, Ints]:
    config = encoder.config
    # A GPU would rather pad than make a call for each length.
    if config.model_type in _LIKE_BERT and not config.is_decoder and encoder.device.type == "cpu":
        return end_to_end(encoder, windows)
    return side_by_side(encoder, windows, padding)


def side_by_side(encoder: Any, windows: list[list[int]], padding: int) -> tuple[Tensor, Ints]:
    """For any encoder: in groups of like length, each padded to its longest."""
    groups: list[list[int]] = []
    width = used = 0
    for i in sorted(range(len(windows)), key=lambda i: -len(windows[i])):
        used += len(windows[i])
        padded = width * (len(groups[-1]) + 1) if groups else 0
        if not groups or padded > min(_TOKENS_AT_ONCE, _MOST_PADDING * used):
            groups.append([])
            width = used = len(windows[i])
        groups[-1].append(i)

    states, offsets, filled = [], np.zeros(len(windows), np.int64), 0
    like = next(encoder.parameters())
    for group in groups:
        lengths = np.array([len(windows[i]) for i in group])
        present = np.arange(lengths[0]) < lengths[:, None]
        tokens = np.full(present.shape, padding)
        tokens[present] = list(chain.from_iterable(windows[i] for i in group))
        mask = to_device(present, like).long()
        output = encoder(input_ids=to_device(tokens, like), attention_mask=mask, return_dict=True)
        states.append(output.last_hidden_state.flatten(0, 1))
        offsets[group] = filled + lengths[0] * np.arange(len(group))
        filled += present.size
    return torch.cat(states), offsets


def end_to_end(encoder: Any, windows: list[list[int]]) -> tuple[Tensor, Ints]:
    """For BERT and its kin, with no padding: only attention knows where a window ends."""
    lengths = np.array([len(window) for window in windows])
    order = np.argsort(lengths, kind="stable")
    ends = lengths[order].cumsum()
    nth = (ends - 1) * ceil(ends[-1] / MANY_ROWS) // ends[-1]  # equal parts, which fit the caches
    parts = np.split(order, np.flatnonzero(np.diff(nth)) + 1)
    offsets = np.zeros_like(lengths)
    offsets[order] = starts_of(lengths[order])
    return torch.cat([_bert(encoder, [windows[i] for i in part]) for part in parts]), offsets


def _bert(encoder: Any, windows: list[list[int]]) -> Tensor:
    count = sum(map(len, windows))
    windows = windows + [[0]] * (rounded_up(count, 1) - count)  # once, and not for each product
    lengths = np.array([len(window) for window in windows])
    tokens = torch.tensor([list(chain.from_iterable(windows))])
    first = getattr(encoder.embeddings, "padding_idx", -1) + 1  # RoBERTa counts from after that
    positions = torch.from_numpy(ranges(np.full_like(lengths, first), lengths))[None]
    states: Tensor = encoder.embeddings(
        input_ids=tokens, position_ids=positions, token_type_ids=torch.zeros_like(tokens)
    )[0]
    runs = [(len(list(run)), length) for length, run in groupby(lengths.tolist())]
    for layer in encoder.encoder.layer:
        attended = _attention(layer.attention.self, states, runs)
        states = layer.feed_forward_chunk(layer.attention.output(attended, states))
    return states[:count]


def _attention(module: Any, states: Tensor, runs: list[tuple[int, int]]) -> Tensor:
    """Each run is a number of windows, and their one length."""
    sizes, outputs = [count * length for count, length in runs], []
    parts = [each(states).to(states.dtype) for each in (module.query, module.key, module.value)]
    rate, heads = module.dropout.p * module.training, module.num_attention_heads
    with torch.autocast("cpu", enabled=False):  # it would compile a kernel for each length
        for run, *own in zip(runs, *(part.split(sizes) for part in parts), strict=True):
            query, key, value = (part.view(*run, heads, -1).transpose(1, 2) for part in own)
            attended = scaled_dot_product_attention(query, key, value, dropout_p=rate)
            outputs.append(attended.transpose(1, 2).reshape(own[0].shape))
    return torch.cat(outputs)
