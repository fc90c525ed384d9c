"""The G-test: twice the log-likelihood that is gained by letting X depend on Y."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bneditor.data.counting import moments, present, strata
from bneditor.data.regression import Scale, residual, sweep
from bneditor.errors import ModelError, TooLargeError
from bneditor.model.dataset import Column, Values
from bneditor.model.network import first_repeat
from bneditor.model.table import Array

LEVEL = 0.05
_SMALL = 8  # an expected count
_MOST_CELLS = 2**25


class Outcome(NamedTuple):
    statistic: float
    dof: int
    p_value: float
    cases: int
    reliable: bool  # whether the counts are large enough for the p-value to be trusted
    cautious: float  # the p-value, raised where small counts make G large by themselves


def _outcome(statistic: float, dof: int, cases: float, reliable: bool, usual: float = 0) -> Outcome:
    """`usual` is the mean of the statistic under independence, if that is above its `dof`."""
    from scipy.special import chdtrc  # slow to import

    statistic = statistic if dof and statistic > 1e-13 * cases else 0.0
    p_value = float(chdtrc(dof, statistic)) if dof else 1.0
    cautious = float(chdtrc(usual, statistic)) if usual > dof > 0 else p_value
    return Outcome(statistic, dof, p_value, round(cases), bool(reliable and dof), cautious)


def g_test(counts: Array) -> Outcome:
    """Of tables of X by Y, one for each group. An empty row or column adds no degree of freedom.

    It is reliable by Cochran's rule: no expected count is under 1, and at most a fifth under 5.
    """
    rows, columns = counts.sum(axis=2), counts.sum(axis=1)
    totals = rows.sum(axis=1)
    free = np.maximum((rows > 0).sum(axis=1) - 1, 0) * np.maximum((columns > 0).sum(axis=1) - 1, 0)
    varies = free > 0
    counts, shares = counts[varies], columns[varies] / totals[varies, None]
    expected = rows[varies][:, :, None] * shares[:, None, :]
    seen, possible = counts > 0, expected[expected > 0]
    statistic = 2 * float(counts[seen] @ np.log(counts[seen] / expected[seen]))
    reliable = not (possible < 1).any() and 5 * (possible < 5).sum() <= len(possible)
    dof = int(free.sum())
    usual = 0 if reliable or statistic <= dof else _usual_g(rows[varies], columns[varies])
    return _outcome(statistic, dof, totals.sum(), bool(reliable), usual)


def _usual_g(rows: Array, columns: Array) -> float:
    """The mean of G over all tables with these margins, in which each cell is hypergeometric."""
    from scipy.special import gammaln

    group, row, column = np.nonzero((rows > 0)[:, :, None] & (columns > 0)[:, None, :])
    a, b, n = rows[group, row], columns[group, column], rows.sum(axis=1)[group]
    small = a * b < _SMALL * n
    total = float(((n - a) * (n - b) / (n * (n - 1)))[~small].sum())
    a, b, n = a[small], b[small], n[small]
    count = np.maximum(a + b - n, 0)
    terms = (a, b, n - a, n - b), (n, count, a - count, b - count, n - a - b + count)
    above, below = (sum(gammaln(term + 1) for term in side) for side in terms)
    chance = np.exp(above - below)
    for _ in range(4 * _SMALL):
        total += 2 * float((chance * count) @ np.log(np.maximum(count, 1) * n / (a * b)))
        count = count + 1
        chance = chance * (a - count + 1) * (b - count + 1) / (count * (n - a - b + count))
    return total


def check_level(level: float) -> None:
    if not 0 < level < 1:
        raise ModelError(f"The level of the tests must be between 0 and 1, not {level:g}.")


def can_test(x: Column, y: Column, given: Sequence[Column]) -> bool:
    return x.continuous or y.continuous or not any(column.continuous for column in given)


class Tester:
    """Each test uses the cases that have a value for all of its columns."""

    def __init__(self, weights: Array | None) -> None:
        self._weights = weights
        self._grouped: tuple[list[str], Values, int] | None = None
        self._scales: dict[str, Scale] = {}

    def test(self, x: Column, y: Column, given: Sequence[Column] = ()) -> Outcome:
        columns = [x, y, *given]
        if len({column.name for column in columns}) < len(columns):
            twice = first_repeat(column.name for column in columns)
            raise ModelError(f'"{twice}" is named twice. A test is about different columns.')
        if not can_test(x, y, given):
            name = next(column.name for column in given if column.continuous)
            raise ModelError(f'"{name}" holds numbers. Put it in bins to split counts by it.')
        kept = present(columns)
        weights = None if self._weights is None else self._weights[kept]
        groups, count = self._groups([each for each in given if each.states], len(x.values))
        if x.continuous or y.continuous:
            x, y = (x, y) if x.continuous else (y, x)
            vectors = [self._vector(each)[kept] for each in given if each.continuous]
            added = [(y.values[kept] == state).astype(float) for state in range(1, len(y.states))]
            added += [self._vector(y)[kept]] if y.continuous else []
            _check_size(count * (len(vectors) + len(added) + 2) ** 2, x, y)
            sums = moments([*vectors, *added, self._vector(x)[kept]], groups[kept], count, weights)
            return _regression_test(sums, len(vectors) + 1)
        shape = (count, len(x.states), len(y.states))
        _check_size(cells := count * shape[1] * shape[2], x, y)
        places = (groups * shape[1] + x.values) * shape[2] + y.values
        return g_test(np.bincount(places[kept], weights, cells).reshape(shape).astype(float))

    def _groups(self, columns: Sequence[Column], rows: int) -> tuple[Values, int]:
        names = [column.name for column in columns]
        if self._grouped is None or self._grouped[0] != names:
            self._grouped = (names, *strata(columns, rows))
        return self._grouped[1:]

    def _vector(self, column: Column) -> Array:
        if column.name not in self._scales:
            self._scales[column.name] = Scale.of(column)
        return self._scales[column.name].standard(column.values)


def _check_size(cells: int, x: Column, y: Column) -> None:
    if cells > _MOST_CELLS:
        raise TooLargeError(f'"{x.name}" and "{y.name}" have too many combinations to be tested.')


def _regression_test(sums: Array, known: int) -> Outcome:
    """The last variable on the first few, against it on all, with Bartlett's correction."""
    last, cases = sums.shape[1] - 1, sums[:, 0, 0]
    before, base = sweep(sums, range(known))
    after, used = sweep(sums, range(last))
    without, with_them = residual(before, sums, last), residual(after, sums, last)
    added = used.sum(axis=1) - base.sum(axis=1)
    spare = cases - used.sum(axis=1)
    varies = (spare > 0) & (without > 0) & (added > 0)
    gains = np.log(without[varies] / np.maximum(with_them, 1e-12 * without)[varies])
    statistic = float((spare + added / 2 - 1)[varies].clip(0.25) @ gains)
    return _outcome(statistic, int(added[varies].sum()), cases.sum(), (spare[varies] >= 5).all())
