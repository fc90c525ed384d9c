"""Inferring that a network without a training record was learned from given data.

Files of format version 1 have each learned table's counts, and other formats only its numbers.
"""

from collections.abc import Mapping

import numpy as np

from bneditor.data import estimating
from bneditor.data.batches import Layout
from bneditor.data.cases import Cases
from bneditor.data.counting import tabulate
from bneditor.data.expectation import Posterior
from bneditor.data.fingerprints import create_record
from bneditor.model import limits
from bneditor.model.dag import NodeId
from bneditor.model.network import Network
from bneditor.model.table import Array, Table
from bneditor.model.training import TrainingRecord

_MIN_PARAMETERS = 8  # fewer probabilities can equal the frequencies of new data by chance
_COUNT_TOLERANCE = 0.05  # EM stops while its expected counts still move
_PARAMETER_TOLERANCE = 1e-5  # other formats round


def infer_record(network: Network, cases: Cases) -> TrainingRecord | None:
    """Return a record without a search if the network's numbers are those that `cases` give."""
    tables = {
        node.id: node.distribution
        for node in network
        if isinstance(node.distribution, Table) and not node.distribution.chosen
    }
    saved = {node: table.counts for node, table in tables.items() if table.counts is not None}
    complete = [n for n in network if all(map(cases.is_complete, (n.id, *n.parents)))]
    counts = {
        node.id: tabulate([cases.columns[n] for n in (*node.parents, node.id)], cases.counts)
        for node in complete
        if node.id in tables
    }
    if saved:
        if not _has_saved_counts(network, cases, saved, counts):
            return None
        counts = saved
    pseudocount = _estimate_pseudocount(tables, counts)
    typed_rows, parameter_count = {}, 0
    for node, values in counts.items():
        expected = estimating.from_counts(np.nan_to_num(values), pseudocount)
        is_close = np.isclose(tables[node].rows, expected.rows, 0, _PARAMETER_TOLERANCE).all(axis=1)
        typed_rows[node] = ~is_close | expected.unset_rows
        if not saved and not (is_close | expected.unset_rows).all():
            return None
        parameter_count += int((~typed_rows[node]).sum()) * (values.shape[-1] - 1)
    if not saved:
        for member in (member for member in complete if member.continuous):
            fitted = estimating.regressed(network, member, cases)
            is_set = ~fitted.unset_rows
            if not np.allclose(member.distribution.rows[is_set], fitted.rows[is_set], atol=0):
                return None
            parameter_count += _MIN_PARAMETERS * int(is_set.sum())  # real numbers never tie
        if parameter_count < _MIN_PARAMETERS:
            return None
    return create_record(network, cases, typed_rows, pseudocount, 0, None)


def _has_saved_counts(
    network: Network, cases: Cases, saved: Mapping[NodeId, Array], counts: Mapping[NodeId, Array]
) -> bool:
    """Whether `cases` give the `saved` counts: as `counts` where complete, and else as expected."""

    def is_match(node: NodeId, values: Array) -> bool:
        difference = np.abs(saved[node] - values.reshape(saved[node].shape))
        return not (difference > _COUNT_TOLERANCE).any()  # an edited row's counts are NaN

    if compared := saved.keys() & counts.keys():
        return all(is_match(node, counts[node]) for node in compared)
    informed = network.in_order(network.dag.ancestry(cases.columns))
    expected = {node: np.zeros(saved[node].size) for node in informed if node in saved}
    for batch in Layout(network, informed, cases).batches():
        batch_counts = Posterior(batch, network.nodes).expectation().counts
        for node, values in expected.items():
            values += batch_counts[node, 0]
    return bool(expected) and all(is_match(node, values) for node, values in expected.items())


def _estimate_pseudocount(tables: Mapping[NodeId, Table], counts: Mapping[NodeId, Array]) -> float:
    """Solve p = (count + a) / (total + states * a) in each cell, and return the median a."""
    solutions = [np.empty(0)]
    for node, values in counts.items():
        totals, probabilities = values.sum(axis=-1, keepdims=True), tables[node].probabilities
        slopes = values.shape[-1] * probabilities - 1
        is_usable = (totals > 0) & (np.abs(slopes) > 1e-3)
        solutions.append((values - probabilities * totals)[is_usable] / slopes[is_usable])
    if not len(estimates := np.concatenate(solutions)):
        return 0
    return float(np.clip(np.median(estimates), 0, limits.COUNT).round(4)) + 0.0
