"""The probability of a stated analysis, against the shares of a beam that drops nothing."""

from dataclasses import replace
from functools import cache
from math import exp

import pytest
import torch

from ccg_rnng import Category, CcgRnngError, Parser, RuleSet, Tree
from ccg_rnng.nn.model import Model
from ccg_rnng.settings import Settings

WORDS = ["fish", "fish", "fish"]


def node(label, *children):
    return Tree(Category.parse(label), children, "" if children else "fish")


@cache
def parser(strategy="left-corner"):
    noun, verb, modifier = node("NP"), node(r"(S\NP)/NP"), node("NP/NP")
    trees = [
        node("S", noun, node(r"S\NP", verb, noun)),
        node("S", node("NP", modifier, noun), node(r"S\NP")),
        node("NP", modifier, node("NP", modifier, noun)),
    ]
    settings = Settings.of(strategy=strategy, size=8, pieces=0, margin=0.0, beam=500, word_beam=500)
    torch.manual_seed(0)
    model = Model.untrained(settings, trees, RuleSet.load())
    model.network.eval()
    return Parser(model)


@pytest.mark.parametrize("strategy", ["left-corner", "top-down", "bottom-up"])
def test_a_words_categories_share_all_the_probability_from_that_word_on(strategy):
    steps = parser(strategy).beam_view(WORDS).sentences[0]
    shares = [step.categories[1] for step in steps[1:]]
    assert len(shares[-1]) == 3
    for category in shares[-1]:
        rows = parser(strategy).analysis_probability(WORDS, categories={1: category})
        expected = [1, *(own[category] for own in shares)]
        assert [row.probability for row in rows] == pytest.approx(expected, abs=1e-4)


def test_at_the_end_it_is_the_share_of_the_trees_that_have_the_span():
    parses = parser().parse(WORDS, nbest=50).nbest
    having = [p for p in parses if (0, 2) in {(start, end) for _, start, end in p.tree.spans()}]
    own, total = (sum(exp(parse.log_prob) for parse in some) for some in (having, parses))
    *_, end = parser().analysis_probability(WORDS, spans=[(0, 2)])
    assert 0 < own < total
    assert (end.probability, exp(end.log_prob)) == pytest.approx((own / total, own), rel=1e-4)


def test_an_analysis_outside_the_beam_is_found_and_an_impossible_one_has_nothing():
    model = parser().model
    narrow = Parser(replace(model, settings=replace(model.settings, beam=2, word_beam=1)))
    for category in ("NP", "NP/NP", r"(S\NP)/NP"):
        assert 0 < narrow.analysis_probability(WORDS, categories={1: category})[1].probability <= 1
    rows = parser().analysis_probability(WORDS, categories={0: r"S\NP"})
    assert [row.probability for row in rows] == [0, 0, 0, 0]
    with pytest.raises(CcgRnngError, match="spans cross"):
        parser().analysis_probability(WORDS, spans=[(0, 2), (1, 3)])


@pytest.mark.parametrize("span", [(0, 2), (1, 3)])
def test_spans_may_be_an_iterator(span):
    for ask in (parser().analysis_probability, parser().parse):
        assert ask(WORDS, spans=iter([span])) == ask(WORDS, spans=[span])
