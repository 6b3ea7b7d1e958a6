from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
import torch

from ccg_rnng import Category, Parser, Tree, write_treebank
from ccg_rnng.arrays import Ragged
from ccg_rnng.nn.composition import Composition, CompositionPlan
from ccg_rnng.nn.speller import Speller
from ccg_rnng.nn.teacher_forcing import TeacherForcing
from ccg_rnng.state.hypotheses import Subtree
from ccg_rnng.state.traces import Subtrees
from ccg_rnng.vocab.views import as_predicted
from examples.plain_rnng import PlainRNNG, main
from tests.models import STRATEGIES, sample, untrained
from tests.nn.discriminative import PlainDiscriminativeRNNG

MODELS = [
    *({"grammar": g, "strategy": s} for g in ("ccg", "cfg") for s in STRATEGIES),
    {"unconstrained": True, "layers": 3, "structured_categories": True},
    {"model": "discriminative"},
    {"model": "discriminative", "grammar": "cfg", "strategy": "top-down"},
    {"preset": "tagami-bekki"},
    {"preset": "ishii-miyao", "grammar": "cfg", "strategy": "0.26", "layers": 1},
]
DEVICES = ["cpu", *["cuda"] * torch.cuda.is_available()]


def in_double(model, device="cpu"):
    return replace(model, network=deepcopy(model.network).double().requires_grad_().to(device))


def gradients(model, loss):
    weights = list(model.network.parameters())
    return [g.cpu() for g in torch.autograd.grad(loss, weights, materialize_grads=True)]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("options", MODELS, ids=str)
def test_loss_and_gradients_equal_the_plain_models(options, device):
    plain, fast = in_double(untrained(**options)), in_double(untrained(**options), device)
    fast.network.train()
    trees = [as_predicted(tree, fast.settings) for tree in sample(fast.settings.grammar)[::40]]
    chosen = np.array([7, 3, 3, 5])
    scores = TeacherForcing(fast.network)(fast.examples(trees), chosen)
    oracle = (PlainRNNG if plain.settings.generative else PlainDiscriminativeRNNG)(plain)
    expected = torch.cat([oracle.log_probs(trees[i]) for i in chosen])

    found = scores.actions + scores.words
    torch.testing.assert_close(found.cpu(), expected)
    torch.testing.assert_close(gradients(fast, found.sum()), gradients(plain, expected.sum()))


@pytest.mark.parametrize("grammar", ["ccg", "cfg"])
def test_the_plain_example_prints_each_trees_log_probability(grammar, trained, tmp_path, capsys):
    folder = trained(grammar="cfg") if grammar == "cfg" else trained()
    first, second = sample(grammar)[:2]
    unseen = Category.parse("Q") if grammar == "ccg" else "Q"
    trees = [first, Tree(unseen, first.children), second]
    with (tmp_path / "trees").open("w") as file:
        write_treebank(trees, "auto" if grammar == "ccg" else "ptb", file)
    main(folder, tmp_path / "trees")
    expected = [sum(each or [-np.inf]) for each in Parser.load(folder).action_log_probs(trees)]
    assert np.isfinite(expected).tolist() == [True, False, True]
    assert list(map(float, capsys.readouterr().out.split())) == pytest.approx(expected, abs=1e-3)


def phrases_over(words, *levels):
    subtrees = [Subtree(0, row=row) for row in range(words)]
    for level in levels:
        for label, rows in enumerate(level):
            subtrees.append(Subtree(0, label % 2, tuple(subtrees[r] for r in rows), len(subtrees)))
    return CompositionPlan.of(
        Subtrees.of(subtrees), np.arange(words, len(subtrees)), np.arange(words)
    )


@pytest.mark.parametrize("arity", [1, 2, 3, 7])
def test_a_composed_vector_depends_on_its_label_and_every_child(arity):
    torch.manual_seed(0)
    composition, plan = Composition(8), phrases_over(arity, [range(arity)])
    children, label = (torch.randn(n, 8, requires_grad=True) for n in (arity, 1))
    composed = composition(children, composition.read_labels(label), plan, 0.0)[-1]
    for gradient in torch.autograd.grad(composed.sum(), [children, label]):
        assert (gradient.abs().sum(1) > 1e-4).all()


def test_the_backward_pass_is_right_under_dropout():
    composition = Composition(3).double()
    plan = phrases_over(3, [[0], [1, 2], [2, 1, 0]], [[3, 4], [0, 5, 3]], [[6, 7]])

    def loss(inputs):
        torch.manual_seed(0)
        return composition(inputs[:3], composition.read_labels(inputs[3:]), plan, 0.3).sin().sum()

    inputs, direction = torch.randn(2, 5, 3, dtype=torch.double)
    [gradient] = torch.autograd.grad(loss(inputs.requires_grad_()), inputs)
    slope = (loss(inputs + 1e-6 * direction) - loss(inputs - 1e-6 * direction)) / 2e-6
    torch.testing.assert_close((gradient * direction).sum(), slope)


@pytest.mark.parametrize("pieces", [40, 256, 257, 768, 1400])
def test_the_two_level_softmax_is_one_distribution(pieces):
    torch.manual_seed(0)
    speller, features = Speller(4, torch.randn(pieces, 4), None), torch.randn(1, 4)
    every_piece = Ragged.of([[piece] for piece in range(pieces)])
    one_by_one = speller(features.expand(pieces, 4), every_piece)
    torch.testing.assert_close(one_by_one.exp().sum(), torch.tensor(1.0))
    torch.testing.assert_close(speller.next_piece(features, Ragged.of([[0]]))[0], one_by_one)
