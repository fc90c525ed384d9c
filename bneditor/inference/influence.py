"""Which further finding would move a posterior most."""

import numpy as np

from bneditor.graph.given import Given
from bneditor.graph.separation import separation
from bneditor.inference.dependence import information
from bneditor.inference.divergence import bits_told, outcomes
from bneditor.inference.inquiry import Inquiry
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence


def most_telling(inquiry: Inquiry, node: NodeId, evidence: Evidence) -> list[tuple[NodeId, float]]:
    """The nodes that could be observed, by the bits that each would tell about `node`."""
    network, now = inquiry.network, inquiry.given(evidence)
    if len(cases := outcomes(inquiry, node, evidence)) < 2:
        return []
    ranked = []
    for other in network.in_order(separation(Given.of(network.dag, evidence), node).connected):
        inquiry.checkpoint()
        if network.continuous([node, other]):
            bits = bits_told(cases, now, other)
        else:
            bits = information(np.array([weight * each.posterior(other) for weight, each in cases]))
        if bits and not network[other].latent:
            ranked.append((other, bits))
    return sorted(ranked, key=lambda pair: -pair[1])
