"""A run of related queries, as explanations need them."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from bneditor.errors import ModelError, TooLargeError
from bneditor.inference.engine import Engine
from bneditor.inference.result import Result
from bneditor.model import limits
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence, Finding, Observation, is_known
from bneditor.model.table import Array
from bneditor.progress import Checkpoint, carry_on

MOST_QUERIES = 512  # for one joint table


class Inquiry:
    """An engine with a way to stop it, and a short memory of its answers."""

    def __init__(self, engine: Engine, checkpoint: Checkpoint = carry_on) -> None:
        self.engine = engine
        self.network = engine.network
        self.checkpoint = checkpoint
        self._answer = functools.lru_cache(64)(lambda found: engine.infer(dict(found), checkpoint))

    def given(self, evidence: Evidence) -> Result:
        return self._answer(tuple(evidence.items()))

    def likeliest_in_turn(self, nodes: Sequence[NodeId], evidence: Evidence) -> Evidence:
        """Observations of those nodes whose state is open, which can hold with the evidence."""
        found: dict[NodeId, Finding] = {}
        for node in nodes:
            if is_known(evidence, node):
                continue
            result = self.engine.estimate({**evidence, **found}, self.checkpoint)
            if self.network[node].continuous:
                found[node] = Observation(value=result.density(node).likely_value())
            else:
                found[node] = Observation(int(result.posterior(node).argmax()))
        return found

    def joint_queries(self, nodes: Sequence[NodeId]) -> int:
        for node in self.network.continuous(nodes):
            raise ModelError(
                f'"{self.network[node].name}" is continuous, so it is in no joint table.'
            )
        sizes = self.network.sizes(nodes)
        return math.prod(sizes) // max(sizes)

    def joint(self, nodes: Sequence[NodeId], evidence: Evidence) -> Array:
        """P(nodes | evidence), with an axis for each node, by observing them in turn."""
        if self.joint_queries(nodes) > MOST_QUERIES or len(nodes) > limits.PARENTS:
            raise TooLargeError(
                "These nodes have too many combinations of states to tabulate. Choose fewer."
            )
        # The last node comes with each query, so it should be the one with the most states.
        order = sorted(nodes, key=lambda node: len(self.network[node].states))
        return self._joint(order, evidence).transpose([order.index(node) for node in nodes])

    def _joint(self, nodes: Sequence[NodeId], evidence: Evidence) -> Array:
        first, *rest = nodes
        marginal = self.given(evidence).posterior(first)
        if not rest:
            return marginal
        joint = np.zeros(self.network.sizes(nodes))
        known = is_known(evidence, first)
        for state in np.flatnonzero(marginal).tolist():
            within = evidence if known else {**evidence, first: Observation(state)}
            joint[state] = marginal[state] * self._joint(rest, within)
        return joint
