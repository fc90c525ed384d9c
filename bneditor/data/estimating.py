"""One node's best numbers, from counts or sums that are observed or expected."""

from collections.abc import Sequence

import numpy as np

from bneditor.data.cases import Cases
from bneditor.data.counting import moments, positions, present, tabulate
from bneditor.data.equations import continuous_family
from bneditor.data.regression import Scale, residual, sweep
from bneditor.model.gaussian import Gaussian
from bneditor.model.network import Network, Node
from bneditor.model.noisy import NoisyMax
from bneditor.model.table import Array, Table

NO_CASES = 1e-9  # an expected count below this is rounding


def from_counts(counts: Array, pseudocount: float) -> Table:
    """A row without data is uniform and not set."""
    return Table.from_weights(counts + pseudocount, counts.sum(axis=-1) < NO_CASES)


def counted_table(node: Node, cases: Cases, pseudocount: float) -> Table:
    counts = tabulate([cases.columns[each] for each in (*node.parents, node.id)], cases.counts)
    return from_counts(counts, pseudocount).with_counts(counts)


def from_sums(
    old: Gaussian, sums: Array, scales: Sequence[Scale], least_sd: float | None
) -> Gaussian:
    """Least squares. Given `least_sd`, the deviation is the likeliest, and not the unbiased one."""
    last, cases = sums.shape[1] - 1, sums[:, 0, 0]
    swept, used = sweep(sums, range(last))
    spare = cases if least_sd else cases - used.sum(axis=1)
    unset = spare < NO_CASES
    variances = residual(swept, sums, last) / np.where(unset, 1, spare)
    (centres, units), own = np.array(scales[:-1]).reshape(-1, 2).T, scales[-1]
    weights = swept[:, 1:last, last] * own.unit / units
    intercepts = own.centre + own.unit * swept[:, 0, last] - weights @ centres
    sds = own.unit * np.maximum(np.sqrt(variances), least_sd or 0)
    rows = np.column_stack([intercepts, weights, sds])
    if least_sd:  # EM must be able to come back to an equation that has no cases for now
        return old.with_rows(np.where(unset[:, None], old.rows, rows), np.zeros_like(unset))
    return old.with_rows(rows, unset)


def regressed(network: Network, node: Node, cases: Cases) -> Gaussian:
    """On the cases that have the whole family. An equation with too few is left not set."""
    assert isinstance(node.distribution, Gaussian)
    numbers = [cases.columns[each] for each in continuous_family(network, node.id)]
    switches = [cases.columns[parent] for parent in node.parents if network[parent].states]
    kept = present([*numbers, *switches])
    groups, count = positions(switches, len(cases.weights))[kept], len(node.distribution.rows)
    weights, vectors = cases.weights[kept], [column.values[kept] for column in numbers]
    # Each group is taken about its own means, which may lie far apart.
    totals = np.maximum(np.bincount(groups, weights, count), NO_CASES)
    means = np.array([np.bincount(groups, weights * each, count) / totals for each in vectors])
    centred = [each - mean[groups] for each, mean in zip(vectors, means, strict=True)]
    sums = moments(centred, groups, count, weights)
    found = from_sums(node.distribution, sums, [Scale()] * len(numbers), None)
    rows = found.rows.copy()
    rows[:, 0] += means[-1] - np.vecdot(rows[:, 1:-1], means[:-1].T)
    return found.with_rows(rows, found.unset_rows)


def noisy_counts(noisy: NoisyMax, link_counts: Sequence[Array]) -> Array:
    """For each row, how often its cause is expected to have brought about each state."""
    rank, states = np.argsort(noisy.ranking), np.arange(len(noisy.ranking))
    stronger = np.where(rank[:, None] < rank, states[:, None], states)  # of the result and effect
    found = np.zeros_like(noisy.rows)
    row_of = {place: row for row, place in enumerate(noisy.places)}
    for axis, (link, counts) in enumerate(zip(noisy.links, link_counts, strict=True)):
        gains = counts.reshape(link.shape) / np.where(link > 0, link, 1)
        if axis == 0:
            gains = noisy.rows[-1][:, None, None] * gains  # the leak is the first result
        for state in range(link.shape[1]):
            row = row_of.get((axis, state))
            effect = states == noisy.ranking[-1] if row is None else noisy.rows[row]
            shares = np.take_along_axis(gains[:, state], stronger, 1) * effect
            if row is not None:
                found[row] = shares.sum(axis=0)
            if axis == 0:
                found[-1] += shares.sum(axis=1)
    return found


def noisy_from_counts(noisy: NoisyMax, counts: Array, pseudocount: float) -> NoisyMax:
    table = from_counts(counts, pseudocount)
    return noisy.with_rows(table.probabilities, table.unset)
