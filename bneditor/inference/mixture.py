"""The posterior of a continuous node: a mixture of normal densities and exact values."""

import functools
import math

import numpy as np
from numpy.typing import ArrayLike

from bneditor.model.table import Array
from bneditor.notation import format_value, tidy_value

_SAME = 1e-9
_ROOT_TWO_PI = math.sqrt(2 * math.pi)
_erfc = np.frompyfunc(math.erfc, 1, 1)


def normal_cdf(z: Array) -> Array:
    return np.asarray(0.5 * _erfc(-z / math.sqrt(2)), dtype=float)


def normal_pdf(z: Array) -> Array:
    with np.errstate(over="ignore", under="ignore"):
        return np.asarray(np.exp(-0.5 * z * z) / _ROOT_TWO_PI)


def share_below(bounds: Array, means: Array, sds: Array) -> Array:
    """P(value < bound) for normal values, of which those with no deviation are exact."""
    with np.errstate(all="ignore"):
        z = np.where(sds > 0, (bounds - means) / sds, np.where(bounds > means, np.inf, -np.inf))
    return normal_cdf(z)


class Mixture:
    """`mean` and `sd` are those of the whole. A component with an sd of 0 is an exact value."""

    def __init__(self, mean: float, sd: float, parts: tuple[Array, Array, Array] | None = None):
        self.mean = mean
        self.sd = sd
        self._parts = parts

    @classmethod
    def of(cls, weights: Array, means: Array, sds: Array) -> Mixture:
        mean, sd = moments(weights, means[:, None], sds[:, None])
        return cls(mean.item(), sd.item(), (weights, means, sds))

    def __repr__(self) -> str:
        return f"<Mixture of {len(self.weights)} with mean {self.mean:.6g} and sd {self.sd:.6g}>"

    @functools.cached_property
    def _merged(self) -> tuple[Array, Array, Array]:
        """Without components that cannot happen or that repeat another; the heaviest first."""
        if self._parts is None or not self.sd:
            return np.ones(1), np.array([self.mean]), np.array([self.sd])
        weights, means, sds = (each[self._parts[0] > 0] for each in self._parts)
        # Differences that are only rounding are far below a component's own width.
        grain = 2.0 ** np.floor(np.log2(_SAME * np.where(sds > 0, sds, 1e-3 * self.sd)))
        keys = np.stack([np.round(means / grain) * grain, np.round(sds / grain) * grain], axis=1)
        _, first, group = np.unique(keys, axis=0, return_index=True, return_inverse=True)
        totals = np.bincount(group.ravel(), weights).astype(float)
        order = np.argsort(-totals, kind="stable")
        return totals[order], means[first[order]], sds[first[order]]

    @property
    def weights(self) -> Array:
        return self._merged[0]

    @property
    def means(self) -> Array:
        return self._merged[1]

    @property
    def sds(self) -> Array:
        return self._merged[2]

    @property
    def is_normal(self) -> bool:
        return bool(self.sd) and (self._parts is None or len(self.weights) == 1)

    @property
    def exact_values(self) -> list[tuple[float, float]]:
        """Each value that has a probability of its own, and that probability."""
        exact = self.sds == 0
        return list(zip(self.means[exact].tolist(), self.weights[exact].tolist(), strict=True))

    def pdf(self, x: ArrayLike) -> Array:
        """The density, which leaves the exact values out."""
        weights, means, sds = (each[self.sds > 0] for each in self._merged)
        densities = normal_pdf((np.asarray(x, float)[..., None] - means) / sds)
        return np.asarray(densities @ (weights / sds))

    def below(self, x: ArrayLike) -> Array:
        """P(value < x)."""
        shares = share_below(np.asarray(x, float)[..., None], self.means, self.sds)
        return np.asarray(shares @ self.weights)

    def quantile(self, share: float) -> float:
        low, high = self.span(9, 0)
        for _ in range(60):
            middle = (low + high) / 2
            low, high = (middle, high) if self.below(middle) < share else (low, middle)
        return low

    def span(self, deviations: float = 3.2, lightest: float = 1e-3) -> tuple[float, float]:
        """From the lowest to the highest reach of the components that matter."""
        if self._parts is None:
            return self.mean - deviations * self.sd, self.mean + deviations * self.sd
        kept = self.weights >= lightest * self.weights[0]
        means, reach = self.means[kept], deviations * self.sds[kept]
        return float((means - reach).min()), float((means + reach).max())

    def likely_value(self) -> float:
        """A round one that can be observed, as the mean of two exact values cannot."""
        mean, sd = float(self.means[0]), float(self.sds[0])
        return float(format_value(mean, sd, 2)) if sd else tidy_value(mean)

    def is_close(self, other: Mixture) -> bool:
        slack = _SAME * max(self.sd, other.sd) + 1e-14 * abs(self.mean)
        if max(abs(self.mean - other.mean), abs(self.sd - other.sd)) > slack:
            return False
        if not self.sd or (self._parts is None and other._parts is None):
            return True
        # Two mixtures can share both moments, so their shapes are compared too.
        means, sds = (
            np.concatenate([each._merged[i][:24] for each in (self, other)]) for i in (1, 2)
        )
        points = np.concatenate([means + side * (0.7 * sds + slack) for side in (-1, 1)])
        return bool(np.allclose(self.below(points), other.below(points), rtol=1e-7, atol=1e-12))


def moments(weights: Array, means: Array, sds: Array) -> tuple[Array, Array]:
    """The mean and the deviation of a mixture in each column."""
    # Measured from the heaviest component, so that components that agree give exactly 0.
    offsets = means - (base := means[weights.argmax()])
    shift = weights @ offsets
    return base + shift, np.sqrt(weights @ (sds**2 + (offsets - shift) ** 2))
