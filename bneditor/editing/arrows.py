"""Adding, removing, moving and reversing arrows."""

from collections.abc import Iterable
from dataclasses import replace

from bneditor.editing.marginalisation import marginalise_parents
from bneditor.editing.replacing import with_nodes
from bneditor.editing.reversal import reversed_pair
from bneditor.errors import CycleError, ModelError
from bneditor.graph.cycles import CycleGuard
from bneditor.model.dag import Arrow, NodeId
from bneditor.model.network import Network, check_parents
from bneditor.model.sizing import Resized, check_room
from bneditor.model.snapshot import Model


def check_arrow(network: Network, arrow: Arrow, replacing: Arrow | None = None) -> None:
    """Raise unless the arrow can be drawn, once `replacing` is gone."""
    parent, child = arrow
    if network.dag.has_arrow(arrow):
        raise ModelError(f"There is already an arrow {' → '.join(network.names(arrow))}.")
    guard = CycleGuard(network.dag, parent, anchor_is_tail=True, without=replacing)
    if child == parent or child in guard.forbidden:
        raise CycleError(network.names(guard.cycle(child)))


def add_arrow(model: Model, arrow: Arrow) -> Model:
    """The new parent has no effect yet, except in a function: a table is copied for its states."""
    network = model.network
    check_arrow(network, arrow)
    parent, child = network[arrow[0]], network[arrow[1]]
    check_parents(child.name, child.continuous, {parent.name: parent.states})
    parents = (*child.parents, parent.id)
    shape = network.sizes((*parents, child.id))
    check_room(network, [Resized(child, type(child.distribution), shape)])
    widened = child.distribution.with_parent(parent.states)
    return with_nodes(model, replace(child, parents=parents, distribution=widened))


def remove_arrows(model: Model, arrows: Iterable[Arrow], force: bool = False) -> Model:
    """Marginalise each arrow's tail out of its head; see `marginalise_parents` for `force`."""
    return with_nodes(model, *marginalise_parents(model.network, arrows, force))


def move_arrow(model: Model, old: Arrow, new: Arrow, force: bool = False) -> Model:
    if new == old:
        return model
    check_arrow(model.network, new, replacing=old)
    return add_arrow(remove_arrows(model, [old], force), new)


def flip_arrow(model: Model, arrow: Arrow, force: bool = False) -> Model:
    """Turn the arrow round and add no other. The joint distribution changes."""
    return move_arrow(model, arrow, (arrow[1], arrow[0]), force)


def reverse_arrow(model: Model, arrow: Arrow) -> Model:
    """Turn the arrow round by Bayes' rule. Each end inherits the other's parents."""
    network = model.network
    check_arrow(network, (arrow[1], arrow[0]), replacing=arrow)
    return with_nodes(model, *reversed_pair(network, network[arrow[0]], network[arrow[1]]))


def move_parent(model: Model, node: NodeId, old: int, new: int) -> Model:
    child = model.network[node]
    axes = list(range(len(child.parents)))
    axes.insert(new, axes.pop(old))
    parents = tuple(child.parents[axis] for axis in axes)
    moved = child.distribution.with_parent_order(axes)
    return with_nodes(model, replace(child, parents=parents, distribution=moved))
