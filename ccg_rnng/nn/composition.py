"""The composition function of Dyer et al. (2016): a phrase's vector from its label and children.

Each direction of a BiLSTM reads the label and then the children, and the two last outputs are
joined. All phrases of one height are composed together.
"""

from dataclasses import dataclass

import numpy as np
from torch import Tensor, nn

from ccg_rnng.arrays import Ints, indices_in
from ccg_rnng.nn.kernels.by_height import ByHeight, Heights
from ccg_rnng.nn.kernels.cell import Carry, lstm_cell
from ccg_rnng.nn.kernels.products import Linear, products
from ccg_rnng.nn.kernels.unrolled import Schedule
from ccg_rnng.nn.stack_lstm import gate_projection, recurrent_weight
from ccg_rnng.state.traces import Subtrees


@dataclass(frozen=True)
class CompositionPlan:
    subtrees: Ints
    """Whose vector is in each row of the result. First come those that are given, then the
    phrases: by height, and within a height those with most children first."""
    labels: Ints
    """The phrases' labels, each once."""
    heights: Heights

    @staticmethod
    def of(subtrees: Subtrees, phrases: Ints, given: Ints) -> "CompositionPlan":
        """Each child of the `phrases` must be `given`, or be one of them."""
        heights = subtrees.height[phrases]
        order = np.lexsort((-subtrees.children.sizes[phrases], heights))
        phrases, heights = phrases[order], np.unique(heights, return_inverse=True)[1][order]
        labels, label_cells = np.unique(subtrees.label[phrases], return_inverse=True)
        rows, children = np.concatenate([given, phrases]), subtrees.children.take(phrases)

        # A phrase has a cell for each child. Its nth reads the nth from the left, and the right.
        owners, vectors = children.owners, indices_in(rows, children.values)
        nth = np.arange(len(owners)) - children.starts[owners]
        mirrored = (children.starts + children.sizes - 1)[owners] - nth
        inputs = np.stack([2 * vectors, 2 * vectors[mirrored] + 1], axis=1)

        # Its first cell continues from its label, and each other from the cell before.
        running = np.lexsort((nth, heights[owners]))
        cells = len(labels) + np.argsort(running)
        parents = np.where(nth == 0, label_cells[owners], np.roll(cells, 1))

        table = np.zeros((heights.max(initial=-1) + 1, nth.max(initial=0) + 1), np.int64)
        np.add.at(table, (heights[owners], nth), 1)
        counts = [[count for count in row if count] for row in table.tolist()]
        sizes = [count for row in counts for count in row]
        continued = [count for row in counts for count in (*row[1:], 0)]
        schedule = Schedule(parents[running], sizes, continued)
        return CompositionPlan(rows, labels, Heights(inputs[running], schedule, counts))


class Composition(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.inputs = gate_projection(size, 2)
        self.recurrent = recurrent_weight(size, 2)
        self.output = Linear(2 * size, size)
        nn.init.normal_(self.output.weight, std=2 * size**-0.5)

    def read_labels(self, labels: Tensor) -> Carry:
        """The BiLSTM's first step, from label vectors [labels, size]. Phrases share it."""
        gates = self.inputs(labels).unflatten(1, (2, -1))
        c = gates.new_zeros((len(labels), 2, labels.shape[1]))
        h, _ = lstm_cell(gates, c)
        return Carry(products(h, self.recurrent), c)

    def forward(self, given: Tensor, labels: Carry, plan: CompositionPlan, rate: float) -> Tensor:
        """A vector for each of `plan.subtrees`, [given + phrases, size].

        `given` is [given, size], and `labels` are the plan's, after `read_labels`.
        """
        if not plan.heights.counts:
            return given
        weights = self.recurrent, self.inputs.weight, self.inputs.bias
        tensors = given, *labels, *weights, self.output.weight, self.output.bias
        same_type = (tensor.to(labels.memory.dtype) for tensor in tensors)
        vectors: Tensor = ByHeight.apply(plan.heights, rate, *same_type)
        return vectors
