"""Evidence and a lesson's steps in the native format, which names what the model numbers."""

from collections.abc import Mapping

from bneditor.errors import FileError
from bneditor.formats import native_schema
from bneditor.model.dag import NodeId
from bneditor.model.diagram import Layer
from bneditor.model.evidence import Evidence, Finding, Intervention, Observation, resolve, value_of
from bneditor.model.lesson import Step
from bneditor.model.network import Network


def read_evidence(
    network: Network, saved: Mapping[str, str | float | native_schema.Finding]
) -> Evidence:
    evidence: dict[NodeId, Finding] = {}
    for name, found in saved.items():
        if isinstance(found, str | float):
            evidence |= resolve(network, {name: found})
        elif found.do is not None and found.likelihood is None:
            evidence |= resolve(network, do={name: found.do})
        elif found.likelihood is not None and found.do is None:
            evidence |= resolve(network, weights={name: found.likelihood})
        else:
            raise FileError(f'"{name}" needs a state, or one of "do" and "likelihood".')
    return evidence


def evidence_fields(network: Network, evidence: Evidence) -> dict[str, object]:
    fields: dict[str, object] = {}
    for node, finding in evidence.items():
        value = value_of(network[node], finding)
        kind = "do" if isinstance(finding, Intervention) else "likelihood"
        fields[network[node].name] = value if isinstance(finding, Observation) else {kind: value}
    return fields


def read_step(network: Network, saved: native_schema.Step) -> Step:
    focus = None if saved.focus is None else network.named(saved.focus)
    if focus is None and (saved.along or saved.state is not None):
        raise FileError('"along" and "state" need a "focus".')
    step = Step(
        saved.caption,
        saved.answer,
        read_evidence(network, saved.evidence),
        focus.id if focus else None,
        saved.panel,
        tuple(network.ids(saved.along)),
        tuple(network.ids(saved.against)),
        focus.state_index(saved.state) if focus and saved.state is not None else 0,
        saved.stage,
        frozenset(saved.layers),
        saved.look,
        tuple(network.ids(saved.view)),
    )
    if len({*step.asked, *step.against}) < len(step.asked) + len(step.against):
        raise FileError('"focus", "along" and "against" must name different nodes.')
    return step


def step_fields(network: Network, step: Step) -> dict[str, object]:
    """Only what differs from a blank step."""
    focus = None if step.focus is None else network[step.focus]
    fields = {
        "caption": step.caption,
        "answer": step.answer,
        "evidence": evidence_fields(network, step.evidence),
        "focus": focus.name if focus else None,
        "panel": step.panel,
        "along": network.names(step.along),
        "against": network.names(step.against),
        "state": focus.states[step.state] if focus and focus.states else None,
        "stage": step.stage,
        "layers": [layer for layer in Layer if layer in step.layers],
        "look": step.look,
        "view": network.names(step.view),
    }
    blank = Step()
    return {key: each for key, each in fields.items() if getattr(step, key) != getattr(blank, key)}
