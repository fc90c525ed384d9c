"""Mutual information where a node is continuous: how far its outcomes move another, on average."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bneditor.errors import TooLargeError
from bneditor.inference.inquiry import MOST_QUERIES, Inquiry
from bneditor.inference.mixture import Mixture
from bneditor.inference.result import Result
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence, Observation
from bneditor.model.table import Array

_POINTS = 32
_MOST_COMPONENTS = 1024
_EDGES = np.array([-7, -4.5, -3, -1.5, 0, 1.5, 3, 4.5, 7])
_LEGENDRE = np.polynomial.legendre.leggauss(4)
_TOO_MANY = "A posterior here is a mixture of too many densities to average over."


class Outcome(NamedTuple):
    weight: float
    result: Result


@functools.cache
def _hermite() -> tuple[Array, Array]:
    places, weights = np.polynomial.hermite_e.hermegauss(_POINTS)
    return places, weights / weights.sum()


def _quadrature(density: Mixture, most: int, *others: Mixture) -> tuple[Array, Array]:
    """Points and weights that average over the density, without its exact values.

    The function may change as quickly as any component does, its own or one of `others`.
    """
    if all(each.is_normal for each in (density, *others)):
        places, shares = _hermite()
        return density.mean + density.sd * places, shares
    if max(len(each.weights) for each in (density, *others)) > _MOST_COMPONENTS:
        raise TooLargeError(_TOO_MANY)
    edges = np.unique(
        np.concatenate([m.means[:, None] + m.sds[:, None] * _EDGES for m in (density, *others)])
    )
    if len(edges) > (panels := most // len(_LEGENDRE[0])):
        edges = edges[np.linspace(0, len(edges) - 1, panels).round().astype(int)]
    half = np.diff(edges)[:, None] / 2
    points = (edges[:-1, None] + half * (1 + _LEGENDRE[0])).ravel()
    weights = density.pdf(points) * (half * _LEGENDRE[1]).ravel()
    if abs(weights.sum() - density.weights[density.sds > 0].sum()) > 1e-3:
        raise TooLargeError(_TOO_MANY)
    return points, weights


def outcomes(inquiry: Inquiry, node: NodeId, evidence: Evidence) -> list[Outcome]:
    """The posteriors after each state of the node, or after values spread over its density."""
    now = inquiry.given(evidence)
    if not inquiry.network[node].continuous:
        chances = enumerate(now.posterior(node).tolist())
        found = [(chance, Observation(state)) for state, chance in chances if chance]
    else:
        density = now.density(node)
        points, weights = _quadrature(density, MOST_QUERIES)
        values = [*density.exact_values, *zip(points.tolist(), weights.tolist(), strict=True)]
        found = [(weight, Observation(value=value)) for value, weight in values if weight > 1e-14]
    return [Outcome(w, inquiry.given({**evidence, node: finding})) for w, finding in found]


def bits_told(cases: Sequence[Outcome], now: Result, node: NodeId) -> float:
    """It is 0 only if no outcome moves the node, and infinite if they fix a continuous one."""
    if now.network[node].continuous:
        prior = now.density(node)
        moved = [(w, after) for w, r in cases if not (after := r.density(node)).is_close(prior)]
        nats = sum(weight * _divergence(after, prior) for weight, after in moved)
    else:
        chances = now.posterior(node)
        shifted = [(weight, result.posterior(node)) for weight, result in cases]
        if not (moved_chances := [c for c in shifted if not np.allclose(c[1], chances, 1e-9, 0)]):
            return 0.0
        nats = sum(
            w * float(p[p > 0] @ np.log(p[p > 0] / chances[p > 0])) for w, p in moved_chances
        )
        return max(nats / math.log(2), math.ulp(0))
    return max(nats / math.log(2), math.ulp(0)) if moved else 0.0


def _divergence(after: Mixture, before: Mixture) -> float:
    nats = 0.0
    for value, chance in after.exact_values:
        slack = 1e-9 * (abs(value) + before.sd)
        earlier = sum(p for other, p in before.exact_values if abs(other - value) <= slack)
        nats += chance * math.log(chance / earlier) if earlier else math.inf
    points, weights = _quadrature(after, 4 * MOST_QUERIES, before)
    tiny = np.finfo(float).tiny
    return nats + float(
        weights @ (np.log(after.pdf(points) + tiny) - np.log(before.pdf(points) + tiny))
    )
