"""The whole network in a corner of the canvas, while only a part of it is in view."""

from collections import defaultdict

from PySide6.QtCore import QEvent, QObject, QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QTransform
from PySide6.QtWidgets import QWidget

from bneditor.ui.canvas.camera import Camera
from bneditor.ui.canvas.faces import Face, Faces, Standing
from bneditor.ui.kit.theme import Colors
from bneditor.ui.state.preferences import Switch
from bneditor.ui.state.session import Session

_LARGEST, _SMALLEST = QSizeF(220, 150), QSizeF(60, 44)
_MARGIN, _PADDING = 10, 6
_FEWEST_NODES = 20
_DELAY_MS = 150  # a click's own frame comes first


class Minimap(QWidget):
    def __init__(self, camera: Camera, session: Session) -> None:
        super().__init__(camera)
        self._camera, self._session = camera, session
        self._picture = QPixmap()
        self._extent = QRectF()
        self._to_map = QTransform()
        self.setAccessibleName("Minimap")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.hide()
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._redraw)
        session.changed.connect(self._put_off)
        camera.sheet.rearranged.connect(self._timer.start)
        camera.moved.connect(self._follow)
        camera.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._follow()
        return False

    def _put_off(self) -> None:
        if not (self._timer.isActive() and self._session.beliefs.refining):
            self._timer.start()

    def _redraw(self) -> None:
        session, items = self._session, self._camera.sheet.nodes
        self._extent = QRectF()
        if len(items) >= _FEWEST_NODES and session.preferences.is_on(Switch.MINIMAP):
            colors, faces, boxes = session.colors, Faces(session), defaultdict(list)
            for node, centre in self._camera.sheet.centres.items():
                rect = items[node].outline.body.translated(*centre)
                boxes[_tier(faces.block(node))].append(rect)
                self._extent |= rect
            self._paint_picture(boxes, colors)
        self._follow()

    def _paint_picture(self, boxes: dict[int, list[QRectF]], colors: Colors) -> None:
        inner = self._extent.size().scaled(_LARGEST, Qt.AspectRatioMode.KeepAspectRatio)
        scale = inner.width() / self._extent.width()
        self.resize((inner.expandedTo(_SMALLEST) + QSizeF(2, 2) * _PADDING).toSize())
        self._to_map = QTransform.fromTranslate(self.width() / 2, self.height() / 2)
        self._to_map.scale(scale, scale).translate(*(-self._extent.center()).toTuple())
        self._picture = QPixmap(self.size() * self.devicePixelRatio())
        self._picture.setDevicePixelRatio(self.devicePixelRatio())
        self._picture.fill(colors.panel)
        inks: list[QColor] = [colors.disabled, colors.connected, colors.text, colors.accent]
        with QPainter(self._picture) as painter:
            painter.setPen(colors.outline)
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            painter.setTransform(self._to_map)
            for tier in sorted(boxes):
                pen = QPen(inks[tier], max(1, 2 * tier - 1))  # the few that matter stay visible
                pen.setCosmetic(True)
                painter.setPen(pen)
                painter.setBrush(inks[tier])
                painter.drawRects(boxes[tier])

    def _follow(self) -> None:
        camera = self._camera
        roomy = camera.width() > 2 * self.width() and camera.height() > 2 * self.height()
        wanted = roomy and not self._extent.isEmpty()
        self.setVisible(wanted and not camera.visible_rect.contains(self._extent))
        self.move(
            camera.width() - self.width() - _MARGIN, camera.height() - self.height() - _MARGIN
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        frame = self._to_map.mapRect(self._camera.visible_rect)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.setPen(QPen(self._session.colors.accent, 2))
            painter.drawRect(frame & QRectF(self.rect().adjusted(1, 1, -1, -1)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._camera.look_at(self._to_map.inverted()[0].map(event.position()), self._camera.zoom)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)


def _tier(face: Face) -> int:
    if face.standing is Standing.FOCUS:
        return 3
    return 2 if face.badge else int(face.standing is Standing.CONNECTED)
