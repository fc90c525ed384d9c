"""Which new arrows would close a cycle."""

from collections import deque

from bneditor.model.dag import Arrow, Dag, NodeId


class CycleGuard:
    """For an arrow with one end fixed at `anchor`: the nodes that its other end must avoid."""

    def __init__(
        self, dag: Dag, anchor: NodeId, *, anchor_is_tail: bool, without: Arrow | None = None
    ) -> None:
        self._anchor_is_tail = anchor_is_tail
        self._toward_anchor: dict[NodeId, NodeId | None] = {anchor: None}
        neighbours = dag.parents if anchor_is_tail else dag.children
        pending = deque([anchor])
        while pending:
            node = pending.popleft()
            for other in neighbours[node]:
                arrow = (other, node) if anchor_is_tail else (node, other)
                if other not in self._toward_anchor and arrow != without:
                    self._toward_anchor[other] = node
                    pending.append(other)
        self.forbidden = frozenset(self._toward_anchor) - {anchor}

    def cycle(self, other: NodeId) -> list[NodeId]:
        """A shortest cycle through the new arrow, from its tail round to its tail again."""
        path = [other]
        while (step := self._toward_anchor[path[-1]]) is not None:
            path.append(step)
        if not self._anchor_is_tail:
            path.reverse()
        return [path[-1], *path]
