"""The canvas widget: it turns mouse and key events into gestures."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from bneditor.model.dag import NodeId
from bneditor.ui.canvas import gestures, hints
from bneditor.ui.canvas.ball import Ball
from bneditor.ui.canvas.hits import (
    ArrowHit,
    HandleHit,
    Hit,
    NodeHit,
    NoteHit,
    get_hit_state,
    hit_test,
    resting_handle,
)
from bneditor.ui.canvas.legibility import ROWS_ZOOM
from bneditor.ui.canvas.minimap import Minimap
from bneditor.ui.canvas.shapes import Part
from bneditor.ui.canvas.state_list import StateList
from bneditor.ui.canvas.surface import Surface
from bneditor.ui.kit.text import tooltip
from bneditor.ui.state import observing, tips
from bneditor.ui.state.selection import Chosen
from bneditor.ui.state.session import Session

_EXTEND = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


class Canvas(Surface):
    menu_requested = Signal(QPoint)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.ball = Ball(session, self.sheet, self.reveal)
        self.minimap = Minimap(self, session)
        self.state_list = StateList(session, self)
        self._gesture: gestures.Gesture | None = None
        self._space_held = False
        self._pointer: QPointF | None = None
        self._hovered: Hit = None
        self.setAccessibleName("Network canvas")
        self.setAcceptDrops(False)  # the window takes dropped files
        self.viewport().setAcceptDrops(False)
        self.viewport().setMouseTracking(True)
        session.document.revised.connect(self.cancel_gesture)
        self.sheet.rearranged.connect(self._look_again)
        session.selection.changed.connect(self._show_handles)
        session.marks_changed.connect(self._show_handles)
        session.selection.changed.connect(self._announce)
        self.moved.connect(self._look_again)
        session.document.revised.connect(self._hint_again, Qt.ConnectionType.QueuedConnection)

    def cancel_gesture(self) -> bool:
        gesture, self._gesture = self._gesture, None
        if gesture:
            gesture.cancel()
            self.session.hinted.emit("")
        return gesture is not None

    def _announce(self) -> None:
        """Tell screen readers what the keys would act on."""
        network, selection = self.session.model.network, self.session.selection
        text = "" if selection.subject is None else network[selection.subject].name
        if len(selection.chosen.arrows) == 1:
            text = "Arrow from {} to {}".format(*network.names(min(selection.chosen.arrows)))
        self.setAccessibleDescription(text)

    def _hit(self, point: QPointF | None) -> Hit:
        if point is None:
            return None
        return hit_test(self.sheet, self.to_scene(point), self.zoom, self.session.selection.chosen)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.cancel_gesture():
            return
        self.session.finishing.emit()
        left = event.button() == Qt.MouseButton.LeftButton
        if event.button() == Qt.MouseButton.MiddleButton or (left and self._space_held):
            self._gesture = gestures.Pan(self, event)
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
        elif left:
            self._gesture = self._gesture_for(self._hit(event.position()), event)

    def _gesture_for(self, hit: Hit, press: QMouseEvent) -> gestures.Gesture:
        selection, extend = self.session.selection, bool(press.modifiers() & _EXTEND)
        if hit is None:
            return gestures.RubberBand(self, press, extend)
        chosen = _chosen(hit)
        select = partial(selection.choose, selection.chosen.toggled(chosen) if extend else chosen)
        match hit:
            case HandleHit(node):
                return gestures.Connect(self, press, partial(self.session.tell, hints.HANDLE), node)
            case ArrowHit(arrow, near_head):
                return gestures.Connect(self, press, select, arrow[0 if near_head else 1], arrow)
            case NodeHit(node, (Part.CURVE, _)) if self.sheet.nodes[node].face.plot:
                return gestures.Slide(self, press, node)
            case NodeHit(node, (Part.CURVE | Part.VALUE, _)):
                doing = bool(press.modifiers() & Qt.KeyboardModifier.ControlModifier)
                return gestures.Move(self, press, chosen, partial(self.typist.value, node, doing))
            case NodeHit(node, (Part.STATE, int(state))):
                click = partial(observing.click_state, self.session, node, state, press.modifiers())
                return gestures.Move(self, press, chosen, click)
            case NodeHit() if not extend:
                return gestures.Move(self, press, chosen, self._node_click(hit))
        return gestures.Move(self, press, chosen, select)

    def _node_click(self, hit: NodeHit) -> Callable[[], object]:
        node, (part, state) = hit
        if part is Part.UNLABELLED:
            return partial(self.state_list.select_and_offer, node, state)
        if part is Part.DISC:
            return partial(observing.toggle_node, self.session, node)
        if part is Part.MORE_STATES:
            return partial(self.session.states_requested.emit, node)
        return partial(self.session.selection.focus_on, node)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        plain = not self._space_held and not event.modifiers() & _EXTEND
        hit = self._hit(event.position())
        if event.button() != Qt.MouseButton.LeftButton or not plain:
            self.mousePressEvent(event)
        elif hit is None:
            self.add_node(self.snapped(self.to_scene(event.position())))
        elif isinstance(hit, NoteHit):
            self.typist.note(hit.note, self.session.model.diagram.notes[hit.note].position)
        elif isinstance(hit, NodeHit) and hit.spot.part in (Part.NAME, Part.UNLABELLED):
            self.state_list.hide()
            self.session.go_to(hit.node)
            self.session.table_requested.emit()
        else:
            self.mousePressEvent(event)  # quick clicks on a row each toggle it

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self._gesture:
            self._gesture.move(event)
        else:
            self._hover()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self._gesture and event.button() == self._gesture.button:
            gesture, self._gesture = self._gesture, None
            gesture.release(event)
            self._hover(moved=gesture.dragging)

    def _look_again(self) -> None:
        """Something else may be under the pointer, though that has not moved."""
        self._hovered = None if self._gesture else self._hit(self._pointer)
        self.sheet.hover_state(get_hit_state(self._hovered))
        self._show_handles()

    def _hover(self, moved: bool = True) -> None:
        if moved or self._hovered is None:
            self._hovered = self._hit(self._pointer)
        hit = self._hovered
        node = hit.node if isinstance(hit, NodeHit | HandleHit) else None
        self.sheet.hover_state(hovered_state := get_hit_state(hit))
        if hovered_state and moved:  # hovering labels a column or an elided row
            hit = self._hovered = self._hit(self._pointer)
        self.session.selection.point_at(node, on_canvas=True)
        self._show_handles()
        cursor = Qt.CursorShape.PointingHandCursor if hit else Qt.CursorShape.ArrowCursor
        if isinstance(hit, HandleHit):
            cursor = Qt.CursorShape.CrossCursor
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if self._space_held else cursor)
        if not self.typist.active:
            self.session.hinted.emit(hints.for_hit(self.session.model, hit))

    def _hint_again(self) -> None:
        if self._hovered and not (self._gesture or self.typist.active or self.sheet.placing):
            self.session.hinted.emit(hints.for_hit(self.session.model, self._hit(self._pointer)))

    def _show_handles(self) -> None:
        """The handle of the node under the pointer or else the selected one, and arrow grips."""
        if self._gesture and self._gesture.dragging:
            self.overlay.handles([])
            return
        chosen, hit = self.session.selection.chosen, self._hovered
        points = []
        if len(chosen.arrows) == 1:
            route = self.sheet.arrows[min(chosen.arrows)].route
            points += [QPointF(*route.start), QPointF(*route.end)]
        owner: NodeId | None = min(chosen.nodes) if len(chosen.nodes) == 1 else None
        if self.session.marks:  # their tags sit where the handle rests
            owner = None
        if isinstance(hit, NodeHit):
            owner = hit.node
        if isinstance(hit, HandleHit):
            points.append(hit.at)
        elif owner is not None and self.zoom >= ROWS_ZOOM:
            points.append(resting_handle(self.sheet.nodes[owner]))
        self.overlay.handles(points)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() != QContextMenuEvent.Reason.Mouse:
            self.request_menu()
            return
        selection, chosen = self.session.selection, _chosen(self._hit(QPointF(event.pos())))
        if not chosen.size or selection.chosen.joined(chosen) != selection.chosen:
            selection.choose(chosen)
        self.menu_requested.emit(event.globalPos())

    def request_menu(self) -> None:
        """From the keyboard."""
        selection, at = self.session.selection, self.viewport().rect().center()
        if (node := selection.subject) is not None:
            at = self.mapFromScene(self.sheet.nodes[node].pos())
            if not selection.chosen.size:
                selection.focus_on(node)
        self.menu_requested.emit(self.viewport().mapToGlobal(at))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave and self._gesture is None:
            self._pointer = None
            self._hover()
        elif isinstance(event, QHelpEvent):
            hit, text = self._hit(QPointF(event.pos())), ""
            if isinstance(hit, NodeHit):
                state = hit.spot.state
                if hit.spot.part is Part.DISC and self.session.model.network[hit.node].states:
                    state = self.sheet.nodes[hit.node].face.told_state
                text = tips.describe(self.session, hit.node, state)
            QToolTip.showText(event.globalPos(), tooltip(text), self.viewport())
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._track_space(event, True)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._track_space(event, False)

    def _track_space(self, event: QKeyEvent, held: bool) -> None:
        if event.key() != Qt.Key.Key_Space or not self.hasFocus():
            event.ignore()
        elif not event.isAutoRepeat():
            self._space_held = held
            if self._gesture is None:
                self._hover()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space_held = False
        self.cancel_gesture()


def _chosen(hit: Hit) -> Chosen:
    match hit:
        case NodeHit(node) | HandleHit(node):
            return Chosen.of(nodes=[node])
        case ArrowHit(arrow):
            return Chosen.of(arrows=[arrow])
        case NoteHit(note):
            return Chosen.of(notes=[note])
    return Chosen()
