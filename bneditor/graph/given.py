"""What evidence means for the graph."""

import functools
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from bneditor.model.chain import Chain
from bneditor.model.dag import Dag, NodeId
from bneditor.model.evidence import Evidence, interventions
from bneditor.model.gaussian import combinations, weight_column
from bneditor.model.network import Network, Node
from bneditor.model.table import Table


class Given(NamedTuple):
    dag: Dag  # without the arrows that interventions cut
    observed: frozenset[NodeId] = frozenset()  # known exactly, by seeing or by doing
    soft: frozenset[NodeId] = frozenset()  # as if each had an observed child of its own

    @classmethod
    def of(cls, dag: Dag, evidence: Evidence) -> Given:
        observed = frozenset(n for n, finding in evidence.items() if finding.state is not None)
        return cls(
            cut(dag, frozenset(interventions(evidence))), observed, frozenset(evidence) - observed
        )

    def asking_about(self, nodes: Collection[NodeId]) -> Given:
        """The same with these nodes taken as unknown. Arrows that were cut stay cut."""
        return Given(self.dag, self.observed.difference(nodes), self.soft.difference(nodes))


@functools.lru_cache(maxsize=4)
def cut(dag: Dag, nodes: frozenset[NodeId]) -> Dag:
    if not nodes:
        return dag
    return Dag({node: () if node in nodes else parents for node, parents in dag.parents.items()})


def working_arrows(network: Network) -> Dag:
    """The graph without the arrows that their child's table ignores, as it does a new one."""

    def matters(node: Node, axis: int) -> bool:
        found = node.distribution
        if isinstance(found, Chain):
            values, axis = found.links[axis], 1
        elif isinstance(found, Table):
            values = found.probabilities
        elif found.sizes[axis]:
            before = combinations(found.sizes[:axis])
            values, axis = found.rows.reshape(before, found.sizes[axis], -1), 1
        else:
            return bool(found.rows[:, weight_column(found.sizes, axis)].any())
        return not np.allclose(values, values.take([0], axis), rtol=1e-12, atol=0)

    return Dag(
        {n.id: tuple(p for axis, p in enumerate(n.parents) if matters(n, axis)) for n in network}
    )
