"""Continuous nodes: linear in their continuous parents, with normal noise."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from bneditor.errors import ModelError, TooLargeError
from bneditor.model import limits
from bneditor.model.table import Array, Mask, StateOrder


class Equation(NamedTuple):
    intercept: float
    weights: tuple[float, ...]  # of the continuous parents, in their order
    sd: float


def checked_number(value: float, what: str) -> float:
    if not abs(value) <= limits.VALUE:
        raise ModelError(f"{what} must be a number within ±{limits.VALUE:g}, not {value:g}.")
    return value + 0.0


def checked_deviation(value: float) -> float:
    if checked_number(value, "The standard deviation") < 0:
        raise ModelError(f"The standard deviation cannot be negative, as {value:g} is.")
    if 0 < value < 1 / limits.VALUE:
        raise ModelError(f"The standard deviation must be 0 or at least {1 / limits.VALUE:g}.")
    return value + 0.0


def combinations(sizes: Sequence[int]) -> int:
    """Of the discrete nodes among those with these sizes."""
    return math.prod(size or 1 for size in sizes)


def gaussian_cells(sizes: Sequence[int]) -> int:
    return combinations(sizes) * (sizes.count(0) + 2)


def weight_column(sizes: Sequence[int], axis: int) -> int:
    """Where `Gaussian.rows` holds the weight of the continuous parent on this axis."""
    return 1 + sizes[:axis].count(0)


def check_equation_count(sizes: Sequence[int]) -> None:
    if (count := combinations(sizes)) > limits.EQUATIONS:
        raise TooLargeError(
            f"A continuous node would need {count:,} equations, one for each combination of its "
            f"discrete parents. The limit is {limits.EQUATIONS:,}."
        )


@dataclass(frozen=True)
class Gaussian:
    """An equation for each combination of the discrete parents' states, the last fastest.

    One that is None has not been set: its mean is 0 and its standard deviation 1.
    """

    sizes: tuple[int, ...]  # of the parents; 0 for a continuous one
    equations: tuple[Equation | None, ...]

    @classmethod
    def blank(cls, sizes: Sequence[int]) -> Self:
        check_equation_count(sizes)
        return cls(tuple(sizes), (None,) * combinations(sizes))

    @property
    def shape(self) -> tuple[int, ...]:
        return (*self.sizes, 0)

    @functools.cached_property
    def rows(self) -> Array:
        """The intercept, the weights and the standard deviation."""
        blank = (0, *[0] * self.sizes.count(0), 1)
        return np.array([(e[0], *e[1], e[2]) if e else blank for e in self.equations], float)

    @functools.cached_property
    def unset_rows(self) -> Mask:
        return np.array([equation is None for equation in self.equations])

    @functools.cached_property
    def has_unset(self) -> bool:
        return None in self.equations

    @functools.cached_property
    def cells(self) -> int:
        return gaussian_cells(self.sizes)

    @property
    def parameters(self) -> int:
        return self.cells

    def check_numbers(self) -> None:
        """By the extremes, which NaN counts as."""
        checked_number(np.abs(self.rows[:, :-1]).max(), "An intercept or a weight")
        sds = self.rows[:, -1]
        for sd in (sds.max(), sds[sds != 0].min(initial=1)):
            checked_deviation(sd)

    def with_rows(self, rows: Array, unset: Mask) -> Self:
        equations = (
            None if gone else Equation(row[0], tuple(row[1:-1]), row[-1])
            for row, gone in zip(rows.tolist(), unset.tolist(), strict=True)
        )
        return replace(self, equations=tuple(equations))

    def _index(self) -> np.ndarray:
        """Each equation's number, with an axis for each parent that has several states."""
        return np.arange(len(self.equations)).reshape([size for size in self.sizes if size > 1])

    def _picked(self, sizes: Sequence[int], index: np.ndarray, columns: Sequence[int]) -> Self:
        """Equations by their old numbers, and weights by their old places; -1 for a new one."""
        check_equation_count(sizes)
        old = (None if number < 0 else self.equations[number] for number in index.ravel().tolist())
        new = (e and e._replace(weights=tuple((*e.weights, 0.0)[c] for c in columns)) for e in old)
        return replace(self, sizes=tuple(sizes), equations=tuple(new))

    def with_parent(self, states: Sequence[str]) -> Self:
        """The equations are copied for each state; a continuous parent has the weight 0."""
        sizes, columns = (*self.sizes, len(states)), [*range(self.sizes.count(0))]
        check_equation_count(sizes)
        return self._picked(
            sizes, self._index().ravel().repeat(len(states) or 1), columns + [-1] * (not states)
        )

    def with_parent_order(self, axes: Sequence[int]) -> Self:
        several = [axis for axis, size in enumerate(self.sizes) if size > 1]
        continuous = [axis for axis, size in enumerate(self.sizes) if not size]
        return self._picked(
            [self.sizes[axis] for axis in axes],
            self._index().transpose([several.index(axis) for axis in axes if axis in several]),
            [continuous.index(axis) for axis in axes if axis in continuous],
        )

    def with_parent_states(self, axis: int, order: StateOrder, names: Sequence[str]) -> Self:
        index = self._index().reshape(combinations(self.sizes[:axis]), self.sizes[axis], -1)
        padded = np.pad(index, [(0, 0), (0, 1), (0, 0)], constant_values=-1)
        return self._picked(
            (*self.sizes[:axis], len(order), *self.sizes[axis + 1 :]),
            padded[:, [-1 if old is None else old for old in order]],
            range(self.sizes.count(0)),
        )
