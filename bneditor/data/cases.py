"""Data by node, as learning takes them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from bneditor.model.dag import NodeId
from bneditor.model.dataset import Column, Values
from bneditor.model.table import Array


class Cases(NamedTuple):
    """Each column is in its node's states. A node without a column is missing throughout."""

    columns: Mapping[NodeId, Column]
    weights: Array

    def taking(self, rows: Values | slice) -> Cases:
        columns = {n: replace(each, values=each.values[rows]) for n, each in self.columns.items()}
        return Cases(columns, self.weights[rows])

    @property
    def counts(self) -> Array | None:
        """The weights, unless all are 1: counting is quicker without."""
        return None if (self.weights == 1).all() else self.weights

    def without(self, node: NodeId) -> Cases:
        return Cases({n: each for n, each in self.columns.items() if n != node}, self.weights)

    def is_complete(self, node: NodeId) -> bool:
        return node in self.columns and self.columns[node].complete

    @property
    def complete(self) -> bool:
        return all(column.complete for column in self.columns.values())
