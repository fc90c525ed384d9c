"""The arrows of a network."""

from collections.abc import Iterable, Iterator, Mapping
from graphlib import TopologicalSorter

type NodeId = int
type Arrow = tuple[NodeId, NodeId]


class Dag:
    """Parents, children and a parents-first order. A cycle raises `graphlib.CycleError`."""

    __slots__ = ("children", "order", "parents")

    def __init__(self, parents: Mapping[NodeId, tuple[NodeId, ...]]) -> None:
        self.parents = parents
        self.order = tuple(TopologicalSorter(parents).static_order())
        children: dict[NodeId, list[NodeId]] = {node: [] for node in parents}
        for parent, child in self.arrows():
            children[parent].append(child)
        self.children: Mapping[NodeId, tuple[NodeId, ...]] = {
            node: tuple(found) for node, found in children.items()
        }

    def arrows(self) -> Iterator[Arrow]:
        return ((parent, child) for child, parents in self.parents.items() for parent in parents)

    def has_arrow(self, arrow: Arrow) -> bool:
        return arrow[0] in self.parents.get(arrow[1], ())

    def are_neighbours(self, first: NodeId, second: NodeId) -> bool:
        return self.has_arrow((first, second)) or self.has_arrow((second, first))

    def flipped(self, arrows: Iterable[Arrow]) -> Dag:
        parents = dict(self.parents)
        for tail, head in arrows:
            parents[head] = tuple(parent for parent in parents[head] if parent != tail)
            parents[tail] = (*parents[tail], head)
        return Dag(parents)

    def arrows_at(self, node: NodeId) -> list[Arrow]:
        incoming = [(parent, node) for parent in self.parents[node]]
        return incoming + [(node, child) for child in self.children[node]]

    def ancestry(self, nodes: Iterable[NodeId]) -> set[NodeId]:
        """The nodes and all their ancestors."""
        return find_reachable(nodes, self.parents)

    def descent(self, nodes: Iterable[NodeId]) -> set[NodeId]:
        """The nodes and all their descendants."""
        return find_reachable(nodes, self.children)

    def joined(self, nodes: Iterable[NodeId]) -> set[NodeId]:
        """The nodes and all that any path leads to, whichever way its arrows point."""
        return find_reachable(nodes, self.parents, self.children)

    def parts(self) -> list[list[NodeId]]:
        """The sets of nodes that no path joins to each other."""
        part_of: dict[NodeId, NodeId] = {}
        parts: dict[NodeId, list[NodeId]] = {}
        for node in self.parents:
            if node not in part_of:
                part_of |= dict.fromkeys(self.joined([node]), node)
            parts.setdefault(part_of[node], []).append(node)
        return list(parts.values())


def find_reachable(
    nodes: Iterable[NodeId], *ways: Mapping[NodeId, Iterable[NodeId]]
) -> set[NodeId]:
    """Return `nodes` and all that the adjacency mappings `ways` lead to from them."""
    found = set(nodes)
    pending = list(found)
    while pending:
        node = pending.pop()
        for onward in ways:
            for other in onward[node]:
                if other not in found:
                    found.add(other)
                    pending.append(other)
    return found
