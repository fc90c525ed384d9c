"""Bayes' rule for one arrow. Each end inherits the other's parents."""

from dataclasses import replace

import numpy as np

from bneditor.errors import ModelError
from bneditor.model.dag import NodeId
from bneditor.model.gaussian import Gaussian
from bneditor.model.network import Network, Node
from bneditor.model.sizing import Resized, check_room
from bneditor.model.table import Array, Table


def reversed_pair(network: Network, tail: Node, head: Node) -> tuple[Node, Node]:
    """Compact nodes become tables, which is what the result is in general."""
    if head.continuous and not tail.continuous:
        raise ModelError(
            f'The arrow cannot be reversed: the discrete node "{tail.name}" cannot have the '
            f'continuous parent "{head.name}". Discretise that first.'
        )
    shared = tuple(p for p in dict.fromkeys(head.parents + tail.parents) if p != tail.id)
    kind = Gaussian if head.continuous else Table
    families = ((tail, (*shared, head.id, tail.id)), (head, (*shared, head.id)))
    check_room(network, [Resized(node, kind, network.sizes(axes)) for node, axes in families])
    upper, lower = (_gaussians if head.continuous else _tables)(network, tail, head, shared)
    return (
        replace(head, parents=shared, distribution=upper),
        replace(tail, parents=(*shared, head.id), distribution=lower),
    )


def _tables(
    network: Network, tail: Node, head: Node, shared: tuple[NodeId, ...]
) -> tuple[Table, Table]:
    axes = (*shared, head.id, tail.id)
    joint = np.ones(network.sizes(axes))
    unset = np.ones(joint.shape, dtype=bool)
    for node in (tail, head):
        table = node.table()
        joint *= network.spread(table.probabilities, (*node.parents, node.id), axes)
        unset &= network.spread(table.unset, node.parents, axes)
    blank = np.asarray(unset.all(axis=(-1, -2)))
    upper = Table.from_weights(joint.sum(axis=-1), blank)
    return upper, Table.from_weights(joint, blank[..., None])


def _gaussians(
    network: Network, tail: Node, head: Node, shared: tuple[NodeId, ...]
) -> tuple[Gaussian, Gaussian]:
    upper, lower = (Gaussian.blank(network.sizes(p)) for p in (shared, (*shared, head.id)))
    switches = [parent for parent in shared if len(network[parent].states) > 1]
    terms = [*network.continuous(shared), tail.id]

    def widened(node: Node) -> tuple[Array, Array]:
        """Its intercept and a weight for every term, and its variance, in every combination."""
        rows = network.equations(node, switches)
        line = np.zeros((len(rows), 1 + len(terms)))
        line[:, [0, *(1 + terms.index(p) for p in network.continuous(node.parents))]] = rows[:, :-1]
        return line, rows[:, -1:] ** 2

    (cause, cause_variance), (effect, noise) = widened(tail), widened(head)
    weight = effect[:, -1:]
    mean = effect[:, :-1] + weight * cause[:, :-1]
    variance = noise + weight**2 * cause_variance
    # An effect that does not vary tells nothing, and leaves its cause as it was.
    informative = np.where(variance > 0, variance, 1)
    gain = weight * cause_variance / informative
    left = np.where(variance > 0, cause_variance * noise / informative, cause_variance)
    unset = np.full(
        len(mean), tail.distribution.unset_rows.all() and head.distribution.unset_rows.all()
    )
    return (
        upper.with_rows(np.hstack([mean, np.sqrt(variance)]) + 0.0, unset),
        lower.with_rows(np.hstack([cause[:, :-1] - gain * mean, gain, np.sqrt(left)]) + 0.0, unset),
    )
