"""A Hugging Face encoder as the word encoder of a discriminative model."""

from collections.abc import Iterator
from contextlib import nullcontext
from copy import copy
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import torch
from torch import nn

from ccg_rnng.arrays import Ragged, starts_of
from ccg_rnng.atomic import copy_folder
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.locking import DECODING
from ccg_rnng.nn.adapters import AdaptedLinear, Adapter, add_adapters
from ccg_rnng.nn.frozen.transformer import frozen_copy
from ccg_rnng.nn.hardware import has_bfloat16
from ccg_rnng.nn.hugging_face import (
    Pretrained,
    pinned_encoder,
    pretrained_encoder,
    require_inert,
)
from ccg_rnng.nn.kernels.products import Linear
from ccg_rnng.nn.kernels.rows import bag_sums, to_device
from ccg_rnng.nn.windows import encode
from ccg_rnng.nn.word_encoders import ContextEncoder, WordEncoding
from ccg_rnng.settings import Settings
from ccg_rnng.vocab.text import NumberedText

_WIDEST_WINDOW = 512


class PretrainedEncoder(ContextEncoder):
    """Fine-tuned and saved whole; or, with adapters, left as it is and saved only as its `pin`."""

    def __init__(self, settings: Settings, pretrained: Pretrained | None = None) -> None:
        load = pinned_encoder if settings.adapter_rank else pretrained_encoder
        config, tokenizer, network, self.pin = pretrained or load(settings.encoder)
        super().__init__(config.hidden_size, settings.size)
        self.encoder: Any = network
        self.end = nn.Parameter(torch.zeros(config.hidden_size))
        self.parses_in_bfloat16 = False
        """For a `Parser` made later: nearly twice as quick, but right to only two digits."""
        self._tokenizer, self._config, self._autocast = tokenizer, config, False
        if layers := settings.reader_layers:
            del self._layers(layers)[layers:]
        if settings.adapter_rank:
            self._add_adapters(settings.adapter_rank, settings.frozen_layers)
        for layer in network.modules():
            if type(layer) is nn.Linear:
                layer.__class__ = Linear

        probe = tokenizer("a", return_special_tokens_mask=True)
        special = probe["special_tokens_mask"]
        self._before = probe["input_ids"][: special.index(0)]
        self._after = probe["input_ids"][len(special) - special[::-1].index(0) :]
        # RoBERTa and its kin keep their first two positions for padding.
        positions = getattr(config, "max_position_embeddings", _WIDEST_WINDOW + 2) - 2
        self._window = min(positions, tokenizer.model_max_length, _WIDEST_WINDOW) - sum(special)
        if not (isinstance(self._window, int) and self._window > 0):
            cause = "this encoder's greatest length leaves no room for a word"
            raise CcgRnngError(cause, tokenizer.name_or_path)

    def prepare_for_training(self, frozen_layers: int, dtype: torch.dtype) -> None:
        """Leave the embeddings and this many of the lowest layers as they were pretrained."""
        if self.pin:
            self.encoder.requires_grad_(False)
            for module in self.encoder.modules():
                if isinstance(module, AdaptedLinear):
                    module.prepare_for_training(dtype)
                elif isinstance(module, Adapter):
                    module.requires_grad_(True)
        elif frozen_layers:
            self.encoder.requires_grad_(False)
            self._layers(frozen_layers)[frozen_layers:].requires_grad_(True)

    def frozen(self) -> Self:
        """For search, with any adapters merged into the weights."""
        twin = copy(self)
        twin._autocast = self.parses_in_bfloat16 and has_bfloat16(self.encoder.device)
        encoder = frozen_copy(self.encoder, torch.bfloat16 if twin._autocast else None)
        twin._modules = self._modules | {"encoder": encoder.eval()}
        return twin

    def _add_adapters(self, rank: int, frozen_layers: int) -> None:
        for number, layer in enumerate(self._layers(frozen_layers + 1)):
            add_adapters(layer, rank * (number >= frozen_layers))
        if not any(isinstance(module, Adapter) for module in self.encoder.modules()):
            raise CcgRnngError("this encoder has no linear layers to adapt")
        self.encoder.register_state_dict_post_hook(_save_only_adapters)
        self.encoder.register_load_state_dict_post_hook(_miss_only_adapters)

    def _layers(self, needed: int) -> nn.ModuleList:
        lists = (module for module in self.encoder.modules() if isinstance(module, nn.ModuleList))
        if len(layers := next(lists, nn.ModuleList())) < needed:
            raise CcgRnngError(f"this encoder has no list of {needed} or more separate layers")
        return layers

    def save_description(self, folder: Path) -> None:
        # The library writes in place, and would later read any file left by a run that died here.
        with TemporaryDirectory() as staging:
            self._config.save_pretrained(staging)
            self._tokenizer.save_pretrained(staging)
            copy_folder(Path(staging), folder)
        require_inert(folder)  # better now than when the trained model is opened

    def forward(self, text: NumberedText, rate: float) -> WordEncoding:
        """A word is the mean of its tokens, each read in the window that it is most central to."""
        # With no dropout of ours it has none of its own, and adapters are too small to need any.
        if self.encoder.training != (has_dropout := rate > 0 and not self.pin):
            self.encoder.train(has_dropout)
        spaced = [f" {word}" for word in text.types]
        with DECODING:  # a tokenizer keeps each call's options in itself
            split = self._tokenizer(spaced, add_special_tokens=False, split_special_tokens=True)
        unknown = [self._tokenizer.unk_token_id or 0]
        by_word = [[], *(tokens or unknown for tokens in split["input_ids"][1:])]
        by_position = [by_word[word] for word in text.word_ids.tolist()]
        bounds = zip(text.starts, text.starts + text.lengths, strict=True)
        by_sentence = (list(chain(*by_position[start:end])) for start, end in bounds)
        windows = [window for tokens in by_sentence for window in self._windows(tokens)]
        inputs, device = [tokens for tokens, _ in windows], self.encoder.device.type
        with torch.autocast(device, torch.bfloat16) if self._autocast else nullcontext():
            states, offsets = encode(self.encoder, inputs, self._tokenizer.pad_token_id or 0)
        rows = [offset + i for offset, (_, own) in zip(offsets, windows, strict=True) for i in own]
        sizes = np.array([len(tokens) for tokens in by_position])
        words = Ragged(np.array(rows), starts_of(sizes), sizes)
        contexts = bag_sums(states.to(self.end), words, 1 / sizes[words.owners])
        is_end = to_device(sizes == 0, contexts)
        return self.project(contexts + is_end[:, None] * self.end, text, rate)

    def _windows(self, tokens: list[int]) -> Iterator[tuple[list[int], range]]:
        """Overlapping inputs, each with the places in it of the tokens that it answers for."""
        done, width, edge = 0, self._window, self._window // 4
        while done < len(tokens):
            start = max(min(done - edge, len(tokens) - width), 0)
            end = len(tokens) if start + width >= len(tokens) else start + width - edge
            shift = len(self._before) - start
            inside = tokens[start : start + width]
            yield [*self._before, *inside, *self._after], range(done + shift, end + shift)
            done = end


def _save_only_adapters(encoder: nn.Module, state: dict[str, Any], prefix: str, _: Any) -> None:
    for name in [name for name in state if name.startswith(prefix) and ".adapter." not in name]:
        del state[name]


def _miss_only_adapters(encoder: nn.Module, keys: Any) -> None:
    missing = keys.missing_keys
    missing[:] = [name for name in missing if ".adapter." in name or "encoder." not in name]
