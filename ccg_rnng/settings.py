"""Everything that decides what `train` produces. docs/training.md explains each setting."""

import tomllib
from dataclasses import dataclass, fields
from math import inf
from pathlib import Path
from typing import Any

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.limits import MAX_BEAM, MAX_LAYERS, MAX_VECTOR_SIZE
from ccg_rnng.transitions import Strategy

CHOICES = {
    "grammar": ("ccg", "cfg"),
    "model": ("generative", "discriminative"),
    "reader": ("bidirectional", "buffer"),
    "optimizer": ("adamw", "muon"),
    "precision": ("auto", "fp32", "bf16"),
    "window": ("passage", "sentence"),
}

CONSISTENCY = ("constrain", "filter", "off")

# Each setting that models of the first release lack, with the value that does what they did.
VALUES_BEFORE_ADDED: dict[str, Any] = {
    "reader_layers": 0,
    "frozen_layers": 0,
    "tagging": 0.0,
    "bucketed": False,
    "optimizer": "adamw",
    "half_precision": False,
    "language_model": "",
    "adapter_rank": 0,
    "window": "sentence",
    "rivals": 0.0,
    "proposal_only": False,
}

# These are stored with a model, but play no part in training it.
SEARCH_SETTINGS = ("beam", "word_beam", "margin", "fast_track", "max_actions")

_GREATEST = {
    **dict.fromkeys(("beam", "word_beam", "fast_track"), MAX_BEAM),
    **dict.fromkeys(("size", "reader_size", "adapter_rank"), MAX_VECTOR_SIZE),
    **dict.fromkeys(("layers", "reader_layers", "frozen_layers"), MAX_LAYERS),
    "margin": inf,
}
_GREATEST_OTHERWISE = 2**63 - 1

_DISCRIMINATIVE: dict[str, Any] = {"size": 128, "beam": 8, "word_beam": 4, "margin": 3.0}
_WITH_ENCODER = {**_DISCRIMINATIVE, "model": "discriminative", "batch_size": 32, "epochs": 10}
_WITH_ADAPTERS = {**_WITH_ENCODER, "encoder_learning_rate": 1e-3}

_WITH_LANGUAGE_MODEL: dict[str, Any] = {
    "window": "passage",
    "pieces": 2000,
    "spelling_clues": False,
    "reader_layers": 1,
    "optimizer": "muon",
    "learning_rate": 0.002,
}

_PLAIN_TRAINING = {
    "size": 256,
    "layers": 2,
    "unconstrained": True,
    "spelling_clues": False,
    "top_item": False,
    "learning_rate": 0.001,
    "weight_decay": 0.0,
    "word_dropout": 0.0,
    "dropout": 0.3,
    "averaging": False,
    "margin": 0.0,
}

PRESETS: dict[str, dict[str, Any]] = {
    "tagami-bekki": {
        **_PLAIN_TRAINING,
        "model": "discriminative",
        "strategy": "top-down",
        "reader": "buffer",
        "action_history": True,
        "lexical_categories": False,
        "function_tags": True,
        "pieces": 0,
        "beam": 8,
        "word_beam": 4,
    },
    "ishii-miyao": {
        **_PLAIN_TRAINING,
        "model": "generative",
        "max_n": 10,
        "pieces": 5000,
        "batch_size": 512,
        "epochs": 100,
        "min_steps": 10_000,
        "patience": 0,
        "beam": 200,
        "word_beam": 0,
        "fast_track": 0.02,
        "max_actions": 20,
    },
}


@dataclass(frozen=True)
class Settings:
    grammar: str = "ccg"
    model: str = "generative"
    strategy: str = "left-corner"
    unconstrained: bool = False
    rules: str = ""
    lexical_categories: bool = True
    function_tags: bool = False
    max_n: int = 0

    size: int = 256
    layers: int = 2
    pieces: int = 5000
    spelling_clues: bool = True
    structured_categories: bool = False
    top_item: bool = True
    action_history: bool = False
    reader: str = "bidirectional"
    reader_size: int = 192
    reader_layers: int = 0
    encoder: str = ""
    frozen_layers: int = 0
    adapter_rank: int = 0
    tagging: float = 0.0
    language_model: str = ""
    window: str = "sentence"
    rivals: float = 0.0
    proposal_only: bool = False

    epochs: int = 40
    min_steps: int = 0
    patience: int = 3
    batch_size: int = 64
    bucketed: bool = False
    optimizer: str = "adamw"
    learning_rate: float = 0.003
    encoder_learning_rate: float = 5e-5
    weight_decay: float = 0.05
    dropout: float = 0.3
    word_dropout: float = 0.1
    averaging: bool = True
    precision: str = "auto"
    half_precision: bool = False
    seed: int = 1

    beam: int = 100
    word_beam: int = 10
    margin: float = 8.0
    fast_track: float = 0.0
    max_actions: int = 0

    def __post_init__(self) -> None:
        for field in fields(self):
            value, kind = getattr(self, field.name), type(field.default)
            if type(value) not in (kind, int if kind is float else kind):
                raise CcgRnngError(f"{field.name} must be of type {kind.__name__}, not {value!r}")
            if field.name in CHOICES and value not in CHOICES[field.name]:
                choices = ", ".join(CHOICES[field.name])
                raise CcgRnngError(f"{field.name} must be one of {choices}, not {value!r}")
            least = field.name in ("size", "reader_size", "layers", "epochs", "batch_size", "beam")
            if kind in (int, float) and not value >= least:
                raise CcgRnngError(f"{field.name} must be at least {least:d}, not {value!r}")
            most = _GREATEST.get(field.name, _GREATEST_OTHERWISE)
            if kind in (int, float) and value > most:
                raise CcgRnngError(f"{field.name} must be at most {most}, not {value!r}")
        if max(self.dropout, self.word_dropout) >= 1:
            raise CcgRnngError("dropout and word_dropout must be less than 1")
        if self.encoder and self.generative:
            raise CcgRnngError("an encoder sees the whole sentence: its model is discriminative")
        if self.language_model and not self.generative:
            raise CcgRnngError("a language model predicts words: its model is generative")
        if self.window != "sentence" and not self.language_model:
            raise CcgRnngError("only a language model can read beyond the sentence")
        if self.proposal_only and not self.language_model:
            raise CcgRnngError("only a model with a language model has a proposal model")
        if self.rivals and (not self.generative or self.action_history or self.proposal_only):
            raise CcgRnngError(
                "rivals need a generative model, and no action_history or proposal_only"
            )
        if self.tagging and (self.generative or (self.reader == "buffer" and not self.encoder)):
            raise CcgRnngError("tagging needs a discriminative model that sees the whole sentence")
        for name in ("frozen_layers", "adapter_rank"):
            if getattr(self, name) and not self.encoder:
                raise CcgRnngError(f"{name} applies only to an encoder")
        if self.rules and not self.derivations:
            raise CcgRnngError("rules apply only to a CCG model with lexical categories")
        object.__setattr__(self, "strategy", str(Strategy.parse(self.strategy)))

    @staticmethod
    def of(preset: str | None = None, **given: Any) -> "Settings":
        """The model's defaults, overridden by a preset and then by what is given."""
        if unknown := sorted(given.keys() - {field.name for field in fields(Settings)}):
            raise CcgRnngError(f"there is no setting called {unknown[0]!r}")
        chosen = with_preset(preset, given)
        if "strategy" in chosen:
            chosen["strategy"] = str(chosen["strategy"])
        defaults = _DISCRIMINATIVE if chosen.get("model") == "discriminative" else {}
        if chosen.get("language_model"):
            defaults = _WITH_LANGUAGE_MODEL
        if chosen.get("encoder"):
            defaults = _WITH_ADAPTERS if chosen.get("adapter_rank") else _WITH_ENCODER
        return Settings(**defaults | chosen)

    @property
    def generative(self) -> bool:
        return self.model == "generative"

    @property
    def derivations(self) -> bool:
        """Whether the model's trees are whole CCG derivations, which rules can judge."""
        return self.grammar == "ccg" and self.lexical_categories


def with_preset(preset: str | None, given: dict[str, Any]) -> dict[str, Any]:
    if preset is not None and preset not in PRESETS:
        raise CcgRnngError(f"preset must be one of {', '.join(PRESETS)}, not {preset!r}")
    # Whoever gives a number of epochs means it, whatever minimum came before.
    no_minimum = {"min_steps": 0} if "epochs" in given else {}
    return {**PRESETS.get(preset or "", {}), **no_minimum, **given}


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise CcgRnngError(f"not valid TOML: {error}", path) from error
