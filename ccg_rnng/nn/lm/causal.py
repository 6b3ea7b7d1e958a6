"""A frozen causal model from Hugging Face: its pieces, its states and its predictions."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ccg_rnng.arrays import Ints, Ragged, ranges, starts_of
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


class Predictions(NamedTuple):
    """For some *contexts*. A sentence of n pieces has n + 1: its start, and each piece's end."""

    contexts: Ints
    """[n] Their numbers, counted through all the sentences."""
    states: Tensor
    """[n, width]"""
    logits: Tensor
    """[n, pieces] For the next piece."""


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
        self.width = self._width_if_causal()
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

    def encode(self, texts: Sequence[tuple[str, list[int]]]) -> Ragged:
        """[positions, pieces of each] From each text with its tokens' ends.

        A piece belongs to the token in which it begins, so `didn` is `did`'s and `'t` is `n't`'s.
        Where one piece holds two tokens, as `."` does, the second has none. Nor has a text's end.
        """
        with DECODING:  # a tokenizer keeps each call's options in itself
            encoded = self._tokenizer(
                [text for text, _ in texts],
                add_special_tokens=False,
                split_special_tokens=True,
                return_offsets_mapping=True,
                verbose=False,  # a text that is too long for the model is read in windows
            )
        sizes = []
        for (_, ends), offsets in zip(texts, encoded["offset_mapping"], strict=True):
            owners = np.searchsorted(ends[:-1], [start for start, _ in offsets], side="right")
            sizes.append(np.bincount(owners, minlength=len(ends) + 1))
        counts, pieces = np.concatenate(sizes), chain.from_iterable(encoded["input_ids"])
        return Ragged(np.fromiter(pieces, np.int64), starts_of(counts), counts)

    def predict(self, sentences: Ragged, device: torch.device) -> Iterator[Predictions]:
        """Every context of these rows of pieces once, in groups of like length.

        Always in float32: in bfloat16, some families are out by half a bit a piece.
        """
        inputs = np.insert(sentences.values, sentences.starts, self.start)
        windows = sorted(self._windows(sentences.sizes + 1), key=lambda w: w[0] - w[2])
        while windows:
            width = windows[0][2] - windows[0][0]
            fitting = np.array(windows[: max(_PIECES_AT_ONCE // width, 1)])
            padding = np.cumsum(width - fitting[:, 2] + fitting[:, 0])
            starts, owns, ends = fitting[padding <= _MOST_PADDING[device.type]].T
            del windows[: len(starts)]
            # Padding comes after a window's pieces, which therefore need no mask.
            padded = np.minimum(starts[:, None] + np.arange(width), len(inputs) - 1)
            states, logits = self.run(torch.from_numpy(inputs[padded]).to(device))
            rows = ranges(np.arange(len(starts)) * width + owns - starts, ends - owns)
            for some in np.split(rows, range(0, len(rows), _LOGITS_AT_ONCE[device.type])[1:]):
                yield Predictions(padded.flat[some], rows_of(states, some), rows_of(logits, some))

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

    def _windows(self, lengths: Ints) -> Iterator[tuple[int, int, int]]:
        """Each window's start, the first context that it answers for, and its end.

        They are laid out from a sentence's start, so that later pieces change no prediction.
        """
        for start, end in zip(starts_of(lengths).tolist(), lengths.cumsum().tolist(), strict=True):
            yield start, start, min(start + self.window, end)
            half = self.window // 2
            for own in range(start + self.window, end, half):
                yield own - half, own, min(own + half, end)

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
