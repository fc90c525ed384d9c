"""Marginalising parents out of a noisy-MAX or a function, which may be too large for a table."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bneditor.editing.noisy_fitting import fit_noisy_rows
from bneditor.inference.joints import compute_joints
from bneditor.inference.transforms import make_auxiliary_node, prune_to_ancestors
from bneditor.model.chain import Chain
from bneditor.model.dag import NodeId
from bneditor.model.gate import Function, Gate
from bneditor.model.network import Network, Node
from bneditor.model.noisy import Cause, NoisyMax
from bneditor.model.table import Table, check_shape, one_hot

# Up to this size, a function that has become stochastic is easier to read as a table.
_MAX_READABLE_ROWS = 256
_EXTREMA = (Function.AND, Function.OR, Function.NOT, Function.MIN, Function.MAX)


def marginalise_gate(
    network: Network, node: Node, kept: Sequence[NodeId]
) -> Gate | NoisyMax | Table:
    """Return the distribution of a function node given only its parents `kept`."""
    gate = node.distribution
    assert isinstance(gate, Gate)
    if math.prod(network.sizes(kept)) > _MAX_READABLE_ROWS and gate.function in _EXTREMA:
        return marginalise_noisy(network, replace(node, distribution=_convert_to_noisy(gate)), kept)
    table = _compute_conditional(network, node, kept)
    reduced = gate.with_parent_order([node.parents.index(parent) for parent in kept])
    has_same_states = gate.function.is_logical or set(reduced.reachable) == set(gate.results)
    if has_same_states and _is_equivalent(reduced, table):
        return reduced
    return table.as_chosen()


def marginalise_noisy(network: Network, node: Node, kept: Sequence[NodeId]) -> NoisyMax | Table:
    """Return the distribution of a noisy-MAX node given only its parents `kept`.

    The removed causes join the leak and the causes that they depend on. Where no noisy-MAX
    represents that exactly, the result is a table.
    """
    noisy = node.distribution
    assert isinstance(noisy, NoisyMax)
    causes = dict(zip(node.parents, noisy.causes, strict=True))
    removed = [p for p in node.parents if p not in kept and any(causes[p].effects)]
    if not removed:
        return replace(noisy, causes=tuple(causes[parent] for parent in kept))
    connected = prune_to_ancestors(network, [*kept, *removed]).dag.joined(removed)
    dependent = [parent for parent in kept if parent in connected]
    parents = (*dependent, *removed)
    partial = replace(noisy, causes=tuple(causes[parent] for parent in parents))
    table = _compute_conditional(
        network, replace(node, parents=parents, distribution=partial), dependent
    )
    if not dependent:
        leak = tuple(table.probabilities.tolist())
        return replace(noisy, causes=tuple(causes[parent] for parent in kept), leak=leak)
    template = replace(noisy, causes=tuple(causes[parent] for parent in dependent))
    fitted = fit_noisy_rows(table, template)
    if not _is_equivalent(fitted, table):
        return _compute_conditional(network, node, kept)
    causes.update(zip(dependent, fitted.causes, strict=True))
    return replace(fitted, causes=tuple(causes[parent] for parent in kept))


def _is_equivalent(chain: Chain, table: Table) -> bool:
    expanded = chain.expanded("").probabilities
    return bool(np.allclose(expanded, table.probabilities, rtol=1e-10, atol=1e-14))


def _compute_conditional(network: Network, node: Node, kept: Sequence[NodeId]) -> Table:
    """Return P(node | kept) without expanding `node`, which replaces its namesake in `network`."""
    check_shape(node.name, network.sizes((*kept, node.id)))
    ancestors = prune_to_ancestors(network, node.parents)
    [joint] = compute_joints(ancestors.replacing([node]), [(*kept, node.id)])
    is_possible = joint.any(axis=-1, keepdims=True)
    if not is_possible.all():
        # An impossible row has no conditional. Cutting `kept` loose from the removed parents
        # weights those by their prior.
        roots = {
            parent: make_auxiliary_node(
                ancestors, node_id, (), Table.blank(network.sizes([parent]))
            )
            for node_id, parent in enumerate(kept, ancestors.next_id)
        }
        parents = tuple(roots[p].id if p in roots else p for p in node.parents)
        detached = ancestors.replacing([*roots.values(), replace(node, parents=parents)])
        [fallback] = compute_joints(detached, [(*(root.id for root in roots.values()), node.id)])
        joint = np.where(is_possible, joint, fallback)
    return Table.from_weights(joint)


def _convert_to_noisy(gate: Gate) -> NoisyMax:
    """Return the noisy-MAX whose causes each give one state with certainty."""
    sign = 1 if gate.function in (Function.OR, Function.MAX) else -1
    ranking = sorted(range(len(gate.results)), key=lambda state: -sign * gate.results[state])
    state_of_result = {result: state for state, result in enumerate(gate.results)}
    causes = []
    for inputs in gate.inputs:
        results = [1 - value if gate.function is Function.NOT else value for value in inputs]
        # An input that is never the extremum has no state, and no effect.
        states = [state_of_result.get(result, ranking[-1]) for result in results]
        off = states.index(ranking[-1]) if ranking[-1] in states else None
        rows = one_hot(states, len(ranking)).tolist()
        effects = (None if index == off else tuple(row) for index, row in enumerate(rows))
        causes.append(Cause(tuple(effects), off))
    return NoisyMax(tuple(causes), None, tuple(ranking))
