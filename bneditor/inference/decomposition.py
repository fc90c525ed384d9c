"""Exact posteriors in a network that is too dense for one plan, a few nodes at a time.

Each batch needs only its own ancestors and those of the evidence (Lin and Druzdzel 1997).
"""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from bneditor.errors import TooLargeError
from bneditor.inference.mixture import Mixture
from bneditor.inference.result import Result
from bneditor.inference.transforms import absorb_evidence, prune_to_ancestors
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence
from bneditor.model.network import Network
from bneditor.model.table import Array

# Takes a network, its evidence, and whether to give up unless that is cheap.
type Solver = Callable[[Network, Evidence, bool], Result]


def infer_by_decomposition(
    network: Network, evidence: Evidence, priors: Mapping[NodeId, Mixture], solve: Solver
) -> Result | None:
    """Return every exact posterior; None if one does not fit in memory, or none exists."""
    reduced, findings, log_scale = absorb_evidence(network, evidence)
    posteriors: dict[NodeId, Array] = {}
    densities: dict[NodeId, Mixture] = {}

    def solve_batch(nodes: Sequence[NodeId]) -> Result:
        part = prune_to_ancestors(reduced, [*findings, *nodes])
        result = solve(part, findings, len(nodes) > 1)
        if result.possible:
            densities.update(result.densities)
            posteriors.update({node.id: result.posterior(node.id) for node in part if node.states})
        return result

    try:
        log_evidence = solve_batch([]).log_evidence + log_scale
        if log_evidence == -math.inf:
            return None
        # The deepest go first: they fail soonest, and bring their ancestors with them.
        pending, batch_size = list(reversed(network.dag.order)), 1
        while pending := [n for n in pending if n not in posteriors and n not in densities]:
            try:
                solve_batch(batch := pending[:batch_size])
                batch_size += 1
            except TooLargeError:
                if len(batch) == 1:
                    raise
                batch_size = len(batch) // 2
    except TooLargeError:
        return None

    spans, end = {}, 0
    for node in network:
        if node.states:
            spans[node.id] = slice(end, end := end + len(node.states))
    values = np.concatenate([np.empty(0), *(posteriors[node] for node in spans)])
    values.flags.writeable = False
    return Result(network, log_evidence, values, spans, densities, priors, evidence)
