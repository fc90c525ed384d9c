"""Which posteriors rest on tables that are not set, or that nobody could measure.

A posterior depends on a node's table exactly when it is d-connected to an imaginary further parent
of that node (Geiger, Verma and Pearl 1990).
"""

import functools
from collections.abc import Collection, Iterable
from contextlib import suppress

import numpy as np

from bneditor.errors import TooLargeError
from bneditor.graph.given import Given
from bneditor.graph.separation import connected
from bneditor.inference.joints import compute_joints
from bneditor.model.dag import Dag, NodeId
from bneditor.model.evidence import Evidence, interventions, is_known
from bneditor.model.network import Network, Node
from bneditor.model.noisy import NoisyMax
from bneditor.model.table import Mask


def find_unset_tables(
    network: Network, targets: Iterable[NodeId], evidence: Evidence
) -> list[NodeId]:
    """Return the nodes whose rows that are not set affect the posterior of any of `targets`."""
    candidates = [node.id for node in network if node.distribution.has_unset]
    requisite = find_requisite_tables(network, candidates, targets, evidence)
    return _select_reachable(network, requisite, evidence)


def find_affected_nodes(
    network: Network, tables: Collection[NodeId], evidence: Evidence
) -> set[NodeId]:
    """Return the unobserved nodes whose posteriors depend on any of these nodes' tables."""
    given = _add_parameter_nodes(network, tables, evidence)
    return connected(given, [~node for node in tables]) & network.nodes.keys() - given.observed


def find_latent_confounders(
    network: Network, targets: Iterable[NodeId], evidence: Evidence
) -> list[NodeId]:
    """Return the latent causes of an intervened node whose tables affect any of `targets`."""
    latent, causes = set(network.latent), interventions(evidence)
    if not latent or not causes:
        return []
    # Behind a measured node, a latent cause can be adjusted for.
    latent_arrows = Dag({n.id: tuple(p for p in n.parents if p in latent) for n in network})
    candidates = network.in_order(latent_arrows.ancestry(causes) - causes.keys())
    affected = Given.of(network.dag, evidence).dag.descent(causes).intersection(targets)
    return find_requisite_tables(network, candidates, affected, evidence)


def _add_parameter_nodes(network: Network, tables: Iterable[NodeId], evidence: Evidence) -> Given:
    """Give each of `tables` a further parent, whose id is its bitwise complement."""
    parents = dict(network.dag.parents)
    for node in tables:
        parents[~node], parents[node] = (), (*parents[node], ~node)
    return Given.of(Dag(parents), evidence)


def find_requisite_tables(
    network: Network, candidates: list[NodeId], targets: Iterable[NodeId], evidence: Evidence
) -> list[NodeId]:
    """Return those of `candidates` whose tables, by the graph, can affect any of `targets`."""
    if not candidates:
        return []
    given = _add_parameter_nodes(network, candidates, evidence)
    reached = connected(given, [node for node in targets if not is_known(evidence, node)])
    return [node for node in candidates if ~node in reached]


def _select_reachable(network: Network, nodes: list[NodeId], evidence: Evidence) -> list[NodeId]:
    """Return those of `nodes` that have a row that is not set, and that can occur."""
    masks = {node: _find_selected_unset_rows(network, network[node], evidence) for node in nodes}
    downstream = network.dag.descent(interventions(evidence))
    # Other programs leave impossible rows empty. Only an intervention can reach those.
    doubtful = {
        node: [p for p in network[node].parents if len(network[p].states) > 1]
        for node in nodes
        if masks[node].ndim and masks[node].any() and node not in downstream
        if not network[node].distribution.unset_rows.all()
    }
    with suppress(TooLargeError):
        joints = compute_joints(network, list(doubtful.values()))
        for node, joint in zip(doubtful, joints, strict=True):
            masks[node] = masks[node] & (joint > 0)
    return [node for node in nodes if masks[node].any()]


def _find_selected_unset_rows(network: Network, node: Node, evidence: Evidence) -> Mask:
    """Return the rows that are not set and agree with the evidence, with the parents' axes."""
    states = {p: evidence[p].state for p in node.parents if is_known(evidence, p)}
    if isinstance(noisy := node.distribution, NoisyMax):
        rows = zip(noisy.places, noisy.unset_rows, strict=False)
        return np.array(
            any(unset and states.get(node.parents[axis], s) == s for (axis, s), unset in rows)
        )
    switches = [parent for parent in node.parents if len(network[parent].states) > 1]
    agreements = (
        np.arange(size) == states[parent] if parent in states else np.ones(size, dtype=bool)
        for parent, size in zip(switches, network.sizes(switches), strict=True)
    )
    selected = functools.reduce(np.logical_and.outer, agreements, np.array(True))
    return np.asarray(node.distribution.unset_rows.reshape(selected.shape) & selected)
