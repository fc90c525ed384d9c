"""The mass and moments of a multivariate normal in each cell of a grid of bins.

This is separation of variables (Genz 1992), run for all cells at once: each variable is drawn
within each of its bins, given those before it, at the points of a lattice. The first variable's
masses are exact however far out its bins lie, and the last variable is integrated in closed form.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bneditor.errors import TooLargeError
from bneditor.inference.mixture import normal_pdf
from bneditor.model.table import Array
from bneditor.progress import check_cancelled

_MIN_POINTS, _MAX_POINTS = 16, 8192
_TARGET_EVALUATIONS, _MAX_EVALUATIONS = 2**22, 2**28
_BATCH_EVALUATIONS = 2**19
_ROUNDING = 1e-14  # relative; 0.7 + 0.2 must count as at the cut 0.9
_MAX_DEVIATIONS = 40.0  # past which a normal's tail underflows


class CellMoments(NamedTuple):
    """Every array starts with an axis for the component and one for the cell."""

    masses: Array
    noise_means: Array  # of the noise of each binned variable, within the cell
    noise_covariances: Array


def integrate_cells(
    means: Array, factors: Array, cuts: Sequence[Sequence[float]], with_moments: bool
) -> CellMoments:
    """Integrate each normal over each cell; the last variable's bin changes fastest.

    `means` is (component, variable), `factors` holds their lower-triangular Cholesky factors,
    and `cuts` the cut points of each variable. The moments are empty unless `with_moments` is
    set. Raises `TooLargeError` if there are too many cells.
    """
    dimension = len(cuts)
    cell_count = math.prod(len(points) + 1 for points in cuts)
    total_cells = cell_count * len(means)
    if total_cells * _MIN_POINTS * (dimension if with_moments else 1) > _MAX_EVALUATIONS:
        raise TooLargeError(f"It would take {total_cells:,} integrals over combinations of bins.")
    point_count = min(max(_TARGET_EVALUATIONS // total_cells, _MIN_POINTS), _MAX_POINTS)
    lattice = _make_lattice(point_count if dimension > 1 else 1, dimension - 1)
    edges = [np.array([-math.inf, *points, math.inf]) for points in cuts]

    width = dimension if with_moments else 0
    sums = np.zeros((len(means), cell_count, width + 1, width + 1))
    batch_points = min(max(_BATCH_EVALUATIONS // cell_count, 1), len(lattice))
    batch_components = max(_BATCH_EVALUATIONS // (cell_count * batch_points), 1)
    for first in range(0, len(means), batch_components):
        batch = slice(first, first + batch_components)
        for start in range(0, len(lattice), batch_points):
            check_cancelled()
            points = lattice[start : start + batch_points]
            sums[batch] += _sum_products(means[batch], factors[batch], edges, points, with_moments)

    masses = sums[..., 0, 0]
    moments = sums / np.where(masses > 0, masses, 1)[..., None, None]
    first_moments = moments[..., 0, 1:]
    covariances = moments[..., 1:, 1:] - first_moments[..., None] * first_moments[..., None, :]
    return CellMoments(masses / len(lattice), first_moments, covariances)


def _make_lattice(point_count: int, dimension: int) -> Array:
    """Return midpoints in the first dimension, and a Kronecker sequence in the others."""
    ratio = 2.0
    for _ in range(50):  # the generalised golden ratio, by fixed-point iteration
        ratio = (1 + ratio) ** (1 / max(dimension, 2))
    steps = np.array([1 / point_count, *ratio ** -np.arange(1.0, dimension)])[:dimension]
    return np.asarray((np.arange(point_count)[:, None] + 0.5) * steps % 1)


def _sum_products(
    means: Array, factors: Array, edges: Sequence[Array], points: Array, with_moments: bool
) -> Array:
    """Return each cell's weighted sums of the pairwise products of 1 and the noises."""
    from scipy.special import ndtr, ndtri  # slow to import

    # Axes: component, cell so far, point; `noises` has the variable last.
    weights = np.ones((len(means), 1, len(points)))
    noises = np.empty((*weights.shape, 0))
    for index, bounds in enumerate(edges):
        centres = means[:, index, None, None] + np.vecdot(
            noises, factors[:, None, None, index, :index]
        )
        gaps = bounds[:, None] - centres[:, :, None, :]
        sds = factors[:, index, index, None, None, None]
        # Without noise of its own, a value lies in one bin: at a cut, the one above.
        is_below = gaps > _ROUNDING * np.abs(centres[:, :, None, :])
        with np.errstate(all="ignore"):
            limits = np.where(sds > 0, gaps / sds, np.where(is_below, np.inf, -np.inf))
        limits = limits.clip(-_MAX_DEVIATIONS, _MAX_DEVIATIONS)
        lower, upper = limits[:, :, :-1], limits[:, :, 1:]
        # Measured in the nearer tail, so that a far bin does not round to 0.
        tails = ndtr(-np.abs(limits))
        lower_tails, upper_tails = tails[:, :, :-1], tails[:, :, 1:]
        is_upper = lower > 0
        starts = np.where(is_upper, upper_tails, lower_tails)
        masses = np.where(is_upper, lower_tails, np.where(upper > 0, 1 - upper_tails, upper_tails))
        masses = np.maximum(masses - starts, 0)

        shape = (len(means), -1, len(points))
        weights = (weights[:, :, None] * masses).reshape(shape)
        if index < len(edges) - 1:
            quantiles = ndtri(starts + masses * points[:, index])
            draws = np.where(is_upper, -quantiles, quantiles).clip(lower, upper)
        elif with_moments:
            draws, variances = _compute_truncated_moments(lower, upper, masses)
        else:
            return np.asarray(weights.sum(axis=-1)[..., None, None])
        noises = np.concatenate(
            [noises.repeat(len(bounds) - 1, axis=1), draws.reshape(shape)[..., None]], axis=-1
        )
    terms = np.concatenate([np.ones_like(weights)[..., None], noises], axis=-1)
    sums = (terms * weights[..., None]).mT @ terms
    sums[..., -1, -1] += np.vecdot(weights, variances.reshape(weights.shape))
    return np.asarray(sums)


def _compute_truncated_moments(lower: Array, upper: Array, masses: Array) -> tuple[Array, Array]:
    """Return the mean and variance of a standard normal between the limits."""
    divisors = np.where(masses > 0, masses, 1)
    at_lower, at_upper = normal_pdf(lower) / divisors, normal_pdf(upper) / divisors
    means = (at_lower - at_upper).clip(lower, upper)
    variances = 1 + lower * at_lower - upper * at_upper - means**2
    return means, variances.clip(0, np.minimum((upper - lower) ** 2 / 4, 1))
