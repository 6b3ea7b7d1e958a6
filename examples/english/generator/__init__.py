"""Make derivations of questions, and of the constructions that treebanks have too few of.

The frames in `frames/` are Penn trees with slots, which `grammar.py` describes. They are filled
with a treebank's own phrases (`parts.py`) and from word lists, and then converted to CCG. The
sentences are meant to be grammatical, and need not make sense.
"""

from generator.informal import informal
from generator.sentences import made_sentences

__all__ = ["informal", "made_sentences"]
