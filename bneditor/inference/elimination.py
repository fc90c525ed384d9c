"""Variable elimination as a textbook does it, keeping every factor to be shown."""

import math
from typing import NamedTuple

import numpy as np

from bneditor.errors import ModelError, TooLargeError
from bneditor.graph.given import Given
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence, Intervention, Likelihood
from bneditor.model.network import Network
from bneditor.model.table import Array

MOST_NODES = 24
MOST_CELLS = 4096


class Factor(NamedTuple):
    scope: tuple[NodeId, ...]
    values: Array
    owner: NodeId | None = None  # the node whose table or likelihood it is
    is_likelihood: bool = False


class Step(NamedTuple):
    summed: NodeId | None  # None for the last step, which only multiplies
    used: list[int]  # indexes of factors
    made: int


class Elimination(NamedTuple):
    barren: list[NodeId]
    factors: list[Factor]
    steps: list[Step]


def eliminate(network: Network, query: NodeId, evidence: Evidence) -> Elimination:
    """The last factor is P(query, evidence). The evidence must leave the query alone.

    Likelihoods are scaled to a largest weight of 1.
    """
    given = Given.of(network.dag, evidence)
    relevant = network.in_order(given.dag.ancestry([query, *evidence]))
    if len(relevant) > MOST_NODES:
        raise TooLargeError(
            f"This query involves {len(relevant):,} nodes; steps are shown up to {MOST_NODES}."
        )
    for continuous in network.continuous(relevant):
        raise ModelError(
            f'Elimination sums over states, and "{network[continuous].name}" is continuous. '
            "Discretise it to see the steps."
        )
    known = {node: finding.state for node, finding in evidence.items() if node in given.observed}
    factors = []
    for node in map(network.__getitem__, relevant):
        finding = evidence.get(node.id)
        if not isinstance(finding, Intervention):
            factors.append(Factor((*node.parents, node.id), node.table().probabilities, node.id))
        if isinstance(finding, Likelihood):
            factors.append(
                Factor((node.id,), np.array(finding.weights) / max(finding.weights), node.id, True)
            )
    factors = [
        factor._replace(
            scope=tuple(node for node in factor.scope if node not in known),
            values=np.asarray(
                factor.values[tuple(known.get(n, slice(None)) for n in factor.scope)]
            ),
        )
        for factor in factors
    ]

    live, steps = list(range(len(factors))), []

    def touching(node: NodeId | None) -> list[int]:
        return [index for index in live if node is None or node in factors[index].scope]

    def span(node: NodeId | None) -> list[NodeId]:
        return network.in_order({each for index in touching(node) for each in factors[index].scope})

    hidden = [node for node in relevant if node != query and node not in known]
    while True:
        summed = min(
            hidden,
            key=lambda node: math.prod(network.sizes(set(span(node)) - {node})),
            default=None,
        )
        used, scope = touching(summed), span(summed)
        if math.prod(network.sizes(scope)) > MOST_CELLS:
            raise TooLargeError(
                f"The steps are shown only for factors of up to {MOST_CELLS:,} cells."
            )
        product = np.ones(network.sizes(scope))
        for index in used:
            product = product * network.spread(factors[index].values, factors[index].scope, scope)
        if summed is not None:
            product = np.asarray(product.sum(axis=scope.index(summed)))
        factors.append(Factor(tuple(node for node in scope if node != summed), product))
        steps.append(Step(summed, used, len(factors) - 1))
        live = [*(index for index in live if index not in used), len(factors) - 1]
        if summed is None:
            return Elimination([n for n in network.nodes if n not in relevant], factors, steps)
        hidden.remove(summed)
