"""Changes to a node's states that a format demands, and that keep the joint distribution."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from bneditor.model.dag import NodeId
from bneditor.model.network import Distribution, Network
from bneditor.model.noisy import NoisyMax
from bneditor.model.snapshot import Model
from bneditor.model.table import Table, check_shape, one_hot


def _replace_states(
    network: Network,
    node_id: NodeId,
    states: tuple[str, ...],
    distribution: Distribution,
    order: Sequence[int],
) -> Network:
    """`order` has, for each new state, the old one whose rows the children give it."""
    changed = [replace(network[node_id], states=states, distribution=distribution)]
    for child in map(network.__getitem__, network.dag.children[node_id]):
        adapted = child.distribution.with_parent_states(child.parents.index(node_id), order, states)
        changed.append(replace(child, distribution=adapted))
    return network.replacing(changed)


def sort_strongest_first(network: Network, node_id: NodeId) -> Network:
    """List the states of a noisy node in the order of its ranking."""
    node = network[node_id]
    assert isinstance(node.distribution, NoisyMax)
    order = node.distribution.ranking
    states = tuple(node.states[index] for index in order)
    distribution = node.distribution.with_own_states(order)
    return _replace_states(network, node_id, states, distribution, order)


def add_padding_state(network: Network, node_id: NodeId) -> Network:
    """Give a node of one state a second state, of probability 0."""
    node = network[node_id]
    [state] = node.states
    states = (state, "unused" if state == "impossible" else "impossible")
    sizes = network.sizes(node.parents)
    check_shape(node.name, (*sizes, 2))
    table = Table.from_weights(one_hot(np.zeros(sizes, int), 2))
    return _replace_states(network, node_id, states, table, [0, 0])


def remove_padding_states(model: Model, node_ids: Iterable[NodeId]) -> Model:
    """Undo `add_padding_state`, except where the second state has since been put to use."""
    network = model.network
    findings = [model.evidence, *(step.evidence for step in model.lesson)]
    for node_id in node_ids:
        node = network[node_id]
        table = node.distribution
        is_unused = (
            isinstance(table, Table) and len(node.states) == 2 and not table.rows[:, 1].any()
        )
        if is_unused and not any(node_id in evidence for evidence in findings):
            distribution = node.table().with_own_states([0])
            network = _replace_states(network, node_id, node.states[:1], distribution, [0])
    return replace(model, network=network)
