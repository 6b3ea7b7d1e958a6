"""A trained model as the start of another, grown to hold what the new trees bring."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import torch

from ccg_rnng.ccg.coindexation import usual_coindexation
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.nn.model import Model
from ccg_rnng.nn.network import Network
from ccg_rnng.settings import SEARCH_SETTINGS, Settings
from ccg_rnng.tree import Tree
from ccg_rnng.vocab.tags import learn_tags

# These give the weights their shapes and their meaning.
_FIXED = (
    *("grammar", "model", "strategy", "unconstrained", "rules"),
    *("lexical_categories", "function_tags", "size", "layers", "pieces", "spelling_clues"),
    *("structured_categories", "top_item", "action_history"),
    *("reader", "reader_size", "reader_layers", "encoder", "adapter_rank", "language_model"),
)
_INHERITED = (*_FIXED, *SEARCH_SETTINGS, "max_n", "tagging", "frozen_layers", "window")
# Smaller steps than from scratch, and more of them, since the new trees are often few.
_DEFAULTS: dict[str, Any] = {"learning_rate": 0.001, "batch_size": 16}


def fine_tuning_settings(start: Settings, given: dict[str, Any]) -> Settings:
    """The network and its search stay. The schedule that suited the first treebank does not."""
    before = asdict(start)
    settings = Settings.of(**_DEFAULTS | {name: before[name] for name in _INHERITED} | given)
    # Frozen layers have no adapters.
    for name in (*_FIXED, "frozen_layers") if start.adapter_rank else _FIXED:
        if (value := getattr(settings, name)) != before[name]:
            raise CcgRnngError(f"the initial model has {name} = {before[name]!r}, not {value!r}")
    return settings


def grown(start: Model, settings: Settings, trees: Sequence[Tree[Any]]) -> Model:
    """New labels and tags are numbered after the old. The vocabulary and tokenizer are kept."""
    if settings.proposal_only:
        trees = ()  # a new label or step would change every action's probability
    grammar = start.grammar.extended(trees) if trees else start.grammar
    first_part = 1 + max((part for own in start.label_parts for part in own), default=-1)
    new_labels = len(grammar.labels) - len(start.grammar.labels)
    parts = [*start.label_parts, *([first_part + i] for i in range(new_labels))]
    tags = learn_tags(trees, settings, known=start.tags)
    derivations = trees if grammar.lexical else ()
    counts = Counter(leaf.label for tree in derivations for leaf in tree.leaves)
    encoder = start.network.pretrained
    model = replace(
        start,
        settings=settings,
        grammar=grammar,
        label_parts=parts,
        tags=tags,
        category_counts=Counter(start.category_counts) + counts,
        coindexation=usual_coindexation(derivations) | start.coindexation,
        network=Network(
            settings,
            grammar.actions,
            parts,
            start.vocabulary,
            encoder,
            len(tags),
            start.language_model,
        ),
    )
    _copy_weights(start, model)
    model.network.requires_grad_(True)
    return model


@torch.no_grad()
def _copy_weights(start: Model, model: Model) -> None:
    learnt = start.network.state_dict()
    for name, weight in model.network.state_dict().items():
        if name in learnt:
            weight[tuple(map(slice, learnt[name].shape))] = learnt[name]
    # Actions are numbered by n before label, so the old ones have moved. A new one starts as rare.
    numbers = [model.grammar.actions.ids[action] for action in start.grammar.actions.actions]
    model.network.action_bias.fill_(learnt["action_bias"].min())[numbers] = learnt["action_bias"]
