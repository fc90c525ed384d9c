"""The projected graph. It has no gesture that edits: a drag slides a value, or else pans."""

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from bneditor.ui.canvas import scene
from bneditor.ui.canvas.ball import Ball
from bneditor.ui.canvas.camera import Camera
from bneditor.ui.canvas.hits import NodeHit, get_hit_state, hit_test
from bneditor.ui.canvas.items import NodeItem
from bneditor.ui.canvas.shapes import Part
from bneditor.ui.canvas.state_list import StateList
from bneditor.ui.figures.layout import GRAPH_MARGINS
from bneditor.ui.state.selection import Chosen
from bneditor.ui.state.session import Session
from bneditor.ui.state.sliding import Slider

_UNSTEADY_HAND = 24  # pixels that a click may travel


class Screen(Camera):
    clicked = Signal(object, object)  # a NodeHit, and the keys held

    def __init__(self, session: Session, part: scene.Part | None = None) -> None:
        super().__init__(scene.Scene(session, session, part))
        self.ball = None if part else Ball(session, self.sheet, self.reveal)
        self.fit_margin = round(GRAPH_MARGINS.left())
        self._pressed: tuple[QPointF, QPointF, NodeHit | None] | None = None
        self.session = session
        self.can_slide = False
        self.state_list = StateList(session, self)
        self._slider: tuple[Slider, NodeItem] | None = None
        self.setAccessibleName("Network")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.viewport().setMouseTracking(True)
        session.document.revised.connect(self.cancel_drag)

    def refit(self) -> None:
        super().refit()
        self.sheet.crop_to(self.visible_rect)

    def pan_by(self, offset: QPointF) -> None:
        super().pan_by(offset)
        self.sheet.crop_to(None)  # whoever pans expects the edge to cut

    def _hit(self, at: QPointF) -> NodeHit | None:
        hit = hit_test(self.sheet, self.to_scene(at), self.zoom, Chosen(), handles=False)
        return hit if isinstance(hit, NodeHit) else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        self.state_list.hide()
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed = (at, self.to_scene(at), hit := self._hit(at))
            if hit and hit.spot.part is Part.CURVE and self.can_slide:
                slider = Slider(self.session, hit.node, event.modifiers())
                self._slider = (slider, self.sheet.nodes[hit.node])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def cancel_drag(self) -> None:
        self._pressed = self._slider = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._slider and self._pressed:
            slider, item = self._slider
            if (
                self.session.document.previewing
                or abs(event.position().x() - self._pressed[0].x()) > 6
            ):
                slider.move(item.share_at(self.to_scene(event.position())))
            return
        if (
            self._pressed
            and (event.position() - self._pressed[0]).manhattanLength() > _UNSTEADY_HAND
        ):
            self._pressed = (QPointF(-1e6, -1e6), self._pressed[1], None)
            if not self.keep_fitted:
                self.pan_by((self.to_scene(event.position()) - self._pressed[1]) * self.zoom)
        hit = self._hit(event.position())
        self.sheet.hover_state(get_hit_state(hit))
        cursor = Qt.CursorShape.PointingHandCursor if hit else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(cursor)

    def leaveEvent(self, event: QEvent) -> None:
        self.sheet.hover_state(None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, sliding = self._pressed, self._slider
        self.cancel_drag()
        if sliding:
            slider, item = sliding
            finish = slider.drop if self.session.document.previewing else slider.click
            finish(item.share_at(self.to_scene(event.position())))
        elif pressed and pressed[2] and pressed[2].node in self.sheet.nodes:
            self.clicked.emit(pressed[2], event.modifiers())
