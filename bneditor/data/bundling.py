"""Counting against all columns at once, which is where a search spends its time."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from bneditor.data.counting import positions
from bneditor.model.dataset import Column, Values
from bneditor.model.table import Array

_BUNDLE = 128  # combinations of the columns that are counted as one
_SLAB_CELLS = 2**17


class Bundles:
    """Counts one variable against every state of every column, in one pass.

    Columns are bundled into variables of about a hundred states, so that a pass has only a few
    to count. Each column's own counts are then sums over its bundle's.
    """

    def __init__(self, columns: Sequence[Column], weights: Array | None) -> None:
        bundles: list[list[Column]] = [[]]
        for column in columns:
            if (
                bundles[-1] and math.prod(len(c.states) for c in [*bundles[-1], column]) > _BUNDLE
            ) or len(bundles[-1]) == _BUNDLE.bit_length():
                bundles.append([])
            bundles[-1].append(column)
        rows, self._weights = len(columns[0].values), weights
        self._codes = np.empty((rows, len(bundles)), np.intp)
        self._parts: list[tuple[slice, Array | None]] = []
        self._shapes = [[len(column.states) for column in bundle] for bundle in bundles]
        self._width = 0
        for at, (bundle, shape) in enumerate(zip(bundles, self._shapes, strict=True)):
            self._codes[:, at] = positions(bundle, rows) + self._width
            start, self._width = self._width, self._width + math.prod(shape)
            self._parts.append((slice(start, self._width), _members(shape) if shape[1:] else None))
        self.owners = np.repeat(np.arange(len(columns)), [len(c.states) for c in columns])
        self._totals = self._pass(np.zeros(rows, np.intp), 1, np.arange(rows))[0]

    def singles(self) -> Iterator[Array]:
        """`count` of each column in turn, a bundle in one pass."""
        for codes, (span, members), shape in zip(
            self._codes.T, self._parts, self._shapes, strict=True
        ):
            counts = self.count(codes - span.start, span.stop - span.start)
            counts = counts if members is None else members.T @ counts
            yield from np.split(counts, np.cumsum(shape[:-1], dtype=int))

    def count(self, values: Values, size: int) -> Array:
        # The commonest value is often most of the rows, and its counts are what the others leave.
        commonest = np.bincount(values).argmax()
        counts = self._pass(values, size, np.flatnonzero(values != commonest))
        counts[commonest] = self._totals - counts.sum(axis=0)
        return counts

    def _pass(self, values: Values, size: int, rows: Values) -> Array:
        across, counts = self._codes.shape[1], np.zeros(size * self._width)
        stride = max(_SLAB_CELLS, len(counts)) // across
        for start in range(0, len(rows), stride):
            part = rows[start : start + stride]
            places = self._codes.take(part, axis=0)
            places += (values[part] * self._width)[:, None]
            weights = None if self._weights is None else self._weights[part].repeat(across)
            counts += np.bincount(places.ravel(), weights, len(counts))
        table = counts.reshape(size, -1)
        return np.hstack([table[:, s] if m is None else table[:, s] @ m for s, m in self._parts])


def _members(shape: Sequence[int]) -> Array:
    """For each combination, a 1 under each of its states."""
    states = np.indices(shape).reshape(len(shape), -1)
    return np.hstack([np.eye(size)[each] for size, each in zip(shape, states, strict=True)])
