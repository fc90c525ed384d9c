"""d-separation, by Bayes ball (Shachter 1998).

A ball starts at the source and reaches exactly the nodes that are d-connected to it. At an
unobserved node, a ball from a child goes on to parents and children, and one from a parent to
children only. At an observed node, a ball from a parent returns to all parents, and one from a
child stops. Each node sends the ball up and down at most once, so the time is linear.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from bneditor.graph.given import Given
from bneditor.model.dag import Arrow, NodeId


class Visit(NamedTuple):
    node: NodeId
    sender: NodeId | None  # None at a source, which counts as visited from a child
    from_child: bool
    up: bool  # whether the rules pass the ball to the parents
    down: bool


def roll(given: Given, sources: Iterable[NodeId]) -> Iterator[Visit]:
    """Every arrival of the ball, nearest first."""
    dag, observed, soft = given
    sent_up: set[NodeId] = set()
    sent_down: set[NodeId] = set()
    pending: deque[tuple[NodeId, NodeId | None, bool]] = deque((n, None, True) for n in sources)
    while pending:
        node, sender, from_child = pending.popleft()
        down = node not in observed
        up = down if from_child else not down or node in soft
        yield Visit(node, sender, from_child, up, down)
        if up and node not in sent_up:
            sent_up.add(node)
            pending += [(parent, node, True) for parent in dag.parents[node]]
        if down and node not in sent_down:
            sent_down.add(node)
            pending += [(child, node, False) for child in dag.children[node]]


def connected(given: Given, sources: Iterable[NodeId]) -> set[NodeId]:
    """The unobserved nodes with an open path from a source, the sources included."""
    return {visit.node for visit in roll(given, sources) if visit.down}


@dataclass(frozen=True, slots=True)
class Separation:
    """How the unobserved nodes stand to a focus. An observed focus is taken as unobserved."""

    connected: frozenset[NodeId]
    separated: frozenset[NodeId]
    open_arrows: frozenset[Arrow]  # those on an open path from the focus to a connected node


def separation(given: Given, focus: NodeId) -> Separation:
    given = given.asking_about([focus])
    dag, observed, _ = given
    reached = connected(given, [focus])
    # A path can go on through an observed node only as a collider of two unobserved parents.
    dead_ends = {node for node in observed if sum(p not in observed for p in dag.parents[node]) < 2}
    return Separation(
        connected=frozenset(reached - {focus}),
        separated=frozenset(dag.parents.keys() - reached - observed),
        open_arrows=frozenset(
            (node, child)
            for node in reached
            for child in dag.children[node]
            if child not in dead_ends
        ),
    )
