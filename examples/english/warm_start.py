"""A model with the grammar of new trees, and an earlier model's weights to start from.

`train --init` would keep all the earlier model's steps, even those that the trees no longer have.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from ccg_rnng import Tree
from ccg_rnng.arrays import Ragged
from ccg_rnng.nn.kernels.rows import bag_vectors
from ccg_rnng.nn.model import Model
from ccg_rnng.nn.network import Network

# Keeps a part that few labels have from taking a long vector.
RIDGE = 0.01


@torch.no_grad()
def warm_start(earlier: Model, trees: Sequence[Tree[Any]]) -> Model:
    new = Model.untrained(earlier.settings, trees, earlier.grammar.rules)
    actions, vocabulary = new.grammar.actions, earlier.vocabulary
    network = Network(new.settings, actions, new.label_parts, vocabulary, tags=len(new.tags))
    learnt, weights = earlier.network.state_dict(), network.state_dict()

    labels = _shared(earlier.grammar.labels, new.grammar.labels)
    tags = _shared(earlier.tags, new.tags)
    rows = {
        "action_bias": _shared(earlier.grammar.actions.actions, actions.actions),
        "tagger.category_bias": labels,
        "tagger.tags.weight": tags,
        "tagger.tags.bias": tags,
    }
    before, after = _bags(earlier)[labels[0]], _bags(new)[labels[1]]
    for name, weight in weights.items():
        if name in rows:
            weight[rows[name][1]] = learnt[name][rows[name][0]]
        elif name in ("label_inputs", "label_outputs"):
            # Parts are numbered afresh, so find those that add up to each label's earlier vector.
            normal = after.T @ after + RIDGE * torch.eye(len(weight))
            missing = before @ learnt[name] - after @ weight
            weight += torch.linalg.solve(normal, after.T @ missing)
        else:
            weight.copy_(learnt[name])
    return replace(new, vocabulary=vocabulary, network=network)


def _shared(earlier: Sequence[Any], new: Sequence[Any]) -> tuple[list[int], list[int]]:
    """Where the items that both have stand in each."""
    places = {item: place for place, item in enumerate(earlier)}
    kept = [place for place, item in enumerate(new) if item in places]
    return [places[new[place]] for place in kept], kept


def _bags(model: Model) -> Tensor:
    """[labels, parts] Each part's weight in each label's vector."""
    return bag_vectors(torch.eye(len(model.network.label_inputs)), Ragged.of(model.label_parts))
