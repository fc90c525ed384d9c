"""Drawing one node's values for many cases at once, given its parents'."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from bneditor.errors import ModelError
from bneditor.inference.factoring import tables_of
from bneditor.model.chain import Chain
from bneditor.model.dag import NodeId
from bneditor.model.dataset import Values, as_codes
from bneditor.model.network import Network, Node
from bneditor.model.noisy import NoisyMax
from bneditor.model.table import Array


class Drawer:
    def __init__(self, network: Network, node: Node, rng: np.random.Generator) -> None:
        self.node, self._rng = node, rng
        self._sizes = dict(zip(node.parents, network.sizes(node.parents), strict=True))
        self._tables = [table.reshape(-1, table.shape[-1]) for table in tables_of(node)]
        self._thresholds = [*map(_thresholds, self._tables)]

    def draw(self, drawn: Mapping[NodeId, Values], count: int) -> Values:
        if self.node.continuous:
            means, sds = self._normals(drawn, count)
            return means + sds * self._rng.standard_normal(count)
        chances = self._rng.random((count, len(self._tables)))
        states = _pick(self._thresholds[-1], self._rows(drawn, chances), chances[:, -1])
        return as_codes(states, len(self.node.states))

    def log_weights(self, drawn: Mapping[NodeId, Values], count: int, seen: float) -> Array:
        """Of having seen this state or value."""
        with np.errstate(divide="ignore", over="ignore"):
            if self.node.continuous:
                means, sds = self._normals(drawn, count)
                return -(((seen - means) / sds) ** 2) / 2 - np.log(sds * math.sqrt(2 * math.pi))
            if isinstance(self.node.distribution, NoisyMax):
                return np.log(self._compute_probabilities(drawn, count)[:, int(seen)])
            return np.log(self._tables[-1][:, int(seen)]).take(self._find_rows(drawn, count))

    def draw_weighted(
        self, drawn: Mapping[NodeId, Values], count: int, likelihood: Sequence[float]
    ) -> tuple[Values, Array]:
        """Draw states given the parents and `likelihood`; also return each case's log weight."""
        scale = max(likelihood)
        weights = self._compute_probabilities(drawn, count) * (np.array(likelihood) / scale)
        totals = weights.sum(axis=1)
        rows = weights / np.where(totals > 0, totals, 1)[:, None]
        states = _pick(_thresholds(rows), np.arange(count), self._rng.random(count))
        with np.errstate(divide="ignore"):
            return as_codes(states, len(likelihood)), np.log(totals) + math.log(scale)

    def _compute_probabilities(self, drawn: Mapping[NodeId, Values], count: int) -> Array:
        """Return P(state | parents) for each case. A noisy node's hidden steps are summed out."""
        distribution = self.node.distribution
        if not isinstance(distribution, NoisyMax) or not self.node.parents:
            return self._tables[-1][self._find_rows(drawn, count)]
        probabilities = np.ones((count, 1))
        for link, parent in zip(distribution.links, self.node.parents, strict=True):
            previous, probabilities = probabilities, np.empty((count, link.shape[2]))
            for state in range(link.shape[1]):
                cases = np.flatnonzero(drawn[parent] == state)
                probabilities[cases] = previous[cases] @ link[:, state]
        return probabilities

    def _find_rows(self, drawn: Mapping[NodeId, Values], count: int) -> Values:
        """Return each case's row of the last table, where no hidden step is random."""
        return self._rows(drawn, np.zeros((count, len(self._tables) - 1)))

    def _rows(self, drawn: Mapping[NodeId, Values], chances: Array) -> Values:
        """Each case's row of the last table. A chain draws its result so far, link by link."""
        rows, chained = np.zeros(len(chances), np.intp), isinstance(self.node.distribution, Chain)
        for at, (parent, size) in enumerate(self._sizes.items()):
            if chained and at:
                rows = _pick(self._thresholds[at - 1], rows, chances[:, at - 1])
            if size:
                rows *= size
                rows += drawn[parent]
        return rows

    def _normals(self, drawn: Mapping[NodeId, Values], count: int) -> tuple[Array, Array]:
        means, *weights, sds = self.node.distribution.rows.T[:, self._rows(drawn, np.empty(count))]
        inputs = (drawn[parent] for parent, size in self._sizes.items() if not size)
        with np.errstate(all="ignore"):
            means = sum(map(np.multiply, weights, inputs, strict=False), means)
        if not (np.abs(means) < 1e150).all():
            raise ModelError(f'The values of "{self.node.name}" grow too large to be worked with.')
        return means, sds


def _thresholds(rows: Array) -> Array:
    """Where each state but the first starts, padded to a power of two and out of reach."""
    found = np.full((len(rows), 1 << (rows.shape[1] - 1).bit_length()), 2.0)
    remains = (rows[:, ::-1] > 0).cumsum(axis=1)[:, ::-1] > 0
    found[:, 1 : rows.shape[1]] = np.where(remains[:, 1:], rows.cumsum(axis=1)[:, :-1], 2)
    return found


def _pick(thresholds: Array, rows: Values, chances: Array) -> Values:
    """By bisection, within each case's own row."""
    step, flat = thresholds.shape[1], thresholds.ravel()
    places = rows * step
    while step := step // 2:
        places += (flat.take(places + step) <= chances) * step
    return np.asarray(places & (thresholds.shape[1] - 1))
