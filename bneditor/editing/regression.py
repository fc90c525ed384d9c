"""The linear Gaussian equation that has the same first two moments as a mixture."""

import numpy as np

from bneditor.inference.components import Components
from bneditor.model.table import Array

_ROUNDING = 1e-12


def fit_equations(components: Components, initial_weights: Array) -> Array:
    """Regress the last variable on the others by least squares, in each row.

    Where the others are collinear, the solution nearest to `initial_weights` (row, variable) is
    taken. Returns rows of intercept, weights and standard deviation, as `Gaussian.rows` has them.
    """
    weights, means, loadings = components
    # Measured from the heaviest component, so that components that agree give exactly 0.
    origins = np.take_along_axis(means, weights.argmax(axis=1)[:, None, None], axis=1)
    offsets = means - origins
    shifts = (weights[..., None] * offsets).sum(axis=1, keepdims=True)
    terms = np.concatenate([(offsets - shifts)[..., None], loadings], axis=-1)
    # The products of these columns are the covariances, which are never formed: that would
    # square the condition number.
    columns = (np.sqrt(weights)[..., None, None] * terms).mT.reshape(len(means), -1, means.shape[2])
    sds = np.linalg.norm(columns, axis=1)
    predictors, response = columns[..., :-1], columns[..., -1]
    scales = np.where(sds[:, :-1] > 0, sds[:, :-1], 1)
    residuals = response - np.matvec(predictors, initial_weights)
    corrections = np.matvec(np.linalg.pinv(predictors / scales[:, None], 1e-10), residuals)
    slopes = initial_weights + corrections / scales

    noise_floor = _ROUNDING * (sds[:, -1] + np.vecdot(np.abs(initial_weights), sds[:, :-1]))
    slopes = np.where(np.abs(corrections) <= noise_floor[:, None], initial_weights, slopes)
    cancelled = (np.abs(slopes) * scales <= noise_floor[:, None]) & (sds[:, :-1] > 0)
    slopes[cancelled] = 0
    residual_sds = np.linalg.norm(response - np.matvec(predictors, slopes), axis=1)
    residual_sds[residual_sds <= noise_floor] = 0
    centres = (origins + shifts)[:, 0]
    intercepts = centres[:, -1] - np.vecdot(slopes, centres[:, :-1])
    return np.column_stack([intercepts, slopes, residual_sds]) + 0.0
