"""Likelihood weighting (Fung and Chang 1990), for networks that are too dense to be exact.

Cases are drawn parents first. An observed node is not drawn: it weights the case by its chance.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from bneditor.errors import TooLargeError
from bneditor.inference.drawing import Drawer
from bneditor.inference.mixture import Mixture
from bneditor.inference.result import Result, Sampled
from bneditor.model.dag import NodeId
from bneditor.model.dataset import Values
from bneditor.model.evidence import Evidence, Intervention, Likelihood
from bneditor.model.network import Network
from bneditor.model.table import Array
from bneditor.progress import Checkpoint

_BATCH_CELLS = 2**22
_MOMENTS, _BINS = 3, 48  # of a continuous node
_SMOOTHING = 2.1  # times a bin's own deviation, at which neighbouring bins blend
_PRIOR_SAMPLES = 5000


class _Ruler(NamedTuple):
    """A continuous node's moments are taken about `centre`, in bins that `edges` part."""

    centre: float
    edges: Array

    @classmethod
    def of(cls, values: Values, weights: Array) -> _Ruler:
        edges = np.linspace(values.min(), values.max(), _BINS + 1)[1:-1]
        return cls(float(values[weights.argmax()]), edges)

    def density(self, moments: Array) -> Mixture:
        """A smoothed histogram, stretched to the cases' own mean and deviation."""
        _, mean, square = moments.sum(axis=1).tolist()
        if not (sd := math.sqrt(max(square - mean**2, 0))):
            return Mixture(self.centre + mean, 0)
        weights, firsts, seconds = moments[:, moments[0] > 1e-12]
        means, least = firsts / weights, min(self.edges[1] - self.edges[0] or sd, sd) / 10
        sds = _SMOOTHING * np.sqrt(np.maximum(seconds / weights - means**2, least**2))
        stretch = sd / Mixture.of(weights, means, sds).sd
        parts = weights, self.centre + mean + stretch * (means - mean), stretch * sds
        return Mixture(self.centre + mean, sd, parts)


class Weighting:
    """Its cases accumulate for as long as the evidence stays the same."""

    def __init__(self, network: Network, seed: int) -> None:
        self._network, self._seed = network, seed
        self._rng = np.random.default_rng(seed)
        self._drawers = [Drawer(network, network[node], self._rng) for node in network.dag.order]
        self._spans: dict[NodeId, slice] = {}
        end = 0
        for node in network:
            self._spans[node.id] = slice(end, end := end + (len(node.states) or _MOMENTS * _BINS))
        self._sums = np.zeros((2, end))  # of the weights, and of their squares
        self._totals = np.zeros(2)
        self._evidence: Evidence | None = None
        self._count, self._scale = 0, -math.inf
        self._rulers: dict[NodeId, _Ruler] = {}
        self._priors = None if network.continuous(network.nodes) else dict[NodeId, Mixture]()

    @property
    def priors(self) -> Mapping[NodeId, Mixture]:
        """The estimated priors of the continuous nodes, once `estimate` has been called."""
        return self._priors or {}

    def estimate(self, evidence: Evidence, samples: int, checkpoint: Checkpoint) -> Result:
        """From at least so many cases."""
        if evidence and self._priors is None:
            self.estimate({}, _PRIOR_SAMPLES, checkpoint)
        if evidence != self._evidence:
            self._evidence, self._count, self._scale, self._rulers = evidence, 0, -math.inf, {}
            self._sums[:] = self._totals[:] = 0
            self._rng.bit_generator.state = np.random.default_rng(self._seed).bit_generator.state
        while self._count < samples:
            count = min(samples - self._count, max(1000, _BATCH_CELLS // len(self._drawers)))
            self._add(*self._draw(evidence, count, checkpoint))
        if not self._totals[0]:
            raise TooLargeError(
                f"The network is too dense for exact inference, and none of {self._count:,} "
                "sampled cases fits the evidence. It is very unlikely, or impossible."
            )
        return self._result(evidence)

    def _draw(
        self, evidence: Evidence, count: int, checkpoint: Checkpoint
    ) -> tuple[dict[NodeId, Values], Array]:
        drawn: dict[NodeId, Values] = {}
        logs = np.zeros(count)
        for drawer in self._drawers:
            checkpoint()
            node = drawer.node
            finding = evidence.get(node.id)
            if finding is None:
                drawn[node.id] = drawer.draw(drawn, count)
                continue
            if isinstance(finding, Likelihood):
                drawn[node.id], log_weights = drawer.draw_weighted(drawn, count, finding.weights)
                logs += log_weights
                continue
            seen = finding.state if finding.value is None else finding.value
            drawn[node.id] = np.full(count, seen)
            if isinstance(finding, Intervention):
                continue
            if node.continuous and not node.distribution.rows[:, -1].all():
                raise TooLargeError(
                    f'The network is too dense for exact inference, and "{node.name}" has no '
                    "noise, so a sampled case cannot be made to fit its value."
                )
            logs += drawer.log_weights(drawn, count, seen)
        return drawn, logs

    def _add(self, drawn: dict[NodeId, Values], logs: Array) -> None:
        self._count += len(logs)
        if (top := max(self._scale, float(logs.max()))) == -math.inf:
            return
        shrink = np.exp((self._scale - top) * np.array([1, 2]))
        self._sums *= shrink[:, None]
        self._scale, weights = top, np.exp(logs - top)
        powers = np.stack([weights, weights**2])
        self._totals = self._totals * shrink + powers.sum(axis=1)
        for node, values in drawn.items():
            sums = self._sums[:, self._spans[node]]
            if self._network[node].continuous:
                ruler = self._rulers[node] = self._rulers.get(node) or _Ruler.of(values, weights)
                cells = ruler.edges.searchsorted(values) + _BINS * np.arange(_MOMENTS)[:, None]
                terms = np.vander(values - ruler.centre, _MOMENTS, increasing=True).T
                sums += [
                    np.bincount(cells.ravel(), (terms * power).ravel(), sums.shape[1])
                    for power in powers
                ]
            else:
                states = values.astype(np.intp)
                sums += [np.bincount(states, power, sums.shape[1]) for power in powers]

    def _result(self, evidence: Evidence) -> Result:
        (total, squares), (first, second) = self._totals, self._sums
        effective = total**2 / squares
        values, errors, densities = first / total, np.zeros(len(first)), {}
        for node in self._network:
            span = self._spans[node.id]
            shares, finding = values[span], evidence.get(node.id)
            if node.continuous:
                ruler, moments = self._rulers[node.id], shares.reshape(_MOMENTS, _BINS)
                densities[node.id] = found = ruler.density(moments)
                mean, squared = moments[1].sum(), second[span].reshape(_MOMENTS, _BINS).sum(axis=1)
                spread = max(float(squared @ [mean**2, -2 * mean, 1]), 0)
                errors[span] = max(math.sqrt(spread) / total, found.sd / math.sqrt(effective))
                continue
            open_ = (
                np.array(finding.weights) > 0 if isinstance(finding, Likelihood) else shares >= 0
            )
            if open_.sum() > 1 and (finding is None or finding.state is None):
                # By the delta method, but never under that of as many plain cases (Agresti and
                # Coull), so that a state that was not drawn is not taken to be impossible.
                variances = second[span] * (1 - 2 * shares) + squares * shares**2
                eased = (shares * effective + 2) / (effective + 4)
                least = eased * (1 - eased) / (effective + 4)
                errors[span] = np.sqrt(np.maximum(variances / total**2, least)) * open_
                shares[:] = np.maximum(shares, 0.25 * open_ / open_.sum() / (effective + 1))
            shares /= shares.sum()  # which also makes a certain state exactly 1
        values.flags.writeable = errors.flags.writeable = False
        spans = {node: span for node, span in self._spans.items() if node not in densities}
        log_evidence = math.log(total / self._count) + self._scale
        sampled = Sampled(self._count, float(effective), errors, self._spans)
        self._priors = priors = (self._priors or {}) if evidence else densities
        return Result(
            self._network, log_evidence, values, spans, densities, priors, evidence, sampled=sampled
        )
