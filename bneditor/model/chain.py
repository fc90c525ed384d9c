"""Distributions that take their parents in one at a time, and so never need a full table."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from bneditor.model.table import Array, Table, check_shape


class Chain:
    @property
    def shape(self) -> tuple[int, ...]:
        """That of the table that it stands for."""
        raise NotImplementedError

    @functools.cached_property
    def links(self) -> Sequence[Array]:
        """For each parent, a table over the result before it, its state, and the result after.

        The first starts from a single result, and the last ends in the node's states. Without
        parents there is one link, whose parent has one state.
        """
        return self._links()

    def _links(self) -> list[Array]:
        raise NotImplementedError

    def row(self, states: Sequence[int]) -> Array:
        """One row of the full table."""
        found = np.ones(1)
        for link, state in zip(self.links, states or [0], strict=True):
            found = found @ link[:, state]
        return found

    def expanded(self, name: str) -> Table:
        check_shape(name, self.shape)
        widest = max(link.shape[2] for link in self.links)
        check_shape(name, [math.prod(self.shape[:-1]), widest])
        rows = np.ones((1, 1))
        for link in self.links:
            rows = np.tensordot(rows, link, 1).reshape(-1, link.shape[2])
        return Table.from_weights(rows.reshape(self.shape))
