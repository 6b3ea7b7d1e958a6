from math import exp

import pytest

from ccg_rnng import Parser
from ccg_rnng.decoding.confidence import _TEMPERATURE, WatchedBeam
from tests.models import STRATEGIES, untrained


def confidences(parse):
    return [leaf.notes["confidence"] for leaf in parse.tree.leaves]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_shares_are_those_of_the_beams_own_subtrees(strategy, monkeypatch):
    fast, checked = WatchedBeam._shares, []

    def compared(self, beam):
        plain = {}
        weights = [exp(each.score / _TEMPERATURE) for each in beam]
        for each, weight in zip(beam, weights, strict=True):
            built = (step.subtree for step in each.path() if step.subtree)
            lexical = [s.label for s in built if s.children and not s.children[0].children]
            plain[lexical[-1]] = plain.get(lexical[-1], 0) + weight / sum(weights)
        checked.append(fast(self, beam) == pytest.approx(plain))
        return fast(self, beam)

    monkeypatch.setattr(WatchedBeam, "_shares", compared)
    parse = Parser(untrained(strategy=strategy)).parse("Cats chase mice.", beam=20)
    assert checked == [True] * 4 and all(0 < each <= 1 for each in confidences(parse))


@pytest.mark.parametrize(
    "options", [{"model": "discriminative"}, {"model": "discriminative", "tagging": 1.0}]
)
def test_an_untrained_model_is_unsure_even_at_beam_one(options):
    parse = Parser(untrained(**options)).parse("Cats chase mice.", beam=1)
    assert 0 <= confidences(parse)[0] < 0.5


def test_confidence_is_of_the_category_in_that_parse():
    parser = Parser.load("english")
    assert confidences(parser.parse("The ferry left."))[1] > 0.9
    assert confidences(parser.parse("The ferry left.", categories={1: "N/N"}))[1] < 0.1
