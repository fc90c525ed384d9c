"""Zooming and panning."""

from collections.abc import Collection

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QNativeGestureEvent, QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsView

from bneditor.model.dag import NodeId
from bneditor.ui.canvas.scene import Scene

_FARTHEST, _NEAREST = 0.0001, 4.0
_HEADS_ZOOM = 0.12


class Camera(QGraphicsView):
    """A view of an endless sheet. It stays fitted as the window is resized, until it is moved."""

    moved = Signal()

    def __init__(self, sheet: Scene) -> None:
        super().__init__(sheet)
        self.sheet = sheet
        self.keep_fitted = False
        self.largest_fit = 1.35
        self.fit_margin = 18
        self.view: Collection[NodeId] = ()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.BoundingRectViewportUpdate)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setInteractive(False)
        # Every item sets the pen and brush that it uses.
        self.setOptimizationFlag(QGraphicsView.OptimizationFlag.DontSavePainterState)
        # The scene paints its own background; Qt would otherwise fill it twice more a frame.
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.centerOn(0, 0)

    @property
    def zoom(self) -> float:
        return self.transform().m11()

    @property
    def visible_rect(self) -> QRectF:
        return self.mapToScene(self.viewport().rect()).boundingRect()

    def to_scene(self, point: QPointF) -> QPointF:
        return self.viewportTransform().inverted()[0].map(point)

    def pan_by(self, offset: QPointF) -> None:
        for bar, step in (
            (self.horizontalScrollBar(), offset.x()),
            (self.verticalScrollBar(), offset.y()),
        ):
            bar.setValue(max(bar.minimum(), min(bar.value() - round(step), bar.maximum())))
        self.keep_fitted = False
        self.moved.emit()

    def zoom_by(self, factor: float, at: QPointF | None = None) -> None:
        """Zoom, keeping the point of the viewport `at` (by default its middle) in place."""
        pivot = QRectF(self.viewport().rect()).center() if at is None else at
        self._show(self.to_scene(pivot), pivot, self.zoom * factor)

    def look_at(self, centre: QPointF, zoom: float) -> None:
        self._show(centre, QRectF(self.viewport().rect()).center(), zoom)

    def _show(self, point: QPointF, at: QPointF, zoom: float) -> None:
        zoom = max(_FARTHEST, min(zoom, _NEAREST))
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.sheet.set_far(zoom < _HEADS_ZOOM)
        self.pan_by(at - self.viewportTransform().map(point))

    @property
    def view_rect(self) -> QRectF:
        return self.sheet.view_rect([node for node in self.view if node in self.sheet.nodes])

    def fit(self) -> None:
        self.fit_to(())

    def fit_to(self, nodes: Collection[NodeId]) -> None:
        """Show these nodes, or with none, everything."""
        self.view = nodes
        if nodes:
            self.sheet.finish()
        self.refit()

    def refit(self) -> None:
        if (view := self.view_rect).isEmpty():
            self.look_at(QPointF(), 1)
            return
        self.frame(view, self.largest_fit)
        self.keep_fitted = True
        # Scrolling copies pixels, among them those of items that were removed just now.
        self.viewport().update()

    def frame(self, rect: QRectF, largest: float) -> None:
        room = self.viewport().size() - QSize(2, 2) * self.fit_margin
        self.look_at(
            rect.center(), min(room.width() / rect.width(), room.height() / rect.height(), largest)
        )

    def reveal(self, rect: QRectF, least_zoom: float = 0) -> None:
        """Bring a rectangle into view, moving as little as possible."""
        if self.zoom < least_zoom:
            self.look_at(rect.center(), 0.9)
        elif not self.visible_rect.intersects(rect):
            self.look_at(rect.center(), self.zoom)
        elif not self.visible_rect.contains(rect):
            self.ensureVisible(rect, 30, 30)
            self.pan_by(QPointF())

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.setWorldMatrixEnabled(False)
        painter.fillRect(self.viewport().rect(), self.sheet.backgroundBrush())
        painter.setWorldMatrixEnabled(True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        before = self.mapToScene(QRect(QPoint(), event.oldSize())).boundingRect()
        super().resizeEvent(event)
        if self.keep_fitted:
            self.refit()
        elif event.oldSize().isValid() and self.sheet.nodes:
            # What was all in sight stays so when a pane opens beside it.
            whole = self.sheet.view_rect()
            if before.contains(whole) and not self.visible_rect.contains(whole):
                self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        on_touchpad = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if on_touchpad and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.pan_by(QPointF(event.pixelDelta()))
        elif event.angleDelta().y():
            self.zoom_by(1.0015 ** event.angleDelta().y(), event.position())

    def viewportEvent(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().viewportEvent(event)
