"""Where the marginals are read, and which subtrees carry theirs upward.

A variable is read where it is summed out. The marginals within a subtree are linear in the message
that comes down to it, so a subtree can carry that matrix up with its own message (forward-mode
differentiation). One product then stands for the whole way down, and a finding redoes only the
matrices above it. Each subtree goes the way that a model of the costs finds cheaper.
"""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bneditor.inference.ordering import Sizes
from bneditor.inference.tree import Branch, Leaf, Scope
from bneditor.model.table import Array

MOST_CELLS = 2**15  # of a matrix that is carried, or that sums onto several variables at once
# In nanoseconds: a NumPy call with its bookkeeping, a multiplication, and a cell that is moved.
_CALL, _PRODUCT, _MOVE = 1500, 0.3, 1.5


class Reading(NamedTuple):
    """For one branch. The columns of its subtree come first, then its private ones, then those
    of the variables that its parent sums out.
    """

    private: Scope
    summed: Scope
    start: int  # of its columns among all
    width: int
    carried: bool


def plan_readings(
    leaves: Sequence[Leaf], branches: Sequence[Branch], sizes: Sizes
) -> list[Reading]:
    def cells(variables: Scope) -> int:
        return math.prod(map(sizes.__getitem__, variables))

    def states(variables: Scope) -> int:
        return sum(map(sizes.__getitem__, variables))

    count = len(branches)
    volumes = [cells(branch.scope) for branch in branches]
    private = [leaf.variables[len(b.scope) :] for leaf, b in zip(leaves, branches, strict=False)]
    private += [()] * (count - len(leaves))
    # What a step sums out is read at the smaller of its two children.
    summed = [
        branch.groups[1] if (volumes[at], at) < (volumes[branch.sibling], branch.sibling) else ()
        for at, branch in enumerate(branches)
    ]
    # For each subtree: its columns and its variables; the time to keep its matrix up after a
    # finding; its time by the cheaper way; and whether that is to carry.
    widths, inside = [0] * count, [0] * count
    upkeep, best, forward = [0.0] * count, [0.0] * count, [False] * count
    for at, branch in enumerate(branches):
        below, own = branch.children or (), (private[at], summed[at])
        widths[at] = sum(widths[child] for child in below) + sum(map(states, own))
        inside[at] = sum(inside[child] for child in below) + len(private[at])
        if not widths[at]:
            continue
        terms = cells(branches[below[0]].groups[1] if below else private[at]) * volumes[at]
        inside[at] += len(branches[below[0]].groups[1]) if below else 0
        reverse = sum(3 * _CALL + _MOVE * volumes[at] for group in own if group) + sum(
            best[child] + _CALL + _PRODUCT * terms for child in below if widths[child]
        )
        reverse += _CALL + _MOVE * volumes[at] if below else _PRODUCT * terms
        matrix = volumes[at] * widths[at]
        touched = min(1, (inside[at] + len(branch.scope)) / len(sizes))  # by a finding
        upkeep[at] = sum(upkeep[child] for child in below) + touched * (
            6 * _CALL + _PRODUCT * terms * widths[at] + 2 * _MOVE * matrix
        )
        if max(matrix, *(cells(group) * states(group) for group in own)) > MOST_CELLS:
            upkeep[at] = math.inf
        carrying = upkeep[at] + _CALL + _PRODUCT * matrix
        best[at], forward[at] = min(carrying, reverse), carrying < reverse
    # From the root down: place the columns, and have all below a carrying branch carry too.
    starts = [0] * count
    for at, branch in reversed(list(enumerate(branches))):
        start = starts[at]
        for child in branch.children or ():
            starts[child], start = start, start + widths[child]
            forward[child] |= forward[at] and bool(widths[child])
    return [*map(Reading, private, summed, starts, widths, forward, strict=False)]


def columns_of(readings: Sequence[Reading], sizes: Sizes) -> dict[int, slice]:
    """Each variable's place among all the marginals."""
    spans = {}
    for private, summed, start, width, _ in readings:
        end = start + width
        for variable in reversed(private + summed):
            spans[variable] = slice(end - sizes[variable], end)
            end -= sizes[variable]
    return spans


@functools.lru_cache(maxsize=256)
def indicator(shape: Scope) -> Array | None:
    """With these axes and one more, which has a 1 under each of a cell's states; if it is small."""
    if math.prod(shape) * sum(shape) > MOST_CELLS:
        return None
    parts = (np.eye(size)[states] for size, states in zip(shape, np.indices(shape), strict=True))
    return np.concatenate(list(parts), axis=-1)
