"""The number systems that messages travel in: probabilities, their logarithms, and maxima."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bneditor.model.table import Array

_SAFE_SUM = 1e-250
_LOG_TINY = -700.0
_SLAB_CELLS = 2**20


class Logs(NamedTuple):
    """A factor whose values may be too small for floats."""

    values: Array


type Factor = Array | Logs


@dataclass(frozen=True, slots=True, eq=False)
class Arithmetic:
    lift: Callable[[Array], Array]  # from probabilities
    lift_logs: Callable[[Array], Array]
    times: Callable[[Array, Array], Array]
    matmul: Callable[[Array, Array], Array]  # on stacks of matrices
    sum_rows: Callable[[Array], Array]
    weights: Callable[[Array, Array], Array]  # plain numbers in proportion to a product
    onto_middle: Callable[[Array, Array], Array]  # `weights` of two stacks, summed onto their rows
    log: Callable[[float], float]

    def take(self, factor: Factor) -> Array:
        return self.lift_logs(factor.values) if isinstance(factor, Logs) else self.lift(factor)


def _matmul(left: Array, right: Array) -> Array:
    return left * right if left.shape[2] == 1 else left @ right


def _log(values: Array) -> Array:
    with np.errstate(divide="ignore"):
        return np.log(values)


def _shifted(logs: Array, axis: int) -> tuple[Array, Array]:
    """Plain numbers scaled to a largest value of 1 along the axis, and the scales' logarithms."""
    top = logs.max(axis=axis, keepdims=True)
    top[top == -np.inf] = 0
    return np.exp(logs - top), top


def _log_sum_rows(logs: Array) -> Array:
    scaled, top = _shifted(logs, 1)
    return _log(scaled.sum(axis=1)) + top[:, 0]


def _log_matmul(left: Array, right: Array) -> Array:
    if left.shape[2] == 1:
        return left + right
    (scaled_left, left_top), (scaled_right, right_top) = _shifted(left, 2), _shifted(right, 1)
    sums = scaled_left @ scaled_right
    result = _log(sums) + left_top + right_top
    doubtful = sums < _SAFE_SUM
    if doubtful.any():
        # Where the two sides peak at different terms, scaling loses them all: add those cells
        # term by term. Cells with no possible term are true zeros and need no repair.
        terms = np.isfinite(left).astype(np.float32) @ np.isfinite(right).astype(np.float32)
        cells = np.argwhere(doubtful & (terms > 0))
        stride = max(1, _SLAB_CELLS // left.shape[2])
        for start in range(0, len(cells), stride):
            stack, row, column = cells[start : start + stride].T
            result[stack, row, column] = _log_sum_rows(left[stack, row] + right[stack, :, column])
    return result


def _log_weights(first: Array, second: Array) -> Array:
    logs = first + second
    # The floor keeps a state that is possible from reading as exactly 0.
    return np.where(logs == -np.inf, 0.0, np.exp(np.maximum(logs - logs.max(), _LOG_TINY)))


def _max_matmul(left: Array, right: Array) -> Array:
    """The largest sum in place of the sum of products, a bounded slab of terms at a time."""
    stacks, rows, terms = left.shape
    result = np.full((stacks, rows, right.shape[2]), -np.inf)
    stride = max(1, _SLAB_CELLS // result.size)
    for start in range(0, terms, stride):
        slab = left[:, :, start : start + stride, None] + right[:, None, start : start + stride]
        np.maximum(result, slab.max(axis=2), out=result)
    return result


PLAIN = Arithmetic(
    lift=np.asarray,
    lift_logs=np.exp,
    times=np.multiply,
    matmul=_matmul,
    sum_rows=lambda rows: np.add.reduce(rows, 1),
    weights=np.multiply,
    onto_middle=functools.partial(np.einsum, "ijk,ijk->j"),
    log=lambda value: math.log(value) if value > 0 else -math.inf,
)
LOGARITHMS = Arithmetic(
    lift=_log,
    lift_logs=np.asarray,
    times=np.add,
    matmul=_log_matmul,
    sum_rows=_log_sum_rows,
    weights=_log_weights,
    onto_middle=lambda first, second: _log_weights(first, second).sum(axis=(0, 2)),
    log=float,
)
MAXIMA = replace(LOGARITHMS, matmul=_max_matmul, sum_rows=lambda rows: rows.max(axis=1))
