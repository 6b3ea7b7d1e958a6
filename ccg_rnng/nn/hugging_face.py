"""Loading from Hugging Face, or from a model folder that anyone may have made. No code is run."""

import json
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

import torch

from ccg_rnng.errors import CcgRnngError, import_extra
from ccg_rnng.limits import MAX_LAYERS

_NO_REMOTE_CODE = {"trust_remote_code": False}
# A configuration could name a kernel to fetch from the Hub and run. None picks a built-in one.
_BUILT_IN_KERNELS = {"attn_implementation": None, "experts_implementation": None}
_MODEL_OPTIONS = {"dtype": torch.float32, **_NO_REMOTE_CODE, **_BUILT_IN_KERNELS}
# These load a kernel from the Hub whatever their configuration says.
_FETCHING_ARCHITECTURES = ("mra", "rwkv", "yoso")
# These point to other files or repositories, or pass options to native libraries.
_REFUSED_KEYS = {
    *("configuration_files", "fast_tokenizer_files", "gguf_file", "init_inputs", "vocab", "merges"),
    *("backbone", "mecab_option", "sudachi_config_path"),
}
_DATA_FILES = {
    "allow_patterns": ["*.json", "*.txt", "*.model", "model*.safetensors"],
    "ignore_patterns": "*/*",
}
_LONGEST_LIST = 100_000  # which a configuration builds of its labels and of its layers
_FEWEST_TOKENS = 10
_VALUES_IN_FINGERPRINT = 256

_LOADING = RLock()  # which changes the libraries' settings, and then puts them back


class Pin(NamedTuple):
    """Which weights a name stood for in training."""

    revision: str
    """The commit on the Hub. A folder has none."""
    fingerprint: str


class Pretrained(NamedTuple):
    config: Any
    tokenizer: Any
    network: Any
    pin: Pin | None = None


_Loader = Callable[[Path], tuple[Pretrained, set[str]]]
"""Gives also the names of the weights that the folder lacks, and which nothing uses."""


def pretrained_encoder(source: str) -> Pretrained:
    """To be fine-tuned and saved whole: from a name on the Hub, or a folder."""
    return _encoder(source)[0]


def pinned_encoder(name: str, pin: Pin | None = None) -> Pretrained:
    return _pinned(name, pin, "encoder", partial(_encoder, use_safetensors=True))


def pinned_causal_model(name: str, pin: Pin | None = None) -> Pretrained:
    return _pinned(name, pin, "language model", _causal_model)


def saved_encoder(folder: Path) -> Pretrained:
    """With fresh weights, and with nothing downloaded."""
    require_inert(folder)
    if not (path := folder / "tokenizer_config.json").is_file():
        raise CcgRnngError("this file of the model is missing", path)
    with _loading(folder) as transformers, _offline():
        config, tokenizer = _config_and_tokenizer(transformers, folder)
        model = transformers.AutoModel.from_config(config, **_MODEL_OPTIONS)
        return _assembled(config, tokenizer, model)


def _encoder(source: str | Path, **options: Any) -> tuple[Pretrained, set[str]]:
    with _loading(source) as transformers:
        config, tokenizer = _config_and_tokenizer(transformers, source)
        model, report = transformers.AutoModel.from_pretrained(
            source, output_loading_info=True, **options, **_MODEL_OPTIONS
        )
        encoder = _assembled(config, tokenizer, model)
        absent = set(report["missing_keys"])
        missing = {name: weight for name, weight in model.named_parameters() if name in absent}
        _require_none_missing(_weights_in_use(encoder, missing))
    return encoder, absent


def _causal_model(folder: Path) -> tuple[Pretrained, set[str]]:
    with _loading(folder, "language model") as transformers:
        config, tokenizer = _config_and_tokenizer(transformers, folder)
        model, report = transformers.AutoModelForCausalLM.from_pretrained(
            folder, use_safetensors=True, output_loading_info=True, **_MODEL_OPTIONS
        )
        _require_none_missing(sorted(report["missing_keys"]))
        return _assembled(config, tokenizer, model), set()


def _require_none_missing(weights: list[str]) -> None:
    if weights:
        raise ValueError(f"its files lack {len(weights)} of its weights, such as {weights[0]}")


def _pinned(name: str, pin: Pin | None, what: str, load: _Loader) -> Pretrained:
    """As a model was trained with it, or without a pin as it is today."""
    import_extra("transformers", "transformers")  # before anything is downloaded for it

    def opened(folder: Path, revision: str) -> Pretrained:
        require_inert(folder, what)
        with _offline():
            pretrained, unused = load(folder)
        return pretrained._replace(pin=Pin(revision, _fingerprint(pretrained.network, unused)))

    if not pin.revision if pin else Path(name).is_dir():
        if not Path(name).is_dir():
            raise CcgRnngError(f"the folder of this model's {what} is missing", name)
        # Only here: a commit cannot change, and its fingerprint could, with the library's layout.
        if pin not in (None, (found := opened(Path(name), "")).pin):
            raise CcgRnngError(f"this {what} has changed since the model was trained", name)
        return found
    if pin:
        with suppress(OSError, CcgRnngError):  # a commit that is whole on disk needs no connection
            return opened(_snapshot(name, pin.revision, what, local_files_only=True), pin.revision)
    folder = _snapshot(name, pin.revision if pin else None, what)
    return opened(folder, folder.name)


def _snapshot(name: str, revision: str | None, what: str, **options: Any) -> Path:
    hub = import_extra("huggingface_hub", "transformers")
    try:
        with _LOADING:  # for which another thread may have gone offline
            return Path(hub.snapshot_download(name, revision=revision, **_DATA_FILES, **options))
    except (hub.errors.HFValidationError, hub.errors.RepositoryNotFoundError) as error:
        raise CcgRnngError(
            f"the {what} {name} is no folder, nor a model on the Hugging Face Hub that "
            "you may read: check its name, and run `hf auth login` if it is private or gated"
        ) from error
    except Exception as error:  # the client's errors share no narrower base
        wanted = f"{name}, commit {revision}," if revision else name
        raise CcgRnngError(
            f"the {what} {wanted} is not on this machine, and could not be downloaded "
            f"({_first_line(error)}). Run this once with a connection, or copy the Hugging Face "
            "cache from a machine that has"
        ) from error


def _fingerprint(network: Any, unused: set[str]) -> str:
    """Of a little of every tensor, in no order that the library could change."""
    weights = (weight.detach() for name, weight in network.named_parameters() if name not in unused)
    samples = (weight.flatten()[:_VALUES_IN_FINGERPRINT].numpy().tobytes() for weight in weights)
    return sha256(b"".join(sorted(samples))).hexdigest()


def require_inert(folder: Path, what: str = "encoder") -> None:
    with _loading(folder, what) as transformers:
        if not (folder / "config.json").is_file():
            raise CcgRnngError("this file of the model is missing", folder / "config.json")
        for path in (folder / "config.json", folder / "tokenizer_config.json"):
            if path.is_file():
                check = partial(_checked, transformers, what, path)
                json.loads(path.read_bytes(), object_hook=check)


def _checked(transformers: Any, what: str, path: Path, table: dict[str, Any]) -> Any:
    for key, value in table.items():
        if key == "tokenizer_class" and value:
            # Any class of the library can be named here, and would be told to load the folder.
            named = transformers.models.auto.tokenization_auto.tokenizer_class_from_name(value)
            refused = named and not issubclass(named, transformers.PreTrainedTokenizerBase)
        elif re.search("(labels|layers?)$", key) and type(value) is int:
            refused = value > _LONGEST_LIST
        else:
            refused = value and key in _REFUSED_KEYS
        if refused:
            raise CcgRnngError(f"a model's {what} may not have {key} = {value!r:.50}", path)
    return table


def _config_and_tokenizer(transformers: Any, source: str | Path) -> tuple[Any, Any]:
    config = transformers.AutoConfig.from_pretrained(source, **_NO_REMOTE_CODE)
    if config.model_type in _FETCHING_ARCHITECTURES:
        raise ValueError(f"{config.model_type} models run code from the Hub")
    if getattr(config, "num_hidden_layers", 0) > MAX_LAYERS:  # layers may share their weights
        raise ValueError(f"its config.json asks for more than {MAX_LAYERS} layers")
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, **_NO_REMOTE_CODE)
    except (ImportError, ValueError) as error:
        # It takes a SentencePiece model that it cannot read for tiktoken's, and asks for that.
        if "tiktoken" in str(error).lower() and not transformers.utils.is_protobuf_available():
            raise ValueError("its tokenizer needs a package: pip install protobuf") from error
        raise
    # Without its files, transformers makes a tokenizer of the special tokens and little else.
    if len(tokenizer) - len(tokenizer.all_special_ids) < _FEWEST_TOKENS:
        raise ValueError("its tokenizer's files are missing, so every word would be unknown")
    return config, tokenizer


def _assembled(config: Any, tokenizer: Any, model: Any) -> Pretrained:
    if tokenizer.vocab_size > getattr(config, "vocab_size", tokenizer.vocab_size):
        raise ValueError("its tokenizer has more tokens than its model")
    return Pretrained(
        config, tokenizer, model.get_encoder() if config.is_encoder_decoder else model
    )


@torch.enable_grad()
def _weights_in_use(encoder: Pretrained, weights: dict[str, torch.Tensor]) -> list[str]:
    """Those that the words' vectors depend on, as they do not on a pooler or a decoder."""
    if not weights:
        return []
    tokens = encoder.tokenizer("Cats chase mice.", return_tensors="pt")["input_ids"]
    states = encoder.network(input_ids=tokens, return_dict=True).last_hidden_state
    gradients = torch.autograd.grad(states.sum(), list(weights.values()), allow_unused=True)
    return [name for name, found in zip(weights, gradients, strict=True) if found is not None]


@contextmanager
def _offline() -> Iterator[None]:
    """`local_files_only` does not reach all that a configuration can make transformers fetch."""
    constants: Any = import_extra("huggingface_hub.constants", "transformers")
    with _LOADING:
        before, constants.HF_HUB_OFFLINE = constants.HF_HUB_OFFLINE, True
        try:
            yield
        finally:
            constants.HF_HUB_OFFLINE = before


@contextmanager
def _loading(source: str | Path, what: str = "encoder") -> Iterator[Any]:
    """Quietly: the library would warn of every weight that we have no use for."""
    transformers = import_extra("transformers", "transformers")
    logger = logging.getLogger("transformers")
    with _LOADING:
        level = logger.level
        logger.setLevel(logging.ERROR)
        try:
            with _without_progress_bars(transformers):
                yield transformers
        except CcgRnngError:
            raise
        except Exception as error:  # the tokenizers library raises nothing narrower
            raise CcgRnngError(f"cannot load this {what}: {_first_line(error)}", source) from error
        finally:
            logger.setLevel(level)


@contextmanager
def _without_progress_bars(transformers: Any) -> Iterator[None]:
    if had_bars := transformers.logging.is_progress_bar_enabled():
        transformers.logging.disable_progress_bar()
    try:
        yield
    finally:
        if had_bars:
            transformers.logging.enable_progress_bar()


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
