"""A phrase's vector from its label and children, for all phrases of one height together.

Each direction of a BiLSTM reads the label and then the children, as in Dyer et al. (2016).
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ccg_rnng.arrays import Ints
from ccg_rnng.nn.cells import Carry, dropout_mask, lstm_cell, squash
from ccg_rnng.nn.forest import gate_projection, recurrent_weight
from ccg_rnng.nn.hardware import beside
from ccg_rnng.nn.run import Run, Steps, as_totals
from ccg_rnng.search.items import Items


@dataclass(frozen=True)
class CompositionPlan:
    """Vectors are the given ones, then `phrases`: by height, and within it most children first."""

    given: Ints
    phrases: Ints
    labels: Ints
    inputs: Ints
    """For each cell and direction, twice its child's vector number, plus the direction."""
    steps: Steps
    heights: list[list[int]]
    """For each height, how many phrases have a first child, a second, and so on."""

    @staticmethod
    def of(items: Items, phrases: Ints, heights: Ints, given: Ints) -> "CompositionPlan":
        order = np.lexsort((-items.arity[phrases], heights))
        phrases, heights = phrases[order], np.unique(heights, return_inverse=True)[1][order]
        labels, label_cells = np.unique(items.label[phrases], return_inverse=True)
        children = items.children(phrases)
        owners = children.owners
        nth = np.arange(len(owners)) - children.starts[owners]
        later = children.sizes[owners] - 1 - nth

        running = np.lexsort((nth, heights[owners]))
        cells = len(labels) + np.argsort(running)
        parents = np.where(nth == 0, label_cells[owners], np.roll(cells, 1))
        vectors = places_in(np.concatenate([given, phrases]), children.values)
        inputs = np.stack([2 * vectors, 2 * vectors[children.starts[owners] + later] + 1], axis=1)

        counts = np.zeros((heights.max(initial=-1) + 1, nth.max(initial=0) + 1), np.int64)
        np.add.at(counts, (heights[owners], nth), 1)
        by_height = [[count for count in row if count] for row in counts.tolist()]
        sizes = [count for row in by_height for count in row]
        continued = [count for row in by_height for count in (*row[1:], 0)]
        steps = Steps(parents[running], sizes, continued)
        return CompositionPlan(given, phrases, labels, inputs[running], steps, by_height)

    def vectors_of(self, items: Ints) -> Ints:
        return places_in(np.concatenate([self.given, self.phrases]), items)


def places_in(distinct: Ints, wanted: Ints) -> Ints:
    order = np.argsort(distinct)
    return order[np.searchsorted(distinct, wanted, sorter=order)]


class Composition(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.inputs = gate_projection(size, 2)
        self.recurrent = recurrent_weight(size, 2)
        self.output = nn.Linear(2 * size, size)
        nn.init.normal_(self.output.weight, std=2 * size**-0.5)

    def read_labels(self, labels: Tensor) -> Carry:
        """Each label's carry in both directions."""
        gates = self.inputs(labels).unflatten(1, (2, -1))
        memory = gates.new_zeros((len(labels), 2, labels.shape[1]))
        output, _ = lstm_cell(gates, memory)
        return Carry((output.transpose(0, 1) @ self.recurrent).transpose(0, 1), memory)

    def forward(self, given: Tensor, labels: Carry, plan: CompositionPlan, rate: float) -> Tensor:
        """The given vectors, followed by the phrases'. `labels` are the plan's, already read."""
        if not plan.heights:
            return given
        weights = self.recurrent, self.inputs.weight, self.inputs.bias
        tensors = given, *labels, *weights, self.output.weight, self.output.bias
        vectors: Tensor = _Heights.apply(plan, rate, *(t.to(labels.memory.dtype) for t in tensors))
        return vectors


class _Heights(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, plan: CompositionPlan, rate: float, *tensors: Tensor) -> Tensor:
        given, *labels, recurrent, in_weight, in_bias, out_weight, out_bias = tensors
        size, cells = given.shape[1], [2 * sum(counts) for counts in plan.heights]
        levels = [len(given), *(counts[0] for counts in plan.heights)]
        vectors = given.new_empty((sum(levels), size))
        vectors[: len(given)] = given
        kept = dropout_mask(vectors[len(given) :], rate).split(levels[1:]) if rate else None
        # The highest phrases are nobody's children, so they are never projected.
        projected = given.new_empty((sum(levels[:-1]), 8 * size))
        gates = given.new_empty((sum(cells), 4 * size))
        run = Run(gates.view(-1, 2, 4 * size), recurrent, Carry(*labels), plan.steps)
        children = beside(given, plan.inputs.ravel()).split(cells)

        by_level, gates_by_height = vectors.split(levels), gates.split(cells)
        halves, ends, squashed = projected.view(-1, 4 * size), [], []
        for height, into in enumerate(projected.split(levels[:-1])):
            torch.addmm(in_bias, by_level[height], in_weight.T, out=into)
            torch.index_select(halves, 0, children[height], out=gates_by_height[height])
            outputs = [run.step()[continued:] for continued in (*plan.heights[height][1:], 0)]
            ends.append(torch.cat(outputs[::-1]).flatten(1))
            squashed.append(squash(torch.addmm(out_bias, ends[-1], out_weight.T)))
            by_level[height + 1].copy_(squashed[-1] * kept[height] if kept else squashed[-1])

        ctx.save_for_backward(vectors, in_weight, out_weight)
        ctx.parts = plan, levels, run, projected, children, gates_by_height, kept, ends, squashed
        return vectors

    @staticmethod
    def backward(ctx: Any, d_vectors: Tensor) -> tuple[Tensor | None, ...]:
        vectors, in_weight, out_weight = ctx.saved_tensors
        plan, levels, run, projected, children, d_gates, kept, ends, squashed = ctx.parts
        size = vectors.shape[1]
        run.turn_back()
        d_by_level = d_vectors.clone().split(levels)
        d_projected = as_totals(projected)
        d_halves = d_projected.view(-1, 4 * size)
        d_projected_by_level = d_projected.split(levels[:-1])
        d_outs = []
        for height, counts in reversed(list(enumerate(plan.heights))):
            d_level = d_by_level[height + 1] * kept[height] if kept else d_by_level[height + 1]
            d_outs.append(torch.ops.aten.tanh_backward(d_level, squashed[height]))
            d_ends = (d_outs[-1] @ out_weight).view(-1, 2, size)
            for continued, count in pairwise([0, *reversed(counts)]):
                d_ends[:continued].zero_()  # these ended at a later step, which has had their share
                run.step_back(d_ends[:count])
            d_halves.index_add_(0, children[height], d_gates[height].to(d_halves.dtype))
            d_by_level[height].addmm_(d_projected_by_level[height].to(vectors.dtype), in_weight)

        d_recurrent, d_labels = run.gradients()
        d_projected, d_out = d_projected.to(vectors.dtype), torch.cat(d_outs[::-1])
        d_inputs = d_projected.T @ vectors[: len(d_projected)], d_projected.sum(0)
        d_output = d_out.T @ torch.cat(ends), d_out.sum(0)
        return None, None, d_by_level[0], *d_labels, d_recurrent, *d_inputs, *d_output
