"""Sensitivity by trying each number in turn, for what the closed form does not cover."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bneditor.inference.engine import Engine
from bneditor.inference.inquiry import Inquiry
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence
from bneditor.model.gate import Gate
from bneditor.model.network import Network, Node

_MOST_TRIED = 300
_NUDGE = 1e-5


def most_tried(network: Network) -> int:
    """Each try is two queries of a changed network, so a large one gets fewer."""
    rows = sum(len(node.distribution.rows) for node in network if node.continuous)
    return max(12, min(_MOST_TRIED, 60_000 // (len(network) + rows // 10 + 1)))


def entries(owners: Sequence[Node]) -> Iterator[tuple[Node, int, int]]:
    """The numbers that can be halved and doubled. Of two states, the second mirrors the first."""
    for owner in owners:
        rows = owner.distribution.rows
        width = 1 if len(owner.states) == 2 else rows.shape[1]
        for row, column in itertools.product(range(len(rows)), range(width)):
            value = rows[row, column]
            if (
                not isinstance(owner.distribution, Gate)
                and value
                and (owner.continuous or value < 1)
            ):
                yield owner, row, column


class Variation:
    def __init__(self, inquiry: Inquiry, node: NodeId, state: int, evidence: Evidence) -> None:
        self._inquiry = inquiry
        self._engine = Engine(inquiry.network)
        self._asked = (node, state)
        self._evidence = evidence

    def scaled(self, owner: Node, row: int, column: int, factor: float) -> tuple[float, float]:
        """Scale a number, or a probability's odds. Gives its new value, and the answer then."""
        rows = owner.distribution.rows.copy()
        rows[row, column] *= factor
        if not owner.continuous:
            rows[row] /= rows[row].sum()
        unset = owner.distribution.unset_rows.copy()
        unset[row] = False
        changed = replace(owner, distribution=owner.distribution.with_rows(rows, unset))
        self._engine.update(self._inquiry.network.replacing([changed]))
        result = self._engine.infer(self._evidence, self._inquiry.checkpoint)
        return float(rows[row, column]), result.quantity(*self._asked)

    def derivative(self, owner: Node, row: int, column: int) -> float:
        low, high = (self.scaled(owner, row, column, 1 + side * _NUDGE) for side in (-1, 1))
        return (high[1] - low[1]) / (high[0] - low[0])
