"""Expectation-maximisation (Dempster, Laird and Rubin 1977; Lauritzen 1995)."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from bneditor import progress
from bneditor.data import estimating
from bneditor.data.batches import Layout
from bneditor.data.cases import Cases
from bneditor.data.equations import LEAST_SD, continuous_family
from bneditor.data.expectation import Posterior
from bneditor.errors import ModelError
from bneditor.model.dag import NodeId
from bneditor.model.gate import Gate
from bneditor.model.gaussian import Gaussian
from bneditor.model.network import Distribution, Network, Node
from bneditor.model.noisy import NoisyMax
from bneditor.model.table import Array, Mask, Table

MOST_ROUNDS = 1000
_STARTS, _TRIAL_ROUNDS = 5, 20
_SETTLED = 1e-9  # gain in log-likelihood for each case
_BLUR = 0.05  # a start has no zeros, since EM never leaves one
# The expected count of a row without cases only tends to 0, and a pseudocount keeps it above.
_MIN_CASES_TO_REPLACE, _MIN_CASES_TO_SET = 0.5, 1e-3


def is_fixed(node: Node) -> bool:
    """A function has no numbers to learn."""
    found = node.distribution
    return isinstance(found, Gate) or (isinstance(found, Table) and found.chosen)


class Run:
    """EM from one start. `trace` has what it maximises, before each round."""

    def __init__(
        self,
        layout: Layout,
        nodes: dict[NodeId, Node],
        pseudocount: float,
        fixed_rows: Mapping[NodeId, Mask] | None = None,
    ) -> None:
        """`fixed_rows` keep the numbers that they have in the layout's network."""
        self._layout, self._pseudocount = layout, pseudocount
        self._fixed_rows = {} if fixed_rows is None else fixed_rows
        self.nodes = {
            n: self._hold_fixed_rows(node, node.distribution) for n, node in nodes.items()
        }
        self.trace: list[float] = []
        self.converged = False
        self._counts: dict[tuple[NodeId, int], Array] = {}
        self._sums: dict[NodeId, Array] = {}

    def advance(self, rounds: int, tolerance: float) -> None:
        while len(self.trace) < rounds and not self.converged:
            self.trace.append(self._expect())
            self.nodes = {n: self._hold_fixed_rows(v, self._best(v)) for n, v in self.nodes.items()}
            if self.trace[1:]:
                gain, first = self.trace[-1] - self.trace[-2], self.trace[1] - self.trace[0]
                self.converged = gain <= tolerance
                if first > gain > tolerance:  # gains shrink by about the same factor each round
                    progress.advance(math.log(first / gain) / math.log(first / tolerance))

    def _expect(self) -> float:
        self._counts, self._sums = {}, {}
        total = 0.0
        for batch in self._layout.batches(keep=True):
            posterior = Posterior(batch, self.nodes)
            found = posterior.expectation()
            if found.log_likelihood == -math.inf:
                row = batch.rows.start + int((~posterior.possible() & (batch.weights > 0)).argmax())
                raise ModelError(
                    f"Case {row + 1:,} cannot happen, whatever the tables hold: it contradicts "
                    "a deterministic node."
                )
            total += found.log_likelihood
            self._counts = {k: self._counts.get(k, 0) + v for k, v in found.counts.items()}
            self._sums = {k: self._sums.get(k, 0) + v for k, v in found.sums.items()}
        for node in self.nodes.values() if self._pseudocount else ():
            if node.states and not is_fixed(node):
                rows = node.distribution.rows
                total += self._pseudocount * float(np.log(rows[rows > 0]).sum())
        return total

    def _best(self, node: Node) -> Distribution:
        old, layout = node.distribution, self._layout
        if isinstance(old, Gaussian):
            scales = [layout.scales[each] for each in continuous_family(layout.network, node.id)]
            return estimating.from_sums(old, self._sums[node.id], scales, LEAST_SD)
        if isinstance(old, NoisyMax):
            links = [self._counts[node.id, at] for at in range(len(old.links))]
            counts = estimating.noisy_counts(old, links)
            return estimating.noisy_from_counts(old, counts, self._pseudocount)
        if is_fixed(node):
            return old
        counts = self._counts[node.id, 0].reshape(old.shape)
        return estimating.from_counts(counts, self._pseudocount)

    def finish(self, cases: Cases, rounds: int) -> list[Node]:
        """Return the nodes with their expected counts, and with rows without cases not set."""
        network, case_counts = self._layout.network, self._count_informative_cases(cases)
        unset_rows = {}
        for node, counts in case_counts.items():
            was_unset = network[node].distribution.unset_rows
            minimum = np.where(was_unset, _MIN_CASES_TO_SET, _MIN_CASES_TO_REPLACE)
            if network[node].continuous:  # each coefficient takes one case, before the variance
                minimum += len(continuous_family(network, node))
            unset_rows[node] = counts < minimum
        last = self
        if any((case_counts[n][rows] > _MIN_CASES_TO_SET).any() for n, rows in unset_rows.items()):
            # Those rows explained a share of the cases, which the other rows must now fit.
            refit = Run(self._layout, self.nodes, self._pseudocount, unset_rows)
            with suppress(ModelError):  # their earlier numbers make a case impossible
                refit.advance(rounds, _get_tolerance(cases))
                last = refit
        return [last._build_node(node, unset) for node, unset in unset_rows.items()]

    def _build_node(self, node_id: NodeId, unset: Mask) -> Node:
        node = self.nodes[node_id]
        distribution = node.distribution.with_rows(node.distribution.rows, unset)
        if isinstance(distribution, Table):
            counts = self._counts[node_id, 0].reshape(distribution.rows.shape).round(9)
            counts[unset] = 0
            distribution = distribution.with_counts(counts.reshape(distribution.shape))
        return replace(node, distribution=distribution)

    def _hold_fixed_rows(self, node: Node, distribution: Distribution) -> Node:
        if (fixed := self._fixed_rows.get(node.id)) is not None and fixed.any():
            earlier = self._layout.network[node.id].distribution
            rows = np.where(fixed[:, None], earlier.rows, distribution.rows)
            distribution = distribution.with_rows(rows, distribution.unset_rows & ~fixed)
        return replace(node, distribution=distribution)

    def _count_informative_cases(self, cases: Cases) -> dict[NodeId, Array]:
        """Return each row's expected number of cases that observe its node or a descendant.

        Any other case only echoes the row's current numbers, and is no evidence for them.
        """
        nodes = [node for node in self.nodes.values() if not is_fixed(node)]
        case_counts = {node.id: _sum_rows(node, self._counts, self._sums) for node in nodes}
        informative = _find_informative_cases(self._layout.network, cases)
        doubtful = [
            node
            for node in nodes
            if not informative[node.id].all() and not _has_complete_case_per_row(node, cases)
        ]
        if doubtful:
            case_counts |= {node.id: np.zeros_like(case_counts[node.id]) for node in doubtful}
            for batch in self._layout.batches(keep=True):
                posterior = Posterior(batch, self.nodes)
                for node in doubtful:
                    progress.advance(0)
                    weights = batch.weights * informative[node.id][batch.rows]
                    _, counts, sums = posterior.expectation(weights)
                    case_counts[node.id] += _sum_rows(node, counts, sums)
        return case_counts


def _find_informative_cases(network: Network, cases: Cases) -> dict[NodeId, Mask]:
    """Return, for each node, the cases that observe it or one of its descendants."""
    informative: dict[NodeId, Mask] = {}
    for node in reversed(network.dag.order):
        column = cases.columns.get(node)
        informative[node] = np.zeros(len(cases.weights), bool) if column is None else ~column.absent
        for child in network.dag.children[node]:
            informative[node] |= informative[child]
    return informative


def _has_complete_case_per_row(node: Node, cases: Cases) -> bool:
    return (
        isinstance(node.distribution, Table)
        and _is_seen(node, cases)
        and not estimating.counted_table(node, cases, 0).has_unset
    )


def _sum_rows(
    node: Node, counts: Mapping[tuple[NodeId, int], Array], sums: Mapping[NodeId, Array]
) -> Array:
    """Return the expected number of cases in each row of the node's distribution."""
    distribution = node.distribution
    if isinstance(distribution, Gaussian):
        return sums[node.id][:, 0, 0]
    if isinstance(distribution, NoisyMax):
        by_parent_state = [
            counts[node.id, axis].reshape(link.shape).sum(axis=(0, 2))
            for axis, link in enumerate(distribution.links)
        ]
        causes = [by_parent_state[axis][state] for axis, state in distribution.places]
        return np.array([*causes, by_parent_state[0].sum()])
    return np.asarray(counts[node.id, 0].reshape(distribution.rows.shape).sum(axis=1))


def run_em(
    network: Network,
    nodes: Sequence[NodeId],
    cases: Cases,
    pseudocount: float,
    seed: int,
    rounds: int = MOST_ROUNDS,
) -> Run:
    """Latent nodes have many local bests, so a few starts are tried, unless numbers are given."""
    layout, rng = Layout(network, nodes, cases), np.random.default_rng(seed)
    tolerance = _get_tolerance(cases)
    blind = any(
        network[node].distribution.unset_rows.all() and not _is_seen(network[node], cases)
        for node in nodes
        if network[node].parents
    )
    runs = []
    for _ in range(_STARTS if blind else 1):
        starts = {n: _start(network, network[n], cases, layout, rng) for n in nodes}
        started = {n: replace(network[n], distribution=start) for n, start in starts.items()}
        runs.append(Run(layout, started, pseudocount))
        with progress.portion(0, 0):
            runs[-1].advance(min(rounds, _TRIAL_ROUNDS if blind else 1), tolerance)
    best = max(runs, key=lambda run: run.trace[-1])
    best.advance(rounds, tolerance)
    return best


def _get_tolerance(cases: Cases) -> float:
    return _SETTLED * max(1000, float(cases.weights.sum()))


def _is_seen(node: Node, cases: Cases) -> bool:
    return all(member in cases.columns for member in (node.id, *node.parents))


def _start(
    network: Network, node: Node, cases: Cases, layout: Layout, rng: np.random.Generator
) -> Distribution:
    """From the cases that have the whole family; else from its numbers; else at random."""
    old, seen = node.distribution, _is_seen(node, cases)
    if is_fixed(node):
        return old
    if isinstance(old, Gaussian):
        known = estimating.regressed(network, node, cases) if seen else old
        *inputs, own = (layout.scales[each] for each in continuous_family(network, node.id))
        centres, units = np.array(inputs).reshape(-1, 2).T
        rows = np.empty_like(old.rows)
        rows[:, 1:-1] = rng.normal(0, 0.5, rows[:, 1:-1].shape) * own.unit / units
        rows[:, 0] = rng.normal(own.centre, own.unit, len(rows)) - rows[:, 1:-1] @ centres
        rows[:, -1] = own.unit
        usable = ~known.unset_rows & (known.rows[:, -1] > 0)
        return old.with_rows(np.where(usable[:, None], known.rows, rows), np.zeros_like(usable))
    if seen and isinstance(old, Table):
        return estimating.counted_table(node, cases, 1)
    chance = rng.dirichlet(np.full(len(node.states), 3), len(old.rows))
    blur = np.where(old.unset_rows[:, None], 1, _BLUR)
    return old.with_rows((1 - blur) * old.rows + blur * chance, np.zeros(len(chance), bool))
