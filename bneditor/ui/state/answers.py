"""A result in the form that is drawn, and which of its nodes have moved since another."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from bneditor.errors import TooLargeError
from bneditor.inference.inquiry import Inquiry
from bneditor.inference.result import WIDTH, Result
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence
from bneditor.model.network import Node

type Values = tuple[float, ...]

_UNMOVED = 1e-12
# Of an estimate: a quick first answer, and where refining it ends.
FIRST_SAMPLES, ENOUGH_SAMPLES = 1000, 500_000


class Answer(NamedTuple):
    result: Result
    values: Mapping[NodeId, Values]
    margins: Mapping[NodeId, Values]  # if it is an estimate

    def of(self, node: Node) -> Values | None:
        """The node's values, unless its states have changed since."""
        values = self.values.get(node.id)
        return (
            values if values and self.result.network.nodes[node.id].states == node.states else None
        )


def ask(inquiry: Inquiry, evidence: Evidence, samples: int = FIRST_SAMPLES) -> Answer:
    try:
        return answer_of(inquiry.engine.estimate(evidence, inquiry.checkpoint, samples))
    except TooLargeError:  # a case may yet fit
        if samples >= ENOUGH_SAMPLES:
            raise
    return ask(inquiry, evidence, min(4 * samples, ENOUGH_SAMPLES))


def answer_of(result: Result) -> Answer:
    values = result.as_tuples() if result.possible else {}
    errors = ((node, WIDTH * result.error_of(node)) for node in values if not result.exact)
    return Answer(result, values, {n: tuple(each.tolist()) for n, each in errors if each.any()})


def moved_nodes(now: Answer, before: Answer) -> set[NodeId]:
    """An estimate has moved only if it has left its margins."""
    earlier = before.result.densities

    def noise(node: NodeId) -> float:
        return sum(2 * max(each.margins.get(node, (0,))) for each in (now, before))

    return {
        node
        for node, density in now.result.densities.items()
        if node in earlier and now.result.exact and not density.is_close(earlier[node])
    } | {
        node
        for node, values in now.values.items()
        if len(old := before.values.get(node, ())) == len(values)
        and math.dist(values, old) > (noise(node) if now.margins else _UNMOVED)
    }
