"""Counting combinations of states, and summing numbers within them."""

import math
from collections.abc import Sequence

import numpy as np

from bneditor.data.regression import Scale
from bneditor.model.dataset import Column, Values
from bneditor.model.table import Array, Mask

_SLAB_CELLS = 2**20


def present(columns: Sequence[Column]) -> Mask | slice:
    """The rows that have a value in all of the columns."""
    gaps = [column.absent for column in columns if not column.complete]
    return ~np.logical_or.reduce(gaps) if gaps else slice(None)


def positions(columns: Sequence[Column], rows: int) -> Values:
    """Each row's combination of states, the last column fastest."""
    combinations = math.prod(len(column.states) for column in columns)
    narrowest = np.int16 if combinations < 2**15 else np.intp  # which is quicker
    found: Values = np.zeros(rows, narrowest)
    for column in columns:
        found *= len(column.states)
        found += column.values
    return found.astype(np.intp, copy=False)


def tabulate(columns: Sequence[Column], weights: Array | None) -> Array:
    """The cases of each combination, with an axis for each column. Rows with a gap are left out."""
    shape, kept = [len(column.states) for column in columns], present(columns)
    places = positions(columns, len(columns[0].values))[kept]
    counts = np.bincount(places, None if weights is None else weights[kept], math.prod(shape))
    return counts.astype(float).reshape(shape)


def strata(columns: Sequence[Column], rows: int, most: int = 256) -> tuple[Values, int]:
    """`positions` and their number, but past `most`, only of the combinations that occur."""
    count = math.prod(len(column.states) for column in columns)
    if count <= most and all(column.complete for column in columns):
        return positions(columns, rows), count
    found, count = np.zeros(rows, np.intp), 1
    for column in columns:
        found *= len(column.states)
        found += column.values if column.complete else np.maximum(column.values, 0)
        if (count := count * len(column.states)) > max(most, 16 * rows):
            occurring, found = np.unique(found, return_inverse=True)
            count = len(occurring)
        elif count > most:
            ranks = (np.bincount(found, minlength=count) > 0).cumsum()
            found, count = (ranks - 1)[found], max(1, int(ranks[-1]))
    return found, count


def moments(
    vectors: Sequence[Values],
    groups: Values,
    count: int,
    weights: Array | None,
    scales: Sequence[Scale] = (),
) -> Array:
    """For each group, the weighted sums of products of 1 and the vectors with each other."""
    found = np.zeros((count, len(vectors) + 1, len(vectors) + 1))
    stride = max(256, _SLAB_CELLS // found.shape[1])
    for start in range(0, len(groups), stride):
        part = slice(start, start + stride)
        block = np.stack([np.ones(len(groups[part])), *(vector[part] for vector in vectors)])
        for row, scale in enumerate(scales, 1):
            block[row] = scale.standard(block[row])
        weighted = block if weights is None else block * weights[part]
        if count == 1:
            found[0] += weighted @ block.T
        elif len(block) ** 2 * block.shape[1] < 4000 * count:  # many small groups
            for a, b in zip(*np.triu_indices(len(block)), strict=True):
                found[:, a, b] += np.bincount(groups[part], weighted[a] * block[b], count)
                found[:, b, a] = found[:, a, b]
        else:
            order = np.argsort(groups[part].astype(np.min_scalar_type(count)), kind="stable")
            ends = np.bincount(groups[part], minlength=count).cumsum().tolist()
            for group, (first, last) in enumerate(zip([0, *ends], ends, strict=False)):
                rows = order[first:last]
                found[group] += weighted[:, rows] @ block[:, rows].T
    return found


def x_log_x(counts: Array) -> Array:
    """Of whole numbers."""
    found: Array = counts * np.log(np.maximum(counts, 1))
    return found
