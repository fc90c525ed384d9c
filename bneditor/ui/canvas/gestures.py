"""Gestures: each is made on a press, told of moves, and then finished or cancelled."""

import itertools
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from bneditor.editing import arrows, placing
from bneditor.errors import CycleError
from bneditor.graph.cycles import CycleGuard
from bneditor.model.dag import Arrow, NodeId
from bneditor.model.diagram import Point
from bneditor.model.snapshot import Model
from bneditor.ui.canvas import hits, routing
from bneditor.ui.canvas.faces import Stroke
from bneditor.ui.canvas.surface import Surface
from bneditor.ui.state.retyping import Binning
from bneditor.ui.state.selection import Chosen
from bneditor.ui.state.session import Session
from bneditor.ui.state.sliding import Slider


class Gesture:
    """A press that becomes a drag once it has travelled, and is otherwise a click."""

    def __init__(
        self, surface: Surface, press: QMouseEvent, click: Callable[[], object] | None = None
    ) -> None:
        self.surface = surface
        self.session = surface.session
        self.button = press.button()
        self.pressed_at = press.position()
        self.origin = surface.to_scene(press.position())
        self.dragging = False
        self._click = click

    def move(self, event: QMouseEvent) -> None:
        travelled = (event.position() - self.pressed_at).manhattanLength()
        if not self.dragging and travelled >= QApplication.startDragDistance():
            self.dragging = True
            self.surface.keep_fitted = False
            self.start()
        if self.dragging:
            self.drag(self.surface.to_scene(event.position()), event)

    def release(self, event: QMouseEvent) -> None:
        self.move(event)
        self._tidy()
        if self.dragging:
            self.drop()
        elif self._click:
            self._click()

    def cancel(self) -> None:
        self._tidy()
        self.session.document.preview(None)

    def _tidy(self) -> None:
        self.surface.overlay.clear()
        self.surface.sheet.mark((), {})

    def start(self) -> None:
        """The press has become a drag."""

    def drag(self, at: QPointF, event: QMouseEvent) -> None:
        """The pointer is at this point of the scene."""

    def drop(self) -> None:
        """The drag has ended where it last was."""


class Pan(Gesture):
    def drag(self, at: QPointF, event: QMouseEvent) -> None:
        self.surface.pan_by((at - self.origin) * self.surface.zoom)


class RubberBand(Gesture):
    def __init__(self, surface: Surface, press: QMouseEvent, extend: bool) -> None:
        selection = surface.session.selection
        self._kept = selection.chosen if extend else Chosen()
        super().__init__(surface, press, lambda: selection.choose(self._kept))

    def drag(self, at: QPointF, event: QMouseEvent) -> None:
        rect = QRectF(self.origin, at).normalized()
        self.surface.overlay.band(rect)
        self.session.selection.choose(self._kept.joined(hits.within(self.surface.sheet, rect)))


class Move(Gesture):
    """Drags the pressed node or note, and with it the rest of the selection if it is in it."""

    def __init__(
        self, surface: Surface, press: QMouseEvent, grabbed: Chosen, click: Callable[[], object]
    ) -> None:
        super().__init__(surface, press, click)
        self._model = self.session.model
        chosen = self.session.selection.chosen
        self._moving = chosen if chosen.joined(grabbed) == chosen else grabbed
        diagram = self._model.diagram
        self._anchor = QPointF(
            *(
                diagram.positions[min(grabbed.nodes)]
                if grabbed.nodes
                else diagram.notes[min(grabbed.notes)].position
            )
        )
        self._offset: Point = (0, 0)

    def start(self) -> None:
        self.session.selection.choose(self._moving)
        self.session.hinted.emit("Hold Ctrl to move without snapping · Esc cancels")

    def drag(self, at: QPointF, event: QMouseEvent) -> None:
        wanted = self._anchor + at - self.origin
        if event.modifiers() & (
            Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        ):
            self.surface.overlay.guides([])
        else:
            wanted = QPointF(*self.surface.snapped(wanted, self._moving.nodes))
        offset = (wanted.x() - self._anchor.x(), wanted.y() - self._anchor.y())
        if offset != self._offset:
            self._offset = offset
            self.session.document.preview(self._moved(self._model))

    def _moved(self, model: Model) -> Model:
        return placing.shift(model, self._moving.nodes, self._moving.notes, self._offset)

    def drop(self) -> None:
        self.session.edit("Move", self._moved)


class Slide(Gesture):
    """Drags a continuous node's value along its curve."""

    def __init__(self, surface: Surface, press: QMouseEvent, node: NodeId) -> None:
        super().__init__(surface, press, lambda: self._slider.click(self._share))
        self._item = surface.sheet.nodes[node]
        self._slider = Slider(surface.session, node, press.modifiers())
        self._share = self._item.share_at(self.origin)

    def drag(self, at: QPointF, event: QMouseEvent) -> None:
        self._share = self._item.share_at(at)
        self._slider.move(self._share)

    def drop(self) -> None:
        self._slider.drop(self._share)


class Connect(Gesture):
    """Drags the loose end of an arrow: a new one, or `old`, whose other end stays at `anchor`."""

    def __init__(
        self,
        surface: Surface,
        press: QMouseEvent,
        click: Callable[[], object],
        anchor: NodeId,
        old: Arrow | None = None,
    ) -> None:
        super().__init__(surface, press, click)
        self._anchor = anchor
        self._old = old
        self._from_anchor = old is None or anchor == old[0]
        self._network = self.session.model.network
        self._guard = CycleGuard(
            self._network.dag, anchor, anchor_is_tail=self._from_anchor, without=old
        )
        self._target: NodeId | None = None
        self._child_at: Point | None = None

    def _arrow(self, other: NodeId) -> Arrow:
        return (self._anchor, other) if self._from_anchor else (other, self._anchor)

    def drag(self, at: QPointF, event: QMouseEvent) -> None:
        surface, sheet = self.surface, self.surface.sheet
        surface.overlay.clear()
        self._target = target = hits.node_at(sheet, at, surface.zoom)
        self._child_at = None
        strokes = {self._old: Stroke.HIDDEN} if self._old else {}
        stroke, hint = Stroke.SELECTED, "Drop on a node · Esc cancels"
        if target in self._guard.forbidden and target is not None:
            cycle = self._guard.cycle(target)
            strokes |= dict.fromkeys(itertools.pairwise(cycle), Stroke.CYCLE)
            stroke, hint = Stroke.CYCLE, str(CycleError(self._network.names(cycle)))
        elif target is not None and target != self._anchor:
            hint = f"Drop to draw {' → '.join(self._network.names(self._arrow(target)))}"
        elif target is None and not self._old and surface.visible_rect.contains(at):
            room = surface.new_node_rect(at)
            if not room.intersects(sheet.extent(Chosen.of([self._anchor]))):
                self._child_at = surface.snapped(at)
                surface.overlay.band(surface.new_node_rect(QPointF(*self._child_at)))
            hint = "Drop on a node, or on empty canvas for a new child · Esc cancels"
        sheet.mark(self._guard.forbidden, strokes)
        self.session.hinted.emit(hint)
        if target != self._anchor:
            positions = self.session.model.diagram.positions
            fixed = (positions[self._anchor], sheet.nodes[self._anchor].outline)
            loose = (
                ((at.x(), at.y()), None)
                if target is None
                else (positions[target], sheet.nodes[target].outline)
            )
            tail, head = (fixed, loose) if self._from_anchor else (loose, fixed)
            # Bowed, so that it does not hide an arrow that runs the other way.
            bow = 70 if stroke is Stroke.CYCLE else 0
            surface.overlay.arrow(routing.route(tail[0], tail[1], head[0], head[1], bow), stroke)

    def drop(self) -> None:
        if self._child_at is not None:
            self.surface.add_node(self._child_at, parent=self._anchor)
        elif self._target is not None and self._target != self._anchor:
            draw_arrow(self.session, self._arrow(self._target), self._old)


def draw_arrow(session: Session, new: Arrow, old: Arrow | None) -> None:
    def change(model: Model, force: bool = False) -> Model:
        return arrows.move_arrow(model, old, new, force) if old else arrows.add_arrow(model, new)

    network = session.model.network
    closes_cycle = new[1] in network.dag.ancestry(new[:1]) and old is None
    if network[new[0]].continuous and not network[new[1]].continuous and not closes_cycle:
        session.binning_requested.emit(Binning(new[0], change, new[1]))
    elif old:
        session.edit_runner.run_removal(
            "Move Arrow", change, lambda: session.selection.choose(Chosen.of(arrows=[new]))
        )
    else:
        session.edit("Add Arrow", change)
