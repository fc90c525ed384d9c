"""Putting changed nodes in a model, and carrying a change of states to all that depends on it."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from bneditor.editing.steps import each_step, with_evidence
from bneditor.errors import ModelError
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence, Likelihood
from bneditor.model.gate import Gate
from bneditor.model.gaussian import Gaussian
from bneditor.model.lesson import Step
from bneditor.model.network import Distribution, Network, Node, check_names
from bneditor.model.sizing import Resized, check_room
from bneditor.model.snapshot import Model
from bneditor.model.table import StateOrder


def with_nodes(model: Model, *changed: Node, removed: Collection[NodeId] = ()) -> Model:
    """A function whose results have changed gets states to match, and so on down the arrows."""
    old = model.network
    if not removed and all(old.nodes.get(node.id) == node for node in changed):
        return model
    check_numbers(changed, old)
    model = replace(model, network=old.replacing(changed, removed))
    # A stack and not recursion, since a chain of sums can be thousands long.
    pending = _with_new_results(changed, old)[::-1]
    while pending:
        old = model.network
        node = old[pending.pop()]
        gate = node.distribution
        assert isinstance(gate, Gate)
        if set(gate.results) != set(gate.reachable):
            states, order = _states_of_results(old, node, gate)
            restated = _restated_family(
                old, node, states, order, replace(gate, results=gate.reachable)
            )
            check_numbers(restated, old)
            model = replace(_follow_states(model, node.id, order), network=old.replacing(restated))
            pending += _with_new_results(restated, old)[::-1]
    return model


def check_numbers(nodes: Iterable[Node], before: Network) -> None:
    """An edit's arithmetic can pass what a file may hold, and the file would then not open."""
    for node in nodes:
        found = node.distribution
        if isinstance(found, Gaussian | Gate) and found is not _distribution_in(before, node.id):
            try:
                found.check_numbers()
            except ModelError as error:
                raise ModelError(f'"{node.name}" cannot take this change. {error}') from None


def _distribution_in(network: Network, node: NodeId) -> Distribution | None:
    return network[node].distribution if node in network.nodes else None


def _with_new_results(nodes: Iterable[Node], before: Network) -> list[NodeId]:
    found = []
    for node in nodes:
        gate, was = node.distribution, _distribution_in(before, node.id)
        if not isinstance(gate, Gate) or gate.function.is_logical:
            continue
        if not isinstance(was, Gate) or was.reachable != gate.reachable:
            found.append(node.id)
    return found


def _states_of_results(
    network: Network, node: Node, gate: Gate
) -> tuple[tuple[str, ...], StateOrder]:
    """A result that was there before keeps its name, unless two would then share one."""
    place = {result: index for index, result in enumerate(gate.results)}
    order = [place.get(result) for result in gate.reachable]
    names = gate.result_names([network[parent].states for parent in node.parents])
    kept = tuple(
        name if old is None else node.states[old] for name, old in zip(names, order, strict=True)
    )
    return kept if len(set(kept)) == len(kept) else names, order


def restate(
    model: Model,
    node_id: NodeId,
    states: tuple[str, ...],
    order: StateOrder,
    distribution: Distribution | None = None,
) -> Model:
    """Give a discrete node other states, and adapt its own distribution unless that is given."""
    changed = _restated_family(model.network, model.network[node_id], states, order, distribution)
    return with_nodes(_follow_states(model, node_id, order), *changed)


def _restated_family(
    network: Network,
    node: Node,
    states: tuple[str, ...],
    order: StateOrder,
    distribution: Distribution | None,
) -> list[Node]:
    """The node and its children."""
    check_names(node.name, states)
    children = [network[child] for child in network.dag.children[node.id]]
    axes = [child.parents.index(node.id) for child in children]
    own = (
        Resized.along(node, len(node.parents), len(order))
        if distribution is None
        else Resized(node, type(distribution), distribution.shape)
    )
    grown = (Resized.along(c, axis, len(order)) for c, axis in zip(children, axes, strict=True))
    check_room(network, [own, *grown])
    if distribution is None:
        assert not isinstance(node.distribution, Gaussian)
        distribution = node.distribution.with_own_states(order)
    changed = [replace(node, states=states, distribution=distribution)]
    for child, axis in zip(children, axes, strict=True):
        adapted = child.distribution.with_parent_states(axis, order, states)
        changed.append(replace(child, distribution=adapted))
    return changed


def _follow_states(model: Model, node_id: NodeId, order: StateOrder) -> Model:
    """The evidence and the lesson with the node's new states; the network is still the old one."""

    def follow(step: Step) -> Step:
        if step.focus == node_id:
            step = replace(step, state=order.index(step.state) if step.state in order else 0)
        return with_evidence(step, _restated(step.evidence, node_id, order), model.network)

    return replace(each_step(model, follow), evidence=_restated(model.evidence, node_id, order))


def _restated(old: Evidence, node_id: NodeId, order: StateOrder) -> Evidence:
    evidence = dict(old)
    if finding := evidence.get(node_id):
        if isinstance(finding, Likelihood):
            # A new state is not ruled out, nor favoured over the best of the others.
            top = max(finding.weights)
            weights = tuple(top if index is None else finding.weights[index] for index in order)
            evidence[node_id] = Likelihood(weights)
            if not any(weights) or (len(set(weights)) == 1 and len(set(finding.weights)) > 1):
                del evidence[node_id]
        elif finding.state in order:
            evidence[node_id] = replace(finding, state=order.index(finding.state))
        else:
            del evidence[node_id]
    return evidence


def with_findings(model: Model, change: Callable[[Evidence], Evidence], before: Network) -> Model:
    """Change the evidence, and that of every step."""
    model = each_step(model, lambda step: with_evidence(step, change(step.evidence), before))
    return replace(model, evidence=change(model.evidence))
