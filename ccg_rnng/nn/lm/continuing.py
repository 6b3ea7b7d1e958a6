"""A language model reading texts that grow, without reading their beginnings again."""

from collections.abc import Sequence
from inspect import signature
from itertools import takewhile
from operator import eq
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ccg_rnng.arrays import Ragged
from ccg_rnng.errors import import_extra
from ccg_rnng.nn.kernels.rows import to_device
from ccg_rnng.nn.lm.causal import LanguageModel


class Prefix(NamedTuple):
    """Some pieces, and what the language model says after the last."""

    pieces: list[int]
    state: Tensor
    logits: Tensor
    memory: Tensor | None = None
    """[1 + pieces, width] Every layer's keys and values, from the start token on."""


class Continuer:
    """It must be made and used in `torch.inference_mode`."""

    def __init__(self, model: LanguageModel, device: torch.device) -> None:
        self._model, self._device = model, device
        self._new_cache = import_extra("transformers", "transformers").DynamicCache
        arguments = signature(model.on(device).forward).parameters
        self._argument = "cache" if "cache" in arguments else "past_key_values"
        self._shapes: list[tuple[int, int]] = []
        self.empty, *wanted = self.reread([[], [5, 6, 7], [8]])
        # A recurrent network keeps something else, and some others miscount padded positions.
        try:
            [empty] = self._step([torch.empty(0, 0, device=device)], [[]], 1)
            [longer] = self._extended([empty], [[5, 6]])
            found = self._extended([longer, empty], [[5, 6, 7], [8]])
        except (AttributeError, LookupError, RuntimeError, TypeError, ValueError):
            return
        if all(map(_agree, found, wanted)):
            self.empty = empty

    def continued(self, before: Sequence[Prefix], sequences: Sequence[list[int]]) -> list[Prefix]:
        """Each sequence is read from where it parts from its prefix, which stays as it was."""
        found, changed = list(before), [i for i, p in enumerate(before) if p.pieces != sequences[i]]
        quick = [
            i
            for i in changed
            if before[i].memory is not None and len(sequences[i]) < self._model.window
        ]
        slow = sorted({*changed} - {*quick})
        prefixes = self._extended([before[i] for i in quick], [sequences[i] for i in quick])
        prefixes += self.reread([sequences[i] for i in slow])
        for i, prefix in zip(quick + slow, prefixes, strict=True):
            found[i] = prefix
        return found

    def reread(self, sequences: Sequence[list[int]]) -> list[Prefix]:
        """The plain way, from the start."""
        if not sequences:
            return []
        ends = np.cumsum([len(pieces) + 1 for pieces in sequences]) - 1
        found = {}
        for gaps, states, logits in self._model.predict(Ragged.of(sequences), self._device):
            for row in np.flatnonzero(np.isin(gaps, ends)):
                found[gaps[row]] = states[row].clone(), logits[row].clone()
        return [Prefix(pieces, *found[end]) for pieces, end in zip(sequences, ends, strict=True)]

    def _extended(self, before: list[Prefix], sequences: list[list[int]]) -> list[Prefix]:
        """In one step for all that have equally many pieces to read."""
        by_count: dict[int, dict[int, Tensor]] = {}
        for i, (prefix, pieces) in enumerate(zip(before, sequences, strict=True)):
            assert prefix.memory is not None
            pairs = takewhile(lambda pair: eq(*pair), zip(prefix.pieces, pieces[:-1], strict=False))
            kept = (1 + len(list(pairs))) * bool(pieces)  # with the start token
            by_count.setdefault(1 + len(pieces) - kept, {})[i] = prefix.memory[:kept]
        found: dict[int, Prefix] = {}
        for count, memories in by_count.items():
            own = [sequences[i] for i in memories]
            found.update(zip(memories, self._step([*memories.values()], own, count), strict=True))
        return [found[i] for i in range(len(before))]

    def _step(self, memories: list[Tensor], sequences: list[list[int]], count: int) -> list[Prefix]:
        """Read the last `count` pieces of each. The memories are padded at the front."""
        lengths, cache = np.array([len(memory) for memory in memories]), self._new_cache()
        longest, like = int(lengths.max()), memories[0]
        if longest:
            padded = like.new_zeros(len(memories), longest, like.shape[1])
            for row, memory in zip(padded, memories, strict=True):
                row[longest - len(memory) :] = memory
            parts = padded.split([heads * size for heads, size in self._shapes], dim=2)
            past = [
                p.unflatten(2, s).transpose(1, 2) for p, s in zip(parts, self._shapes, strict=True)
            ]
            for layer in range(len(past) // 2):
                cache.update(past[2 * layer], past[2 * layer + 1], layer)
        pieces = np.array([[self._model.start, *own][-count:] for own in sequences])
        present = np.arange(longest + count) >= longest - lengths[:, None]
        options: dict[str, Any] = {
            "attention_mask": to_device(present, like).long(),
            "position_ids": to_device(lengths[:, None] + np.arange(count), like),
            self._argument: cache,
        }
        states, logits = self._model.run(to_device(pieces, like), use_cache=True, **options)
        tables = [table for layer in cache.layers for table in (layer.keys, layer.values)]
        self._shapes = [(table.shape[1], table.shape[3]) for table in tables]
        added = torch.cat([t[:, :, longest:].transpose(1, 2).flatten(2) for t in tables], dim=2)
        lasts = slice(count - 1, None, count)
        return [
            Prefix(own, state, row.clone(), torch.cat([memory, new]) if len(memory) else new)
            for own, state, row, memory, new in zip(
                sequences, states[lasts], logits[lasts], memories, added, strict=True
            )
        ]


def _agree(ours: Prefix, theirs: Prefix) -> bool:
    return bool((ours.state - theirs.state).norm() <= 1e-3 * theirs.state.norm())
