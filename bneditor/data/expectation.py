"""Inference for a batch of cases, in logarithms: likelihoods, expected counts and draws."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from bneditor.data.batches import Batch
from bneditor.data.completions import Cells
from bneditor.inference.factoring import tables_of
from bneditor.model.dag import NodeId
from bneditor.model.dataset import Values
from bneditor.model.network import Node
from bneditor.model.table import Array, Mask


class Expectation(NamedTuple):
    log_likelihood: float
    counts: Mapping[tuple[NodeId, int], Array]  # flat, for each table
    sums: Mapping[NodeId, Array]  # the moments of each continuous family


class Posterior:
    """The way up is done at once; the way down when expectations are asked for."""

    @np.errstate(divide="ignore", invalid="ignore")
    def __init__(self, batch: Batch, nodes: Mapping[NodeId, Node]) -> None:
        self._batch = batch
        self._logs = {key: np.log(tables_of(nodes[key[0]])[key[1]].ravel()) for key in batch.fixed}
        self._solved = [group.solve(nodes) for group in batch.groups]
        messages = [np.append(each.log_density, 0) for each in self._solved]
        self._shares: list[Array] = []  # of each step's variable, given the rest of its cell
        for step in batch.steps:
            size, count = batch.gaps.sizes[step.variable], step.lacking
            logs = np.zeros(len(step.rest) + (size - 1) * count)
            for key, places in step.tables:
                logs += self._logs[key].take(places)
            for sender, places in step.messages:
                logs += messages[sender].take(places)
            block = logs[: size * count].reshape(size, count)
            top = block.max(axis=0, initial=-1e300)
            shares = np.exp(block - top)
            totals = shares.sum(axis=0)
            self._shares.append(shares / np.maximum(totals, 1))
            messages.append(np.concatenate([np.log(totals) + top, logs[size * count :], [0]]))
        self._by_case = np.zeros(batch.gaps.rows)
        for cells, message in zip(batch.senders, messages, strict=True):
            self._by_case[cells.case[cells.settled]] += message[cells.settled]

    def possible(self) -> Mask:
        batch, found = self._batch, self._by_case > -math.inf
        for key, logs in self._logs.items():
            if np.isinf(logs).any():
                found[batch.outside[key]] &= logs[batch.plain_places(key)] > -math.inf
        return found

    def _down(self, weights: Array) -> Iterator[tuple[int, Array]]:
        """Each step from the last and then each group, by its place, with its cells' weights.

        A group's place is counted from the end, and so is negative.
        """
        batch, first = self._batch, len(self._solved)
        received: dict[int, Array] = {}
        for at, sender in reversed(list(enumerate(batch.senders))):
            down = received.pop(at) if at in received else np.zeros(len(sender))
            down[sender.settled] = weights[sender.case[sender.settled]]
            if at >= first:
                step = batch.steps[at - first]
                block = self._shares[at - first] * down[: step.lacking]
                down = np.concatenate([block.ravel(), down[step.lacking :]])
                for earlier, places in step.messages:
                    size = len(batch.senders[earlier]) + 1
                    received[earlier] = np.bincount(places, down, size)[:-1].astype(float)
            yield at - first, down

    def expectation(self, weights: Array | None = None) -> Expectation:
        """`weights` replaces the cases' own, except in a table where a case has no gap."""
        batch = self._batch
        weights = batch.weights if weights is None else weights
        total = float(weights[weights > 0] @ self._by_case[weights > 0])
        for key, fixed in batch.fixed.items():
            total += float(fixed[fixed > 0] @ self._logs[key][fixed > 0])
        counts = dict(batch.fixed)
        sums: dict[NodeId, Array] = {}
        for at, down in self._down(weights):
            if at < 0:
                sums |= self._solved[at].sums(down)
            for key, places in batch.steps[at].tables if at >= 0 else ():
                counts[key] = counts[key] + np.bincount(places, down, len(counts[key]))
        return Expectation(total, counts, sums)

    def marginal(self, node: Node) -> Values:
        """A row for each case: the posterior of a node that has no column, or else its mean."""
        batch = self._batch
        rows, size = batch.gaps.rows, len(node.states)
        for at, down in self._down(np.ones(rows)):
            if at < 0 and node.id in batch.groups[at].hidden:
                cases, means = batch.groups[at].completions.case, self._solved[at].mean(node.id)
                return np.bincount(cases, down * means)[:, None]
            if at >= 0 and (step := batch.steps[at]).variable == node.id:
                parts = down.reshape(size, -1)
                return np.stack([np.bincount(step.rest.case, part) for part in parts], axis=1)
        return np.ones((rows, 1))  # it has one state

    def draw(self, rng: np.random.Generator) -> dict[NodeId, Values]:
        """Each variable's values, with every gap filled from the case's posterior."""
        batch, gaps = self._batch, self._batch.gaps
        values: dict[NodeId, Values] = {v: each.astype(np.int32) for v, each in gaps.values.items()}
        for step, shares in zip(batch.steps[::-1], self._shares[::-1], strict=True):
            cases = gaps.absent[step.variable].nonzero()[0]
            places = step.rest.locate(
                Cells(cases, {v: values[v][cases] for v in step.rest.variables})
            )
            below = shares[:-1, places].cumsum(axis=0)
            values[step.variable][cases] = (rng.random(len(cases)) >= below).sum(axis=0)
        whole = Cells(np.arange(gaps.rows), dict(values))
        for group, solved in zip(batch.groups, self._solved, strict=True):
            values |= solved.draw(group.completions.locate(whole), rng)
        return values
