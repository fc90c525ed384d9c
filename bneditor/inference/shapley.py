"""Each finding's share in a posterior: its Shapley value (Shapley 1953).

Where there are too many subsets of findings, their orders are sampled (Castro, Gómez and Tejada
2009), each together with its reverse.
"""

import itertools
import math
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from bneditor.inference.inquiry import Inquiry
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence, interventions, without

# The budget of queries falls with the size of the network, between these bounds.
_MIN_QUERIES, _MAX_QUERIES = 128, 4096
_NODE_QUERIES = 150_000
_MIN_ORDER_PAIRS = 4

type _Payoff = Callable[[Collection[NodeId]], float]


class Shares(NamedTuple):
    start: float
    shares: dict[NodeId, float]  # with `start`, they add up to the posterior
    errors: dict[NodeId, float]  # standard errors; empty if the shares are exact


def compute_shares(inquiry: Inquiry, node: NodeId, state: int, evidence: Evidence) -> Shares:
    """Return what each finding adds to P(node = state), or to a continuous node's mean.

    Interventions define the model that is asked about, so they are part of the start. The result
    does not depend on the order of `evidence`. Raises `ImpossibleEvidenceError`.
    """
    inquiry.given(evidence).check_possible()
    network, done = inquiry.network, interventions(evidence)
    findings = sorted(without(evidence, done), key=lambda finding: network[finding].name)

    def compute_payoff(known: Collection[NodeId]) -> float:
        subset = {**done, **{finding: evidence[finding] for finding in sorted(known)}}
        return inquiry.given(subset).quantity(node, state)

    budget = min(max(_NODE_QUERIES // len(network), _MIN_QUERIES), _MAX_QUERIES)
    if 2 ** len(findings) <= budget:
        return _enumerate_subsets(findings, compute_payoff)
    pair_count = max(budget // (2 * len(findings)), _MIN_ORDER_PAIRS)
    return _sample_orders(findings, compute_payoff, pair_count)


def _enumerate_subsets(findings: Sequence[NodeId], compute_payoff: _Payoff) -> Shares:
    count = len(findings)
    payoffs = np.zeros(2**count)
    for step in range(2**count):
        mask = step ^ (step >> 1)  # a Gray code, so that each query changes one finding
        payoffs[mask] = compute_payoff([f for bit, f in enumerate(findings) if mask >> bit & 1])
    masks = np.arange(2**count)
    weights = np.array([1 / (count * math.comb(count - 1, size)) for size in range(count)])
    shares = {}
    for bit, finding in enumerate(findings):
        lacking = masks[masks >> bit & 1 == 0]
        gains = payoffs[lacking | 1 << bit] - payoffs[lacking]
        shares[finding] = float(weights[np.bitwise_count(lacking)] @ gains)
    return Shares(float(payoffs[0]), shares, {})


def _sample_orders(findings: Sequence[NodeId], compute_payoff: _Payoff, pair_count: int) -> Shares:
    rng, start = np.random.default_rng(0), compute_payoff([])
    gains = np.zeros((pair_count, len(findings)))
    for row in gains:
        permutation = rng.permutation(len(findings))
        for order in (permutation, permutation[::-1]):
            prefixes = itertools.accumulate([findings[index]] for index in order.tolist())
            row[order] += np.diff([start, *map(compute_payoff, prefixes)]) / 2
    means, errors = gains.mean(axis=0), gains.std(axis=0, ddof=1) / math.sqrt(pair_count)
    return Shares(
        start,
        dict(zip(findings, means.tolist(), strict=True)),
        dict(zip(findings, errors.tolist(), strict=True)),
    )
