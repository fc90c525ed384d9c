"""Statements that follow from the arrows: implied independencies and the moral graph."""

import heapq
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from bneditor.model.dag import Arrow, Dag, NodeId


class Independence(NamedTuple):
    node: NodeId
    others: tuple[NodeId, ...]
    given: tuple[NodeId, ...]


def reading_order(dag: Dag) -> list[NodeId]:
    """Parents first, and otherwise the order in which the nodes were made."""
    nodes = list(dag.parents)
    rank = {node: index for index, node in enumerate(nodes)}
    waiting = {node: len(parents) for node, parents in dag.parents.items()}
    ready, order = [rank[node] for node in nodes if not waiting[node]], []
    while ready:
        order.append(node := nodes[heapq.heappop(ready)])
        for child in dag.children[node]:
            waiting[child] -= 1
            if not waiting[child]:
                heapq.heappush(ready, rank[child])
    return order


def implied_independencies(dag: Dag) -> Iterator[Independence]:
    """Given its parents, each node is independent of the other nodes before it.

    Every d-separation follows from these statements, and none of them follows from the rest.
    """
    order = reading_order(dag)
    for index, node in enumerate(order):
        if index > len(parents := dag.parents[node]):
            yield Independence(node, tuple(n for n in order[:index] if n not in parents), parents)


def v_structures(dag: Dag) -> Iterator[tuple[NodeId, NodeId, NodeId]]:
    """Each parent, child and parent where the parents are not joined."""
    for child, parents in dag.parents.items():
        for first, second in itertools.combinations(parents, 2):
            if not dag.are_neighbours(first, second):
                yield first, child, second


def marriages(dag: Dag) -> list[Arrow]:
    """The links that the moral graph adds."""
    return list(dict.fromkeys((min(a, b), max(a, b)) for a, _, b in v_structures(dag)))
