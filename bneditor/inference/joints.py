"""Exact distributions of a few nodes, computed on their ancestors alone."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from bneditor.errors import TooLargeError
from bneditor.inference.drawing import Drawer
from bneditor.inference.engine import MEMORY, Engine
from bneditor.inference.result import Result
from bneditor.inference.transforms import make_auxiliary_node, prune_to_ancestors
from bneditor.model.dag import NodeId
from bneditor.model.dataset import Values
from bneditor.model.network import Network
from bneditor.model.table import Array, Table, check_shape
from bneditor.progress import check_cancelled

SAMPLE_COUNT = 50_000
# Above this, separate plans over fewer ancestors are usually faster than one shared plan.
_SHARED_PLAN_MEMORY = 64 * 2**20
_EFFORT = 0.1  # a plan that serves one query is worth only a short search


def compute_priors(network: Network, nodes: Iterable[NodeId]) -> Result:
    """Return the exact priors of `nodes` and their ancestors, or raise `TooLargeError`."""
    return Engine(prune_to_ancestors(network, nodes)).infer({}, check_cancelled)


def compute_joints(network: Network, scopes: Sequence[Sequence[NodeId]]) -> list[Array]:
    """Return the exact prior joint of each scope of discrete nodes, with an axis for each node.

    Raises `TooLargeError` if one of them does not fit in memory.
    """
    return list(iterate_joints(network, scopes))


def iterate_joints(network: Network, scopes: Sequence[Sequence[NodeId]]) -> Iterator[Array]:
    """Like `compute_joints`, but yield the joints in turn, and raise at the first that fails."""
    start, batch_size = 0, len(scopes)
    while batch := scopes[start : start + batch_size]:
        memory = _SHARED_PLAN_MEMORY if len(batch) > 1 else MEMORY
        try:
            pruned, probes = add_probes(prune_to_ancestors(network, set().union(*batch)), batch)
            engine = Engine(pruned, memory=memory, effort=0 if len(batch) > 1 else _EFFORT)
            families = engine.families(probes, {}, check_cancelled)
        except TooLargeError:
            if len(batch) == 1:
                raise
            batch_size = max(len(batch) // 4, 1)
        else:
            yield from (families[probe][..., 0] for probe in probes)
            start += len(batch)
            batch_size *= 2


def estimate_joints(network: Network, scopes: Sequence[Sequence[NodeId]]) -> list[Array]:
    """Return each scope's prior joint as the frequencies in a seeded sample."""
    ancestors = prune_to_ancestors(network, set().union(*scopes))
    rng, drawn = np.random.default_rng(0), dict[NodeId, Values]()
    for node in ancestors.dag.order:
        check_cancelled()
        drawn[node] = Drawer(ancestors, ancestors[node], rng).draw(drawn, SAMPLE_COUNT)
    joints = []
    for scope in scopes:
        sizes = network.sizes(scope)
        cells = np.ravel_multi_index([drawn[node] for node in scope], sizes)
        joints.append(np.bincount(cells, minlength=math.prod(sizes)).reshape(sizes) / SAMPLE_COUNT)
    return joints


def add_probes(
    network: Network, scopes: Sequence[Sequence[NodeId]]
) -> tuple[Network, list[NodeId]]:
    """Add a one-state child to each scope, so that the plan holds that scope's joint.

    Returns the extended network and the children's ids.
    """
    probes = []
    for node_id, scope in enumerate(scopes, network.next_id):
        sizes = network.sizes(scope)
        check_shape(" × ".join(network.names(scope)[:3]), (*sizes, 1))
        # Broadcast views allocate nothing until the plan is known to fit.
        table = Table(np.broadcast_to(1.0, (*sizes, 1)), np.broadcast_to(False, sizes))
        probes.append(make_auxiliary_node(network, node_id, scope, table))
    return network.replacing(probes), [probe.id for probe in probes]
