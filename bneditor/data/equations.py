"""Continuous nodes over many cases, for each completion of their discrete parents.

Each node's equation leaves a standard normal residual, which is linear in the missing values. So
their posterior is a least-squares problem, and one QR gives it together with the likelihood.
"""

import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np

from bneditor.data.cases import Cases
from bneditor.data.completions import Completions, Gaps
from bneditor.data.counting import moments
from bneditor.data.regression import Scale
from bneditor.model.dag import Dag, NodeId
from bneditor.model.dataset import Values
from bneditor.model.network import Network, Node
from bneditor.model.table import Array

LEAST_SD = 1e-6  # of a column's spread: a deviation of 0 would have an infinite likelihood
_LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2


def linked_families(network: Network, nodes: Sequence[NodeId], cases: Cases) -> list[list[NodeId]]:
    """The continuous nodes, in groups that share values which some case lacks."""
    members = set(nodes)
    lacking = {node for node in members if not cases.is_complete(node)}
    return Dag({n: tuple(p for p in network[n].parents if p in lacking) for n in nodes}).parts()


def continuous_family(network: Network, node: NodeId) -> list[NodeId]:
    return [*network.continuous(network[node].parents), node]


class Equations:
    def __init__(
        self,
        network: Network,
        nodes: Sequence[NodeId],
        cases: Cases,
        gaps: Gaps,
        switches: Sequence[NodeId],
        scales: Mapping[NodeId, Scale],
    ) -> None:
        self.scales = scales
        self.completions = Completions(gaps, switches, np.arange(gaps.rows))
        cells = self.completions.cells()
        self.families = {node: continuous_family(network, node) for node in nodes}
        self.rows = {
            node: cells.places(gaps, [p for p in network[node].parents if p in gaps.sizes])
            for node in nodes
        }
        self.values: dict[NodeId, Array] = {}  # with the column's centre in each gap
        absent = {}
        for node in set(itertools.chain.from_iterable(self.families.values())):
            column = cases.columns.get(node)
            values = (
                np.full(len(cells.case), np.nan) if column is None else column.values[cells.case]
            )
            if (lacks := np.isnan(values)).any():
                absent[node] = lacks
            self.values[node] = np.where(lacks, scales[node].centre, values)
        counts = sum(absent.values(), np.zeros(len(cells.case), int))
        self.open = counts.nonzero()[0]  # the cells that lack a value
        self.counts, self.width = counts[self.open], int(counts.max())
        # Each cell numbers its own unknowns. A value that it has goes to a spare last slot.
        self.hidden: dict[NodeId, Values] = {}
        taken = np.zeros(len(self.open), int)
        for node in sorted(absent):
            self.hidden[node] = np.where(lacks := absent[node][self.open], taken, self.width)
            taken += lacks
        self.size = 12 * len(cells.case) * (len(self.values) + len(absent))

    def solve(self, nodes: Mapping[NodeId, Node]) -> Solved:
        return Solved(self, nodes)


class Solved:
    def __init__(self, equations: Equations, nodes: Mapping[NodeId, Node]) -> None:
        self._equations = equations
        self._nodes = nodes
        open_, width, count = equations.open, equations.width, len(equations.families)
        each = np.arange(len(open_))
        system = np.zeros((len(open_), count + width + 1, width + 1))
        squares, logs = np.zeros((2, len(equations.completions)))
        for at, (node, family) in enumerate(equations.families.items()):
            rows = nodes[node].distribution.rows
            sds = np.maximum(rows[:, -1:], LEAST_SD * equations.scales[node].unit)
            terms = (np.hstack([-rows[:, :-1], np.ones_like(sds)]) / sds).T[:, equations.rows[node]]
            residual = terms[0].copy()
            for member, term in zip(family, terms[1:], strict=True):
                residual += term * equations.values[member]
                if member in equations.hidden:
                    system[each, at, equations.hidden[member]] = term[open_]
            system[:, at, width] = -residual[open_]
            squares += residual**2
            logs -= (np.log(sds[:, 0]) + _LOG_ROOT_TWO_PI)[equations.rows[node]]
        slots = np.arange(width)
        system[:, count + slots, slots] = slots >= equations.counts[:, None]
        triangle = np.asarray(np.linalg.qr(system, mode="r"))
        squares[open_] = triangle[:, -1, -1] ** 2
        logs[open_] += equations.counts * _LOG_ROOT_TWO_PI
        logs[open_] -= np.log(np.abs(triangle[:, slots, slots])).sum(axis=1)
        self.log_density = logs - squares / 2
        # The unknowns are `_shifts` plus `_spread` times standard noise; the spare slot is 0.
        self._spread = np.pad(np.linalg.inv(triangle[:, :-1, :-1]), [(0, 0), (0, 1), (0, 0)])
        self._shifts = (self._spread @ triangle[:, :-1, -1:])[..., 0]

    def mean(self, node: NodeId, shifts: Array | None = None) -> Array:
        equations = self._equations
        if node not in equations.hidden:
            return equations.values[node]
        found, each = equations.values[node].copy(), np.arange(len(equations.open))
        found[equations.open] += (self._shifts if shifts is None else shifts)[
            each, equations.hidden[node]
        ]
        return found

    def sums(self, weights: Array) -> dict[NodeId, Array]:
        """Each family's expected moments, on the standard scale, for each of its equations."""
        equations, found = self._equations, {}
        open_, each = equations.open, np.arange(len(equations.open))
        means = {node: self.mean(node) for node in equations.values}
        spreads = {
            node: self._spread[each, slots] / equations.scales[node].unit
            for node, slots in equations.hidden.items()
        }
        for node, family in equations.families.items():
            rows, count = equations.rows[node], len(self._nodes[node].distribution.rows)
            scales = [equations.scales[member] for member in family]
            found[node] = sums = moments([means[m] for m in family], rows, count, weights, scales)
            unknown = [(at, spreads[m]) for at, m in enumerate(family, 1) if m in spreads]
            for (a, first), (b, second) in itertools.product(unknown, repeat=2):
                covariances = np.vecdot(first, second) * weights[open_]
                sums[:, a, b] += np.bincount(rows[open_], covariances, count)
        return found

    def draw(self, cells: Values, rng: np.random.Generator) -> dict[NodeId, Array]:
        noise = rng.standard_normal((len(self._spread), self._equations.width, 1))
        shifts = self._shifts + (self._spread @ noise)[..., 0]
        return {node: self.mean(node, shifts)[cells] for node in self._equations.hidden}
