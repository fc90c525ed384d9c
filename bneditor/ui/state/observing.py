"""Observing and retracting, the same from the canvas, the panel and the keyboard."""

from collections.abc import Collection

from PySide6.QtCore import Qt

from bneditor.editing import findings
from bneditor.errors import Error
from bneditor.inference.inquiry import Inquiry
from bneditor.model.dag import NodeId
from bneditor.model.evidence import (
    Evidence,
    Finding,
    Intervention,
    Observation,
    is_known,
    likelihood,
)
from bneditor.model.snapshot import Model
from bneditor.notation import (
    parse_weights,
)
from bneditor.ui.state.session import Session
from bneditor.ui.state.tasks import SYNC_TIMEOUT_SECONDS


def _toggle(session: Session, label: str, node: NodeId, finding: Finding) -> None:
    if session.model.evidence.get(node) == finding:
        retract(session, [node])
    else:
        session.edit(label, lambda model: findings.enter(model, {node: finding}))


def toggle_state(session: Session, node: NodeId, state: int) -> None:
    _toggle(session, "Observe", node, Observation(state))


def toggle_intervention(session: Session, node: NodeId, state: int) -> None:
    _toggle(session, "Intervene", node, Intervention(state))


def toggle_ruled_out(session: Session, node: NodeId, state: int) -> None:
    session.edit("Rule Out", lambda model: findings.toggle_ruled_out(model, node, state))


def click_state(session: Session, node: NodeId, state: int, keys: Qt.KeyboardModifier) -> None:
    """Shift rules the state out and Ctrl sets it. A plain click observes it, or retracts either."""
    is_set = session.model.evidence.get(node) == Intervention(state)
    if keys & Qt.KeyboardModifier.ShiftModifier:
        toggle_ruled_out(session, node, state)
    elif keys & Qt.KeyboardModifier.ControlModifier or is_set:
        toggle_intervention(session, node, state)
    else:
        toggle_state(session, node, state)


def enter_likelihood(session: Session, node: NodeId, text: str) -> bool:
    """Weights as typed. No text retracts the node's finding."""

    def change(model: Model) -> Model:
        if not text.strip():
            return findings.retract(model, [node])
        return findings.enter(model, {node: likelihood(model.network[node], parse_weights(text))})

    return session.edit("Enter Likelihood", change)


def toggle_node(session: Session, node: NodeId) -> None:
    """Retract the node's finding, or observe its last used state or else its first possible one."""
    if node in session.model.evidence:
        retract(session, [node])
        return
    found = session.model.network[node]
    last = session.last_states.get(node)
    if found.continuous:
        plot = session.beliefs.plot(found)
        likely = (plot.density or plot.prior).likely_value() if plot else 0.0
        _toggle(
            session, "Observe", node, Observation(value=last if isinstance(last, float) else likely)
        )
    elif isinstance(last, str) and last in found.states:
        toggle_state(session, node, found.state_index(last))
    else:
        values = session.beliefs.posterior(found) or ()
        margins = session.beliefs.margins(found) or [0.0] * len(values)
        toggle_state(session, node, next((i for i, p in enumerate(values) if p > margins[i]), 0))


def retract(session: Session, nodes: Collection[NodeId]) -> None:
    model = session.model
    # A row's value is not remembered, or one key would enter it again as the user's own finding.
    for node in (model.evidence.keys() & set(nodes)) - model.case_nodes:
        if (state := (finding := model.evidence[node]).state) is not None:
            states = model.network[node].states
            session.last_states[node] = states[state] if states else finding.value or 0.0
    session.edit("Retract", lambda model: findings.retract(model, nodes))


def observe_all(session: Session, nodes: Collection[NodeId], keep: Evidence) -> None:
    """Keep only these findings, and observe each node in turn at its most probable state."""
    beliefs = session.beliefs

    def apply(found: Evidence) -> None:
        session.edit("Observe", lambda model: findings.enter_inferred(model, keep, found))

    def without_numbers(error: Error) -> None:
        # Separation does not depend on which states are observed.
        network = session.model.network
        unknown = (network[node] for node in nodes if not is_known(keep, node))
        apply({n.id: Observation(value=0.0 if n.continuous else None) for n in unknown})

    def work(inquiry: Inquiry) -> Evidence:
        return inquiry.likeliest_in_turn(list(nodes), keep)

    beliefs.inquire(beliefs.observation_slot, work, apply, without_numbers, SYNC_TIMEOUT_SECONDS)
