"""Graphs in which some links have no direction yet (Meek 1995)."""

import itertools
from collections.abc import Callable, Iterable

from bneditor.model.dag import Arrow, NodeId


class Pattern:
    def __init__(self, nodes: Iterable[NodeId], links: Iterable[Arrow]) -> None:
        self.around: dict[NodeId, set[NodeId]] = {node: set() for node in nodes}
        for a, b in links:
            self.around[a].add(b)
            self.around[b].add(a)
        self.parents: dict[NodeId, set[NodeId]] = {node: set() for node in self.around}
        self._open = {node: set(others) for node, others in self.around.items()}

    @property
    def undirected(self) -> list[Arrow]:
        return [(a, b) for a, others in self._open.items() for b in sorted(others) if a < b]

    def can_point(self, tail: NodeId, head: NodeId) -> bool:
        """Whether the link points so already, or is open and would close no cycle."""
        if head not in self._open[tail]:
            return tail in self.parents[head]
        above, pending = {tail}, [tail]
        while pending:
            pending += (fresh := self.parents[pending.pop()] - above)
            above |= fresh
        return head not in above

    def point(self, tail: NodeId, head: NodeId) -> None:
        """A link that points already stays, and so does one that would close a cycle."""
        if self.can_point(tail, head):
            self._open[tail].discard(head)
            self._open[head].discard(tail)
            self.parents[head].add(tail)

    def propagate(self) -> None:
        """Point each link whose other direction would make a cycle or a new v-structure."""
        changed = True
        while changed:
            changed = False
            for link in self.undirected:
                for a, b in (link, link[::-1]):
                    if b in self._open[a] and self._is_forced(a, b) and self.can_point(a, b):
                        self.point(a, b)
                        changed = True

    def _is_forced(self, a: NodeId, b: NodeId) -> bool:
        """Meek's four rules, in his order."""
        strangers = self.around[a] - self.around[b] - {b}
        beside = self._open[a] & self.parents[b]
        return bool(
            self.parents[a] & strangers
            or any(a in self.parents[middle] for middle in self.parents[b])
            or any(d not in self.around[c] for c, d in itertools.combinations(beside, 2))
            or any(self.parents[c] & strangers for c in self.parents[b] & self.around[a])
        )

    def complete(
        self, may_point: Callable[[NodeId, NodeId], bool], preferred: Iterable[Arrow] = ()
    ) -> None:
        """Point the rest, with no new v-structure where that can be done."""
        for tail, head in preferred:
            if head in self._open[tail] and may_point(tail, head):
                self.point(tail, head)
                self.propagate()
        while links := self.undirected:
            a, b = links[0]
            ways = [arrow for arrow in ((a, b), (b, a)) if self.can_point(*arrow)]
            if allowed := [arrow for arrow in ways if may_point(*arrow)]:
                self.point(*allowed[0])
                self.propagate()
            else:
                self.drop(a, b)

    def drop(self, a: NodeId, b: NodeId) -> None:
        for near, far in ((a, b), (b, a)):
            self._open[near].discard(far)
            self.around[near].discard(far)
