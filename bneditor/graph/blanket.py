"""Markov blankets."""

from enum import StrEnum

from bneditor.model.dag import Dag, NodeId


class Role(StrEnum):
    PARENT = "parent"
    CHILD = "child"
    COPARENT = "co-parent"


def blanket(dag: Dag, node: NodeId) -> dict[NodeId, Role]:
    """Each member with its role. A co-parent that is also a parent or a child counts as that."""
    roles = dict.fromkeys(dag.parents[node], Role.PARENT)
    roles |= dict.fromkeys(dag.children[node], Role.CHILD)
    for child in dag.children[node]:
        for other in dag.parents[child]:
            if other != node:
                roles.setdefault(other, Role.COPARENT)
    return roles
