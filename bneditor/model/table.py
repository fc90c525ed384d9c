"""Conditional probability tables."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bneditor.errors import ModelError, TooLargeError
from bneditor.model import limits

type Array = NDArray[np.float64]
type Mask = NDArray[np.bool_]
type StateOrder = Sequence[int | None]  # each state's old index, or None if it is new


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """P(node | parents), with one axis for each parent in order and the node's own last.

    `unset` has the parents' axes. It marks rows that nobody has filled in, which are uniform.
    """

    probabilities: Array
    unset: Mask
    chosen: bool = False  # every row that is set picks one state, and is edited as that
    counts: Array | None = None  # the cases that it was learned from; NaN in rows edited since
    has_unset: bool = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "has_unset", bool(self.unset.any()))
        self.probabilities.flags.writeable = False
        self.unset.flags.writeable = False

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Table)
            and self.chosen == other.chosen
            and np.array_equal(self.probabilities, other.probabilities)
            and np.array_equal(self.unset, other.unset)
            and (
                self.counts is other.counts
                if self.counts is None or other.counts is None
                else np.array_equal(self.counts, other.counts, equal_nan=True)
            )
        )

    @classmethod
    def blank(cls, shape: Sequence[int]) -> Self:
        return cls(np.full(shape, 1 / shape[-1]), np.ones(shape[:-1], dtype=bool))

    @classmethod
    def from_weights(cls, weights: Array, unset: ArrayLike = False) -> Self:
        """Scale each row to 1. Rows that are unset or have no mass become uniform and unset."""
        totals = weights.sum(axis=-1, keepdims=True)
        blank = (totals == 0) | np.asarray(unset, dtype=bool)[..., None]
        # Rows that already sum to 1 keep their digits, so saving and loading changes nothing.
        divisors = np.where(blank | (np.abs(totals - 1) < 1e-13), 1.0, totals)
        values = np.where(blank, 1 / weights.shape[-1], weights / divisors)
        return cls(np.ascontiguousarray(values) + 0.0, blank[..., 0].copy())

    @property
    def shape(self) -> tuple[int, ...]:
        return self.probabilities.shape

    @property
    def rows(self) -> Array:
        """One row for each combination of parent states, the last parent changing fastest."""
        return self.probabilities.reshape(-1, self.shape[-1])

    @property
    def unset_rows(self) -> Mask:
        return self.unset.reshape(-1)

    @property
    def cells(self) -> int:
        return self.probabilities.size

    @property
    def parameters(self) -> int:
        """Each row's last number follows from the others."""
        return 0 if self.chosen else self.cells - self.unset.size

    def as_chosen(self, wanted: bool = True) -> Table:
        """Marked as chosen if that is wanted and its rows allow it."""
        certain = wanted and bool(((self.rows.max(axis=1) == 1) | self.unset_rows).all())
        return replace(self, chosen=certain, counts=None if certain else self.counts)

    def counts_in(self, row: int) -> list[float] | None:
        """The cases behind a row, if it stands as it was learned."""
        if self.counts is None:
            return None
        found: list[float] = self.counts.reshape(-1, self.shape[-1])[row].tolist()
        return None if math.isnan(found[0]) else found

    def with_counts(self, counts: Array | None) -> Table:
        known = counts is not None and not np.isnan(counts).all()
        return replace(self, counts=counts if known else None)

    def _rebuilt(self, weights: Array, unset: ArrayLike) -> Table:
        return Table.from_weights(weights, unset).as_chosen(self.chosen)

    def _rearranged(self, move: Callable[[Any], Any], unset: ArrayLike) -> Table:
        table = self._rebuilt(move(self.probabilities), unset)
        return table if self.counts is None else table.with_counts(move(self.counts))

    def with_rows(self, rows: Array, unset: Mask) -> Table:
        table = self._rebuilt(rows.reshape(self.shape), unset.reshape(self.unset.shape))
        if self.counts is None:
            return table
        same = (table.probabilities == self.probabilities).all(-1) & (table.unset == self.unset)
        return table.with_counts(np.where(same[..., None], self.counts, np.nan))

    def with_parent(self, states: Sequence[str]) -> Table:
        """The table is copied for each state of a new last parent."""
        values = np.repeat(self.probabilities[..., None, :], len(states), -2)
        return self._rebuilt(values, np.repeat(self.unset[..., None], len(states), -1))

    def with_parent_order(self, axes: Sequence[int]) -> Table:
        return self._rearranged(lambda v: v.transpose([*axes, -1]), self.unset.transpose(axes))

    def with_parent_states(self, axis: int, order: StateOrder, names: Sequence[str]) -> Table:
        """The rows of a new state are not set."""
        return self._rearranged(lambda v: _taken(v, order, axis), _taken(self.unset, order, axis))

    def with_own_states(self, order: StateOrder) -> Table:
        """A new state has probability 0, and the rest of each row is rescaled."""
        table = self._rearranged(lambda v: _taken(v, order, len(self.shape) - 1), self.unset)
        return table if len(order) == self.shape[-1] else table.with_counts(None)


def _taken(values: NDArray[Any], order: StateOrder, axis: int) -> NDArray[Any]:
    padded = np.concatenate([values, np.zeros_like(values.take([0], axis))], axis)
    return padded.take([-1 if old is None else old for old in order], axis)


def check_shape(name: str, shape: Sequence[int]) -> None:
    if len(shape) - 1 > limits.PARENTS:
        raise TooLargeError(
            f'"{name}" would have {len(shape) - 1} parents; a table takes {limits.PARENTS} at most.'
        )
    if (cells := math.prod(shape)) > limits.TABLE_CELLS:
        raise TooLargeError(
            f'The table of "{name}" would have {cells:,} cells; '
            f"the limit is {limits.TABLE_CELLS:,}."
        )


def check_cells(cells: int) -> None:
    if cells > limits.NETWORK_CELLS:
        raise TooLargeError(
            f"The tables would pass the limit of {limits.NETWORK_CELLS:,} cells in all."
        )


def get_sum_tolerance(state_count: int) -> float:
    """Return how far from 1 a row may sum, as it does when rounded to three digits."""
    return min(0.0005 * state_count, 0.02) + 1e-9


def check_rows(rows: Array, place: Callable[[int], str]) -> None:
    """Refuse rows that are not distributions, allowing for rounding to three digits.

    `place` says where a row is, for the message.
    """
    outside = ~((rows >= 0) & (rows <= 1 + 1e-9))
    if outside.any():
        row, column = np.argwhere(outside)[0]
        raise ModelError(f"{place(int(row))}: {rows[row, column]:g} is not between 0 and 1.")
    if (wrong := ~is_normalised(rows)).any():
        row = wrong.argmax()
        raise ModelError(f"{place(int(row))}: the row sums to {rows[row].sum():.6g}, not 1.")


def is_normalised(rows: Array) -> Mask:
    """Return whether each row sums to 1, allowing for rounding to three digits."""
    return np.asarray(np.abs(rows.sum(axis=1) - 1) <= get_sum_tolerance(rows.shape[1]))


def one_hot(states: ArrayLike, count: int) -> Array:
    """A last axis with a 1 at each state. Indexing `np.eye` would first make `count`² cells."""
    return np.asarray(np.asarray(states)[..., None] == np.arange(count), dtype=float)


def combination(row: int, sizes: Sequence[int]) -> list[int]:
    """The parents' state indexes that head a row."""
    indexes = []
    for size in reversed(sizes):
        row, index = divmod(row, size)
        indexes.append(index)
    return indexes[::-1]


def row_condition(row: int, parents: Sequence[tuple[str, Sequence[str]]]) -> list[tuple[str, str]]:
    """Each parent's name and its state in a row, from each parent's name and states."""
    indexes = combination(row, [len(states) for _, states in parents])
    return [(name, states[index]) for (name, states), index in zip(parents, indexes, strict=True)]


def row_label(row: int, parents: Sequence[tuple[str, Sequence[str]]]) -> str:
    """A row's condition, as in "A = yes, B = no"."""
    return ", ".join(f"{name} = {state}" for name, state in row_condition(row, parents))


def row_place(name: str, row: int, parents: Sequence[tuple[str, Sequence[str]]]) -> str:
    condition = f" ({row_label(row, parents)})" if parents else ""
    return f'Node "{name}", row {row + 1}{condition}'
