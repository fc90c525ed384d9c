"""Minimal separating sets and back-door adjustment sets.

Two sets are d-separated exactly when they are separated in the moral graph of their ancestors and
those of the evidence (Lauritzen and others 1990), so two searches there give a minimal separator.
networkx has this too, but takes quadratic time.
"""

from collections import deque
from collections.abc import Collection, Iterable

from bneditor.graph.given import Given
from bneditor.model.dag import Dag, NodeId
from bneditor.progress import Checkpoint


def minimal_separator(
    given: Given,
    first: Collection[NodeId],
    second: Collection[NodeId],
    barred: Iterable[NodeId] = (),
) -> set[NodeId] | None:
    """Further nodes to observe, none of them `barred` and none to spare; None if no set will do."""
    ends = {*first, *second}
    dag, observed, soft = given.asking_about(ends)
    ancestry = dag.ancestry(ends | observed | soft)

    def reached(sources: Collection[NodeId], walls: set[NodeId]) -> set[NodeId]:
        found, pending = set(sources), list(sources)
        families_seen: set[NodeId] = set()
        while pending:
            node = pending.pop()
            # In the moral graph, a node is joined to everyone in each family that it is part of.
            for child in ancestry.intersection((node, *dag.children[node])) - families_seen:
                families_seen.add(child)
                fresh = {child, *dag.parents[child]} - found
                found |= fresh
                pending += fresh - walls
        return found

    allowed = ancestry - ends - set(barred) - observed
    near_first = reached(first, allowed | observed)
    if not near_first.isdisjoint(second):
        return None
    allowed &= near_first
    return allowed & reached(second, allowed | observed)


def adjustment_sets(
    dag: Dag,
    causes: Collection[NodeId],
    effects: Collection[NodeId],
    latent: Iterable[NodeId],
    checkpoint: Checkpoint,
    most: int = 8,
) -> tuple[list[set[NodeId]], bool]:
    """Minimal sets that meet the back-door criterion, smallest first, and whether that is all."""
    back_doors = Given(
        Dag({n: tuple(p for p in ps if p not in causes) for n, ps in dag.parents.items()})
    )
    always_barred = dag.descent(causes).union(latent)
    found: list[set[NodeId]] = []
    # Any other minimal set lacks some member of a found one, so barring each in turn finds all.
    pending: deque[frozenset[NodeId]] = deque([frozenset()])
    tried = set(pending)
    for _ in range(12 * most):
        if not pending or len(found) == most:
            break
        checkpoint()
        barred = pending.popleft()
        separator = minimal_separator(back_doors, causes, effects, always_barred | barred)
        if separator is not None:
            if separator not in found:
                found.append(separator)
            fresh = [barred | {node} for node in sorted(separator) if barred | {node} not in tried]
            tried.update(fresh)
            pending += fresh
    return sorted(found, key=len), not pending
