"""Which of a model's labels a user means by a root."""

import re
from collections.abc import Iterable
from typing import Any

from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.features import subsumes
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats.penn import bare_label
from ccg_rnng.nn.model import Model

# What sentences are called: in CCGbank and the Penn Treebank; in the Chinese and historical
# treebanks and Keyaki; in the ABC Treebank; and in the French.
_SENTENCE = re.compile(r"S|SQ|SINV|SBARQ|IP|CP|Sm|Simp|CP[qfx]|SENT")
_FEATURES = re.compile(r"\[(?!conj\])[^\]]*\]")


def root_numbers(model: Model, root: Any) -> frozenset[int]:
    """`root` is a label or several. Each stands for itself with any further features or function
    tags, and `S` for any sentence."""
    wanted = list(root) if isinstance(root, Iterable) and not isinstance(root, str) else [root]
    grammar = model.grammar
    possible = grammar.roots if model.constrained else range(len(grammar.labels))
    numbers: set[int] = set()
    for each in map(str, wanted):
        meant = {n for n, label in enumerate(grammar.labels) if _means(model, each, label)}
        if not meant:
            raise CcgRnngError(f"{each} is not among this model's labels")
        numbers |= meant.intersection(possible)
    if not numbers:
        usual = " ".join(str(grammar.labels[label]) for label in grammar.roots[:10])
        shown = " or ".join(map(str, wanted)) or "an empty list"
        raise CcgRnngError(f"{shown} was never a root in training; these were: {usual}")
    return frozenset(numbers)


def _means(model: Model, wanted: str, label: Any) -> bool:
    is_ccg = model.settings.grammar == "ccg"
    if wanted == "S":
        return bool(
            _SENTENCE.fullmatch(_FEATURES.sub("", str(label)) if is_ccg else bare_label(label))
        )
    if not is_ccg:
        return wanted in (label, bare_label(label))
    category, own = Category.parse(wanted), Category.parse(str(label))
    return category.conj == own.conj and subsumes(category, own)
