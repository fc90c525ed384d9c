"""Holding a graph against the data: a test of each independence that it implies."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bneditor import progress
from bneditor.data.independence import LEVEL, Outcome, Tester, can_test, check_level
from bneditor.data.matching import fitted, is_sketch, paired
from bneditor.graph.given import Given
from bneditor.graph.separators import minimal_separator
from bneditor.graph.structure import reading_order
from bneditor.model.dag import Dag, NodeId
from bneditor.model.dataset import Dataset
from bneditor.model.network import Network


class Claim(NamedTuple):
    first: str
    second: str
    given: Sequence[str]
    outcome: Outcome
    corrected: float  # the p-value, allowing for small counts and for how many tests there are


class Audit(NamedTuple):
    claims: list[Claim]  # the most doubtful first
    untested: int  # pairs that no columns separate, or that the data cannot test
    level: float

    @property
    def rejected(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.corrected < self.level]


def audit(network: Network, data: Dataset, level: float = LEVEL) -> Audit:
    """One test for each pair of nodes that no arrow joins, given the later one's parents."""
    check_level(level)
    columns = {
        node: column if is_sketch(network[node]) else fitted(column, network[node])
        for node, column in paired(network, data).items()
    }
    tester, found, untested = Tester(data.counts), [], 0
    for first, second, given in _statements(network.dag, set(columns)):
        outcome = None
        if given is not None:
            x, y, *others = (columns[node] for node in (first, second, *given))
            outcome = tester.test(x, y, others) if can_test(x, y, others) else None
        if outcome and outcome.dof:
            found.append(
                (network[first].name, network[second].name, network.names(given or ()), outcome)
            )
        else:
            untested += 1
    found.sort(key=lambda each: (each[3].cautious, -each[3].statistic))
    corrected = holm([outcome.cautious for *_, outcome in found])
    return Audit(
        [Claim(*each, p) for each, p in zip(found, corrected, strict=True)], untested, level
    )


def holm(ascending: Sequence[float]) -> list[float]:
    """Holm (1979): under these, the chance of any false rejection stays within the level."""
    scaled = np.array(ascending) * np.arange(len(ascending), 0, -1)
    return list(np.minimum(np.maximum.accumulate(scaled), 1).tolist())


def _statements(
    dag: Dag, seen: set[NodeId]
) -> Iterator[tuple[NodeId, NodeId, Sequence[NodeId] | None]]:
    order, unseen = [node for node in reading_order(dag) if node in seen], dag.parents.keys() - seen
    for at, node in enumerate(order):
        parents = dag.parents[node]
        for other in order[:at]:
            progress.advance((at / len(order)) ** 2)
            if other in parents:
                continue
            if seen.issuperset(parents):
                yield node, other, parents
            else:
                found = minimal_separator(Given(dag, frozenset()), [node], [other], unseen)
                yield node, other, None if found is None else sorted(found)
