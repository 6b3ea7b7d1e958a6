"""Checks on a model's description, made before it can cost time or memory."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from itertools import chain
from math import prod
from pathlib import Path
from typing import Any

import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from ccg_rnng.constraints.action_set import FIRST_NT
from ccg_rnng.constraints.grammar import Grammar
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.limits import MAX_SENTENCE_WORDS, MAX_UNARY_CHAIN
from ccg_rnng.settings import CHOICES, Settings
from ccg_rnng.text.tokenizer import Tokenizer
from ccg_rnng.transitions import Strategy

Shapes = dict[str, list[int]]

_TABLES = {"settings": Settings, "grammar": Grammar, "tokenizer": Tokenizer}
_KEYS = {
    *_TABLES,
    *("format", "pieces", "pieces_sha256", "clues"),
    *("label_parts", "category_counts", "coindexation", "tags", "language_model", "encoder"),
}
_GRAMMAR_LIMITS = {
    "max_children": MAX_SENTENCE_WORDS,
    "max_chain": MAX_UNARY_CHAIN,
    "longest_sentence": MAX_SENTENCE_WORDS,
}

_FACTORIES = (torch.empty, torch.zeros, torch.ones, torch.rand, torch.randn)
# An encoder may also build buffers, a decoder and copies of tied weights, none of which is saved.
_BUILT_FOR_EACH_SAVED = 4
_BUILT_IN_ANY_CASE = 1 << 24
_LEAST_TENSOR_COST = 1 << 12


@contextmanager
def perhaps_newer() -> Iterator[None]:
    try:
        yield
    except CcgRnngError as error:
        raise CcgRnngError(f"this model needs a newer ccg-rnng ({error.cause})") from error


@perhaps_newer()
def require_known(stored: dict[str, Any], latest_format: int) -> None:
    """To ignore what a later release wrote could change the model's numbers."""
    if stored["format"] > latest_format:
        raise CcgRnngError(f"its format is {stored['format']}")
    unknown = sorted(stored.keys() - _KEYS)
    for table, kind in _TABLES.items():
        unknown += sorted(stored[table].keys() - {field.name for field in fields(kind)})
    if unknown:
        raise CcgRnngError(f"this one does not know {unknown[0]!r}")
    for name, value in stored["settings"].items():
        if name in CHOICES and value not in CHOICES[name]:
            raise CcgRnngError(f"this one does not know {name} = {value!r}")
    Strategy.parse(stored["settings"]["strategy"])


def require_bounded(grammar: Grammar, label_parts: list[list[int]], shapes: Shapes) -> None:
    """The grammar's numbers become lengths of loops and positions in bit masks."""
    for name, most in _GRAMMAR_LIMITS.items():
        if type(value := getattr(grammar, name)) is not int or not 1 <= value <= most:
            raise CcgRnngError(f"{name} must be from 1 to {most}, not {value!r}")
    labels = range(len(grammar.labels))
    numbers = {*chain(grammar.roots, grammar.lexical_labels, *grammar.licensed, *grammar.only_seen)}
    if not all(type(number) is int and number in labels for number in numbers):
        raise ValueError("its grammar uses a label that it does not have")
    if len(label_parts) != len(labels) or min(chain(*label_parts), default=0) < 0:
        raise ValueError("label_parts does not fit its labels")
    ns = {*map(grammar.strategy.children_before, range(1, grammar.max_children + 1))}
    if shapes.get("action_bias") != [FIRST_NT + len(ns) * len(labels)]:
        raise CcgRnngError("the saved weights are not for this number of actions")


def require_shapes(network: nn.Module, shapes: Shapes, file: str) -> None:
    built = {name: list(tensor.shape) for name, tensor in network.state_dict().items()}
    for name in sorted(built.keys() | shapes.keys()):
        if (ours := built.get(name, "absent")) != (saved := shapes.get(name, "absent")):
            raise CcgRnngError(f"by this description {name} is {ours}, but in {file} it is {saved}")


class AllocationLimit(TorchFunctionMode):
    """Inside it, a network far larger than the saved weights is refused before it is allocated.

    Building on the meta device first would do as well, but adds over a second of imports.
    """

    def __init__(self, shapes: Shapes, description: Path) -> None:
        self._left = _BUILT_FOR_EACH_SAVED * sum(map(prod, shapes.values())) + _BUILT_IN_ANY_CASE
        self._description = description

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        if func in _FACTORIES or func is torch.arange:
            if func is torch.arange:  # of positions, which a table of their rotations follows
                wanted = int(max([0, *args[:2]]))
            else:
                wanted = torch.empty(*args or [kwargs["size"]], device="meta").numel()
            self._left -= max(wanted, _LEAST_TENSOR_COST)
            if self._left < 0:
                raise CcgRnngError("its sizes are far beyond the saved weights", self._description)
        return func(*args, **kwargs)
