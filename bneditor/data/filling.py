"""Filling the gaps in data at random, since a score needs complete columns."""

from dataclasses import replace

import numpy as np

from bneditor.data.batches import Layout
from bneditor.data.cases import Cases
from bneditor.data.expectation import Posterior
from bneditor.data.fitting import fit
from bneditor.model.dataset import Column
from bneditor.model.network import Network

_MOST_COPIES = 200  # of one counted row


def spread_out(cases: Cases) -> Cases:
    """With each counted row that has gaps split up, so that its cases are not all filled alike."""
    if cases.counts is None:
        return cases
    gaps = np.logical_or.reduce([column.absent for column in cases.columns.values()])
    copies = np.minimum(cases.weights, np.where(gaps, _MOST_COPIES, 1)).astype(int)
    rows = np.arange(len(copies)).repeat(copies)
    return Cases(cases.taking(rows).columns, cases.weights[rows] / copies[rows])


def filled(network: Network, cases: Cases, rng: np.random.Generator) -> list[Column]:
    """The columns, with each gap drawn from its posterior under roughly learned tables."""
    network = fit(network, cases, pseudocount=0.1, rounds=4).network
    gappy = [node for node, column in cases.columns.items() if not column.complete]
    values = {node: cases.columns[node].values.copy() for node in gappy}
    for batch in Layout(network, list(cases.columns), cases).batches():
        drawn = Posterior(batch, network.nodes).draw(rng)
        for node in gappy:
            if node in drawn:
                values[node][batch.rows] = drawn[node]
            elif network[node].states:
                values[node][batch.rows] = 0  # its only state
    return [replace(c, values=values[n]) if n in values else c for n, c in cases.columns.items()]
