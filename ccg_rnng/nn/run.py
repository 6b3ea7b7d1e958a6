"""Steps of many LSTM cells, in which each cell may continue from any earlier one.

The backward pass is written by hand. Autograd would copy the whole table of carries at each step,
and add up the weight's gradient from many small products. Here the tables are written in place,
and whatever need not wait for another step is done once for the whole run.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ccg_rnng.arrays import Ints
from ccg_rnng.nn.cells import Carry, lstm_cell
from ccg_rnng.nn.hardware import beside, rows_of

_sigmoid_slope = torch.ops.aten.sigmoid_backward.grad_input


class Steps(NamedTuple):
    """Cells are numbered in running order, after the given carries."""

    parents: Ints
    sizes: list[int]
    continued: list[int]
    """How many of each step's cells are parents. They come first."""


def as_totals(spent: Tensor) -> Tensor:
    """A table that is no longer needed, as zeros to add gradients into.

    Never in bfloat16: a CPU would convert the whole table there and back for each addition.
    """
    return spent.to(torch.promote_types(spent.dtype, torch.float32)).zero_()


class Run:
    """`gates` must hold a step's projected inputs when it runs, and ends as their gradient."""

    def __init__(self, gates: Tensor, weight: Tensor, given: Carry, steps: Steps) -> None:
        self._gates, self._weight, self._steps = gates, weight, steps
        self._given = count = len(given.memory)
        # Every cell has a row of memory, but only a parent has a recurrent row.
        parents, rows = np.unique(steps.parents[steps.parents >= count], return_inverse=True)
        recurrent_rows = steps.parents.copy()
        recurrent_rows[steps.parents >= count] = count + rows
        self._continued_cells, self._parents = parents - count, beside(gates, steps.parents)
        self._recurrent = gates.new_empty((count + len(parents), *gates.shape[1:]))
        self._memory = gates.new_empty((count + len(gates), *given.memory.shape[1:]))
        self._recurrent[:count], self._memory[:count] = given

        self._step_gates = gates.split_with_sizes(steps.sizes)
        self._memory_rows = self._parents.split_with_sizes(steps.sizes)
        self._recurrent_rows = beside(gates, recurrent_rows).split_with_sizes(steps.sizes)
        self._split_carries()
        self._outputs: list[Tensor] = []
        self._squashed: list[Tensor] = []

    def _split_carries(self) -> None:
        recurrent = self._recurrent[self._given :].transpose(0, 1)
        self._step_recurrent = recurrent.split_with_sizes(self._steps.continued, 1)
        self._step_memory = self._memory[self._given :].split_with_sizes(self._steps.sizes)

    def step(self) -> Tensor:
        i = len(self._outputs)
        gates, memory = self._step_gates[i], self._step_memory[i]
        gates.add_(self._recurrent.index_select(0, self._recurrent_rows[i]))
        memory.copy_(self._memory.index_select(0, self._memory_rows[i]))
        output, squashed = lstm_cell(gates, memory)
        if continued := self._steps.continued[i]:
            torch.bmm(output[:continued].transpose(0, 1), self._weight, out=self._step_recurrent[i])
        self._outputs.append(output)
        self._squashed.append(squashed)
        return output

    def turn_back(self) -> None:
        """From here on the gates hold their slopes, and the carries their gradients.

        With c' = f c + i (2g - 1) and h = o tanh(c'), the slopes are those of c' for i, f and g,
        and of h for o. Each gate is overwritten only after its last use.
        """
        outputs, squashed = torch.cat(self._outputs), torch.cat(self._squashed)
        self._continued_outputs = rows_of(outputs, self._continued_cells)
        keep_new, keep_old, candidate, show = self._gates.chunk(4, dim=-1)
        sizes, earlier = self._steps.sizes, self._memory.index_select(0, self._parents)

        self._kept = keep_old.clone().split_with_sizes(sizes)
        _sigmoid_slope(earlier, keep_old, grad_input=keep_old)
        new = torch.mul(candidate, 2, out=earlier).sub_(1)
        _sigmoid_slope(keep_new * 2, candidate, grad_input=candidate)
        _sigmoid_slope(new, keep_new, grad_input=keep_new)
        memory_slopes = torch.addcmul(show, outputs, squashed, value=-1, out=squashed)
        torch.addcmul(outputs, outputs, show, value=-1, out=show)

        self._memory_slopes = memory_slopes.split_with_sizes(sizes)
        self._show_slopes = show.split_with_sizes(sizes)
        self._write_slopes = self._gates.unflatten(2, (4, -1)).movedim(2, 0)[:3].split(sizes, 1)
        self._recurrent, self._memory = as_totals(self._recurrent), as_totals(self._memory)
        self._split_carries()
        self._back_weight = self._weight.mT
        self._squashed.clear()

    def step_back(self, d_output: Tensor) -> None:
        """Undo the last step, given its outputs' gradient, which is spoiled."""
        self._outputs.pop()
        i, dtype = len(self._outputs), d_output.dtype
        if continued := self._steps.continued[i]:
            d_recurrent = self._step_recurrent[i].to(dtype)
            d_output[:continued].transpose(0, 1).baddbmm_(d_recurrent, self._back_weight)
        d_memory = self._step_memory[i].addcmul_(d_output, self._memory_slopes[i])
        self._write_slopes[i].mul_(d_memory.to(dtype))
        self._show_slopes[i].mul_(d_output)
        self._memory.index_add_(0, self._memory_rows[i], d_memory * self._kept[i])
        d_gates = self._step_gates[i].to(d_memory.dtype)
        self._recurrent.index_add_(0, self._recurrent_rows[i], d_gates)

    def gradients(self) -> tuple[Tensor, Carry]:
        """Of the weight and of the given carries, once every step is undone."""
        given, dtype = self._given, self._weight.dtype
        d_recurrent = self._recurrent.to(dtype)
        d_weight = self._continued_outputs.permute(1, 2, 0) @ d_recurrent[given:].transpose(0, 1)
        return d_weight, Carry(d_recurrent[:given], self._memory[:given].to(dtype))
