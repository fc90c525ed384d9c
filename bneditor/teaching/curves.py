"""A density as a curve over an axis, for the canvas, the panel and the web page."""

import bisect
import functools
import math
from typing import NamedTuple

import numpy as np

from bneditor.inference.mixture import Mixture
from bneditor.model.diagram import Point
from bneditor.notation import find_distinguishing_digits, format_moments, format_value, tidy_value

_BELL = np.array([-4, -3.2, -2.7, *np.linspace(-2.3, 2.3, 21), 2.7, 3.2, 4])
_BELL_STEPS = _BELL.tolist()
_BELL_POINTS = tuple((z, math.exp(-z * z / 2)) for z in _BELL_STEPS)
_MOST_TRACED = 24  # components with points of their own
_MOST_SPIKES = 40


class Axis(NamedTuple):
    low: float
    high: float

    @classmethod
    def round(cls, *densities: Mixture) -> Axis:
        """Round ends that take them all in."""
        lows, highs = zip(*(density.span() for density in densities), strict=True)
        low, high = min(lows), max(highs)
        if not high - low > 1e-9 * abs(low):
            low, high = low - max(abs(low) / 4, 1), high + max(abs(high) / 4, 1)
        step = _round_step((high - low) / 8)
        # A little beyond, so that an exact value at either end is not drawn on the edge.
        return cls(step * math.floor(low / step - 0.02), step * math.ceil(high / step + 0.02))

    @classmethod
    def of(cls, prior: Mixture, now: Mixture | None) -> Axis:
        """The prior's, unless the posterior has left it."""
        axis = _prior_axis(prior)
        if now is None:
            return axis
        low, high = now.span(2)
        return axis if axis.low <= low and high <= axis.high else cls.round(prior, now)

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def value(self, share: float) -> float:
        """A round value this far along."""
        step = _round_step((self.high - self.low) / 200)
        exact = self.low + min(max(share, 0), 1) * (self.high - self.low)
        return tidy_value(step * round(exact / step))

    @property
    def labels(self) -> tuple[str, str]:
        return _labels(*self)


@functools.lru_cache(maxsize=8192)
def _labels(low: float, high: float) -> tuple[str, str]:
    return format_value(low, high - low), format_value(high, high - low)


@functools.lru_cache(maxsize=8192)
def _prior_axis(prior: Mixture) -> Axis:
    return Axis.round(prior)


class Plot(NamedTuple):
    axis: Axis
    prior: Mixture
    density: Mixture | None  # None if the evidence is impossible
    before: Mixture | None = None
    value: float | None = None  # of the node's own finding
    estimated: bool = False

    @property
    def mark(self) -> str:
        return "≈" * (self.estimated and self.value is None)

    def summary_of(self, density: Mixture) -> str:
        """Beside an estimate, ± would be read as its margin."""
        text = summary(density)
        return self.mark + text.replace(" ± ", " sd ") if self.mark else text


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


class Curve(NamedTuple):
    """Across and up, each from 0 to 1."""

    outline: tuple[Point, ...]  # before `shift` and `stretch`, so that all bells share a few
    spikes: list[Point]  # an exact value, as high as its probability
    peak: float  # the density at the top, which is as high as the exact values leave
    shift: float = 0
    stretch: float = 1

    @property
    def line(self) -> list[Point]:
        return [(self.shift + self.stretch * x, y) for x, y in self.outline]


@functools.lru_cache(maxsize=4096)
def curve(density: Mixture, axis: Axis) -> Curve:
    """Each component has points of its own, so that a narrow one is not stepped over."""
    width = axis.high - axis.low
    if density.is_normal:
        middle, scale = axis.share(density.mean), density.sd / width
        first, end = (
            bisect.bisect(_BELL_STEPS, (edge - density.mean) / density.sd) for edge in axis
        )
        peak = 1 / (density.sd * math.sqrt(2 * math.pi))
        return Curve(_BELL_POINTS[first:end], [], peak, middle, scale)
    spikes = [(axis.share(value), chance) for value, chance in density.exact_values[:_MOST_SPIKES]]
    if len(spikes) == len(density.weights):
        return Curve((), spikes, 0)
    own = density.means[:_MOST_TRACED, None] + density.sds[:_MOST_TRACED, None] * _BELL
    values = np.unique(np.clip([*np.linspace(*axis, 48), *own.ravel()], *axis))
    heights = density.pdf(values)
    peak = float(heights.max())
    heights *= max(float(density.weights[density.sds > 0].sum()), 0.15) / (peak or 1)
    points = zip(((values - axis.low) / width).tolist(), heights.tolist(), strict=True)
    return Curve(tuple(points), spikes, peak)


def summary(density: Mixture, digits: int = 3) -> str:
    mean, sd = format_moments(density.mean, density.sd, digits)
    return f"{mean} ± {sd}" if density.sd else f"exactly {mean}"


def have_equal_moments(first: Mixture, second: Mixture) -> bool:
    """Return whether the means and the standard deviations agree up to floating-point error."""
    tolerance = 1e-12 * max(first.sd, second.sd) + 1e-14 * abs(first.mean)
    return max(abs(first.mean - second.mean), abs(first.sd - second.sd)) <= tolerance


def find_moment_digits(first: Mixture, second: Mixture) -> int:
    """Return the `digits` at which `summary` shows the difference between two densities.

    That is the difference of the means, or if those are equal, of the standard deviations.
    """
    if have_equal_moments(first, second):
        return 3
    means_differ = abs(first.mean - second.mean) > 1e-9 * first.sd
    # Both are rounded at one scale, or unequal deviations would make equal digits look different.
    scale = max(first.sd, second.sd)
    values = (first.mean, second.mean) if means_differ else (first.sd, second.sd)
    return find_distinguishing_digits(
        *values, lambda value, digits: format_value(value, scale, digits)
    )


def in_words(density: Mixture, digits: int = 3) -> str:
    mean, sd = format_moments(density.mean, density.sd, digits)
    return f"mean {mean}, standard deviation {sd}" if density.sd else f"exactly {mean}"


def spread_values(density: Mixture, count: int) -> list[float]:
    """Up to `count` round values that it could take, from low to high."""
    exact = [tidy_value(value) for value, _ in density.exact_values]
    if len(exact) == len(density.weights):
        return sorted(exact[:count])
    points = (density.quantile((step + 0.5) / count) for step in range(count))
    return sorted({float(format_value(point, density.sd, 2)) for point in points})
