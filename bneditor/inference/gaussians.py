"""Conditioning a group of joined continuous nodes, for every combination of its discrete parents.

Each node is its mean plus a weighted sum of independent standard noises, one for each node. An
observation fixes the noise in one direction, so conditioning is orthogonal projection. Unlike a
covariance matrix, that needs no inverse, and so a deviation of 0 is no special trouble.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bneditor.errors import TooLargeError, listing
from bneditor.model import limits
from bneditor.model.dag import Dag, NodeId
from bneditor.model.evidence import Evidence, Intervention
from bneditor.model.network import Network
from bneditor.model.table import Array
from bneditor.notation import format_count
from bneditor.progress import Checkpoint

_LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2
_ROUNDING = 1e-13  # of a node's spread before the evidence
_MATCH = 1e-11  # how close an observation must be to an exact value, against its terms
_CANCELLING = 2e-15  # a sum this far below its terms is what rounding left of 0
_WIDE = 1e4  # a spread this many times a node's own noise costs digits
_CANCELLED = 1e-4  # of the variance: below this, subtracting is not accurate enough
_SPREADS_KEPT = 2  # a query takes one, and a second if that is wide

type _Places = NDArray[np.intp]


class Conditioned(NamedTuple):
    """Every array has a row for each combination."""

    means: Array
    sds: Array
    log_density: Array  # of the observations
    exact_hits: Array  # how many of them hit a value that has a probability of its own


class _Spread(NamedTuple):
    means: Array
    loadings: Array  # combination, node, noise
    variances: Array
    magnitudes: Array  # of the terms that each mean is the sum of
    wide: bool


class _Projection(NamedTuple):
    """All that depends on which nodes are observed, and not on their values."""

    triangle: Array  # the observed rows, in the coordinates of the directions that they fix
    along: Array  # every node's loading on those directions
    sds: Array
    exact: NDArray[np.bool_]  # the observations that the ones before them determine
    log_scale: Array


def groups_of(network: Network) -> list[list[NodeId]]:
    """The continuous nodes that arrows between continuous nodes join, parents first."""
    dag, nodes = network.dag, [node for node in network.dag.order if network[node].continuous]
    members = set(nodes)
    inner = Dag({n: tuple(p for p in dag.parents[n] if p in members) for n in nodes})
    return inner.parts()


class Group:
    def __init__(self, network: Network, nodes: Sequence[NodeId], memory: int) -> None:
        self.nodes = nodes
        self.place = {node: index for index, node in enumerate(nodes)}
        self._names = network.names(nodes)
        outside = (p for node in nodes for p in network[node].parents if p not in self.place)
        self.switches = [p for p in dict.fromkeys(outside) if len(network[p].states) > 1]
        self.shape = network.sizes(self.switches)
        self._count = math.prod(self.shape)
        self._check_size(network, memory)
        self._inputs = [
            [self.place[p] for p in network[n].parents if p in self.place] for n in nodes
        ]
        self._rows = [network.equations(network[node], self.switches) for node in nodes]
        self._own_sds = np.stack([rows[:, -1] for rows in self._rows], axis=1)
        self._noisy = self._own_sds > 0
        self._all_noisy = bool(self._noisy.all())
        self._projected: tuple[_Spread, list[int], _Projection] | None = None
        self._spreads: dict[object, _Spread] = {}
        self._last: tuple[Evidence, Conditioned] | None = None

    def _check_size(self, network: Network, memory: int) -> None:
        if self._count > limits.EQUATIONS or 32 * self._count * len(self.nodes) ** 2 > memory:
            cause = (
                f"a mixture of {format_count(self._count)} normal densities, one for each "
                f"combination of {listing(network.names(self.switches), 4)}"
            )
            raise TooLargeError(
                f"The posterior of {listing(self._names, 3)} would be "
                + (cause if self._count > 1 else f"joint over {len(self.nodes):,} nodes")
                + ", which is too large for exact inference."
            )

    def compute_prior(self) -> tuple[Array, Array]:
        """Return the means (combination, node) and the loadings (combination, node, noise)."""
        with np.errstate(all="ignore"):
            spread = self._spread({}, {})
        return spread.means, spread.loadings

    def condition(self, findings: Evidence, checkpoint: Checkpoint) -> Conditioned:
        """`findings` are those on the group's own nodes."""
        if self._last is None or self._last[0] != findings:
            done: dict[int, float] = {}
            seen: dict[int, float] = {}
            for node in sorted(findings, key=self.place.__getitem__):
                kind = done if isinstance(findings[node], Intervention) else seen
                kind[self.place[node]] = findings[node].value or 0.0
            with np.errstate(all="ignore"):
                self._last = (findings, self._condition(done, seen, checkpoint))
        return self._last[1]

    def _spread(self, done: Mapping[int, float], cut: Mapping[int, float]) -> _Spread:
        """Children take the nodes that are `cut` as constants, though those keep their own rows."""
        key = (tuple(done.items()), tuple(cut.items()))
        if key in self._spreads:
            self._spreads[key] = self._spreads.pop(key)  # the last used goes last
        else:
            # Each value of a dragged intervention has a spread of its own.
            if len(self._spreads) == _SPREADS_KEPT:
                del self._spreads[next(iter(self._spreads))]
            size, known = len(self.nodes), {**done, **cut}
            means, loadings = np.zeros((self._count, size)), np.zeros((self._count, size, size))
            magnitudes = np.zeros((self._count, size))
            for index, (rows, inputs) in enumerate(zip(self._rows, self._inputs, strict=True)):
                if index in done:
                    means[:, index] = done[index]
                    continue
                terms, row, largest = [rows[:, 0]], loadings[:, index], np.zeros(1)
                for column, parent in enumerate(inputs, 1):
                    terms.append(rows[:, column] * known.get(parent, means[:, parent]))
                    if parent not in known:
                        row += (part := rows[:, column, None] * loadings[:, parent])
                        largest = np.maximum(largest, np.abs(part))
                row[np.abs(row) < _CANCELLING * largest] = 0
                row[:, index] = rows[:, -1]
                mean, magnitudes[:, index] = sum(terms), sum(map(np.abs, terms))
                means[:, index] = np.where(
                    np.abs(mean) < _CANCELLING * magnitudes[:, index], 0, mean
                )
            variances = np.vecdot(loadings, loadings)
            self._check_accuracy(~np.isfinite(means + variances))
            wide = bool((variances > (_WIDE * self._own_sds) ** 2)[self._noisy].any())
            self._spreads[key] = _Spread(means, loadings, variances, magnitudes, wide)
        return self._spreads[key]

    def _condition(
        self, done: Mapping[int, float], seen: Mapping[int, float], checkpoint: Checkpoint
    ) -> Conditioned:
        spread, observed, values = (
            self._spread(done, {}),
            np.array([*seen], int),
            np.array([*seen.values()]),
        )
        if seen and spread.wide:
            spread = self._spread(done, seen)
        last = self._projected
        if last is None or last[0] is not spread or last[1] != [*seen]:
            last = self._projected = (spread, [*seen], self._project(spread, observed, checkpoint))
        triangle, along, sds, exact, log_scale = last[2]

        gaps = values - spread.means[:, observed]
        gaps[exact] = 0
        # Turned into an upper triangle, so that solving is plain substitution with no pivoting.
        noise = np.linalg.solve(triangle.mT[:, ::-1, ::-1], gaps[:, ::-1, None])[:, ::-1]
        means = spread.means + (along @ noise)[..., 0]
        self._check_accuracy(~np.isfinite(means))
        log_density = log_scale - 0.5 * np.vecdot(noise[..., 0], noise[..., 0])
        if not self._all_noisy:
            scale = spread.magnitudes[:, observed] + (np.abs(triangle.mT) @ np.abs(noise))[..., 0]
            missed = exact & (np.abs(values - means[:, observed]) > _MATCH * scale)
            log_density[missed.any(axis=1)] = -np.inf
        means[:, observed] = values
        return Conditioned(means, sds, log_density, exact.sum(axis=1, dtype=float))

    def _project(self, spread: _Spread, observed: _Places, checkpoint: Checkpoint) -> _Projection:
        basis, triangle, exact = self._directions(spread, observed, checkpoint)
        along = spread.loadings @ basis
        variances = spread.variances - np.vecdot(along, along)
        doubtful = (variances < _CANCELLED * spread.variances).any(axis=0)
        doubtful[observed] = False
        variances[:, observed] = 0
        if doubtful.any():
            rest = spread.loadings[:, doubtful] - along[:, doubtful] @ basis.mT
            variances[:, doubtful] = np.vecdot(rest, rest)
            lost = doubtful & (variances <= _ROUNDING**2 * spread.variances)
            # Only a node without noise can make a value exact; otherwise the digits have run out.
            self._check_accuracy(lost & self._noisy.all(axis=1, keepdims=True))
            variances[lost] = 0
        logs = np.log(np.abs(triangle.diagonal(0, 1, 2))) + _LOG_ROOT_TWO_PI
        logs[exact] = 0
        self._check_accuracy(~np.isfinite(logs), observed)
        return _Projection(triangle, along, np.sqrt(variances), exact, -logs.sum(axis=1))

    def _directions(
        self, spread: _Spread, observed: _Places, checkpoint: Checkpoint
    ) -> tuple[Array, Array, NDArray[np.bool_]]:
        """QR of the observed rows, and which of them add no direction to those before."""
        rows, exact = spread.loadings[:, observed], np.zeros((self._count, len(observed)), bool)
        while True:
            checkpoint()
            basis, triangle = np.linalg.qr(rows.mT)
            if self._all_noisy:
                return basis, triangle, exact
            tiny = triangle.diagonal(0, 1, 2) ** 2 <= _ROUNDING**2 * spread.variances[:, observed]
            found = tiny & ~self._noisy[:, observed] & ~exact
            if not found.any():
                return basis, triangle, exact
            # Such a row spoils those after it. It moves to its own noise, which no node uses.
            combination, step = np.nonzero(found & (found.cumsum(axis=1) == 1))
            exact[combination, step] = True
            rows[combination, step] = 0
            rows[combination, step, observed[step]] = 1

    def _check_accuracy(self, failed: NDArray[np.bool_], places: _Places | None = None) -> None:
        """`failed` has a column for each node, or for each of `places`."""
        if failed.any():
            column = int(failed.any(axis=0).argmax())
            name = self._names[column if places is None else places[column]]
            raise TooLargeError(
                f'The numbers of "{name}" span too many orders of magnitude to be worked out '
                "accurately."
            )
