"""A frozen causal model from Hugging Face: its pieces, its states and its predictions."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from ccg_rnng.arrays import Ints, Ragged, ranges, starts_of
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.nn.hugging_face import Pin, pinned_causal_model
from ccg_rnng.nn.kernels.rows import rows_of, to_device

_PIECES_AT_ONCE = 512
_WIDEST_WINDOW = 1024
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
    def __init__(self, name: str, pin: Pin | None = None) -> None:
        config, self._tokenizer, network, pin = pinned_causal_model(name, pin)
        assert pin
        self.name, self.pin = name, pin
        self._network: Any = network.eval().requires_grad_(False)
        self.pieces: int = network.get_output_embeddings().weight.shape[0]
        config, tokenizer = config.get_text_config(), self._tokenizer
        self.width: int = 2 * config.hidden_size
        self._window = min(getattr(config, "max_position_embeddings", 0) or 1 << 30, _WIDEST_WINDOW)
        self._require_causal()
        starts = [i for i in (tokenizer.bos_token_id, tokenizer.eos_token_id) if i is not None]
        if not (starts and tokenizer.is_fast):
            raise CcgRnngError(
                "its tokenizer must give offsets, and have a start or end token", name
            )
        self._start: int = starts[0]
        if self.decode([self.encode([(_ODD_TEXT, [])]).values.tolist()]) != [_ODD_TEXT]:
            raise CcgRnngError(
                "its tokenizer loses characters, so it cannot score every word", name
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return language_model, (self.name, self.pin)

    @property
    def embeddings(self) -> Tensor:
        """[pieces, size]"""
        return self._network.get_input_embeddings().weight[: self.pieces]  # type: ignore[no-any-return]

    def piece_texts(self) -> list[str]:
        """What each piece adds to a text, with its space. A special piece adds nothing."""
        anchor = self._tokenizer("a", add_special_tokens=False)["input_ids"]
        texts = self.decode([[*anchor, piece] for piece in range(self.pieces)])
        [before] = self.decode([anchor])
        return [text.removeprefix(before) for text in texts]

    def decode(self, sequences: list[list[int]]) -> list[str]:
        texts: list[str] = self._tokenizer.backend_tokenizer.decode_batch(sequences)
        return texts

    def encode(self, texts: Sequence[tuple[str, list[int]]]) -> Ragged:
        """[positions, pieces of each] From each text with its tokens' ends.

        A piece belongs to the token in which it begins, so `didn` is `did`'s and `'t` is `n't`'s.
        Where one piece holds two tokens, as `."` does, the second has none. Nor has a text's end.
        """
        encoded = self._tokenizer(
            [text for text, _ in texts],
            add_special_tokens=False,
            split_special_tokens=True,
            return_offsets_mapping=True,
        )
        sizes = []
        for (_, ends), offsets in zip(texts, encoded["offset_mapping"], strict=True):
            owners = np.searchsorted(ends[:-1], [start for start, _ in offsets], side="right")
            sizes.append(np.bincount(owners, minlength=len(ends) + 1))
        counts, pieces = np.concatenate(sizes), chain.from_iterable(encoded["input_ids"])
        return Ragged(np.fromiter(pieces, np.int64), starts_of(counts), counts)

    def predict(
        self, sentences: Ragged, device: torch.device, bfloat16: bool = False
    ) -> Iterator[Predictions]:
        """Every context of these rows of pieces once, in groups of like length."""
        inputs = np.insert(sentences.values, sentences.starts, self._start)
        windows = sorted(self._windows(sentences.sizes + 1), key=lambda w: w[0] - w[2])
        with torch.inference_mode(False):  # moved inside it, weights would be of no use outside
            self._network.to(device)
        with torch.inference_mode(), self._precision(device, bfloat16):
            while windows:
                width = windows[0][2] - windows[0][0]
                count = max(_PIECES_AT_ONCE // width, 1)
                (starts, owns, ends), windows = np.array(windows[:count]).T, windows[count:]
                # Padding comes after a window's pieces, which therefore need no mask.
                padded = np.minimum(starts[:, None] + np.arange(width), len(inputs) - 1)
                states, logits = self._run(to_device(inputs[padded], self.embeddings))
                rows = ranges(np.arange(len(starts)) * width + owns - starts, ends - owns)
                if len(rows) < padded.size:
                    states, logits = states[rows], logits[rows]
                yield Predictions(padded.flatten()[rows], states, logits)

    def next_logits(self, sentences: Ragged, device: torch.device) -> Tensor:
        """[sentences, pieces] After the whole of each."""
        lasts = np.cumsum(sentences.sizes + 1) - 1
        found = torch.empty(len(lasts), self.pieces, device=device)
        for contexts, _, logits in self.predict(sentences, device):
            is_last = np.isin(contexts, lasts)
            found[np.searchsorted(lasts, contexts[is_last])] = rows_of(
                logits, np.flatnonzero(is_last)
            )
        return found

    def _windows(self, lengths: Ints) -> Iterator[tuple[int, int, int]]:
        """Each window's start, the first context that it answers for, and its end.

        They are laid out from a sentence's start, so that later pieces change no prediction.
        """
        for start, end in zip(starts_of(lengths).tolist(), lengths.cumsum().tolist(), strict=True):
            yield start, start, min(start + self._window, end)
            half = self._window // 2
            for own in range(start + self._window, end, half):
                yield own - half, own, min(own + half, end)

    def _run(self, pieces: Tensor) -> tuple[Tensor, Tensor]:
        """The middle layers know most about syntax, and the last about what comes next."""
        output = self._network(input_ids=pieces, output_hidden_states=True, use_cache=False)
        layers = output.hidden_states
        middle = torch.stack(layers[len(layers) // 3 : 2 * len(layers) // 3]).float().mean(0)
        states = torch.cat([middle, layers[-1].float()], dim=2)
        return states.flatten(0, 1), output.logits.flatten(0, 1).float()

    @contextmanager
    def _precision(self, device: torch.device, bfloat16: bool) -> Iterator[None]:
        head = self._network.get_output_embeddings()
        if bfloat16:
            self._network.set_output_embeddings(_CentredHead(head))
        try:
            with torch.autocast(device.type, torch.bfloat16, enabled=bfloat16):
                yield
        finally:
            self._network.set_output_embeddings(head)

    @torch.inference_mode()
    def _require_causal(self) -> None:
        """The library will also put a next-word head on an encoder, which looks ahead."""
        states, _ = self._run(torch.tensor([[0, 1, 2], [0, 1, 3]]))
        if states.shape[1] != self.width or not torch.allclose(states[1], states[4], atol=1e-4):
            raise CcgRnngError("this is not a left-to-right language model like GPT-2", self.name)


class _CentredHead(nn.Module):
    """The same logits, safely in bfloat16: GPT-2's lie near -100, where it rounds to halves."""

    def __init__(self, head: nn.Linear) -> None:
        super().__init__()
        self.mean, self.bias = head.weight.mean(0), head.bias
        self.weight = (head.weight - self.mean).bfloat16()

    def forward(self, states: Tensor) -> Tensor:
        offsets = (states.float() * self.mean).sum(-1, keepdim=True)
        return linear(states, self.weight, self.bias).float().add_(offsets)


def language_model(name: str, pin: Pin | None = None) -> LanguageModel:
    """As a model was trained with it, or without a pin as it is today."""
    is_a_folder = not pin.revision if pin else Path(name).is_dir()
    return (LanguageModel if is_a_folder else _from_the_hub)(name, pin)


_from_the_hub = cache(LanguageModel)
