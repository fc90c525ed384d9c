"""Probability bars, the same on the canvas and in the panel."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF

from bneditor.ui.kit.theme import Colors

_NO_PEN = Qt.PenStyle.NoPen
_THINNEST = 1.5  # what is possible stays visible


def bar_color(colors: Colors, observed: bool, faded: bool) -> QColor:
    return colors.observed_bar if observed else colors.faded_bar if faded else colors.accent


def draw_bar(
    painter: QPainter,
    rect: QRectF,
    colors: Colors,
    fill: QColor,
    value: float | None,
    before: float | None = None,
    radius: float = 3,
) -> None:
    """A bar in its track, with a tick at the value before the last change."""
    x, y, width, height = rect.x(), rect.y(), rect.width(), rect.height()
    filled = QRectF(x, y, max(_THINNEST, width * value), height) if value else None
    if radius:
        painter.setPen(_NO_PEN)
        painter.setBrush(colors.track)
        painter.drawRoundedRect(rect, radius, radius)
        if filled is not None:
            painter.setBrush(fill)
            painter.drawRoundedRect(filled, radius, radius)
    else:
        painter.fillRect(rect, colors.track)
        if filled is not None:
            painter.fillRect(filled, fill)
    if before is not None:
        painter.fillRect(QRectF(x + width * before - 1, y - 2.5, 2, height + 5), colors.text)


def draw_margin(
    painter: QPainter, rect: QRectF, color: QColor, value: float, margin: float
) -> None:
    """An estimate's interval, as a whisker along the bottom of its bar."""
    low, high = (
        rect.x() + rect.width() * min(max(v, 0), 1) for v in (value - margin, value + margin)
    )
    painter.fillRect(QRectF(low, rect.bottom() - 3, high - low, 1.5), color)
    for end in (low, high):
        painter.fillRect(QRectF(end - 0.6, rect.bottom() - 5.5, 1.2, 6.5), color)


def draw_wide_bar(
    painter: QPainter,
    rect: QRectF,
    colors: Colors,
    fill: QColor,
    value: float | None,
    before: float | None = None,
) -> None:
    """A bar that text is written on, so the earlier value is a notch and not a line."""
    draw_bar(painter, rect, colors, fill, value)
    if before is not None:
        x, top, notch = rect.x() + rect.width() * before, rect.top(), QPainterPath()
        corners = [(x - 6, top - 3), (x + 6, top - 3), (x, top + 3)]
        notch.addPolygon(QPolygonF([QPointF(*corner) for corner in corners]))
        painter.fillPath(notch, colors.text)


def wide_bar_colors(
    colors: Colors, observed: bool, faded: bool, value: float | None
) -> tuple[QColor, QColor]:
    """The fill, and the ink of the text on it."""
    if observed:
        return colors.observed_bar, colors.on_strong if value else colors.text
    return colors.wide_faded_bar if faded else colors.wide_bar, colors.text
