from types import SimpleNamespace

import pytest

from ccg_rnng import Parse, RuleSet
from ccg_rnng.tree import failed_tree
from tests.semantics.derivations import C
from tests.semantics.english import derived

pytest.importorskip("z3")


class LexiconParser:
    """What `entails` needs of a parser, with derivations that no retraining will change."""

    rules = RuleSet.load("ccgbank")
    model = SimpleNamespace(grammar=SimpleNamespace(labels=[C("S[dcl]")]))

    def parse_all(self, sentences, **_):
        for sentence in sentences:
            words = sentence.removesuffix(".").split()
            if words[0] not in ("Kim", "Zed", "Lee", "Ann", "Bo", "John", "Mary", "Paris"):
                words[0] = words[0].lower()
            try:
                yield Parse(derived(" ".join(words)))
            except AssertionError:
                yield Parse(failed_tree(words, "no-parse", C("X")), status="no-parse")


@pytest.fixture
def parser(monkeypatch):
    """The command gets it too, whatever model it asks for."""
    monkeypatch.setattr("ccg_rnng.parser.Parser.load", lambda *_: LexiconParser())
    return LexiconParser()
