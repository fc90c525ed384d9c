"""Densities, the same on the canvas and in the panel."""

import functools

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from bneditor.model.diagram import Point
from bneditor.notation import format_moments
from bneditor.teaching.curves import Curve, Plot, curve
from bneditor.ui.kit.text import Lettering, draw_number
from bneditor.ui.kit.theme import Colors

_LOWEST = 0.12  # of the height, so that a curve stays visible beside a far narrower one


def draw_plot(
    painter: QPainter, rect: QRectF, colors: Colors, plot: Plot, faded: bool, heavy: bool
) -> None:
    """The density over its axis and the one before it as a line, or a value over the prior."""
    ink, weight = colors.faded_bar if faded else colors.accent, 2.4 if heavy else 1.4
    painter.fillRect(QRectF(rect.left(), rect.bottom(), rect.width(), 1), colors.outline)
    if plot.value is not None:
        _draw_curve(painter, rect, curve(plot.prior, plot.axis), 0.8, colors.faded_bar, weight)
        x = rect.left() + plot.axis.share(plot.value) * rect.width()
        _draw_spike(painter, x, rect, 1, colors.observed_bar, 1.6 * weight)
    elif plot.density is not None:
        now = curve(plot.density, plot.axis)
        before = curve(plot.before, plot.axis) if plot.before else Curve((), [], 0)
        # A far sharper earlier curve is drawn too low, so that it does not flatten this one.
        top = min(max(now.peak, before.peak), 2 * now.peak) or before.peak or 1
        _draw_curve(painter, rect, now, now.peak / top, ink, weight)
        if before.outline:
            line = _path(rect, before, min(max(before.peak / top, _LOWEST), 1), closed=False)
            painter.strokePath(line, QPen(colors.text, 0.7 * weight, Qt.PenStyle.DotLine))


def _path(rect: QRectF, shape: Curve, height: float, closed: bool) -> QPainterPath:
    across, up = shape.stretch * rect.width(), rect.height() * height
    place = QTransform(across, 0, 0, -up, rect.left() + shape.shift * rect.width(), rect.bottom())
    return place.map(_traced(shape.outline, closed))


@functools.lru_cache(maxsize=1024)
def _traced(outline: tuple[Point, ...], closed: bool) -> QPainterPath:
    base = ((outline[-1][0], 0), (outline[0][0], 0)) if closed else ()
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(*point) for point in (*outline, *base)]))
    return path


def _draw_curve(
    painter: QPainter, rect: QRectF, shape: Curve, height: float, ink: QColor, weight: float
) -> None:
    if shape.outline:
        fill = QColor(ink)
        fill.setAlphaF(0.8)
        painter.fillPath(_path(rect, shape, height, closed=True), fill)
    for x, chance in shape.spikes:
        if 0 <= x <= 1:
            _draw_spike(painter, rect.left() + x * rect.width(), rect, chance, ink, weight * 1.3)


def _draw_spike(
    painter: QPainter, x: float, rect: QRectF, height: float, ink: QColor, weight: float
) -> None:
    radius = weight + 1.5
    top = rect.bottom() - height * (rect.height() - radius)
    painter.fillRect(QRectF(x - weight / 2, top, weight, rect.bottom() - top), ink)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ink)
    painter.drawRoundedRect(
        QRectF(x - radius, top - radius, 2 * radius, 2 * radius), radius, radius
    )


def draw_ends(
    painter: QPainter, rect: QRectF, colors: Colors, plot: Plot, fonts: Lettering
) -> None:
    """The axis's two ends, in the line under `rect`."""
    middle = rect.bottom() + fonts.small.line_height / 2 + 1
    fonts.small.use(painter, colors.muted if plot.value is None else colors.text)  # on grey
    for x, text, align in zip((rect.left(), rect.right()), plot.axis.labels, (0, 1), strict=True):
        fonts.small.draw(painter, x, middle, text, align)


def draw_moments(painter: QPainter, line: QRectF, plot: Plot, fonts: Lettering) -> None:
    """In the body type, which must be in use."""
    if plot.density is None:
        return
    body, middle = fonts.body, line.center().y()
    mean, sd = format_moments(plot.density.mean, plot.density.sd)
    mean = plot.mark + mean
    if plot.density.sd and body.width(f"mean {mean}  sd {sd}") <= line.width():
        body.draw(painter, line.left(), middle, f"mean {mean}")
        body.draw(painter, line.right(), middle, f"sd {sd}", 1)
    elif body.width(text := plot.summary_of(plot.density)) <= line.width():
        body.draw(painter, line.left(), middle, text)
    else:
        draw_number(painter, line.right(), middle, text, line.width())
