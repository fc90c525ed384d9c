"""Nodes and the network that they form."""

import graphlib
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bneditor.errors import (
    ContinuousParentError,
    CycleError,
    ModelError,
    TooLargeError,
    UnknownNameError,
    listing,
    suggestion,
)
from bneditor.model import limits
from bneditor.model.dag import Dag, NodeId
from bneditor.model.gate import Gate
from bneditor.model.gaussian import Gaussian, combinations
from bneditor.model.intervals import Interval, NamedIntervals, infer_intervals
from bneditor.model.noisy import NoisyMax
from bneditor.model.table import Table, check_cells

type Distribution = Table | NoisyMax | Gate | Gaussian
DEFAULT_STATES = ("true", "false")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\u2028\u2029\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Node:
    """A variable. Its id outlives renames, but is not saved: files refer to nodes by name."""

    id: NodeId
    name: str
    states: tuple[str, ...]  # none, if it is continuous
    parents: tuple[NodeId, ...]
    distribution: Distribution
    description: str = ""
    latent: bool = False  # cannot be measured, so it is never suggested for observing
    identifier: str = ""  # in the program that it came from, where the name was its title
    intervals: NamedIntervals = ()  # declared for states whose names do not spell them

    def __post_init__(self) -> None:
        # Keyed by name, the intervals follow any edit that reorders or removes states.
        if self.intervals:
            declared = dict(self.intervals)
            kept = tuple((state, declared[state]) for state in self.states if state in declared)
            object.__setattr__(self, "intervals", kept)

    def get_intervals(self) -> dict[str, Interval]:
        """Return the interval of each state that declares or spells one. Often there is none."""
        return dict(infer_intervals(self.states, self.intervals))

    @property
    def continuous(self) -> bool:
        return not self.states

    def table(self) -> Table:
        """Its full table, written out if it has none and that is within the limits."""
        found = self.distribution
        if isinstance(found, Gaussian):
            raise ModelError(f'"{self.name}" is continuous, so it has no table.')
        return found if isinstance(found, Table) else found.expanded(self.name)

    def state_index(self, state: str) -> int:
        if self.continuous:
            raise ModelError(f'"{self.name}" is continuous, so it has a value and no states.')
        if (state := as_declared(state, self.states)) in self.states:
            return self.states.index(state)
        known = listing([f'"{name}"' for name in self.states])
        shown = f'"{state}"' if isinstance(state, str) else f"{state!r} (states are text)"
        raise UnknownNameError(f'"{self.name}" has no state {shown}. It has {known}.')


class Network:
    """An immutable acyclic set of nodes with unique names and well-shaped tables."""

    __slots__ = ("_by_name", "cells", "dag", "next_id", "nodes")

    def __init__(self, nodes: Iterable[Node] = (), edit_of: Network | None = None) -> None:
        """`edit_of` lends its checked nodes and, if no arrow changed, its `dag`."""
        self.nodes: Mapping[NodeId, Node] = {node.id: node for node in nodes}
        # A new node never takes a removed one's id, and with it what was known of that.
        self.next_id: NodeId = max(
            max(self.nodes, default=-1) + 1, 0 if edit_of is None else edit_of.next_id
        )
        self._by_name = {node.name: node for node in self}
        self.cells = sum(node.distribution.cells for node in self)
        check_size(len(self), self.cells)
        if len(self._by_name) < len(self):
            name = first_repeat(node.name for node in self)
            raise ModelError(f'Two nodes cannot share the name "{name}".')
        checked = edit_of.nodes if edit_of else {}
        for node in self:
            if checked.get(node.id) is not node:
                self._check(node)
        parents = {node.id: node.parents for node in self}
        try:
            self.dag: Dag = (
                edit_of.dag if edit_of and edit_of.dag.parents == parents else Dag(parents)
            )
        except graphlib.CycleError as error:
            raise CycleError(self.names(error.args[1])) from None

    def _check(self, node: Node) -> None:
        check_names(node.name, node.states, isinstance(node.distribution, Gaussian))
        check_parents(
            node.name, node.continuous, {self[p].name: self[p].states for p in node.parents}
        )
        check_distinct_parents(node.name, self.names(node.parents))
        if node.distribution.shape != self.sizes((*node.parents, node.id)):
            raise ModelError(f'The table of "{node.name}" does not fit its parents and states.')

    def __len__(self) -> int:
        return len(self.nodes)

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes.values())

    def __getitem__(self, node: NodeId) -> Node:
        return self.nodes[node]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Network) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<Network of {listing(self.names(self.nodes)) or 'no nodes'}>"

    def named(self, name: str) -> Node:
        if not isinstance(name, str) and not isinstance(name, Hashable):
            raise ModelError(f"Expected one name of a node, not {name!r:.60}.")
        if node := self._by_name.get(name):
            return node
        if (name := as_declared(name, self._by_name)) not in self._by_name:
            if len(known := [n for n in self if name and n.identifier == name]) == 1:
                return known[0]
            hint = suggestion(str(name), self._by_name)
            raise UnknownNameError(f'There is no node "{name}".{hint}')
        return self._by_name[name]

    def has_name(self, name: str) -> bool:
        return name in self._by_name

    def ids(self, names: str | Iterable[str]) -> list[NodeId]:
        listed = [names] if isinstance(names, str) else dict.fromkeys(names)
        return [self.named(name).id for name in listed]

    def names(self, nodes: Iterable[NodeId]) -> list[str]:
        return [self.nodes[node].name for node in nodes]

    def sizes(self, nodes: Iterable[NodeId]) -> tuple[int, ...]:
        return tuple(len(self.nodes[node].states) for node in nodes)

    def in_order(self, nodes: Collection[NodeId]) -> list[NodeId]:
        return [node for node in self.nodes if node in nodes]

    def spread(
        self, values: NDArray[Any], axes: Sequence[NodeId], onto: Sequence[NodeId]
    ) -> NDArray[Any]:
        """A view of values over `axes` as values over `onto`, repeated along the new axes."""
        ordered = values.transpose([axes.index(node) for node in onto if node in axes])
        padded = ordered[(*(slice(None) if node in axes else None for node in onto), ...)]
        return np.broadcast_to(padded, self.sizes(onto))

    def equations(self, node: Node, switches: Sequence[NodeId]) -> NDArray[np.float64]:
        """A continuous node's row for each combination of `switches`, which hold its own."""
        rows, own = node.distribution.rows, [p for p in node.parents if p in switches]
        if not switches:
            return rows
        numbers = np.arange(len(rows)).reshape(self.sizes(own))
        return np.asarray(rows[self.spread(numbers, own, switches).ravel()])

    def headings(self, node: Node) -> list[tuple[str, Sequence[str]]]:
        """Each discrete parent's name and states."""
        parents = map(self.__getitem__, node.parents)
        return [(parent.name, parent.states) for parent in parents if parent.states]

    def continuous(self, nodes: Iterable[NodeId]) -> list[NodeId]:
        return [node for node in nodes if self.nodes[node].continuous]

    @property
    def latent(self) -> list[NodeId]:
        return [node.id for node in self if node.latent]

    @property
    def arrow_count(self) -> int:
        return sum(len(node.parents) for node in self)

    @property
    def parameter_count(self) -> int:
        return self.parameters(self.nodes)

    def parameters(self, nodes: Iterable[NodeId]) -> int:
        """The free numbers in these nodes' distributions."""
        return sum(self[node].distribution.parameters for node in nodes)

    def joint_parameters(self, nodes: Iterable[NodeId]) -> int:
        """With continuous nodes: a mean and a covariance for each combination of the others."""
        sizes = self.sizes(nodes)
        count, discrete = sizes.count(0), combinations(sizes)
        return discrete - 1 + discrete * count * (count + 3) // 2

    def replacing(self, changed: Iterable[Node], removed: Collection[NodeId] = ()) -> Network:
        """A network with nodes replaced, added or removed. The caller adapts their children."""
        nodes = {**self.nodes, **{node.id: node for node in changed}}
        return Network((node for node in nodes.values() if node.id not in removed), edit_of=self)

    def without_counts(self, nodes: Iterable[NodeId]) -> Network:
        """Return the network without the counts that the tables of `nodes` were learned from."""
        changed = [
            replace(self[node], distribution=table.with_counts(None))
            for node in nodes
            if isinstance(table := self[node].distribution, Table) and table.counts is not None
        ]
        return self.replacing(changed) if changed else self


def as_declared(name: str, known: Collection[str]) -> str:
    """The known name that this one is, even if its accents are encoded another way."""
    if name in known or not isinstance(name, str):
        return name
    composed = unicodedata.normalize("NFC", name)
    return next((each for each in known if unicodedata.normalize("NFC", each) == composed), name)


def first_repeat(names: Iterable[str]) -> str:
    return Counter(names).most_common(1)[0][0]


def check_size(nodes: int, cells: int) -> None:
    if nodes > limits.NODES:
        raise TooLargeError(f"The network has {nodes:,} nodes; the limit is {limits.NODES:,}.")
    check_cells(cells)


def check_parents(name: str, continuous: bool, parents: Mapping[str, Sequence[str]]) -> None:
    if len(parents) > limits.CAUSES:
        raise TooLargeError(
            f'"{name}" has {len(parents):,} parents; the limit is {limits.CAUSES:,}.'
        )
    for parent, states in parents.items():
        if not states and not continuous:
            raise ContinuousParentError(parent, name)


def check_distinct_parents(name: str, parents: Sequence[str]) -> None:
    if len(set(parents)) < len(parents):
        raise ModelError(f'"{name}" cannot have the parent "{first_repeat(parents)}" twice.')


def check_names(name: str, states: Sequence[str], continuous: bool = False) -> None:
    _check_name(name, "A node's name")
    if states and continuous:
        raise ModelError(f'"{name}" is continuous, so it cannot have states.')
    if not states and not continuous:
        raise ModelError(f'"{name}" needs at least one state.')
    if len(states) > limits.STATES:
        raise TooLargeError(f'"{name}" has {len(states):,} states; the limit is {limits.STATES:,}.')
    for state in states:
        _check_name(state, f'The name of a state of "{name}"')
    if len(set(states)) < len(states):
        raise ModelError(f'"{name}" cannot have two states called "{first_repeat(states)}".')


def _check_name(name: object, what: str) -> None:
    if not isinstance(name, str):
        raise ModelError(f"{what} must be text, not {name!r}.")
    if not name.strip():
        raise ModelError(f"{what} cannot be empty.")
    if len(name) > limits.NAME_LENGTH:
        raise TooLargeError(f"{what} is over {limits.NAME_LENGTH:,} characters: {name[:30]!r}…")
    if _UNPRINTABLE.search(name):
        raise ModelError(f"{what} cannot hold a line break or control character: {name!r}.")
