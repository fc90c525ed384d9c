"""Everything that is chosen by typing: commands, nodes, arrow targets and states."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from bneditor.editing.kinds import kind_of
from bneditor.graph.cycles import CycleGuard
from bneditor.model.dag import Arrow, NodeId
from bneditor.model.diagram import Layer
from bneditor.model.network import Node
from bneditor.notation import format_distribution
from bneditor.ui.canvas.gestures import draw_arrow
from bneditor.ui.kit.picker import Choice, Picker
from bneditor.ui.kit.text import shortened
from bneditor.ui.state import observing
from bneditor.ui.state.actions import Actions, full_text, shortcut_text
from bneditor.ui.state.retyping import KINDS, set_kind
from bneditor.ui.state.session import Session


class Pickers:
    def __init__(
        self, window: QWidget, canvas: QWidget, session: Session, actions: Actions
    ) -> None:
        self._session = session
        self._canvas = canvas
        self._actions = actions
        self.picker = Picker(window)
        session.choice_requested.connect(self.picker.offer)
        session.document.revised.connect(self.picker.dismiss)

    def command(self) -> None:
        self._actions.refresh()
        choices = [
            Choice(
                full_text(command, action),
                action.trigger if action.isEnabled() else None,
                shortcut_text(action),
                command.also,
            )
            for command, action in self._actions
        ]
        self.picker.offer("Type a command", choices)

    def node(self) -> None:
        session = self._session

        def found(node: NodeId) -> None:
            session.go_to(node)
            self._canvas.setFocus()  # where the keys for a node work

        choices = [
            Choice(n.name, partial(found, n.id), shortened(n.identifier, 24), n.identifier)
            for n in session.model.network
        ]
        self.picker.offer("Find a node by name", choices)

    def new_arrow(self, tail: NodeId) -> None:
        self._arrow_end(tail, True, None)

    def moved_arrow(self, head: bool) -> None:
        old = min(self._session.selection.chosen.arrows)
        self._arrow_end(old[0 if head else 1], head, old)

    def _arrow_end(self, anchor: NodeId, from_anchor: bool, old: Arrow | None) -> None:
        network = self._session.model.network
        guard = CycleGuard(network.dag, anchor, anchor_is_tail=from_anchor, without=old)
        choices = []
        for node in network:
            new = (anchor, node.id) if from_anchor else (node.id, anchor)
            if node.id in guard.forbidden:
                choices.append(Choice(node.name, None, "would close a cycle"))
            elif node.id != anchor and not network.dag.has_arrow(new):
                choices.append(Choice(node.name, partial(draw_arrow, self._session, new, old)))
        name = network[anchor].name
        prompt = (
            f"Draw the arrow from {name} to…" if from_anchor else f"Draw the arrow to {name} from…"
        )
        self.picker.offer(prompt, choices)

    def state(self, node: NodeId) -> None:
        self._state(node, "Observe {} as…", observing.toggle_state)

    def intervention(self, node: NodeId) -> None:
        self._state(node, "Set {} to…", observing.toggle_intervention)

    def ruled_out(self, node: NodeId) -> None:
        self._state(node, "Rule out a state of {}, or let it in again", observing.toggle_ruled_out)

    def _state(
        self, node_id: NodeId, prompt: str, act: Callable[[Session, NodeId, int], None]
    ) -> None:
        session, node = self._session, self._session.model.network[node_id]
        if node.continuous and act is observing.toggle_ruled_out:
            session.refuse(f"{node.name} is continuous, so it has no states to rule out.")
        elif node.continuous:
            session.value_requested.emit(node_id, act is observing.toggle_intervention)
        else:
            self._offer_states(node, prompt, act)

    def kind(self, node: NodeId) -> None:
        now = kind_of(self._session.model.network[node])
        choices = [
            Choice(text, partial(set_kind, self._session, kind, node), "now" * (kind is now))
            for kind, text in KINDS.items()
        ]
        self.picker.offer("Change the node's kind to…", choices)

    def _offer_states(
        self, node: Node, prompt: str, act: Callable[[Session, NodeId, int], None]
    ) -> None:
        session, node_id = self._session, node.id
        values = session.beliefs.posterior(node) if Layer.BARS in session.layers else None
        notation, estimated = session.preferences.notation, bool(session.beliefs.margins(node))
        texts = format_distribution(values, notation, estimated) if values else None
        choices = [
            Choice(name, partial(act, session, node_id, state), texts[state] if texts else "")
            for state, name in enumerate(node.states)
        ]
        self.picker.offer(prompt.format(node.name), choices)
