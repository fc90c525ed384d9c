"""Putting a column of numbers in bins."""

import itertools
from collections.abc import Sequence
from numbers import Integral

import numpy as np

from bneditor.editing.binning import MOST_BINS, bin_names, checked_cuts
from bneditor.errors import ModelError
from bneditor.model.dataset import MISSING, Column, as_codes
from bneditor.model.table import Array
from bneditor.notation import format_value


def binned(column: Column, cuts: Sequence[float]) -> Column:
    """A value at a cut belongs to the bin above."""
    cuts = checked_cuts(cuts)
    codes = np.where(column.absent, MISSING, np.searchsorted(cuts, column.values, "right"))
    return Column(column.name, bin_names(cuts), as_codes(codes, len(cuts) + 1))


def equal_cuts(values: Array, bins: int, weights: Array | None = None) -> list[float]:
    """Round numbers that put about as many cases in each bin; fewer where values repeat."""
    if not isinstance(bins, Integral) or not 2 <= bins <= MOST_BINS:
        raise ModelError(f"Give a whole number of bins from 2 to {MOST_BINS}, not {bins}.")
    present = ~np.isnan(values)
    distinct, places = np.unique(values[present], return_inverse=True)
    if len(distinct) < 2:
        raise ModelError("Bins need at least two different values.")
    totals = np.bincount(places, None if weights is None else weights[present]).cumsum()
    lasts = {int(np.abs(totals[:-1] - totals[-1] * k / bins).argmin()) for k in range(1, bins)}
    return [_roundest(*distinct[last : last + 2].tolist()) for last in sorted(lasts)]


def _roundest(below: float, top: float) -> float:
    """The number with the fewest digits that is above one and not above the other."""
    scale = max(abs(below), abs(top))
    tries = (
        float(format_value(value, scale, digits))
        for digits, value in itertools.product(range(1, 16), (top, (below + top) / 2))
    )
    return next((cut for cut in tries if below < cut <= top), top)
