"""A frozen causal model from Hugging Face: its pieces, its states and its predictions."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import cache
from inspect import signature
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ccg_rnng.arrays import Ints, Ragged, starts_of
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.locking import DECODING
from ccg_rnng.nn.frozen.transformer import frozen_copy
from ccg_rnng.nn.hugging_face import Pin, pinned_causal_model
from ccg_rnng.nn.kernels.rows import rows_of
from ccg_rnng.nn.lm.start import declared_start, document_start

_PIECES_AT_ONCE = 512
# On a CPU another pass costs as much as a few dozen pieces, and more logits overflow the caches.
_MOST_PADDING = {"cpu": 32, "cuda": _PIECES_AT_ONCE}
_LOGITS_AT_ONCE = {"cpu": 32, "cuda": 1 << 16}
_WIDEST_WINDOW = 1024
_WINDOW_NAMES = ("max_position_embeddings", "max_seq_len", "max_target_positions")
_ODD_TEXT = "Owls 3.5 ᚠ"

Text = tuple[str, list[int]]
"""With the offset at which each of its tokens ends."""


class Predictions(NamedTuple):
    """For some *gaps*. A text of n pieces has n + 1: before its first piece, and after each."""

    gaps: Ints
    """[n] Their numbers, counted through all the texts."""
    states: Tensor
    """[n, width]"""
    logits: Tensor
    """[n, pieces] For the next piece."""


class _Pass(NamedTuple):
    """The pieces of one window, and the gap that follows each of some of them."""

    pieces: tuple[int, ...]
    columns: list[int]
    gaps: list[int]


class LanguageModel:
    def __init__(self, name: str, pin: Pin | None = None, start: int | None = None) -> None:
        config, tokenizer, network, found = pinned_causal_model(name, pin)
        assert found
        self.name, self.pin, self._tokenizer = name, found, tokenizer
        self._network: Any = network.eval().requires_grad_(False)
        self._copies: dict[torch.device, Any] = {}
        self.pieces: int = network.get_output_embeddings().weight.shape[0]
        config = config.get_text_config()
        limits = (getattr(config, name, None) or 0 for name in _WINDOW_NAMES)
        self.window: int = min([_WIDEST_WINDOW, *(limit for limit in limits if limit > 0)])
        self.window -= self.window % 2
        self.width = self._width_if_causal()
        self._can_skip_logits = "logits_to_keep" in signature(network.forward).parameters
        if start is None:
            usable = len(self.embeddings)
            start = declared_start(tokenizer) if pin else document_start(tokenizer, config, usable)
        if not (isinstance(start, int) and 0 <= start < len(self.embeddings)):
            cause = "its tokenizer has no start or end token that the model has a vector for"
            raise CcgRnngError(cause, name)
        self.start: int = start
        """The piece that stands before every text."""
        if not tokenizer.is_fast:
            raise CcgRnngError("its tokenizer cannot say where in a text its pieces lie", name)
        [spelt] = self.decode([self.encode([(_ODD_TEXT, [])]).values.tolist()])
        if spelt.removeprefix(" ") != _ODD_TEXT:
            raise CcgRnngError(
                "its tokenizer loses characters, so it cannot score every word", name
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return language_model, (self.name, self.pin, self.start)

    @property
    def embeddings(self) -> Tensor:
        """[pieces, size]"""
        return self._network.get_input_embeddings().weight[: self.pieces]  # type: ignore[no-any-return]

    def piece_texts(self) -> list[str]:
        """What each piece adds to a text, with its space. A special piece adds nothing."""
        anchor = self.encode([("a", [])]).values.tolist()
        texts = self.decode([[*anchor, piece] for piece in range(self.pieces)])
        [before] = self.decode([anchor])
        return [text.removeprefix(before) for text in texts]

    def decode(self, sequences: list[list[int]]) -> list[str]:
        with DECODING:
            texts: list[str] = self._tokenizer.backend_tokenizer.decode_batch(sequences)
        return texts

    def encode(self, texts: Sequence[Text], continuing: Sequence[bool] = ()) -> Ragged:
        """[positions, pieces of each] Those that are `continuing` get no mark of a text's start.

        A piece belongs to the token in which it begins, so `didn` is `did`'s and `'t` is `n't`'s.
        Where one piece holds two tokens, as `."` does, the second has none. Nor has a text's end.
        """
        # Something that joins no piece of the text stands for what came before it.
        anchors = [
            ("a" if text.startswith(" ") else "\n") * goes_on
            for (text, _), goes_on in zip(texts, continuing or [False] * len(texts), strict=True)
        ]
        with DECODING:  # a tokenizer keeps each call's options in itself
            encoded = self._tokenizer(
                [anchor + text for anchor, (text, _) in zip(anchors, texts, strict=True)],
                add_special_tokens=False,
                split_special_tokens=True,
                return_offsets_mapping=True,
                verbose=False,  # a text that is too long for the model is read in windows
            )
        sizes, kept = [], []
        for i, (anchor, (_, ends)) in enumerate(zip(anchors, texts, strict=True)):
            starts = [start - len(anchor) for start, _ in encoded["offset_mapping"][i]]
            starts = [start for start in starts if start >= 0]
            owners = np.searchsorted(ends[:-1], starts, side="right")
            sizes.append(np.bincount(owners, minlength=len(ends) + 1))
            kept.append(encoded["input_ids"][i][-len(starts) :] if starts else [])
        counts, pieces = np.concatenate(sizes), chain.from_iterable(kept)
        return Ragged(np.fromiter(pieces, np.int64), starts_of(counts), counts)

    def predict(
        self, texts: Ragged, device: torch.device, before: Sequence[tuple[int, ...]] = ()
    ) -> Iterator[Predictions]:
        """Every gap of these rows of pieces once, in groups of like length. Each row is read after
        its pieces in `before`, or else after the start token.

        Always in float32: in bfloat16, some families are out by half a bit a piece.
        """
        passes = self._passes(texts, before or [(self.start,)] * len(texts.sizes))
        passes.sort(key=lambda each: len(each.pieces))
        while passes:
            width, group, padding = len(passes[-1].pieces), [passes.pop()], 0
            while passes and (len(group) + 1) * width <= _PIECES_AT_ONCE:
                if (padding := padding + width - len(passes[-1].pieces)) > _MOST_PADDING[
                    device.type
                ]:
                    break
                group.append(passes.pop())
            # Padding comes after a window's pieces, which therefore need no mask.
            padded = [each.pieces + (self.start,) * (width - len(each.pieces)) for each in group]
            rows = np.repeat(np.arange(len(group)), [len(each.gaps) for each in group])
            columns = np.concatenate([each.columns for each in group])
            gaps = np.concatenate([each.gaps for each in group])
            skipped = int(columns.min()) * self._can_skip_logits
            options = {"logits_to_keep": width - skipped} if skipped else {}
            states, logits = self.run(torch.tensor(padded, device=device), **options)
            places, step = rows * width + columns, _LOGITS_AT_ONCE[device.type]
            kept = places - (rows + 1) * skipped
            for some in (slice(first, first + step) for first in range(0, len(gaps), step)):
                yield Predictions(
                    gaps[some], rows_of(states, places[some]), rows_of(logits, kept[some])
                )

    def window_start(self, column: int) -> int:
        """Where the window begins that answers for a text's piece, the start token being 0.

        Windows overlap by half. They are laid out from the start, so later pieces change nothing.
        """
        half = self.window // 2
        return max(column // half - 1, 0) * half

    @torch.inference_mode()
    def run(self, pieces: Tensor, **options: Any) -> tuple[Tensor, Tensor]:
        """The states and logits after each of [texts, pieces], text after text."""
        return _states_and_logits(self.on(pieces.device), pieces, **options)

    def on(self, device: torch.device) -> Any:
        """The network, laid out for that device."""
        with DECODING, torch.inference_mode(False):
            if device not in self._copies:
                network = self._network
                moved = {id(w): nn.Parameter(w.to(device), False) for w in network.parameters()}
                moved |= {id(buffer): buffer.to(device) for buffer in network.buffers()}
                self._copies[device] = frozen_copy(deepcopy(network, moved))
            return self._copies[device]

    def _passes(self, texts: Ragged, before: Sequence[tuple[int, ...]]) -> list[_Pass]:
        """A window that is the beginning of another, as a sentence's is of the next's, joins it."""
        windows, gap = [], 0
        for earlier, own in zip(before, np.split(texts.values, texts.starts[1:]), strict=True):
            pieces, column = (*earlier, *own.tolist()), len(earlier) - 1
            while column < len(pieces):
                start = self.window_start(column)
                seen = pieces[start : start + self.window]
                columns = range(column - start, len(seen))
                windows.append(_Pass(seen, [*columns], [*range(gap, gap + len(columns))]))
                column, gap = column + len(columns), gap + len(columns)
        passes: list[_Pass] = []
        for window in sorted(windows, reverse=True):
            if passes and passes[-1].pieces[: len(window.pieces)] == window.pieces:
                passes[-1].columns.extend(window.columns)
                passes[-1].gaps.extend(window.gaps)
            else:
                passes.append(window)
        return passes

    @torch.inference_mode()
    def _width_if_causal(self) -> int:
        """The library will also put a next-word head on an encoder, which looks ahead."""
        states, _ = _states_and_logits(self._network, torch.tensor([[0, 1, 2], [0, 1, 3]]))
        if (states[1] - states[4]).norm() > 1e-5 * states[1].norm():
            raise CcgRnngError("this is not a left-to-right language model like GPT-2", self.name)
        return states.shape[1]


def _states_and_logits(network: Any, pieces: Tensor, **options: Any) -> tuple[Tensor, Tensor]:
    """The middle layers know most about syntax, and the last about what comes next."""
    options = {"use_cache": False, "output_hidden_states": True, "return_dict": True} | options
    output = network(input_ids=pieces, **options)
    layers = output.hidden_states
    middle = torch.stack(layers[len(layers) // 3 : 2 * len(layers) // 3]).mean(0)
    return torch.cat([middle, layers[-1]], dim=2).flatten(0, 1), output.logits.flatten(0, 1)


def language_model(name: str, pin: Pin | None = None, start: int | None = None) -> LanguageModel:
    """As a model was trained with it, or without a pin as it is today."""
    is_a_folder = not pin.revision if pin else Path(name).is_dir()
    return (LanguageModel if is_a_folder else _from_the_hub)(name, pin, start)


_from_the_hub = cache(LanguageModel)
