"""The prior joint of continuous nodes, as a mixture of multivariate normal components."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bneditor.inference.engine import MEMORY
from bneditor.inference.gaussians import Group
from bneditor.inference.joints import compute_joints
from bneditor.model.dag import NodeId
from bneditor.model.gaussian import combinations
from bneditor.model.network import Network
from bneditor.model.table import Array


class Components(NamedTuple):
    """A mixture for each row. A variable is its mean plus its loadings times standard noises."""

    weights: Array  # row, component
    means: Array  # row, component, variable
    loadings: Array  # row, component, variable, noise


class ConditionalMixture:
    """The joint of the continuous `variables`, given each combination of the discrete `given`.

    The constructor raises `TooLargeError` if the mixture does not fit in memory.
    """

    def __init__(
        self, network: Network, variables: Sequence[NodeId], given: Sequence[NodeId]
    ) -> None:
        ancestors = network.dag.ancestry(variables)
        members = network.continuous(node for node in network.dag.order if node in ancestors)
        self.variables = variables
        self.group = group = Group(network, members, MEMORY)
        row_axes = [node for node in given if len(network[node].states) > 1]
        axes = [*row_axes, *(node for node in group.switches if node not in row_axes)]
        row_count = combinations(network.sizes(row_axes))
        [joint] = compute_joints(network, [axes]) if axes else [np.ones(1)]
        joint = joint.reshape(row_count, -1)
        self.row_probabilities: Array = joint.sum(axis=1)
        # An impossible row has no conditional, so it takes the prior of the other switches.
        weights = np.where(self.row_probabilities[:, None] > 0, joint, joint.sum(axis=0))

        means, loadings = group.compute_prior()
        indexes = np.arange(len(means)).reshape(group.shape)
        # For each row and component, its combination of `group.switches`.
        self.combinations = network.spread(indexes, group.switches, axes).reshape(row_count, -1)
        columns = [group.place[node] for node in variables]
        self.components = Components(
            weights / weights.sum(axis=1, keepdims=True),
            means[:, columns][self.combinations],
            _compute_cholesky_factors(loadings[:, columns])[self.combinations],
        )


def _compute_cholesky_factors(loadings: Array) -> Array:
    """Return the Cholesky factor of each covariance. QR also gives it where that is singular."""
    factors = np.linalg.qr(loadings.mT, mode="r").mT
    factors[np.abs(factors) < 1e-14 * np.linalg.norm(factors, axis=-1, keepdims=True)] = 0
    signs = np.where(factors.diagonal(0, -2, -1) < 0, -1.0, 1.0)
    return np.asarray(factors * signs[..., None, :])
