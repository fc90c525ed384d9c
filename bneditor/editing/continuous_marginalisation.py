"""Marginalising parents out of a linear Gaussian node.

The result is exact where the node and its parents are jointly normal. A mixture is collapsed to
its first two moments (the weak marginal of Lauritzen 1992), and checked against the true
conditional.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bneditor.editing.discrepancies import describe_moments, measure_moment_error
from bneditor.editing.regression import fit_equations
from bneditor.errors import InexactEditError, listing
from bneditor.inference.components import ConditionalMixture
from bneditor.inference.mixture import Mixture
from bneditor.inference.transforms import prune_to_ancestors
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Observation
from bneditor.model.gaussian import Gaussian, combinations
from bneditor.model.network import Network, Node
from bneditor.model.table import Array, Mask, row_label
from bneditor.notation import format_value
from bneditor.progress import check_cancelled

_POINTS_PER_ROW = 48
_MAX_CHECKED_ROWS = 16


def marginalise_gaussian(
    network: Network, node: Node, kept: Sequence[NodeId], force: bool
) -> Gaussian:
    """Return the distribution of `node` given only its parents `kept`.

    Raises `InexactEditError` if no linear equation is within tolerance, unless `force` is set,
    and `TooLargeError` if the joint does not fit in memory.
    """
    discrete, continuous = [p for p in kept if network[p].states], network.continuous(kept)
    equations, unset = _group_equations(network, node, discrete)
    inputs = network.continuous(node.parents)
    columns = [0, *(1 + inputs.index(parent) for parent in continuous), len(inputs) + 1]
    blank = Gaussian.blank(network.sizes(kept))
    # Rows that do not depend on the removed parents keep their exact digits.
    is_unaffected = (equations == equations[:, :1]).all(axis=(1, 2))
    is_unaffected &= ~np.delete(equations, columns, axis=2).any(axis=(1, 2))
    rows = equations[:, 0, columns]
    if is_unaffected.all():
        return blank.with_rows(rows, unset)
    if separable := _find_separable_parents(network, node, kept, equations):
        reduced = _drop_terms(network, node, separable)
        others = [parent for parent in kept if parent not in separable]
        partial = marginalise_gaussian(network.replacing([reduced]), reduced, others, force)
        is_fitted = np.array([True, *(parent not in separable for parent in continuous), True])
        rows[:, is_fitted] = partial.rows
        return blank.with_rows(rows, unset)
    mixture = ConditionalMixture(network, [*continuous, node.id], discrete)
    fitted = fit_equations(mixture.components, equations[..., columns[1:-1]].mean(axis=1))
    rows = np.where(is_unaffected[:, None], rows, fitted)
    result = blank.with_rows(rows, unset)
    if continuous and mixture.components.weights.shape[1] > 1 and not force:
        result.check_numbers()
        reduced = replace(node, parents=tuple(kept), distribution=result)
        _check_conditional(network, reduced, mixture, ~is_unaffected)
    return result


def _find_separable_parents(
    network: Network, node: Node, kept: Sequence[NodeId], equations: Array
) -> list[NodeId]:
    """Return the continuous parents in `kept` whose weights the removal cannot change.

    They are left out of the mixture, whose size is exponential in their discrete ancestors.
    """
    removed = [parent for parent in node.parents if parent not in kept]
    dependent = prune_to_ancestors(network, node.parents).dag.joined(removed)
    is_constant = (equations == equations[:, :1]).all(axis=(0, 1))
    return [
        parent
        for column, parent in enumerate(network.continuous(node.parents), 1)
        if parent not in dependent and is_constant[column]
    ]


def _drop_terms(network: Network, node: Node, dropped: Sequence[NodeId]) -> Node:
    """Return `node` without the continuous parents `dropped`, and its other numbers unchanged."""
    parents = tuple(parent for parent in node.parents if parent not in dropped)
    columns = [1 + network.continuous(node.parents).index(parent) for parent in dropped]
    rows = np.delete(node.distribution.rows, columns, axis=1)
    blank = Gaussian.blank(network.sizes(parents))
    return replace(
        node, parents=parents, distribution=blank.with_rows(rows, node.distribution.unset_rows)
    )


def _group_equations(network: Network, node: Node, given: Sequence[NodeId]) -> tuple[Array, Mask]:
    """Group a continuous node's equations by the combinations of its discrete parents `given`.

    Returns an array over (combination, combination of the other parents, coefficient), and for
    each combination whether none of its equations is set.
    """
    switches = [parent for parent in node.parents if len(network[parent].states) > 1]
    leading = [parent for parent in given if parent in switches]
    axes = [*leading, *(parent for parent in switches if parent not in leading)]
    distribution = node.distribution
    indexes = np.arange(len(distribution.rows)).reshape(network.sizes(switches))
    row_count = combinations(network.sizes(leading))
    grouped = network.spread(indexes, switches, axes).reshape(row_count, -1)
    return distribution.rows[grouped], np.asarray(distribution.unset_rows[grouped].all(axis=1))


def _check_conditional(
    network: Network, reduced: Node, mixture: ConditionalMixture, is_affected: Mask
) -> None:
    """Compare `reduced` with the true conditional at seeded draws of its continuous parents."""
    weights, means, loadings = mixture.components
    parents, rng = mixture.variables[:-1], np.random.default_rng(0)
    candidates = np.flatnonzero(is_affected & (mixture.row_probabilities > 0))
    # With many rows, each of the likeliest gets fewer points, so the total stays bounded.
    budget = _POINTS_PER_ROW * _MAX_CHECKED_ROWS
    rows = candidates[np.argsort(-mixture.row_probabilities[candidates])][:budget].tolist()
    point_count = min(_POINTS_PER_ROW, budget // max(len(rows), 1))
    worst_error, worst_message = 1.0, ""
    for row in rows:
        equation = reduced.distribution.rows[row]
        for component in rng.choice(weights.shape[1], point_count, p=weights[row]).tolist():
            noise = rng.standard_normal(loadings.shape[-1])
            values = (means[row, component] + np.matvec(loadings[row, component], noise))[:-1]
            if (conditional := _compute_conditional(mixture, row, values)) is None:
                continue
            terms = equation[:-1] * [1, *values]
            expected, actual = (conditional.mean, conditional.sd), (terms.sum(), equation[-1])
            error = measure_moment_error(expected, actual, np.abs(terms).sum())
            if error > worst_error:
                conditions = [row_label(row, network.headings(reduced))] + [
                    f"{network[parent].name} = {format_value(value, abs(value))}"
                    for parent, value in zip(parents, values.tolist(), strict=True)
                ]
                given = ", ".join(filter(None, conditions))
                worst_error = error
                worst_message = f"given {given}, it would be {describe_moments(expected, actual)}"
    if worst_message:
        original = network[reduced.id].parents
        removed = listing(network.names(p for p in original if p not in reduced.parents), 4)
        raise InexactEditError(
            f'Without {removed}, no linear equation can represent "{reduced.name}": '
            f"{worst_message}.",
            f'Discretise "{reduced.name}" first, or remove its continuous parents too.',
            "uses the nearest linear equation",
        )


def _compute_conditional(mixture: ConditionalMixture, row: int, values: Array) -> Mixture | None:
    """Return the last variable given the others' `values`; None if those are impossible."""
    *parents, child = mixture.variables
    findings = {
        parent: Observation(value=value)
        for parent, value in zip(parents, values.tolist(), strict=True)
    }
    conditioned = mixture.group.condition(findings, check_cancelled)
    indexes, column = mixture.combinations[row], mixture.group.place[child]
    with np.errstate(divide="ignore"):
        logs = np.log(mixture.components.weights[row]) + conditioned.log_density[indexes]
    if not (is_possible := np.isfinite(logs)).any():
        return None
    # A value that has a probability of its own outweighs any density.
    hits = conditioned.exact_hits[indexes]
    logs[hits < hits[is_possible].max()] = -np.inf
    posterior = np.exp(logs - logs.max())
    return Mixture.of(
        posterior / posterior.sum(),
        conditioned.means[indexes, column],
        conditioned.sds[indexes, column],
    )
