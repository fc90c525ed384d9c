"""Discretising continuous nodes.

Each new table, and each equation of a continuous child, is the conditional that the original joint
distribution gives. The new graph can still lose dependence within a bin, so the result's marginals
are compared with the original's.
"""

import bisect
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from numbers import Integral
from typing import NamedTuple

import numpy as np

from bneditor.editing.binned_families import Cuts, compute_binned_distribution, find_unset_rows
from bneditor.editing.binning import (
    MOST_BINS,
    bin_names,
    checked_cuts,
    even_cuts,
)
from bneditor.editing.discrepancies import Discrepancy, find_worst_discrepancy
from bneditor.editing.replacing import check_numbers, with_findings, with_nodes
from bneditor.errors import InexactEditError, ModelError, TooLargeError
from bneditor.inference.joints import compute_priors
from bneditor.inference.result import Result
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence, Likelihood
from bneditor.model.gaussian import Gaussian
from bneditor.model.network import Network, Node
from bneditor.model.sizing import Resized, check_room
from bneditor.model.snapshot import Model
from bneditor.model.table import Table

_REFINEMENTS = (1, 2, 4, 8, 16, 32, 64)  # of the number of the ancestors' bins, tried in turn
_TRIAL_BIN_COUNTS = (4, 8, 16, 32, 64, MOST_BINS)


class _Attempt(NamedTuple):
    changed: list[Node]
    cuts: Cuts
    discrepancy: Discrepancy | None


def find_continuous_ancestors(network: Network, node: NodeId) -> list[NodeId]:
    """Return the ancestors that must be discretised with `node`, in topological order."""
    ancestors = network.dag.ancestry([node]) - {node}
    return network.continuous(other for other in network.dag.order if other in ancestors)


def discretise(model: Model, node: NodeId, bins: int | Sequence[float]) -> Model:
    """Discretise `node` into `bins` equally likely bins, or at the cut points `bins`.

    A value at a cut belongs to the bin above. Continuous ancestors get as many bins, or more
    where the result needs them. Raises `InexactEditError` if a marginal would move by more than
    the tolerance, and `TooLargeError` if the result does not fit in memory.
    """
    network, name = model.network, model.network[node].name
    if not network[node].continuous:
        raise ModelError(f'"{name}" is discrete already.')
    if not isinstance(bins, Integral | Iterable):
        raise ModelError("Give a whole number of bins, or a list of cut points.")
    own_cuts = checked_cuts(list(bins)) if isinstance(bins, Iterable) else []
    bin_count = len(own_cuts) + 1 if isinstance(bins, Iterable) else int(bins)
    attempt = _attempt_discretisation(network, node, bin_count, own_cuts)
    if attempt.discrepancy is None:
        return _apply_discretisation(model, attempt.changed, attempt.cuts)
    raise InexactEditError(
        f'Discretising "{name}" into {len(attempt.cuts[node]) + 1} bins would distort the model: '
        f"{attempt.discrepancy.description}.",
        _find_remedy(network, node, bin_count, attempt.discrepancy.node),
    )


def _attempt_discretisation(
    network: Network, node: NodeId, bin_count: int, own_cuts: Sequence[float] = ()
) -> _Attempt:
    """Return the first refinement of the ancestors that is within tolerance, or else the last."""
    name, ancestors = network[node].name, find_continuous_ancestors(network, node)
    affected = network.in_order(network.dag.descent([*ancestors, node]))
    try:
        priors = compute_priors(network, affected)
    except TooLargeError as error:
        raise _explain_size(name, error, "Remove some of the arrows above it first") from error
    own_cuts = own_cuts or even_cuts(priors.density(node), bin_count)

    attempt = None
    counts = dict.fromkeys(min(bin_count * factor, MOST_BINS) for factor in _REFINEMENTS)
    for count in counts if ancestors else [bin_count]:
        cuts = {other: even_cuts(priors.density(other), count) for other in ancestors}
        cuts[node] = list(own_cuts)
        try:
            changed = _discretise_nodes(network, cuts, priors)
            results = compute_priors(network.replacing(changed), affected)
        except TooLargeError as error:
            if attempt:
                break
            remedy = (
                "Use fewer bins" if bin_count > 2 else "Remove some of the arrows near it first"
            )
            raise _explain_size(name, error, remedy) from error
        discrepancy = find_worst_discrepancy(priors, results, affected, cuts, "would be")
        attempt = _Attempt(changed, cuts, discrepancy)
        if discrepancy is None:
            break
    assert attempt is not None
    return attempt


def _find_remedy(network: Network, node: NodeId, bin_count: int, distorted: NodeId) -> str:
    """Return a way forward. Any bin count or other node that it names has been tried."""

    def find_accurate_count(target: NodeId, counts: Iterable[int]) -> int | None:
        with suppress(TooLargeError):  # which a later, larger count would raise too
            for count in counts:
                if _attempt_discretisation(network, target, count).discrepancy is None:
                    return count
        return None

    name = network[distorted].name
    if count := find_accurate_count(node, (n for n in _TRIAL_BIN_COUNTS if n > bin_count)):
        return f"Use more bins: {count} equally likely ones are within tolerance."
    if distorted != node and find_accurate_count(distorted, _TRIAL_BIN_COUNTS[:1]):
        return f'Using more bins is not enough. Discretise "{name}" instead, with its ancestors.'
    if count := find_accurate_count(node, (n for n in _TRIAL_BIN_COUNTS if n <= bin_count)):
        return f"Using more bins is not enough. Use {count} equally likely ones."
    return f'Using more bins is not enough. Remove "{name}", or some of its parents, first.'


def _explain_size(name: str, error: TooLargeError, remedy: str) -> TooLargeError:
    return TooLargeError(f'"{name}" cannot be discretised accurately. {error} {remedy}.')


def _discretise_nodes(network: Network, cuts: Cuts, priors: Result) -> list[Node]:
    """Return the nodes of `cuts` and their children, with their new distributions."""
    children = {child for node in cuts for child in network.dag.children[node]}
    nodes = [network[node] for node in network.in_order(children | cuts.keys())]
    resized = []
    for node in nodes:
        family = (*node.parents, node.id)
        shape = [len(cuts[n]) + 1 if n in cuts else len(network[n].states) for n in family]
        resized.append(Resized(node, Table if node.id in cuts else Gaussian, shape))
    check_room(network, resized)
    changed = [
        replace(
            node,
            states=bin_names(cuts[node.id]) if node.id in cuts else (),
            distribution=compute_binned_distribution(network, node, cuts, priors.densities),
        )
        for node in nodes
    ]
    check_numbers(changed, network)
    return changed


def _apply_discretisation(model: Model, changed: Iterable[Node], cuts: Cuts) -> Model:
    """Put the nodes in the model; findings become bins, and rows that were not set stay so."""
    network = model.network

    def bin_findings(evidence: Evidence) -> Evidence:
        binned = dict(evidence)
        for node, finding in evidence.items():
            if node in cuts and not isinstance(finding, Likelihood) and finding.value is not None:
                state = bisect.bisect_right(cuts[node], finding.value)
                binned[node] = replace(finding, state=state, value=None)
        return binned

    marked = []
    for node in changed:
        distribution = node.distribution
        unset = find_unset_rows(network, network[node.id], cuts)
        if np.any(unset):
            distribution = distribution.with_rows(distribution.rows, unset)
        marked.append(replace(node, distribution=distribution))
    return with_nodes(with_findings(model, bin_findings, network), *marked)
