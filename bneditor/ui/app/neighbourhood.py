"""The focus and its Markov blanket alone, laid out by themselves, under the canvas."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from bneditor.graph.blanket import blanket
from bneditor.graph.layout import layout
from bneditor.model.dag import Dag, NodeId
from bneditor.model.diagram import Point
from bneditor.ui.canvas import shapes
from bneditor.ui.canvas.hits import NodeHit
from bneditor.ui.canvas.shapes import Part
from bneditor.ui.canvas.view import Canvas
from bneditor.ui.kit.widgets import Ticker, column, row, small_button
from bneditor.ui.stage.screen import Screen
from bneditor.ui.state import observing
from bneditor.ui.state.session import Session

MOST_NODES = 30


class Neighbourhood(QWidget):
    """It shows nothing, and so costs nothing, while it is hidden."""

    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__()
        self._session, self._canvas = session, canvas
        self._laid_out_for: tuple[object, ...] = ()
        self._centres: Mapping[NodeId, Point] = {}
        self.title = Ticker()
        self.graph = Screen(session, self._part)
        self.graph.setAccessibleName("Neighbourhood of the focus")
        self.graph.largest_fit, self.graph.fit_margin, self.graph.can_slide = 1, 10, True
        self.graph.clicked.connect(self._click)
        self.graph.sheet.rearranged.connect(self.graph.fit)
        head = row(self.title, small_button("Close", "Close the neighbourhood (H)", self.hide))
        head.setStretch(0, 1)
        head.setContentsMargins(12, 3, 8, 3)
        stack = column(self, 0)
        stack.addLayout(head)
        stack.addWidget(self.graph)
        self.hide()

    def toggle(self) -> None:
        self.setVisible(not self.isVisible())

    def showEvent(self, event: QShowEvent) -> None:
        self.graph.sheet.reconcile()
        QTimer.singleShot(0, self, self._keep_focus_in_view)  # once the canvas has made room

    def _keep_focus_in_view(self) -> None:
        if (focus := self._session.selection.focus) is not None:
            self._canvas.reveal_node(focus)

    def hideEvent(self, event: QHideEvent) -> None:
        self.graph.sheet.reconcile()

    def _part(self) -> Mapping[NodeId, Point]:
        network = self._session.model.network
        focus = self._session.selection.focus if self.isVisible() else None
        if self._laid_out_for[1:] == (focus,) and self._laid_out_for[0] is network:
            return self._centres
        self._laid_out_for = (network, focus)
        if focus is None:
            self.title.say("Click a node's name to see its neighbourhood here.")
            self._centres = {}
            return self._centres
        members = [focus, *blanket(network.dag, focus)]
        shown = set(members[:MOST_NODES])
        part = Dag(
            {n: tuple(p for p in network[n].parents if p in shown) for n in members[:MOST_NODES]}
        )
        bodies = {
            node: shapes.card(network[node].name, network[node].states).body for node in shown
        }
        self._centres = layout(part, {n: (b.width(), b.height()) for n, b in bodies.items()})
        rest = f", but for {len(members) - len(shown):,} more" * (len(members) > len(shown))
        self.title.say(f"{network[focus].name} with its parents, children and co-parents{rest}")
        return self._centres

    def _click(self, hit: NodeHit, keys: Qt.KeyboardModifier) -> None:
        session, (node, (part, state)) = self._session, hit
        self._canvas.setFocus()
        if part is Part.UNLABELLED:
            self.graph.state_list.select_and_offer(node, state)
        elif state is not None:
            observing.click_state(session, node, state, keys)
        elif part is Part.MORE_STATES:
            session.states_requested.emit(node)
        elif part is Part.VALUE:
            session.value_requested.emit(node, bool(keys & Qt.KeyboardModifier.ControlModifier))
        elif part is Part.DISC:
            observing.toggle_node(session, node)
        else:
            session.selection.focus_on(node)
