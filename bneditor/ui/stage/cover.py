"""What lies over the whole stage: a blank screen, the spotlight, or the list of keys."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QCursor, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from bneditor.ui.figures.layout import unit
from bneditor.ui.kit.text import LARGE
from bneditor.ui.kit.theme import Colors

_SPOT_RADIUS = 130
_KEY_ROW = 31


class Cover(QWidget):
    def __init__(self, stage: QWidget, colors: Colors) -> None:
        super().__init__(stage)
        self._colors = colors
        self.blank: Qt.GlobalColor | None = None
        self.spot: QPointF | None = None
        self.keys: Sequence[tuple[str, str]] = ()
        self._follow()

    @property
    def hides_stage(self) -> bool:
        return self.blank is not None or bool(self.keys)

    def show_blank(self, color: Qt.GlobalColor) -> None:
        self.blank = color
        self._follow()

    def show_keys(self, keys: Sequence[tuple[str, str]]) -> None:
        self.keys = keys
        self._follow()

    def lift(self) -> None:
        self.blank, self.keys = None, ()
        self._follow()

    def toggle_spotlight(self) -> None:
        self.spot = QPointF(self.mapFromGlobal(QCursor.pos())) if self.spot is None else None
        self._follow()

    def _follow(self) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not self.hides_stage)
        self.setCursor(Qt.CursorShape.BlankCursor if self.blank else Qt.CursorShape.ArrowCursor)
        self.setVisible(self.hides_stage or self.spot is not None)
        self.raise_()
        self.update()

    def _spot_rect(self, centre: QPointF) -> QRectF:
        radius = _SPOT_RADIUS * unit(QSizeF(self.size()))
        return QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """It watches the stage's native window, which sees the pointer over every child."""
        if self.spot is not None and isinstance(event, QMouseEvent):
            swept = self._spot_rect(self.spot) | self._spot_rect(event.position())
            self.spot = event.position()
            self.update(swept.adjusted(-4, -4, 4, 4).toAlignedRect())
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.lift()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.blank is not None:
                painter.fillRect(self.rect(), self.blank)
            elif self.keys:
                self._paint_keys(painter)
            elif self.spot is not None:
                shade = QPainterPath()
                shade.addRect(QRectF(self.rect()))
                shade.addEllipse(self._spot_rect(self.spot))
                painter.fillPath(shade, QColor(0, 0, 0, 140))
                # On a black ground, the shade alone would not show where the spot is.
                painter.setPen(QPen(QColor("#ffd21f"), 3))
                painter.drawEllipse(self._spot_rect(self.spot))

    def _paint_keys(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), self._colors.canvas)
        size = QSizeF(self.size()) / (scale := unit(QSizeF(self.size())))
        painter.scale(scale, scale)
        x, top = 0.4 * size.width(), (size.height() - _KEY_ROW * (len(self.keys) - 1)) / 2
        for row, (keys, meaning) in enumerate(self.keys):
            LARGE.name.use(painter, self._colors.text)
            LARGE.name.draw(painter, x - 14, top + row * _KEY_ROW, keys, 1)
            LARGE.body.use(painter, self._colors.text)
            LARGE.body.draw(painter, x + 14, top + row * _KEY_ROW, meaning)
