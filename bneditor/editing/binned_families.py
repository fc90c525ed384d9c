"""A continuous node's conditional under the original joint, once some of its family are in bins."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from bneditor.editing.regression import fit_equations
from bneditor.inference.bin_integration import integrate_cells
from bneditor.inference.components import Components, ConditionalMixture
from bneditor.inference.mixture import Mixture
from bneditor.model.dag import NodeId
from bneditor.model.gaussian import Gaussian
from bneditor.model.network import Network, Node
from bneditor.model.table import Array, Mask, Table

type Cuts = Mapping[NodeId, Sequence[float]]

# A combination of bins that is this much rarer than independence would make it is impossible in
# practice, and its integrals are only rounding.
_NEGLIGIBLE_RATIO = 1e-14


def compute_binned_distribution(
    network: Network, node: Node, cuts: Cuts, priors: Mapping[NodeId, Mixture]
) -> Table | Gaussian:
    """Return the distribution of the continuous `node` once the nodes of `cuts` are discretised.

    It is a table if `node` is one of those. `priors` holds their original densities.
    """
    discrete = [parent for parent in node.parents if len(network[parent].states) > 1]
    binned = [parent for parent in node.parents if parent in cuts]
    axes = [*discrete, *binned]
    sizes = [_get_size(network, parent, cuts) for parent in node.parents]
    shape = [_get_size(network, parent, cuts) for parent in axes]
    permutation = [axes.index(parent) for parent in node.parents if parent in axes]

    def reorder_rows(rows: Array) -> Array:
        """From (discrete parents, binned parents, column) to the order of `node.parents`."""
        ordered = rows.reshape(*shape, -1).transpose(*permutation, len(axes))
        return ordered.reshape(-1, rows.shape[-1])

    fallback, independent_masses = _substitute_bins(network, node, discrete, cuts, priors)
    if node.id not in cuts:
        rows, masses = _fit_equations(network, node, discrete, cuts, fallback[:, 0, 1:-1])
        is_possible = masses > _NEGLIGIBLE_RATIO * independent_masses
        rows = reorder_rows(np.where(is_possible[..., None], rows, fallback))
        return Gaussian.blank(sizes).with_rows(rows, np.zeros(len(rows), dtype=bool))

    normals = fallback.reshape(-1, 2)
    cells = integrate_cells(normals[:, :1], normals[:, 1:, None], [cuts[node.id]], False)
    rows = cells.masses.reshape(*fallback.shape[:2], -1)
    if binned:
        joint = _compute_joint(network, node, discrete, binned, cuts)
        is_possible = joint.sum(axis=-1) > _NEGLIGIBLE_RATIO * independent_masses
        rows = np.where(is_possible[..., None], joint, rows)
    return Table.from_weights(reorder_rows(rows).reshape(*sizes, -1))


def find_unset_rows(network: Network, node: Node, cuts: Cuts) -> Mask:
    """Return, for each row of the new distribution, whether its original equation is not set."""
    old_sizes = [max(size, 1) for size in network.sizes(node.parents)]
    new_sizes = [max(_get_size(network, parent, cuts), 1) for parent in node.parents]
    # Axes of length 1 are dropped, since NumPy limits the number of axes.
    pairs = [pair for pair in zip(old_sizes, new_sizes, strict=True) if pair[1] > 1]
    unset: NDArray[np.bool_] = node.distribution.unset_rows.reshape([old for old, _ in pairs])
    return np.broadcast_to(unset, [new for _, new in pairs]).ravel()


def _get_size(network: Network, node: NodeId, cuts: Cuts) -> int:
    return len(cuts[node]) + 1 if node in cuts else len(network[node].states)


def _compute_joint(
    network: Network, node: Node, discrete: Sequence[NodeId], binned: Sequence[NodeId], cuts: Cuts
) -> Array:
    """Return P(parents' bins, own bin | discrete parents), with those three axes reordered."""
    # The node goes first, which makes the mass of even its rarest bin exact.
    variables = [node.id, *binned]
    weights, means, factors = ConditionalMixture(network, variables, discrete).components
    cells = integrate_cells(
        means.reshape(weights.size, -1),
        factors.reshape(weights.size, *factors.shape[2:]),
        [cuts[variable] for variable in variables],
        with_moments=False,
    )
    joint = np.vecmat(weights, cells.masses.reshape(*weights.shape, -1))
    return np.asarray(joint.reshape(len(weights), len(cuts[node.id]) + 1, -1).mT)


def _fit_equations(
    network: Network, node: Node, discrete: Sequence[NodeId], cuts: Cuts, own_weights: Array
) -> tuple[Array, Array]:
    """Return the equation and the mass of each (discrete combination, combination of bins)."""
    inputs = network.continuous(node.parents)
    # The last node of `cuts` is the one whose bins the user chose, which may be rare.
    binned = [parent for parent in reversed(list(cuts)) if parent in inputs]
    variables = [*binned, *(parent for parent in inputs if parent not in cuts), node.id]
    weights, means, factors = ConditionalMixture(network, variables, discrete).components
    count = len(binned)
    means = means.reshape(weights.size, -1)
    factors = factors.reshape(weights.size, *factors.shape[2:])
    cells = integrate_cells(
        means[:, :count], factors[:, :count, :count], [cuts[parent] for parent in binned], True
    )

    # Within a cell, the binned variables' noises have other moments, and the rest are unchanged.
    eigenvalues, eigenvectors = np.linalg.eigh(cells.noise_covariances)
    roots = eigenvectors * np.sqrt(eigenvalues.clip(0))[..., None, :]
    on_binned, on_rest = factors[:, None, count:, :count], factors[:, None, count:, count:]
    cell_means = means[:, None, count:] + np.matvec(on_binned, cells.noise_means)
    unchanged = np.broadcast_to(on_rest, (*cells.masses.shape, *on_rest.shape[2:]))
    cell_loadings = np.concatenate([on_binned @ roots, unchanged], axis=-1)

    sizes = [len(cuts[parent]) + 1 for parent in binned]
    order = [binned.index(parent) for parent in inputs if parent in cuts]
    cell_order = np.arange(math.prod(sizes)).reshape(sizes).transpose(order).ravel()

    def group_by_cell(values: Array) -> Array:
        """From (row × component, cell, …) to (row × cell, component, …)."""
        split = values[:, cell_order].reshape(*weights.shape, *values.shape[1:])
        return split.swapaxes(1, 2).reshape(-1, weights.shape[1], *values.shape[2:])

    shares = group_by_cell(weights.reshape(-1, 1) * cells.masses)
    masses = shares.sum(axis=1, keepdims=True)
    components = Components(
        shares / np.where(masses > 0, masses, 1),
        group_by_cell(cell_means),
        group_by_cell(cell_loadings),
    )
    rows = fit_equations(components, own_weights.repeat(len(cell_order), axis=0))
    return rows.reshape(len(weights), len(cell_order), -1), masses.reshape(len(weights), -1)


def _substitute_bins(
    network: Network,
    node: Node,
    discrete: Sequence[NodeId],
    cuts: Cuts,
    priors: Mapping[NodeId, Mixture],
) -> tuple[Array, Array]:
    """Return the node's equations, and the bins' masses, if its binned parents were independent.

    They serve the combinations of bins that never occur, which only an intervention can reach.
    """
    rows, masses = network.equations(node, discrete)[:, None, :], np.ones(1)
    column = 1
    for parent in network.continuous(node.parents):
        if parent not in cuts:
            column += 1
            continue
        bin_masses, means, sds = _compute_bin_moments(priors[parent], cuts[parent])
        expanded = rows[:, :, None, :].repeat(len(means), axis=2)
        expanded[..., 0] += expanded[..., column] * means
        expanded[..., -1] = np.hypot(expanded[..., -1], expanded[..., column] * sds)
        rows = np.delete(expanded, column, axis=-1).reshape(len(rows), -1, rows.shape[-1] - 1)
        masses = np.outer(masses, bin_masses).ravel()
    return rows, masses


def _compute_bin_moments(prior: Mixture, cuts: Sequence[float]) -> tuple[Array, Array, Array]:
    """Return the mass of each bin, and the mean and standard deviation within it."""
    sds = prior.sds[:, None]
    cells = integrate_cells(prior.means[:, None], sds[..., None], [cuts], with_moments=True)
    shares = prior.weights[:, None] * cells.masses
    masses = shares.sum(axis=0)
    shares /= np.where(masses > 0, masses, 1)
    offsets = prior.means[:, None] - prior.mean + sds * cells.noise_means[..., 0]
    shifts = (shares * offsets).sum(axis=0)
    variances = sds**2 * cells.noise_covariances[..., 0, 0].clip(0) + (offsets - shifts) ** 2
    means = (prior.mean + shifts).clip([-math.inf, *cuts], [*cuts, math.inf])
    return masses, means, np.sqrt((shares * variances).sum(axis=0))
