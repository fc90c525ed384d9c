"""Whether the numbers bear out what the graph allows."""

import math
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from bneditor.errors import ModelError
from bneditor.graph.given import Given
from bneditor.graph.separation import connected
from bneditor.inference.assumptions import find_unset_tables
from bneditor.inference.divergence import bits_told, outcomes
from bneditor.inference.inquiry import Inquiry
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence, Observation, without
from bneditor.model.table import Array, Mask

# Relative, so that a dependence between rare events counts; rounding stays far below it.
_SAME = 1e-9
_MOST_CONTEXT_QUERIES = 64


class Verdict(StrEnum):
    SEPARATED = "separated by the graph"
    DEPENDENT = "connected and dependent"
    INDEPENDENT = "connected, yet independent for these tables"
    UNDETERMINED = "connected, and undetermined until the tables are set"


class Dependence(NamedTuple):
    verdict: Verdict
    bits: float  # mutual information, given the evidence as it is
    # Averaged over every state of the observed nodes; None if there are none, or too many.
    average_bits: float | None


def differs(first: Array, second: Array) -> Mask:
    return np.abs(first - second) > _SAME * np.maximum(first, second)


def information(joint: Array) -> float:
    """The mutual information of a matrix's axes in bits. It is 0 only if no cell differs."""
    rows, columns = np.broadcast_arrays(joint.sum(axis=1)[:, None], joint.sum(axis=0))
    off = differs(joint, rows * columns)
    if not off.any():
        return 0.0
    p, rows, columns = joint[off], rows[off], columns[off]
    # In logarithms, because the product of two rare events can be too small for a float.
    log_ratio = np.log(np.where(p > 0, p, 1)) - np.log(rows) - np.log(columns)
    # Each term of p ln(p/q) - (p - q) is positive, so a faint dependence does not cancel away.
    q = rows * columns
    terms = np.where(
        (p > 0) & (np.abs(log_ratio) < 1e-4), q * log_ratio**2 / 2, p * log_ratio - (p - q)
    )
    return max(float(terms.sum()) / math.log(2), math.ulp(0))


def dependence(
    inquiry: Inquiry, first: Sequence[NodeId], second: Sequence[NodeId], evidence: Evidence
) -> Dependence:
    """The evidence must leave the two sets alone."""
    network, ends = inquiry.network, [*first, *second]
    inquiry.given(evidence).check_possible()
    if connected(Given.of(network.dag, evidence), first).isdisjoint(second):
        return Dependence(Verdict.SEPARATED, 0.0, None)
    # A dependence under placeholders holds for almost any numbers; an independence says nothing.
    has_placeholders = bool(find_unset_tables(network, ends, evidence))
    no_dependence = Verdict.UNDETERMINED if has_placeholders else Verdict.INDEPENDENT
    if network.continuous(ends):
        if len(ends) > 2:
            raise ModelError("With a continuous node, each side must be a single node.")
        given, other = sorted(ends, key=lambda node: network[node].continuous)
        bits = bits_told(outcomes(inquiry, given, evidence), inquiry.given(evidence), other)
        return Dependence(Verdict.DEPENDENT if bits else no_dependence, bits, None)
    shape = (math.prod(network.sizes(first)), math.prod(network.sizes(second)))
    bits, average = information(inquiry.joint(ends, evidence).reshape(shape)), None
    seen = [node for node, finding in evidence.items() if isinstance(finding, Observation)]
    seen = [node for node in seen if len(network[node].states) != 1]
    if (
        seen
        and not network.continuous(seen)
        and inquiry.joint_queries(seen + ends) <= _MOST_CONTEXT_QUERIES
        and not find_unset_tables(network, seen + ends, without(evidence, seen))
    ):
        contexts = inquiry.joint(seen + ends, without(evidence, seen)).reshape(-1, *shape)
        average = sum(float(c.sum()) * information(c / c.sum()) for c in contexts if c.any())
    return Dependence(Verdict.DEPENDENT if bits else no_dependence, bits, average)
