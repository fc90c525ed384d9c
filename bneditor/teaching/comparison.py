"""Holding one model against another. Nodes and states are matched by name, never by position."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bneditor.errors import ModelError, TooLargeError, listing
from bneditor.graph.equivalence import colliders
from bneditor.inference.engine import Engine
from bneditor.inference.inquiry import Inquiry
from bneditor.model import limits
from bneditor.model.dag import Arrow, Dag, NodeId
from bneditor.model.gate import Gate
from bneditor.model.gaussian import Gaussian
from bneditor.model.names import NamePair, match_states, matches
from bneditor.model.network import Distribution, Network, Node
from bneditor.model.noisy import NoisyMax
from bneditor.model.table import Table, row_condition
from bneditor.progress import Checkpoint, carry_on
from bneditor.teaching.parameters import columns, headings, meaning

TOLERANCE = 1e-9


class TableDifference(NamedTuple):
    """How many rows differ, and the cell that differs most."""

    node: str
    rows: int
    given: dict[str, str]
    state: str
    first: float
    second: float
    meaning: str


@dataclass(frozen=True, slots=True)
class Comparison:
    """Where a node is in both models, it has the first one's spelling."""

    nodes_only_in_first: list[str]
    nodes_only_in_second: list[str]
    respelt: list[NamePair]  # taken as one node, in spite of letter case or spaces
    respelt_states: list[tuple[str, str, str]]  # a node, and the two spellings
    arrows_only_in_first: list[NamePair]
    arrows_only_in_second: list[NamePair]
    reversed_arrows: list[NamePair]  # as they point in the first
    different_states: dict[str, tuple[list[str], list[str]]]
    different_tables: list[TableDifference]
    # In equivalent graphs: the second's tables that differ from what the first implies for them.
    turned_tables: list[TableDifference]
    tables_not_compared: list[str]  # their parents or states differ, or their large forms
    equivalent: bool  # whether the graphs imply the same independencies
    reason: str
    same_joint: bool  # true only where that has been shown
    identical: bool


def _by_identifier(first: Network, second: Network, matched: Mapping[str, str]) -> dict[str, str]:
    """Of the rest, those that another program's file knew by the same identifier."""
    ours, theirs = (
        {node.identifier or node.name: node.name for node in network if node.name not in taken}
        for network, taken in ((first, set(matched)), (second, set(matched.values())))
    )
    return {ours[a]: theirs[b] for a, b in matches(ours, theirs).items()}


class _Pairing:
    """The second network, seen in the first one's ids and state order."""

    def __init__(self, first: Network, second: Network) -> None:
        self.first, self.second = first, second
        self.names = matches(first.names(first.nodes), second.names(second.nodes))
        self.names |= _by_identifier(first, second, self.names)
        self.twins = {first.named(a).id: second.named(b) for a, b in self.names.items()}
        ids = {twin.id: node for node, twin in self.twins.items()}
        self.extra = {first.next_id + n.id: n for n in second if n.id not in ids}
        ids |= {node.id: new for new, node in self.extra.items()}
        self.dag = Dag({ids[n.id]: tuple(ids[p] for p in n.parents) for n in second})
        self.state_orders: dict[NodeId, list[int]] = {}
        self.respelt_states: list[tuple[str, str, str]] = []
        for node, twin in self.twins.items():
            states = match_states(first[node].states, twin.states)
            self.respelt_states += [(first[node].name, a, b) for a, b in states.items() if a != b]
            if len(states) == len(twin.states) == len(first[node].states):
                index = {state: position for position, state in enumerate(twin.states)}
                self.state_orders[node] = [index[state] for state in states.values()]

    def name(self, node: NodeId) -> str:
        return (self.extra.get(node) or self.first[node]).name

    def pairs(self, arrows: Iterable[Arrow]) -> list[NamePair]:
        return [(self.name(tail), self.name(head)) for tail, head in arrows]

    def aligned(self, node: NodeId, parents: Sequence[NodeId]) -> Node:
        """The second model's node, with the first one's ids and state order, and these parents."""
        twin, own = self.twins[node], self.dag.parents[node]
        found = twin.distribution.with_parent_order([own.index(parent) for parent in parents])
        for axis, parent in enumerate(parents):
            if states := self.first[parent].states:
                found = found.with_parent_states(axis, self.state_orders[parent], states)
        if not isinstance(found, Gaussian):
            found = found.with_own_states(self.state_orders[node])
        return replace(self.first[node], parents=tuple(parents), distribution=found)

    def is_comparable(self, node: Node) -> bool:
        family = {*node.parents, node.id}
        if (
            family != {*self.dag.parents[node.id], node.id}
            or not family <= self.state_orders.keys()
        ):
            return False
        return _is_small(node) or _same_form(
            node.distribution, self.aligned(node.id, node.parents).distribution
        )


def _is_small(node: Node) -> bool:
    return math.prod(node.distribution.shape) <= limits.TABLE_CELLS // 16


def _same_form(ours: Distribution, theirs: Distribution) -> bool:
    """Whether the two are alike but for their rows of numbers."""
    if isinstance(ours, NoisyMax) and isinstance(theirs, NoisyMax):
        return (ours.places, ours.ranking) == (theirs.places, theirs.ranking)
    if isinstance(ours, Gate) and isinstance(theirs, Gate):
        return ours == theirs
    return type(ours) is type(theirs)


def compare_networks(
    first: Network, second: Network, tolerance: float = TOLERANCE, stop: Checkpoint = carry_on
) -> Comparison:
    if not 0 <= tolerance <= 1:
        raise ModelError(f"The tolerance must be between 0 and 1, not {tolerance}.")
    pairing = _Pairing(first, second)
    ours, theirs = first.dag, pairing.dag
    shared = [node for node in first if node.id in pairing.twins]
    comparable = {node.id: node for node in shared if pairing.is_comparable(node)}
    found = Comparison(
        nodes_only_in_first=[node.name for node in first if node.id not in pairing.twins],
        nodes_only_in_second=[node.name for node in pairing.extra.values()],
        respelt=[(a, b) for a, b in pairing.names.items() if a != b],
        respelt_states=pairing.respelt_states,
        arrows_only_in_first=pairing.pairs(_unjoined(ours, theirs)),
        arrows_only_in_second=pairing.pairs(_unjoined(theirs, ours)),
        reversed_arrows=pairing.pairs((a, b) for a, b in ours.arrows() if theirs.has_arrow((b, a))),
        different_states={
            node.name: (list(node.states), list(pairing.twins[node.id].states))
            for node in shared
            if node.id not in pairing.state_orders
        },
        different_tables=[
            d for node in comparable.values() if (d := _difference(pairing, node, tolerance))
        ],
        turned_tables=[],
        tables_not_compared=[node.name for node in shared if node.id not in comparable],
        equivalent=False,
        reason="",
        same_joint=False,
        identical=False,
    )
    if obstacle := _obstacle(found, pairing):
        return replace(found, reason=obstacle)
    alike = not (found.different_states or found.different_tables)
    found = replace(
        found,
        equivalent=True,
        reason="They have the same links and v-structures.",
        identical=alike and not found.tables_not_compared,
    )
    # Placeholders are uniform, so any two equivalent sketches would pass as the same joint.
    has_unset = any(node.distribution.has_unset for node in (*first, *second))
    if not found.different_states and (found.identical or not has_unset):
        with suppress(TooLargeError, ModelError):  # continuous nodes have no joint table
            inquiry = Inquiry(Engine(first), stop)
            turned = (_implied(pairing, inquiry, n.id) for n in shared if n.id not in comparable)
            differing = [d for node in turned if (d := _difference(pairing, node, tolerance))]
            same = alike and not differing
            return replace(found, turned_tables=differing, tables_not_compared=[], same_joint=same)
    return found


def _unjoined(dag: Dag, other: Dag) -> Iterable[Arrow]:
    """The arrows whose ends the other graph does not join either way."""
    return (arrow for arrow in dag.arrows() if not other.are_neighbours(*arrow))


def _implied(pairing: _Pairing, inquiry: Inquiry, node: NodeId) -> Node:
    """The first model's node as it would be with the second one's parents."""
    parents = pairing.dag.parents[node]
    joint = inquiry.joint([*parents, node], {})
    # Any row will do for parents' states that never occur together.
    weights = np.where(
        joint.any(axis=-1, keepdims=True),
        joint,
        pairing.aligned(node, parents).table().probabilities,
    )
    return replace(pairing.first[node], parents=parents, distribution=Table.from_weights(weights))


def _difference(pairing: _Pairing, node: Node, tolerance: float) -> TableDifference | None:
    other = pairing.aligned(node.id, node.parents)
    if not _same_form(node.distribution, other.distribution):
        node, other = (replace(each, distribution=each.table()) for each in (node, other))
    ours, theirs = node.distribution.rows, other.distribution.rows
    gaps = np.abs(ours - theirs)
    if node.continuous:
        # Equations have units, so gaps are relative. The intercept's is to the deviation, since
        # its own size depends on where 0 is; the small terms keep rounding from counting.
        sizes = np.maximum(np.abs(ours), np.abs(theirs))
        sizes[:, 0] = sizes[:, -1] + 1e-4 * sizes[:, 0]
        sizes[:, 1:-1] = np.maximum(sizes[:, 1:-1], 1e-4)
        gaps /= np.where(sizes > 0, sizes, 1)
    if not (rows := int((gaps > tolerance).any(axis=1).sum())):
        return None
    # Of cells that differ equally, as the two of a row do, the first is the one that was typed.
    row, column = divmod(int((gaps >= gaps.max() * (1 - 1e-6)).argmax()), ours.shape[1])
    first, values = pairing.first, (float(ours[row, column]), float(theirs[row, column]))
    given, name = dict(row_condition(row, headings(first, node))), columns(first, node)[column]
    return TableDifference(node.name, rows, given, name, *values, meaning(first, node, row, column))


def _obstacle(found: Comparison, pairing: _Pairing) -> str:
    """Why the graphs are not equivalent, if they are not (Verma and Pearl 1990)."""
    if strays := found.nodes_only_in_first + found.nodes_only_in_second:
        return f"{listing(strays, 4)} {'are each' if strays[1:] else 'is'} in only one of them."
    for tail, head in found.arrows_only_in_first + found.arrows_only_in_second:
        return f"Only one of them joins {tail} and {head}."
    for triple in sorted(colliders(pairing.first.dag) ^ colliders(pairing.dag)):
        return "Only one of them has the v-structure {} → {} ← {}.".format(
            *map(pairing.name, triple)
        )
    return ""
