"""One branch of a plan while it runs: its message, in the shape that the findings leave it."""

import math
from collections.abc import Mapping

import numpy as np

from bneditor.inference.arithmetic import Arithmetic
from bneditor.inference.ordering import Sizes
from bneditor.inference.reading import Reading, indicator
from bneditor.inference.tree import Branch, Scope
from bneditor.model.table import Array

NOTHING: Array = np.empty(0)


class _Read:
    """Turns weights over the cells of some variables into each one's marginal."""

    __slots__ = ("_shape", "_slices", "columns", "matrix", "variables")

    def __init__(self, variables: Scope, sizes: Sizes, end: int) -> None:
        self.variables = variables
        self._shape = tuple(map(sizes.__getitem__, variables))
        self.columns = slice(end - sum(self._shape), end)
        self.matrix = NOTHING  # unless it would be large
        self._slices: tuple[slice, ...] = ()

    def measure(self, slices: Mapping[int, slice]) -> None:
        if (wanted := tuple(map(slices.__getitem__, self.variables))) != self._slices:
            self._slices = wanted
            if (whole := indicator(self._shape)) is not None:
                self.matrix = whole[wanted].reshape(-1, whole.shape[-1])

    def write(self, weights: Array, values: Array) -> None:
        if self.matrix is not NOTHING:
            weights.dot(self.matrix, values[self.columns])
            return
        values[self.columns] = 0
        start = self.columns.start
        for size, kept in zip(self._shape, self._slices, strict=True):
            own = values[start : (start := start + size)][kept]
            rows = weights.reshape(len(own), -1)
            own[:], weights = rows.sum(axis=1), rows.sum(axis=0)


class Slot:
    __slots__ = (
        *("_axes", "_columns", "_extents", "_matrix", "_shape", "_stack_shape", "_to_stack"),
        *("branch", "carried", "down", "measured", "private", "rows", "stack", "summed"),
    )

    def __init__(self, branch: Branch, reading: Reading, sizes: Sizes, carried: bool) -> None:
        self.branch, self.carried = branch, carried
        self._columns = slice(reading.start, reading.start + reading.width)
        self.summed = _Read(reading.summed, sizes, self._columns.stop)
        self.private = _Read(reading.private, sizes, self.summed.columns.start)
        self._to_stack = (*branch.to_stack, len(branch.to_stack))
        self.measured = False
        self.stack = NOTHING  # the message, as the parent needs it
        self.rows = NOTHING  # a leaf's block, by its shared and its private cells
        self.down = NOTHING
        self._matrix = NOTHING  # if it is carried: the stack, with one more axis for the columns
        self._shape: Scope = ()  # of the message as it is made

    def measure(self, extents: Sizes, slices: Mapping[int, slice]) -> None:
        extent, (batch, summed, free) = extents.__getitem__, self.branch.groups
        self._extents = tuple(map(extent, self.branch.scope))
        self._axes = tuple(map(extent, batch + summed + free))
        middle = len(batch) + len(summed)
        self._stack_shape = (
            math.prod(self._axes[: len(batch)]),
            math.prod(self._axes[len(batch) : middle]),
            math.prod(self._axes[middle:]),
        )
        for read in (self.summed, self.private):
            if read.variables:
                read.measure(slices)
        self.measured = True

    def sum_out(self, block: Array, arithmetic: Arithmetic) -> None:
        self.rows = rows = block.reshape(math.prod(self._extents), -1)
        self._set(rows if rows.shape[1] == 1 else arithmetic.sum_rows(rows)[:, None])
        if self.carried:
            self._carry([rows.dot(self.private.matrix)] if self.private.variables else [])

    def join(self, left: Slot, right: Slot, arithmetic: Arithmetic) -> None:
        first, second = left.stack.mT, right.stack
        self._set(arithmetic.matmul(first, second))
        if self.carried:
            (batch, rows, terms), parts = first.shape, []
            if left.carried:
                part = left._matrix.reshape(batch, terms, -1).mT @ second
                parts.append(part.reshape(batch, rows, -1, second.shape[2]).mT)
            if right.carried:
                part = first @ right._matrix.reshape(batch, terms, -1)
                parts.append(part.reshape(batch, rows, second.shape[2], -1))
            self._carry(parts)

    def _set(self, message: Array) -> None:
        self._shape = message.shape
        stacked = message.reshape(self._extents).transpose(self.branch.to_stack)
        self.stack = np.ascontiguousarray(stacked.reshape(self._stack_shape))

    def _carry(self, below: list[Array]) -> None:
        parts = []
        if below:
            joined = np.concatenate(below, axis=-1) if below[1:] else below[0]
            stacked = joined.reshape(*self._extents, -1).transpose(self._to_stack)
            parts.append(stacked.reshape(*self._stack_shape, -1))
        if self.summed.variables:
            parts.append(self.stack[..., None] * self.summed.matrix[:, None])
        matrix = np.concatenate(parts, axis=-1) if parts[1:] else np.ascontiguousarray(parts[0])
        self._matrix = matrix.reshape(-1, matrix.shape[-1])

    def unstack(self, down: Array) -> Array:
        """From the shape of the stack to that of the message."""
        return down.reshape(self._axes).transpose(self.branch.from_stack).reshape(self._shape)

    def read(self, down: Array, values: Array, arithmetic: Arithmetic) -> None:
        if self.carried:
            down.ravel().dot(self._matrix, values[self._columns])
            return
        if self.summed.variables:
            self.summed.write(arithmetic.onto_middle(down, self.stack), values)
        if self.private.variables:
            weights = arithmetic.onto_middle(self.unstack(down)[..., None], self.rows[..., None])
            self.private.write(weights, values)
