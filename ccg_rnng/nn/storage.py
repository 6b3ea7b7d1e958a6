"""A model as a folder of JSON, safetensors and a piece model. Nothing is ever unpickled."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from hashlib import sha256
from os import PathLike
from pathlib import Path

import safetensors.torch
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn

from ccg_rnng import resources
from ccg_rnng.atomic import write_atomically
from ccg_rnng.ccg.category import Category
from ccg_rnng.collector import collector_paused
from ccg_rnng.constraints.grammar import Grammar
from ccg_rnng.errors import CcgRnngError, import_extra
from ccg_rnng.nn.hugging_face import Pin, pinned_encoder, saved_encoder
from ccg_rnng.nn.lm.causal import language_model
from ccg_rnng.nn.model import Model
from ccg_rnng.nn.network import Network
from ccg_rnng.nn.pretrained import PretrainedEncoder
from ccg_rnng.nn.validation import (
    AllocationLimit,
    Shapes,
    perhaps_newer,
    require_bounded,
    require_known,
    require_shapes,
)
from ccg_rnng.settings import VALUES_BEFORE_ADDED, Settings
from ccg_rnng.text.tokenizer import Tokenizer
from ccg_rnng.vocab.tags import stray_tags
from ccg_rnng.vocab.words import Vocabulary

FORMAT_VERSION = 4
DESCRIPTION = "model.json"
PIECES = "pieces.model"
WEIGHTS = "weights.safetensors"
ENCODER = "encoder"

_SIGNS_OF_DAMAGE = (
    ArithmeticError,
    AttributeError,
    LookupError,
    RuntimeError,
    SafetensorError,
    TypeError,
    ValueError,
)


def save_description(model: Model, folder: Path) -> None:
    """All but the weights. It never changes during training."""
    write_atomically(folder / PIECES, model.vocabulary.piece_model)
    if (encoder := model.network.pretrained) and not encoder.pin:
        encoder.save_description(folder / ENCODER)
    causal = model.language_model
    description = {
        "format": FORMAT_VERSION,
        "settings": asdict(model.settings),
        "tokenizer": model.tokenizer.to_json(),
        "grammar": model.grammar.to_json(),
        "pieces": model.vocabulary.pieces,
        "pieces_sha256": sha256(model.vocabulary.piece_model).hexdigest(),
        "clues": model.vocabulary.clues,
        "label_parts": model.label_parts,
        "category_counts": {str(label): n for label, n in model.category_counts.items()},
        "coindexation": {str(label): text for label, text in model.coindexation.items()},
        "tags": model.tags,
        "language_model": causal and {**causal.pin._asdict(), "start": causal.start},
        "encoder": encoder.pin._asdict() if encoder and encoder.pin else None,
    }
    write_atomically(folder / DESCRIPTION, json.dumps(description, ensure_ascii=False).encode())


def save_weights(network: Network, folder: Path) -> None:
    weights = network.state_dict()
    if network.settings.half_precision:
        weights = {name: w.half() if w.is_floating_point() else w for name, w in weights.items()}
    save_tensors(folder / WEIGHTS, weights)


def save_tensors(
    path: Path, tensors: Mapping[str, Tensor], metadata: dict[str, str] | None = None
) -> None:
    # Copies, because safetensors refuses tensors that share memory, as some encoders' do.
    copies = {name: tensor.to("cpu", copy=True).contiguous() for name, tensor in tensors.items()}
    write_atomically(path, safetensors.torch.save(copies, metadata))


def load_description(folder: Path, weights: str = WEIGHTS, prefix: str = "") -> Model:
    """The model with fresh weights, which must be shaped as those under `prefix` in `weights`.

    A language model's piece tables are loaded from there, since no text can be read without them.
    """
    with reading(folder / DESCRIPTION) as path:
        stored = json.loads(path.read_bytes())
        require_known(stored, FORMAT_VERSION)
        with reading(folder / PIECES) as pieces:
            piece_model = pieces.read_bytes()
            if sha256(piece_model).hexdigest() != stored["pieces_sha256"]:
                raise ValueError("its checksum is wrong")
        shapes = _shapes(folder / weights, prefix)
        settings = Settings(**VALUES_BEFORE_ADDED | stored["settings"])
        with perhaps_newer():
            grammar = Grammar.from_json(stored["grammar"])
        require_bounded(grammar, stored["label_parts"], shapes)
        vocabulary = Vocabulary(stored["pieces"], stored["clues"], piece_model)
        tags, encoder = stored.get("tags", []), None  # format 1 has no tags
        if settings.adapter_rank:
            pretrained = pinned_encoder(settings.encoder, Pin(**stored["encoder"]))
            with AllocationLimit(shapes, path):
                encoder = PretrainedEncoder(settings, pretrained)
        elif settings.encoder:
            with AllocationLimit(shapes, folder / ENCODER / "config.json"):
                encoder = PretrainedEncoder(settings, saved_encoder(folder / ENCODER))
        causal = None
        if name := settings.language_model:
            start = stored["language_model"].pop("start", None)  # format 3 has none
            causal = language_model(name, Pin(**stored["language_model"]), start)
        with AllocationLimit(shapes, path):
            network = Network(
                settings,
                grammar.actions,
                stored["label_parts"],
                vocabulary,
                encoder,
                len(tags),
                causal,
            )
        require_shapes(network, shapes, weights)
        if network.tilt:
            _load_part(network.tilt.tables, folder / weights, f"{prefix}tilt.tables.")
        return Model(
            settings,
            grammar,
            vocabulary,
            Tokenizer.from_json(stored["tokenizer"]),
            stored["label_parts"],
            {Category.parse(label): n for label, n in stored["category_counts"].items()},
            {Category.parse(label): text for label, text in stored["coindexation"].items()},
            list(map(str, tags)),
            network,
            causal,
        )


@collector_paused()
def load_model(source: str | PathLike[str]) -> Model:
    folder = _find(source)
    model = load_description(folder)
    with reading(folder / WEIGHTS) as path:
        weights = safetensors.torch.load_file(path)
        if not all(weight.float().sum().isfinite() for weight in weights.values()):
            raise ValueError("some weights are not finite")
        model.network.load_state_dict(weights)
    if tagger := model.network.tagger:
        tagger.rule_out(stray_tags(model.tags))  # which older models learnt
    model.network.eval().requires_grad_(False)
    return model


@contextmanager
def reading(path: Path) -> Iterator[Path]:
    """Turn whatever a damaged file causes into a message that names it."""
    if not path.is_file():
        raise CcgRnngError("this file of the model is missing", path)
    try:
        yield path
    except CcgRnngError as error:
        raise CcgRnngError(error.cause, error.file or path, error.line) from error
    except _SIGNS_OF_DAMAGE as e:
        cause = f"{type(e).__name__}: {e}".splitlines()[0]
        raise CcgRnngError(f"this is damaged, or is not a model's file ({cause})", path) from e


def _shapes(weights: Path, prefix: str) -> Shapes:
    with reading(weights), safe_open(weights, "pt") as file:
        names = [name for name in file.keys() if name.startswith(prefix)]  # noqa: SIM118
        return {name.removeprefix(prefix): file.get_slice(name).get_shape() for name in names}


def _load_part(part: nn.Module, weights: Path, prefix: str) -> None:
    with reading(weights), safe_open(weights, "pt") as file:
        part.load_state_dict({name: file.get_tensor(prefix + name) for name in part.state_dict()})


def _find(source: str | PathLike[str]) -> Path:
    """A folder, a bundled model or `hf:OWNER/NAME`. A mistyped name never becomes a download."""
    if repository := re.fullmatch(r"hf:([^@]+)(?:@(.+))?", str(source)):
        hub = import_extra("huggingface_hub", "hub")
        files = [DESCRIPTION, PIECES, WEIGHTS, f"{ENCODER}/*"]
        try:
            name, revision = repository.groups()
            return Path(hub.snapshot_download(name, revision=revision, allow_patterns=files))
        except (OSError, ValueError) as error:
            cause = str(error).splitlines()[0]
            raise CcgRnngError(f"could not be downloaded: {cause}", source) from error
    if Path(source).is_dir():
        return Path(source)
    bundled = {path.parent.name: path.parent for path in resources.DATA.glob(f"*/{DESCRIPTION}")}
    if str(source) in bundled:
        return bundled[str(source)]
    others = " or ".join([*sorted(bundled), "hf:OWNER/NAME for Hugging Face"])
    raise CcgRnngError(f"no such model folder (a model may also be {others})", source)
