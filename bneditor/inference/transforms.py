"""Smaller or extended networks that give the same answer to one query."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence, Intervention, Observation
from bneditor.model.gaussian import Gaussian
from bneditor.model.network import Network, Node
from bneditor.model.noisy import NoisyMax
from bneditor.model.table import Array, Table


class Query(NamedTuple):
    network: Network
    evidence: Evidence
    log_scale: float  # to be added to ln P(evidence) in `network`


def prune_to_ancestors(network: Network, nodes: Iterable[NodeId]) -> Network:
    """Return `nodes` and their ancestors; the barren rest cannot affect their distribution."""
    retained = network.in_order(network.dag.ancestry(nodes))
    return Network((network[node] for node in retained), edit_of=network)


def make_auxiliary_node(
    network: Network, node_id: NodeId, parents: Iterable[NodeId], table: Table
) -> Node:
    """Return a node for internal use, whose name is not taken in `network`."""
    name = f"auxiliary {node_id}"
    while network.has_name(name):
        name += "'"
    return Node(node_id, name, tuple(map(str, range(table.shape[-1]))), tuple(parents), table)


def make_factor_node(
    network: Network, node_id: NodeId, scope: Iterable[NodeId], weights: Array
) -> Node:
    """Return a node that, once observed in state 0, multiplies the joint by `weights` (≤ 1)."""
    table = Table(np.stack([weights, 1 - weights], axis=-1), np.zeros(weights.shape, dtype=bool))
    return make_auxiliary_node(network, node_id, scope, table)


def make_root(node: Node) -> Node:
    """Return the node without parents; if it is discrete, it is uniform."""
    blank = Gaussian.blank(()) if node.continuous else Table.blank([len(node.states)])
    return replace(node, parents=(), distribution=blank)


def absorb_evidence(network: Network, evidence: Evidence) -> Query:
    """Remove the arrows that `evidence` makes needless.

    Those are the arrows into an intervention, and into a noisy node that is observed in its
    weakest state: that finding is a product of one factor for each parent (Heckerman 1989).
    """
    changed, findings, log_scale = [], dict(evidence), 0.0
    log_factors: dict[NodeId, Array] = {}
    for node_id, finding in evidence.items():
        node = network[node_id]
        noisy = node.distribution
        if isinstance(noisy, NoisyMax) and finding == Observation(weakest := noisy.ranking[-1]):
            findings[node_id] = Intervention(weakest)
            with np.errstate(divide="ignore"):
                log_scale += float(np.log(noisy.rows[-1, weakest]))
                for parent, cause in zip(node.parents, noisy.causes, strict=True):
                    logs = np.log([effect[weakest] if effect else 1 for effect in cause.effects])
                    log_factors[parent] = log_factors.get(parent, 0.0) + logs
        if isinstance(findings[node_id], Intervention):
            changed.append(make_root(node))
    for node_id, (parent, logs) in enumerate(log_factors.items(), network.next_id):
        top = float(logs.max()) if np.isfinite(logs).any() else 0.0
        # A ratio too small for a float must not rule its state out.
        weights = np.where(np.isfinite(logs), np.maximum(np.exp(logs - top), math.ulp(0)), 0)
        changed.append(make_factor_node(network, node_id, [parent], weights))
        findings[node_id] = Observation(0)
        log_scale += top
    return Query(network.replacing(changed), findings, log_scale)
