"""Adding, renaming, reordering and removing states."""

from dataclasses import replace

from bneditor.editing.columns import data_after_rename
from bneditor.editing.nodes import Namer, tidy_name
from bneditor.editing.replacing import restate, with_nodes
from bneditor.editing.steps import follow_rename
from bneditor.model.dag import NodeId
from bneditor.model.gate import Gate
from bneditor.model.intervals import is_interval_name
from bneditor.model.noisy import NoisyMax
from bneditor.model.snapshot import Model
from bneditor.model.state_names import as_number, off_state, ranking_of


def rename_state(model: Model, node: NodeId, index: int, name: str) -> Model:
    """A state that is given a number for a name counts as that number in a sum, min or max.

    A noisy node takes from the new names which state is absent, until its rows are filled in.
    """
    network, new = model.network, tidy_name(name)
    old = network[node]
    states = (*old.states[:index], new, *old.states[index + 1 :])
    intervals = dict(old.intervals)
    # A declared interval follows its state, unless the new name spells one.
    if old.states[index] in intervals and not is_interval_name(new):
        intervals[new] = intervals[old.states[index]]
    changed = [replace(old, states=states, intervals=tuple(intervals.items()))]
    if isinstance(own := old.distribution, NoisyMax) and own.unset_rows.all():
        changed = [replace(changed[0], distribution=replace(own, ranking=ranking_of(states)))]
    order = [None if other == index else other for other in range(len(states))]
    for child in map(network.__getitem__, network.dag.children[node]):
        gate = child.distribution
        if isinstance(gate, Gate) and not gate.function.reads_truth and as_number(new) is not None:
            gate = gate.with_parent_states(child.parents.index(node), order, states)
            changed.append(replace(child, distribution=gate))
        elif isinstance(noisy := child.distribution, NoisyMax):
            causes = list(noisy.causes)
            if not any(causes[axis := child.parents.index(node)].effects):
                causes[axis] = causes[axis]._replace(off=off_state(states))
                changed.append(replace(child, distribution=replace(noisy, causes=tuple(causes))))
    renamed = follow_rename(with_nodes(model, *changed), old.name, new, old.states[index])
    return replace(renamed, data=data_after_rename(model, node, new, old.states[index]))


def add_state(model: Model, node: NodeId) -> Model:
    """The new last state has probability 0, and its rows in the children's tables are not set."""
    states = model.network[node].states
    name = Namer(states).fresh(f"state {len(states) + 1}")
    return restate(model, node, (*states, name), [*range(len(states)), None])


def move_state(model: Model, node: NodeId, old: int, new: int) -> Model:
    states = model.network[node].states
    order = list(range(len(states)))
    order.insert(new, order.pop(old))
    return restate(model, node, tuple(states[index] for index in order), order)


def remove_state(model: Model, node: NodeId, index: int) -> Model:
    """The rest of each row is rescaled, and a finding on the state is retracted."""
    states = model.network[node].states
    order = [other for other in range(len(states)) if other != index]
    return restate(model, node, tuple(states[other] for other in order), order)
