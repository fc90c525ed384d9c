"""Cases, held by column. They stand beside the network, and meet its nodes by name."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bneditor.errors import ModelError, TooLargeError, UnknownNameError, counted, suggestion
from bneditor.model import limits
from bneditor.model.dag import NodeId
from bneditor.model.names import matches
from bneditor.model.network import Network, check_names, first_repeat
from bneditor.model.source_table import SourceTable
from bneditor.model.table import Array, Mask

type Values = NDArray[Any]
MISSING = -1


def as_codes(indexes: ArrayLike, count: int) -> Values:
    """In the smallest type that holds so many states."""
    return np.asarray(indexes, dtype=np.min_scalar_type(-count - 1))


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    states: tuple[str, ...]  # none, if it holds numbers
    values: Values  # indexes of states or MISSING; numbers or NaN

    def __post_init__(self) -> None:
        check_names(self.name, self.states, self.continuous)
        self.values.flags.writeable = False

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Column)
            and (self.name, self.states) == (other.name, other.states)
            and np.array_equal(self.values, other.values, equal_nan=True)
        )

    @property
    def continuous(self) -> bool:
        return not self.states

    @property
    def absent(self) -> Mask:
        return np.isnan(self.values) if self.continuous else self.values < 0

    @functools.cached_property
    def complete(self) -> bool:
        return not self.absent.any()

    def cells(self, rows: slice = slice(None)) -> list[str | float | None]:
        """States by name, numbers, and None for what is missing."""
        values = self.values[rows]
        if self.continuous:
            return [None if value != value else value for value in values.tolist()]
        # MISSING is -1, and so picks the last.
        return list(np.array([*self.states, None], dtype=object)[values])

    def recoded(self, states: Sequence[str], order: Sequence[int]) -> Column:
        """`order` has the new index, or MISSING, for each old state."""
        if tuple(states) == self.states and list(order) == list(range(len(order))):
            return self
        lookup = as_codes([*order, MISSING], len(states))
        return Column(self.name, tuple(states), lookup[self.values])


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    columns: tuple[Column, ...]
    counts: Array | None = None  # how many cases each row stands for, if not one
    source: str = ""  # a file's name, without its folder
    private: bool = True  # the rows stay out of the model's file until the user includes them
    source_path: Path | None = None  # not saved; guards overwriting
    source_table: SourceTable | None = None

    def __post_init__(self) -> None:
        if not self.columns:
            raise ModelError("The data have no columns in use.")
        check_data_size(self.rows, len(self.columns))
        if len(set(self.names)) < len(self.columns):
            raise ModelError(f'Two columns cannot share the name "{first_repeat(self.names)}".')

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Dataset)
            and (self.columns, self.source) == (other.columns, other.source)
            and self.private == other.private
            and np.array_equal(self.weights, other.weights)
        )

    def __repr__(self) -> str:
        return f"<Dataset of {counted(self.cases, 'case')}, {counted(len(self.columns), 'column')}>"

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)

    @property
    def weights(self) -> Array:
        return np.ones(self.rows) if self.counts is None else self.counts

    @functools.cached_property
    def cases(self) -> int:
        return self.rows if self.counts is None else round(self.counts.sum())

    @property
    def small(self) -> bool:
        return self.rows * len(self.columns) <= limits.SAVED_CELLS

    @property
    def saved(self) -> bool:
        return self.small and not self.private

    def include(self) -> Self:
        """Return the data, marked to be saved. Raises `TooLargeError` if they do not fit."""
        if not self.small:
            raise TooLargeError(f"A model holds at most {limits.SAVED_CELLS:,} cells of data.")
        return replace(self, private=False)

    @property
    def is_typed(self) -> bool:
        """Whether it is a contingency table that was typed into the model."""
        is_table = self.counts is not None and all(column.states for column in self.columns)
        return is_table and self.saved and not self.source

    def is_contained_in(self, other: Dataset) -> bool:
        """Whether it has the source of `other`, and no cell that `other` lacks."""
        columns = {column.name: column for column in other.columns}
        return (
            self.source == other.source
            and np.array_equal(self.weights, other.weights)
            and all(
                column.name in columns and column.cells() == columns[column.name].cells()
                for column in self.columns
            )
        )

    def column(self, name: str) -> Column:
        """Whatever its letter case and spaces."""
        if (found := matches([name], self.names).get(name)) is None:
            raise UnknownNameError(f'There is no column "{name}".{suggestion(name, self.names)}')
        return self.columns[self.names.index(found)]

    def taking(self, rows: Values | slice) -> Self:
        columns = tuple(replace(column, values=column.values[rows]) for column in self.columns)
        counts = None if self.counts is None else self.counts[rows]
        return replace(self, columns=columns, counts=counts, source_table=None)

    def has_values_of(self, other: Dataset | None) -> bool:
        """Whether it is the other, but perhaps for its names."""
        mine, theirs = (
            [id(c.values) for c in each.columns] if each else [] for each in (self, other)
        )
        return mine == theirs

    def by_node(self, network: Network) -> dict[NodeId, Column]:
        found = match_columns(network, self.names)
        return {node: self.columns[index] for node, index in found.items()}


def match_columns(network: Network, names: Sequence[str]) -> dict[NodeId, int]:
    """Each node's column: by its name, or else by its identifier in another program."""
    free = {name: index for index, name in enumerate(names)}
    found: dict[NodeId, int] = {}
    for alias in ("name", "identifier"):
        nodes = {getattr(node, alias): node.id for node in network if node.id not in found}
        for ours, theirs in matches(filter(None, nodes), free).items():
            found[nodes[ours]] = free.pop(theirs)
    return {node: found[node] for node in network.in_order(found)}


def check_data_size(rows: int, columns: int) -> None:
    if columns > limits.COLUMNS:
        raise TooLargeError(f"The data have {columns:,} columns; the limit is {limits.COLUMNS:,}.")
    if rows * columns > limits.DATA_CELLS:
        raise TooLargeError(f"The data have over {limits.DATA_CELLS:,} cells, which is the limit.")


def wrong_counts(counts: Array) -> Mask:
    return np.asarray(np.floor(counts).clip(0, limits.COUNT) != counts)
