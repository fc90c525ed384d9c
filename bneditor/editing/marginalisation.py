"""Removing parents from nodes: each gets its exact conditional given the parents that remain."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import assert_never

import numpy as np

from bneditor.editing.compact_marginalisation import marginalise_gate, marginalise_noisy
from bneditor.editing.continuous_marginalisation import marginalise_gaussian
from bneditor.errors import InexactEditError, TooLargeError, listing
from bneditor.inference.joints import SAMPLE_COUNT, estimate_joints, iterate_joints
from bneditor.model.dag import Arrow, NodeId
from bneditor.model.gate import Gate
from bneditor.model.gaussian import Gaussian
from bneditor.model.network import Distribution, Network, Node
from bneditor.model.noisy import Cause, NoisyMax
from bneditor.model.table import Array, Mask, Table
from bneditor.progress import advance


def marginalise_parents(
    network: Network, arrows: Iterable[Arrow], force: bool = False
) -> list[Node]:
    """Return the heads of `arrows` without those parents, each in a type that holds the result.

    Evidence is ignored. Raises `InexactEditError` if a result cannot be represented or does not
    fit in memory. With `force`, the first takes the nearest linear equation. For the second,
    a table takes weights that are estimated by sampling, and any other distribution is cleared.
    """
    removed = set(arrows)
    heads = {head for _, head in removed}
    # The deepest go first, since they are the likeliest to be refused.
    children = [network[child] for child in reversed(network.dag.order) if child in heads]
    kept = {c.id: [p for p in c.parents if (p, c.id) not in removed] for c in children}
    weighted = {
        child.id: child.parents
        for child in children
        if isinstance(child.distribution, Table)
        and _find_affected_rows(child, kept[child.id]).any()
    }
    scopes = list(weighted.values())
    parent_joints = (
        _iterate_or_estimate(network, scopes) if force else iterate_joints(network, scopes)
    )
    results = []
    for index, child in enumerate(children):
        advance(index / len(children))
        parents = kept[child.id]
        try:
            joint = next(parent_joints) if child.id in weighted else None
            distribution = _marginalise_node(network, child, parents, joint, force)
        except TooLargeError as error:
            if not force:
                names = listing(network.names(p for p in child.parents if p not in parents), 4)
                raise InexactEditError(
                    f'{names} cannot be marginalised out of "{child.name}" exactly. {error}',
                    f'Remove "{child.name}" too, or more of its parents.',
                    _describe_forced_effect(child),
                ) from error
            distribution = _clear_distribution(network, child, parents)
        results.append(replace(child, parents=tuple(parents), distribution=distribution))
    return results


def _iterate_or_estimate(network: Network, scopes: Sequence[Sequence[NodeId]]) -> Iterator[Array]:
    """Yield exact joints until one does not fit. Trying each of the rest would take too long."""
    exact_count = 0
    try:
        for joint in iterate_joints(network, scopes):
            exact_count += 1
            yield joint
    except TooLargeError:
        yield from estimate_joints(network, scopes[exact_count:])


def _marginalise_node(
    network: Network,
    node: Node,
    kept: Sequence[NodeId],
    parent_joint: Array | None,
    force: bool,
) -> Distribution:
    match node.distribution:
        case Table():
            return _marginalise_table(node, kept, parent_joint)
        case NoisyMax():
            return marginalise_noisy(network, node, kept)
        case Gate():
            return marginalise_gate(network, node, kept)
        case Gaussian():
            return marginalise_gaussian(network, node, kept, force)
        case _ as distribution:
            assert_never(distribution)


def _find_removed_axes(node: Node, kept: Sequence[NodeId]) -> tuple[int, ...]:
    return tuple(axis for axis, parent in enumerate(node.parents) if parent not in kept)


def _find_affected_rows(node: Node, kept: Sequence[NodeId]) -> Mask:
    values, axes = node.table().probabilities, _find_removed_axes(node, kept)
    return np.asarray((values.max(axis=axes) != values.min(axis=axes)).any(axis=-1, keepdims=True))


def _marginalise_table(node: Node, kept: Sequence[NodeId], joint: Array | None) -> Table:
    """`joint` is that of all the parents; None if no row depends on the removed ones."""
    table, axes = node.table(), _find_removed_axes(node, kept)
    # Rows that do not depend on the removed parents keep their exact digits.
    values = table.probabilities.max(axis=axes)
    if joint is not None:
        kept_axes = tuple(axis for axis in range(joint.ndim) if axis not in axes)
        # An impossible row has no conditional, so it takes the prior of the removed parents.
        is_possible = joint.any(axis=axes, keepdims=True)
        weights = np.where(is_possible, joint, joint.sum(axis=kept_axes, keepdims=True))[..., None]
        means = (table.probabilities * weights).sum(axis=axes) / weights.sum(axis=axes)
        values = np.where(_find_affected_rows(node, kept), means, values)
    return Table.from_weights(values, table.unset.all(axis=axes)).as_chosen(table.chosen)


def _describe_forced_effect(node: Node) -> str:
    if isinstance(node.distribution, Table):
        return f"estimates the weights from {SAMPLE_COUNT:,} sampled cases"
    if isinstance(node.distribution, Gate):
        return f'makes "{node.name}" the same function of its other parents'
    return f'leaves the distribution of "{node.name}" not set'


def _clear_distribution(network: Network, node: Node, kept: Sequence[NodeId]) -> Distribution:
    """Return a distribution of the same type that claims nothing about the removed parents."""
    axes = [node.parents.index(parent) for parent in kept]
    match node.distribution:
        case Table():
            return Table.blank(network.sizes((*kept, node.id)))
        case NoisyMax(causes) as noisy:
            blank = (Cause((None,) * len(causes[axis].effects), causes[axis].off) for axis in axes)
            return replace(noisy, causes=tuple(blank), leak=None)
        case Gate() as gate:
            return gate.with_parent_order(axes)
        case Gaussian():
            return Gaussian.blank(network.sizes(kept))
        case _ as distribution:
            assert_never(distribution)
