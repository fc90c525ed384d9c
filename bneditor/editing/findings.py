"""Entering and retracting findings."""

from collections.abc import Collection
from dataclasses import replace

from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence, Finding, Likelihood, Observation, without
from bneditor.model.snapshot import Model


def enter(model: Model, findings: Evidence) -> Model:
    """New findings go last, so the evidence stays in the order in which it came."""
    evidence = {**without(model.evidence, findings), **findings}
    overwritten = {
        node
        for node in model.case_nodes.intersection(findings)
        if _is_unrelated(findings[node], model.evidence.get(node))
    }
    return replace(model, evidence=evidence, case_nodes=model.case_nodes - overwritten)


def _is_unrelated(new: Finding, old: Finding | None) -> bool:
    """Whether `new` tells nothing of `old`. Ruling a state in or out starts from `old`."""
    if old is None:
        return True
    if isinstance(new, Likelihood) or isinstance(old, Likelihood):
        return False
    return (new.state, new.value) != (old.state, old.value)


def enter_case(model: Model, findings: Evidence) -> Model:
    """Replace the evidence with `findings` from a row of the data, which no file will hold."""
    return replace(model, evidence=findings, case_nodes=frozenset(findings))


def enter_inferred(model: Model, kept: Evidence, inferred: Evidence) -> Model:
    """Replace the evidence. What was inferred from a case's findings is part of that case."""
    case_nodes = model.case_nodes.intersection(kept)
    if case_nodes:
        case_nodes |= {node for node, finding in inferred.items() if kept.get(node) != finding}
    return replace(model, evidence={**kept, **inferred}, case_nodes=case_nodes)


def release_case(model: Model) -> Model:
    """Make the findings of a row ordinary evidence, which is saved and exported."""
    return replace(model, case_nodes=frozenset())


def retract(model: Model, nodes: Collection[NodeId]) -> Model:
    case_nodes = model.case_nodes.difference(nodes)
    return replace(model, evidence=without(model.evidence, nodes), case_nodes=case_nodes)


def toggle_ruled_out(model: Model, node: NodeId, state: int) -> Model:
    """Rule a state out, or let it in again. If one state is left, that is an observation."""
    count, finding = len(model.network[node].states), model.evidence.get(node)
    weights = [1.0] * count
    if isinstance(finding, Likelihood):
        weights = list(finding.weights)
    elif isinstance(finding, Observation) and finding.state != state:
        weights = [float(other == finding.state) for other in range(count)]
    weights[state] = 0.0 if weights[state] else max(weights)
    if not any(weights) or len(set(weights)) == 1:
        return retract(model, [node])
    changed = Likelihood(tuple(weights))
    return enter(model, {node: changed if changed.state is None else Observation(changed.state)})
