"""Least squares from sums of products, for many groups at once."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bneditor.model.dataset import Column
from bneditor.model.table import Array, Mask

_COLLINEAR = 1e-12  # of a variable's sum of squares: less than this is left by rounding


class Scale(NamedTuple):
    """Sums of products keep their digits only for values near 0 and a spread near 1."""

    centre: float = 0
    unit: float = 1

    @classmethod
    def of(cls, column: Column) -> Scale:
        values = column.values if column.complete else column.values[~column.absent]
        if not len(values) or values.min() == values.max():
            return cls(float(values[0]) if len(values) else 0)
        return cls(float(values.mean()), float(values.std()) or 1)

    def standard(self, values: Array) -> Array:
        return (values - self.centre) / self.unit


def sweep(sums: Array, variables: Iterable[int]) -> tuple[Array, Mask]:
    """Regress everything on these variables (Goodnight's sweep operator).

    The rows of those that were used then hold their weights, and the rest holds the residuals'
    sums of products. One that adds nothing to those before it is not used, and has weight 0.
    """
    found, used = sums.copy(), np.zeros(sums.shape[:2], bool)
    for at in variables:
        pivot = found[:, at, at]
        used[:, at] = pivot > _COLLINEAR * sums[:, at, at]
        if not used[:, at].any():
            found[:, at] = 0
            continue
        row = found[:, at] / np.where(used[:, at], pivot, np.inf)[:, None]
        found -= found[:, :, at, None] * row[:, None, :]
        found[:, at] = row
    return found, used


def residual(swept: Array, sums: Array, at: int) -> Array:
    """The residual sum of squares, or 0 if rounding is all that is left."""
    return np.where(swept[:, at, at] > _COLLINEAR * sums[:, at, at], swept[:, at, at], 0)
