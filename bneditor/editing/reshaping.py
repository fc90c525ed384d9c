"""Giving many nodes other states or parents at once, ahead of learning their numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bneditor.editing.replacing import check_numbers, with_findings
from bneditor.editing.steps import each_step
from bneditor.model.dag import NodeId
from bneditor.model.evidence import without
from bneditor.model.gaussian import Gaussian
from bneditor.model.network import Network, Node, check_parents, check_size
from bneditor.model.sizing import Resized, check_room, checked_cells
from bneditor.model.snapshot import Model
from bneditor.model.table import Table


def reshape(
    model: Model,
    states: Mapping[NodeId, tuple[str, ...]],
    parents: Mapping[NodeId, tuple[NodeId, ...]],
) -> Model:
    """Every distribution that no longer fits is left not set."""
    old = model.network
    if not states and not parents:
        return model

    def states_of(node: NodeId) -> tuple[str, ...]:
        return states.get(node, old[node].states)

    changes = []
    for node in old:
        own, above = states_of(node.id), parents.get(node.id, node.parents)
        if set(above) != set(node.parents) or not states.keys().isdisjoint([node.id, *above]):
            check_parents(node.name, not own, {old[p].name: states_of(p) for p in above})
            shape = [len(states_of(each)) for each in (*above, node.id)]
            changes.append(Resized(replace(node, states=own, parents=above), _kind(own), shape))
    check_room(old, changes)
    blanks = (replace(node, distribution=_blank(shape)) for node, _, shape in changes)
    return with_network(model, old.replacing(blanks))


def with_network(model: Model, network: Network) -> Model:
    """The network has all of the model's nodes. Findings go from those whose states changed."""
    old = model.network
    check_numbers(network, old)
    restated = {node.id for node in old if node.states != network[node.id].states}
    model = each_step(
        model, lambda step: replace(step, state=0) if step.focus in restated else step
    )
    return with_findings(replace(model, network=network), lambda e: without(e, restated), old)


def add_variables(model: Model, variables: Mapping[str, tuple[str, ...]]) -> Model:
    """Nodes by name and states, as yet without arrows or positions."""
    network = model.network
    cells = sum(checked_cells(name, _kind(own), [len(own)]) for name, own in variables.items())
    check_size(len(network) + len(variables), network.cells + cells)
    nodes = [
        Node(node, name, states, (), _blank([len(states)]))
        for node, (name, states) in enumerate(variables.items(), network.next_id)
    ]
    return replace(model, network=network.replacing(nodes)) if nodes else model


def _kind(states: Sequence[str]) -> type[Table | Gaussian]:
    return Table if states else Gaussian


def _blank(shape: Sequence[int]) -> Table | Gaussian:
    return Table.blank(shape) if shape[-1] else Gaussian.blank(shape[:-1])
