"""Typed rows of probabilities that do not sum to 1. They are saved, but inference ignores them."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from bneditor.errors import ModelError
from bneditor.model.dag import NodeId
from bneditor.model.network import Network, Node
from bneditor.model.noisy import NoisyMax
from bneditor.model.table import Table, combination

type Row = tuple[float, ...]
type Rows = Mapping[int, Row]  # by index in the distribution's `rows`
type _StateMaps = Mapping[NodeId, Mapping[int, int]]  # for each parent, old index to new index


@dataclass(frozen=True, slots=True)
class Drafts:
    """The draft rows of each node that has any, and the network whose rows they index."""

    rows: Mapping[NodeId, Rows] = field(default_factory=dict)
    network: Network = field(default_factory=Network, compare=False, repr=False)

    def __bool__(self) -> bool:
        return bool(self.rows)

    def reindex(self, network: Network) -> Drafts:
        """Return the drafts for `network`, an edit of `self.network`, less those of removed rows.

        A new parent copies a table's draft for each of its states, and a new state gets 0.
        """
        rows_by_node = {
            node: _reindex_rows(rows, self.network, network, node)
            for node, rows in self.rows.items()
            if node in network.nodes
        }
        return Drafts({node: rows for node, rows in rows_by_node.items() if rows}, network)


def check_draft(node: Node, row_index: int, values: Sequence[float]) -> None:
    """Raise `ModelError` unless `values` can be the draft of that row of `node`."""
    if not isinstance(node.distribution, Table | NoisyMax):
        raise ModelError("Only a table or a noisy node can have draft rows.")
    row_count = len(node.distribution.rows)
    if not 0 <= row_index < row_count:
        raise ModelError(f"The row number must be from 1 to {row_count:,}.")
    if len(values) != len(node.states):
        raise ModelError(f"Expected {len(node.states)} values, one for each state.")
    for value in values:
        if not 0 <= value <= 1:
            raise ModelError(f"{value:g} is not between 0 and 1.")


def _reindex_rows(rows: Rows, old_network: Network, new_network: Network, node: NodeId) -> Rows:
    old, new = old_network[node], new_network[node]
    if old is new:  # a change to a parent's states, other than a rename, replaces the child too
        return rows
    own_state_map = _map_states(old.states, new.states)
    if not own_state_map or type(old.distribution) is not type(new.distribution):
        return {}
    state_maps = {
        parent: _map_states(old_network[parent].states, new_network[parent].states)
        for parent in old.parents
        if parent in new.parents
    }
    map_row = _map_noisy_row if isinstance(old.distribution, NoisyMax) else _map_table_row
    new_rows: dict[int, Row] = {}
    for old_index, old_values in rows.items():
        values = [0.0] * len(new.states)
        for old_state, new_state in own_state_map.items():
            values[new_state] = old_values[old_state]
        new_rows |= dict.fromkeys(map_row(old_index, old, new, state_maps), tuple(values))
    return new_rows


def _map_states(old_states: Sequence[str], new_states: Sequence[str]) -> dict[int, int]:
    """Map old indexes to new ones by name. A single name that differs in place is a rename."""
    mismatch_count = sum(old != new for old, new in zip(old_states, new_states, strict=False))
    if len(old_states) == len(new_states) and mismatch_count <= 1:
        return {index: index for index in range(len(old_states))}
    new_indexes = {name: index for index, name in enumerate(new_states)}
    return {i: new_indexes[name] for i, name in enumerate(old_states) if name in new_indexes}


def _map_table_row(row_index: int, old: Node, new: Node, state_maps: _StateMaps) -> Iterator[int]:
    """Yield the new indexes of a row: none if one of its parents or their states is gone."""
    old_states = combination(row_index, old.distribution.shape[:-1])
    new_sizes = new.distribution.shape[:-1]
    choices: dict[NodeId, Sequence[int]] = dict(
        zip(new.parents, map(range, new_sizes), strict=True)
    )
    for parent, state in zip(old.parents, old_states, strict=True):
        if state not in state_maps.get(parent, {}):
            return
        choices[parent] = [state_maps[parent][state]]
    for new_states in itertools.product(*choices.values()):
        yield int(np.ravel_multi_index(new_states, new_sizes)) if new_sizes else 0


def _map_noisy_row(row_index: int, old: Node, new: Node, state_maps: _StateMaps) -> Iterator[int]:
    """Yield the new index of the row of a cause's state or of the leak, if it still has one."""
    assert isinstance(old.distribution, NoisyMax) and isinstance(new.distribution, NoisyMax)
    old_causes, new_causes = old.distribution.places, new.distribution.places
    if row_index == len(old_causes):
        yield len(new_causes)
        return
    axis, state = old_causes[row_index]
    if state in state_maps.get(parent := old.parents[axis], {}):
        cause = (new.parents.index(parent), state_maps[parent][state])
        if cause in new_causes:
            yield new_causes.index(cause)
