"""Treebank readers and writers, and pictures."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ccg_rnng.formats.reading import read_treebank as read_treebank
    from ccg_rnng.formats.writing import write_treebank as write_treebank

FORMATS = (
    *("auto", "ptb", "json", "prolog", "candc-xml", "jigg-xml", "ja"),
    *("deps", "parg", "lambda", "tptp", "effort", "tokens"),
    *("text", "svg", "html", "latex"),
)

# Functions load on first use, so that a command can list the formats without importing them.
_HOMES = {"read_treebank": "reading", "write_treebank": "writing"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
