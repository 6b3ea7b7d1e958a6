"""An LSTM whose states form a forest, as a stack LSTM's do, run one depth at a time."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ccg_rnng.arrays import Ints
from ccg_rnng.nn.cells import Carry, dropout, lstm_cell
from ccg_rnng.nn.hardware import beside, rows_of
from ccg_rnng.nn.run import Run, Steps


@dataclass(frozen=True)
class ForestPlan:
    """The states in running order: by depth, and within a depth those with children first."""

    order: Ints
    place: Ints
    """Where each state stands in `order`."""
    steps: Steps

    @staticmethod
    def of(parents: Ints, depths: Ints) -> "ForestPlan":
        """A root has parent -1 and depth 0."""
        has_child = np.zeros(len(parents), np.bool_)
        has_child[parents[parents >= 0]] = True
        order = np.lexsort((~has_child, depths))
        place = np.argsort(order)
        cells = np.append(place + 1, 0)  # cell 0 is the empty state
        sizes = np.bincount(depths)
        continued = np.bincount(depths[has_child], minlength=len(sizes))
        steps = Steps(cells[parents[order]], sizes.tolist(), continued.tolist())
        return ForestPlan(order, place, steps)


class ForestLSTM(nn.Module):
    def __init__(self, size: int, layers: int) -> None:
        super().__init__()
        self.inputs = nn.ModuleList(gate_projection(size, 1) for _ in range(layers))
        self.recurrent = nn.ParameterList(recurrent_weight(size, 1) for _ in range(layers))

    def forward(self, table: Tensor, rows: Ints, plan: ForestPlan, rate: float) -> Tensor:
        """The top layer's output for each state, in the plan's order, given its row of `table`."""
        inputs = self._project_first(table, rows[plan.order])
        for layer, weight in enumerate(self.recurrent, 1):
            outputs: Tensor = _Levels.apply(inputs, weight.to(inputs.dtype), plan.steps)
            if layer < len(self.inputs):
                inputs = self.inputs[layer](dropout(outputs, rate))
        return outputs

    def advance(self, table: Tensor, rows: Ints, earlier: Tensor, parents: Ints) -> Tensor:
        """One step for search. States are [states, layers, output and memory, size]."""
        gates, chosen = self._project_first(table, rows), beside(earlier, parents)
        states = earlier.index_select(0, chosen)
        for layer, weight in enumerate(self.recurrent, 1):
            gates += (earlier[:, layer - 1, 0] @ weight[0]).index_select(0, chosen)
            output, memory = states[:, layer - 1].unbind(1)
            output.copy_(lstm_cell(gates, memory)[0])
            if layer < len(self.inputs):
                gates = self.inputs[layer](output)
        return states

    def _project_first(self, table: Tensor, rows: Ints) -> Tensor:
        distinct, rows = np.unique(rows, return_inverse=True)
        return rows_of(self.inputs[0](rows_of(table, distinct)), rows)


def gate_projection(size: int, directions: int) -> nn.Linear:
    projection = nn.Linear(size, directions * 4 * size)
    nn.init.normal_(projection.weight, std=size**-0.5)
    with torch.no_grad():
        projection.bias.zero_().view(directions, 4, size)[:, 1] = 1  # begin by remembering
    return projection


def recurrent_weight(size: int, directions: int) -> nn.Parameter:
    return nn.Parameter(torch.randn(directions, size, 4 * size) * 0.5 * size**-0.5)


class _Levels(torch.autograd.Function):
    """Its inputs are used up: they become the gates, and then their own gradient."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, steps: Steps) -> Tensor:
        size = weight.shape[1]
        empty = Carry(inputs.new_zeros((1, 1, 4 * size)), inputs.new_zeros((1, 1, size)))
        ctx.gates, ctx.sizes = inputs.detach(), steps.sizes
        ctx.run = Run(ctx.gates[:, None], weight, empty, steps)
        return torch.cat([ctx.run.step() for _ in steps.sizes]).squeeze(1)

    @staticmethod
    def backward(ctx: Any, d_outputs: Tensor) -> tuple[Tensor | None, ...]:
        ctx.run.turn_back()
        for level in reversed(d_outputs.clone()[:, None].split(ctx.sizes)):
            ctx.run.step_back(level)
        return ctx.gates, ctx.run.gradients()[0], None
