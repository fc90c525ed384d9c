"""Graphs that imply the same independencies (Chickering 1995).

They have the same skeleton and v-structures, and any two are joined by reversals of covered
arrows: those whose ends have the same other parents.
"""

from collections import deque
from collections.abc import Collection, Mapping
from typing import NamedTuple

from bneditor.graph.structure import v_structures
from bneditor.model.dag import Arrow, Dag, NodeId
from bneditor.progress import Checkpoint


def reversible_arrows(dag: Dag) -> set[Arrow]:
    """The arrows that point the other way in some equivalent graph. The rest are compelled."""
    # A node's arrows are all compelled, unless its other parents are parents of its latest one
    # and include those that are compelled there. Then only the arrows from those are.
    rank = {node: index for index, node in enumerate(dag.order)}
    compelled: dict[NodeId, set[NodeId]] = {}
    for node in dag.order:
        parents = set(dag.parents[node])
        compelled[node] = parents
        if parents:
            latest = max(parents, key=rank.__getitem__)
            if compelled[latest] <= parents <= {latest, *dag.parents[latest]}:
                compelled[node] = compelled[latest]
    return {(parent, child) for parent, child in dag.arrows() if parent not in compelled[child]}


def colliders(dag: Dag) -> set[tuple[NodeId, NodeId, NodeId]]:
    """The v-structures, in a form that can be compared with another graph's."""
    return {(min(a, b), child, max(a, b)) for a, child, b in v_structures(dag)}


def is_covered(parents: Mapping[NodeId, Collection[NodeId]], arrow: Arrow) -> bool:
    return set(parents[arrow[1]]) == {arrow[0], *parents[arrow[0]]}


class Member(NamedTuple):
    arrows: tuple[Arrow, ...]  # the reversible ones as they point here, in a fixed order
    reversals: tuple[Arrow, ...]  # the covered arrows to reverse, in turn, to get here


def equivalent_graphs(dag: Dag, most: int, checkpoint: Checkpoint) -> tuple[list[Member], bool]:
    """Members of the class, the graph itself first, and whether they are all of it."""
    start = Member(tuple(sorted(reversible_arrows(dag), key=sorted)), ())
    members, pending = {start.arrows: start}, deque([start])
    while pending:
        checkpoint()
        member = pending.popleft()
        parents: dict[NodeId, Collection[NodeId]] = dict(dag.parents)
        for tail, head in member.reversals:
            parents[head], parents[tail] = {*parents[head]} - {tail}, {*parents[tail], head}
        for index, arrow in enumerate(member.arrows):
            if is_covered(parents, arrow):
                arrows = (*member.arrows[:index], (arrow[1], arrow[0]), *member.arrows[index + 1 :])
                if arrows not in members:
                    if len(members) == most:
                        return list(members.values()), False
                    members[arrows] = Member(arrows, (*member.reversals, arrow))
                    pending.append(members[arrows])
    return list(members.values()), True
