"""What gestures draw over the scene: handles, guides, the rubber band and a loose arrow."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsEllipseItem, QGraphicsItem, QGraphicsScene

from bneditor.ui.canvas.faces import Stroke
from bneditor.ui.canvas.hits import HANDLE_RADIUS
from bneditor.ui.canvas.items import ArrowItem
from bneditor.ui.canvas.routing import Route
from bneditor.ui.state.preferences import Preferences


class Overlay:
    def __init__(self, scene: QGraphicsScene, preferences: Preferences) -> None:
        self._preferences = preferences
        self._arrow = ArrowItem(scene, None)
        self._band = scene.addRect(QRectF())
        self._guides = scene.addPath(QPainterPath())
        self._handles: list[QGraphicsEllipseItem] = []
        for _ in range(3):
            radius = HANDLE_RADIUS - 1
            handle = scene.addEllipse(-radius, -radius, 2 * radius, 2 * radius)
            handle.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations)
            self._handles.append(handle)
        for item in (self._band, self._guides, *self._handles):
            item.setZValue(4)
        self.clear()

    def clear(self) -> None:
        self._arrow.dress(Stroke.HIDDEN, self._preferences.colors)
        for item in (self._band, self._guides, *self._handles):
            item.hide()

    def _hairline(self, style: Qt.PenStyle) -> QPen:
        pen = QPen(self._preferences.colors.accent, 1, style)
        pen.setCosmetic(True)
        return pen

    def handles(self, points: Sequence[QPointF]) -> None:
        colors = self._preferences.colors
        for index, handle in enumerate(self._handles):
            handle.setVisible(index < len(points))
            if index < len(points):
                handle.setPos(points[index])
                handle.setPen(QPen(colors.accent, 2))
                handle.setBrush(colors.card)

    def arrow(self, route: Route, stroke: Stroke) -> None:
        self._arrow.follow(route)
        self._arrow.dress(stroke, self._preferences.colors)

    def band(self, rect: QRectF) -> None:
        tint = QColor(self._preferences.colors.accent)
        tint.setAlpha(28)
        self._band.setRect(rect)
        self._band.setPen(self._hairline(Qt.PenStyle.SolidLine))
        self._band.setBrush(tint)
        self._band.show()

    def guides(self, lines: Sequence[QLineF]) -> None:
        path = QPainterPath()
        for line in lines:
            path.moveTo(line.p1())
            path.lineTo(line.p2())
        self._guides.setPath(path)
        self._guides.setPen(self._hairline(Qt.PenStyle.DashLine))
        self._guides.show()
