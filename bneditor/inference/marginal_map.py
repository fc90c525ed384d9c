"""Marginal MAP: the likeliest joint state of some nodes, with the others summed out.

This is variable elimination in a constrained order (Dechter 1999). The other nodes fall into
components, each of which sums to one factor over the MAP nodes that it touches. The product of
those factors is then maximised. Both stages are ordinary queries on derived networks. Where a
factor would be too large, a best-first search takes over.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bneditor.errors import ModelError, TooLargeError
from bneditor.inference.engine import MEMORY, Engine
from bneditor.inference.joints import add_probes
from bneditor.inference.result import Explanation
from bneditor.inference.transforms import (
    absorb_evidence,
    make_auxiliary_node,
    make_factor_node,
    make_root,
    prune_to_ancestors,
)
from bneditor.model.dag import Dag, NodeId
from bneditor.model.evidence import Evidence, Finding, Intervention, Observation, is_known
from bneditor.model.network import Network, Node
from bneditor.model.table import Array, Table, check_shape
from bneditor.progress import Checkpoint, check_cancelled

_MAX_SEARCH_QUERIES = 10_000


class _Factor(NamedTuple):
    scope: Sequence[NodeId]
    weights: Array  # the largest is 1, unless all are 0
    log_scale: float


def find_marginal_map(
    engine: Engine,
    nodes: Sequence[NodeId],
    evidence: Evidence,
    checkpoint: Checkpoint = check_cancelled,
    memory: int = MEMORY,
) -> Explanation:
    """Return the likeliest joint state of the discrete `nodes`, and ln P(that state, evidence).

    Raises `ImpossibleEvidenceError`, or `TooLargeError` if no exact answer fits in `memory`.
    """
    original = engine.network
    if not nodes:
        raise ModelError("Marginal MAP needs at least one node.")
    for node in original.continuous(nodes):
        raise ModelError(
            f'MAP nodes must be discrete; "{original[node].name}" is continuous. Discretise it.'
        )
    network, findings, log_probability = absorb_evidence(original, evidence)
    network = prune_to_ancestors(network, [*nodes, *findings])
    free = {node for node in nodes if not is_known(findings, node)}
    try:
        states, log_maximum = _eliminate_variables(network, free, findings, checkpoint, memory)
    except TooLargeError:
        try:
            states, log_maximum = _search_assignments(
                Engine(network, memory=memory), free, findings, checkpoint
            )
        except TooLargeError as error:
            raise TooLargeError(
                f"The exact MAP of these {len(nodes):,} nodes is too large to find. Choose fewer."
            ) from error
    log_probability += log_maximum
    if log_probability == -math.inf:
        engine.infer(evidence, checkpoint).check_possible()
    for node in nodes:
        if node not in free and (state := findings[node].state) is not None:
            states[node] = state
    assignment = {original[node].name: original[node].states[states[node]] for node in nodes}
    return Explanation({**assignment}, log_probability)


def _eliminate_variables(
    network: Network,
    free: Collection[NodeId],
    evidence: Evidence,
    checkpoint: Checkpoint,
    memory: int,
) -> tuple[dict[NodeId, int], float]:
    """Return the MAP states of `free` and their log probability with the evidence."""
    factors = [
        _sum_component(network, members, free, evidence, checkpoint, memory)
        for members in _find_components(network, free, evidence)
    ]
    if (log_scale := sum(factor.log_scale for factor in factors)) == -math.inf:
        return {}, log_scale
    states, log_maximum = _maximise_product(network, free, factors, checkpoint, memory)
    return states, log_scale + log_maximum


def _search_assignments(
    engine: Engine, free: Collection[NodeId], evidence: Evidence, checkpoint: Checkpoint
) -> tuple[dict[NodeId, int], float]:
    """Find the MAP by best-first search: no assignment is likelier than a part of it."""
    if (log_evidence := engine.compute_log_evidence(evidence, checkpoint)) == -math.inf:
        return {}, log_evidence
    queue: list[tuple[float, tuple[tuple[NodeId, int], ...]]] = [(-log_evidence, ())]
    for _ in range(_MAX_SEARCH_QUERIES):
        cost, pairs = heapq.heappop(queue)
        states = dict(pairs)
        if not (remaining := [node for node in sorted(free) if node not in states]):
            return states, -cost
        observed = {node: Observation(state) for node, state in pairs}
        result = engine.infer({**evidence, **observed}, checkpoint)
        # The least certain node lowers the bound most.
        node = min(remaining, key=lambda node: result.posterior(node).max())
        for state, probability in enumerate(result.posterior(node).tolist()):
            if probability:
                heapq.heappush(queue, (cost - math.log(probability), (*pairs, (node, state))))
    raise TooLargeError(f"The search took over {_MAX_SEARCH_QUERIES:,} queries.")


def _find_components(
    network: Network, free: Collection[NodeId], evidence: Evidence
) -> list[list[Node]]:
    """Group the nodes whose families share a variable that is summed out."""
    # A value without noise outweighs any density, but only where no other table forbids it.
    if any(node.continuous and not node.distribution.rows[:, -1].all() for node in network):
        return [list(network)]
    summed = {
        node.id
        for node in network
        if node.continuous or not (node.id in free or is_known(evidence, node.id))
    }
    links = Dag({node.id: tuple(p for p in node.parents if p in summed) for node in network})
    groups: defaultdict[frozenset[NodeId], list[Node]] = defaultdict(list)
    for part in links.parts():
        members = [network[node] for node in part]
        touched = {node for member in members for node in (member.id, *member.parents)}
        # Components over the same MAP nodes share one query.
        groups[frozenset(touched.intersection(free))] += members
    return list(groups.values())


def _sum_component(
    network: Network,
    members: Sequence[Node],
    free: Collection[NodeId],
    evidence: Evidence,
    checkpoint: Checkpoint,
    memory: int,
) -> _Factor:
    """Return the product of the members' distributions, summed over all but the `free` nodes."""
    nodes = {node.id: node for node in members}
    findings: dict[NodeId, Finding] = {n: evidence[n] for n in nodes if n in evidence}
    next_id = network.next_id
    for node in members:
        if node.id in free:
            # It becomes a uniform root, and a copy that is observed to equal it keeps its table.
            size = len(node.states)
            check_shape(node.name, (size, size, 2))
            named = make_auxiliary_node(network, next_id, (), Table.blank([size]))
            nodes[next_id] = replace(named, parents=node.parents, distribution=node.distribution)
            equality = make_factor_node(network, next_id + 1, (node.id, next_id), np.eye(size))
            nodes |= {node.id: make_root(node), equality.id: equality}
            findings[equality.id] = Observation(0)
            next_id += 2
    for parent in {parent for node in members for parent in node.parents} - nodes.keys():
        nodes[parent] = make_root(network[parent])
        if parent not in free and (state := evidence[parent].state) is not None:
            findings[parent] = Intervention(state)
    scope = sorted(nodes.keys() & free)
    part, probes = add_probes(Network(nodes.values()), [scope])
    engine = Engine(part, memory=memory)
    log_evidence = engine.compute_log_evidence(findings, checkpoint)
    if log_evidence == -math.inf:
        return _Factor(scope, np.zeros(part.sizes(scope)), log_evidence)
    joint = engine.families(probes, findings, checkpoint)[probes[0]][..., 0]
    # The uniform roots divided the factor by their number of combinations.
    return _Factor(scope, joint / joint.max(), log_evidence + math.log(joint.max() * joint.size))


def _maximise_product(
    network: Network,
    free: Collection[NodeId],
    factors: Sequence[_Factor],
    checkpoint: Checkpoint,
    memory: int,
) -> tuple[dict[NodeId, int], float]:
    """Return the states that maximise the product of the factors' weights, and its logarithm."""
    roots = [make_root(network[node]) for node in network.in_order(free)]
    children = [
        make_factor_node(network, node_id, factor.scope, np.asarray(factor.weights))
        for node_id, factor in enumerate(factors, network.next_id)
    ]
    engine = Engine(Network([*roots, *children]), memory=memory)
    findings = {child.id: Observation(0) for child in children}
    if engine.compute_log_evidence(findings, checkpoint) == -math.inf:
        return {}, -math.inf
    assignment, log_maximum = engine.explain(findings, checkpoint)
    states = {root.id: root.state_index(str(assignment[root.name])) for root in roots}
    return states, log_maximum + sum(math.log(len(root.states)) for root in roots)
