"""Where the bundled grammars and the sample are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel holds both folders inside the package; a checkout holds them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "grammar").is_dir() else _PACKAGE.parent

GRAMMAR = _ROOT / "grammar"
DATA = _ROOT / "data"

# The first is the default. They are here so that help can list them without loading a grammar.
RULE_SETS = ("ccgbank", "basic", "gum-ccg", "japanese", "nltk", "abc")
