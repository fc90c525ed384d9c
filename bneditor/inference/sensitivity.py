"""Which table entries move a posterior most.

When one entry changes and the rest of its row keeps its proportions, P(e) and P(state, e) are both
linear in it. Their slopes come from the family posteriors of two queries, for all entries at once,
and give the posterior exactly at any value of the entry.
"""

import itertools
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from bneditor.errors import ImpossibleEvidenceError
from bneditor.inference.inquiry import Inquiry
from bneditor.inference.variation import Variation, entries, most_tried
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence, Observation, interventions
from bneditor.model.network import Network, Node
from bneditor.model.table import Array, Table

_NO_SWING = 1e-11


class Lever(NamedTuple):
    node: NodeId
    row: int
    state: int
    value: float
    derivative: float  # of the posterior by the entry
    halved: float  # the posterior if the entry's odds were halved
    doubled: float

    def swing(self, now: float) -> float:
        """Both ends may lie on one side of the answer as it is."""
        return max(self.halved, self.doubled, now) - min(self.halved, self.doubled, now)


def levers(
    inquiry: Inquiry, node: NodeId, state: int, evidence: Evidence, most: int
) -> list[Lever]:
    """The strongest entry of each row, by its swing. Entries of 0 or 1 have no odds to change."""
    network, result = inquiry.network, inquiry.given(evidence)
    result.check_possible()
    now = result.quantity(node, state)
    tabled, others = owners(network, node, evidence)
    found = _tried(inquiry, node, state, evidence, others, most)
    if tabled and now and np.count_nonzero(result.posterior(node)) > 1:
        found += _in_tables(inquiry, node, state, evidence, tabled, most)
    return sorted(found, key=lambda lever: -lever.swing(now))[:most]


def owners(network: Network, node: NodeId, evidence: Evidence) -> tuple[list[NodeId], list[Node]]:
    """The nodes whose numbers can matter: those that the closed form covers, and the others."""
    ancestry = network.dag.ancestry([node, *evidence]) - set(interventions(evidence))
    relevant = [network[each] for each in reversed(network.dag.order) if each in ancestry]
    tables = {each.id for each in relevant if isinstance(each.distribution, Table)}
    covered = set() if network[node].continuous else tables
    return network.in_order(covered), [each for each in relevant if each.id not in covered]


def _tried(
    inquiry: Inquiry, node: NodeId, state: int, evidence: Evidence, others: list[Node], most: int
) -> list[Lever]:
    variation, found = Variation(inquiry, node, state, evidence), []
    now = inquiry.given(evidence).quantity(node, state)
    for owner, row, column in itertools.islice(entries(others), most_tried(inquiry.network)):
        with suppress(ImpossibleEvidenceError):  # an exact value has moved off what was observed
            halved, doubled = (variation.scaled(owner, row, column, k)[1] for k in (0.5, 2))
            value = float(owner.distribution.rows[row, column])
            lever = Lever(owner.id, row, column, value, 0, halved, doubled)
            if lever.swing(now) > _NO_SWING * max(abs(halved), abs(doubled)) + 1e-13:
                found.append(lever)
    found.sort(key=lambda lever: -lever.swing(now))
    return [
        lever._replace(derivative=variation.derivative(inquiry.network[lever.node], *lever[1:3]))
        for lever in found[:most]
    ]


def _in_tables(
    inquiry: Inquiry,
    node: NodeId,
    state: int,
    evidence: Evidence,
    relevant: list[NodeId],
    most: int,
) -> list[Lever]:
    network, now = inquiry.network, inquiry.given(evidence).quantity(node, state)
    families = inquiry.engine.families(relevant, evidence, inquiry.checkpoint)
    with_state = {**evidence, node: Observation(state)}
    families_with_state = inquiry.engine.families(relevant, with_state, inquiry.checkpoint)

    found = []
    for owner in relevant:
        inquiry.checkpoint()
        rows = network[owner].distribution.rows
        free = (rows > 0) & (rows < 1)
        values = np.where(free, rows, 0.5)
        slope = _log_slope(families[owner], values) * free
        slope_with_state = _log_slope(families_with_state[owner], values) * free
        steps = [values * k / (1 + values * (k - 1)) - values for k in (0.5, 2)]
        halved, doubled = (now * (1 + d * slope_with_state) / (1 + d * slope) for d in steps)
        swings = np.abs(doubled - halved)
        # Of two states, the second entry only mirrors the first.
        best = swings[:, : 1 if rows.shape[1] == 2 else None].argmax(axis=1)
        row_swings = swings[np.arange(len(rows)), best]
        for row in np.argsort(-row_swings, kind="stable")[:most].tolist():
            cell = (row, int(best[row]))
            if row_swings[row] > _NO_SWING * now:
                derivative = now * (slope_with_state[cell] - slope[cell])
                numbers = (rows[cell], derivative, halved[cell], doubled[cell])
                found.append(Lever(owner, *cell, *map(float, numbers)))
    return found


def _log_slope(family: Array, values: Array) -> Array:
    """The derivative of ln P(e) by each entry, from P(parents, node | e)."""
    mass = family.reshape(values.shape)
    rest: Array = mass.sum(axis=1, keepdims=True) - mass
    return mass / values - rest / (1 - values)
