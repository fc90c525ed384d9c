"""Commands that enter evidence and ask for explanations."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from bneditor.model.dag import NodeId
from bneditor.teaching.catalogue import TOPICS
from bneditor.ui.app.commands.common import OnCanvas, on_subject, subject_check
from bneditor.ui.state import observing
from bneditor.ui.state.actions import Command

if TYPE_CHECKING:
    from bneditor.ui.app.window import Window


def evidence_commands(window: Window) -> Iterator[Command]:
    session, has_subject = window.session, subject_check(window)

    def observe_state(state: int, node: NodeId) -> None:
        if state < len(session.model.network[node].states):
            observing.toggle_state(session, node, state)

    toggle = on_subject(window, partial(observing.toggle_node, session))
    yield OnCanvas("observe", "&Observe or Retract", toggle, ["O"], has_subject)
    choose = on_subject(window, window.pickers.state)
    yield OnCanvas("observe_as", "Observe &As…", choose, ["Shift+O"], has_subject)
    for name, text, run, key in (
        ("rule_out", "&Rule Out…", window.pickers.ruled_out, "X"),
        ("likelihood", "Enter &Likelihood…", window.canvas.typist.weights, "L"),
        ("intervene", "&Intervene (do)…", window.pickers.intervention, "D"),
    ):
        yield OnCanvas(name, text, on_subject(window, run), [key], has_subject)
    for state in range(9):
        numbered = on_subject(window, partial(observe_state, state))
        yield OnCanvas(
            f"state:{state}", f"Observe State {state + 1}", numbered, [str(state + 1)], has_subject
        )
    yield Command(
        "observe_blanket",
        "Observe Markov &Blanket",
        lambda: observing.observe_all(
            session, session.relations.blanket if session.relations else (), session.model.evidence
        ),
        enabled=lambda: session.selection.focus is not None,
    )
    yield Command(
        "clear_evidence",
        "&Clear Evidence",
        lambda: observing.retract(session, session.model.evidence),
        ["Ctrl+E"],
        lambda: session.model.evidence,
        short="Clear evidence",
    )


def explaining_commands(window: Window) -> Iterator[Command]:
    panel, explainer = window.panel, window.panel.explain.explainer
    for key, topic in TOPICS.items():
        yield Command(
            f"explain:{key}", topic.title, partial(panel.show_explanation, key), group="Explain"
        )
    for name, text, run, key in (
        ("next", "&Next Step", partial(explainer.advance, 1), "."),
        ("back", "&Previous Step", partial(explainer.advance, -1), ","),
        ("play", "Play or Pause Steps", explainer.toggle_play, "P"),
    ):
        yield OnCanvas(f"step:{name}", text, run, [key], lambda: explainer.can_step)
    yield Command("go_explain", "Go to &Explain Tab", panel.show_explanation, ["Ctrl+4"])
