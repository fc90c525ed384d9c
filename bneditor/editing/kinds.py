"""Changing what kind of node a node is, keeping as much of its numbers as the new kind holds."""

from dataclasses import replace

import numpy as np

from bneditor.editing.marginalisation import marginalise_parents
from bneditor.editing.noisy_fitting import fitted_noisy
from bneditor.editing.replacing import restate, with_nodes
from bneditor.editing.reshaping import with_network
from bneditor.errors import ContinuousParentError, ModelError
from bneditor.model.dag import NodeId
from bneditor.model.gate import Function, Gate
from bneditor.model.gaussian import Gaussian
from bneditor.model.network import DEFAULT_STATES, Node
from bneditor.model.noisy import Cause, NoisyMax
from bneditor.model.snapshot import Model
from bneditor.model.state_names import as_number, truths_of
from bneditor.model.table import Table, one_hot
from bneditor.options import Option


class Kind(Option):
    TABLE = "table"
    NOISY = "noisy"
    CHOSEN = "chosen"
    CONTINUOUS = "continuous"


def kind_of(node: Node) -> Kind | Function:
    found = node.distribution
    if isinstance(found, Table):
        return Kind.CHOSEN if found.chosen else Kind.TABLE
    if isinstance(found, Gate):
        return found.function
    return Kind.NOISY if isinstance(found, NoisyMax) else Kind.CONTINUOUS


def change_kind(model: Model, node_id: NodeId, kind: Kind | Function, force: bool = False) -> Model:
    """A continuous node has to be discretised first. See `marginalise_parents` for `force`."""
    node = model.network[node_id]
    if kind is kind_of(node):
        return model
    if node.continuous:
        raise ModelError(f'"{node.name}" is continuous. Discretise it first.')
    if isinstance(kind, Function):
        return _as_gate(model, node, kind)
    if kind is Kind.CONTINUOUS:
        return _as_continuous(model, node, force)
    if kind is Kind.NOISY:
        return with_nodes(model, replace(node, distribution=fitted_noisy(model.network, node)))
    table = node.table().as_chosen(False)
    if kind is Kind.CHOSEN:
        rows = table.rows
        tied = (rows == rows.max(axis=1, keepdims=True)).sum(axis=1) > 1
        likeliest = one_hot(rows.argmax(axis=1), rows.shape[1])
        table = table.with_rows(likeliest, table.unset_rows | tied).as_chosen()
    return with_nodes(model, replace(node, distribution=table))


def _as_gate(model: Model, node: Node, function: Function) -> Model:
    parents, old = [model.network[parent].states for parent in node.parents], node.distribution
    gate = Gate(function, tuple(map(function.inputs_of, parents)), ())
    if isinstance(old, Gate) and old.function.reads_truth == function.reads_truth:
        gate = replace(gate, inputs=old.inputs)
    if not function.is_logical:
        results, states = gate.reachable, gate.result_names(parents)
    elif isinstance(old, Gate) and old.function.is_logical:
        results, states = old.results, node.states
    else:
        states = node.states if sorted(truths_of(node.states)) == [0, 1] else DEFAULT_STATES
        results = truths_of(states)
    order = [node.states.index(name) if name in node.states else None for name in states]
    return restate(model, node.id, states, order, replace(gate, results=results))


def _as_continuous(model: Model, node: Node, force: bool) -> Model:
    """States that are numbers give each row's mean and deviation. Children average it out."""
    network = model.network
    children = [network[child] for child in network.dag.children[node.id]]
    for child in children:
        if not child.continuous:
            raise ContinuousParentError(node.name, child.name, would_be=True)
    gaussian = Gaussian.blank(network.sizes(node.parents))
    if None not in (numbers := [as_number(name) for name in node.states]):
        table, values = node.table(), np.array(numbers)
        means = table.rows @ values
        sds = np.sqrt((table.rows * (values - means[:, None]) ** 2).sum(axis=1))
        gaussian = gaussian.with_rows(np.stack([means, sds], axis=1), table.unset_rows)
    changed = [replace(node, states=(), distribution=gaussian)]
    for rest in marginalise_parents(network, [(node.id, child.id) for child in children], force):
        child = network[rest.id]
        order = [*range(len(rest.parents))]
        order.insert(child.parents.index(node.id), len(order))
        rejoined = rest.distribution.with_parent(()).with_parent_order(order)
        changed.append(replace(child, distribution=rejoined))
    return with_network(model, network.replacing(changed))


def set_off_state(model: Model, node: NodeId, axis: int, off: int) -> Model:
    """Choose the state in which a cause is absent. The one that was takes over its effect."""
    noisy = model.network[node].distribution
    assert isinstance(noisy, NoisyMax)
    effects, old = list(noisy.causes[axis].effects), noisy.causes[axis].off
    if old is not None:
        effects[old] = effects[off]
    effects[off] = None
    causes = (*noisy.causes[:axis], Cause(tuple(effects), off), *noisy.causes[axis + 1 :])
    return with_nodes(
        model, replace(model.network[node], distribution=replace(noisy, causes=causes))
    )


def rank_as_listed(model: Model, node: NodeId, backwards: bool) -> Model:
    """Take a noisy node's states as running from the strongest to "absent", or the other way."""
    found = model.network[node]
    assert isinstance(found.distribution, NoisyMax)
    ranking = tuple(range(len(found.states)))[:: -1 if backwards else 1]
    return with_nodes(
        model, replace(found, distribution=replace(found.distribution, ranking=ranking))
    )
