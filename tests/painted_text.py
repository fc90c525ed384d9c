"""Captures the text that a real paint draws, with its position.

The widget, scene item or drawing paints on a device whose engine records Qt's own text calls, so
no model, face or accessible name is consulted, and text that is never drawn is never reported.
"""

import re
from bisect import bisect_left, bisect_right
from fractions import Fraction
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPaintDevice, QPaintEngine, QPainter, QTransform
from PySide6.QtWidgets import QWidget

from bneditor.ui.canvas.shapes import Card

_PROBABILITY = re.compile(r"([≈<>]?)(\d+(?:\.(\d+))?(?:/\d+)?)(%?)")


class PaintedText(NamedTuple):
    text: str
    rect: QRectF  # from the baseline to the cap height, in the painted object's coordinates
    pixel_size: float
    ink_rect: QRectF


class _TextEngine(QPaintEngine):
    def __init__(self):
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.texts = []

    def begin(self, device):
        return True

    def end(self):
        return True

    def type(self):
        return QPaintEngine.Type.User

    def _ignore(self, *arguments):
        """Only text is recorded."""

    updateState = drawPath = drawPixmap = drawImage = drawPolygon = _ignore

    def drawTextItem(self, position, item):
        painter, text = self.painter(), item.text()
        if painter.pen().style() == Qt.PenStyle.NoPen or not painter.pen().color().alpha():
            return
        metrics, transform = QFontMetricsF(item.font()), painter.deviceTransform()
        height = metrics.capHeight()
        rect = transform.mapRect(QRectF(position.x(), position.y() - height, item.width(), height))
        ink_rect = transform.mapRect(metrics.tightBoundingRect(text).translated(position))
        if self.texts and self._continues(self.texts[-1].rect, rect):
            previous = self.texts.pop()
            text, rect = previous.text + text, previous.rect.united(rect)
            ink_rect = previous.ink_rect.united(ink_rect)
        scale = abs(transform.determinant()) ** 0.5
        self.texts.append(PaintedText(text, rect, item.font().pixelSize() * scale, ink_rect))

    @staticmethod
    def _continues(previous, rect):
        """Qt splits a line into items where the script or the fallback font changes."""
        gap = rect.bottomLeft() - previous.bottomRight()
        return gap.manhattanLength() < 0.05 * rect.height()


class _TextDevice(QPaintDevice):
    def __init__(self, size):
        super().__init__()
        self.engine = _TextEngine()
        self._reference = QImage(1, 1, QImage.Format.Format_RGB32)
        self._size = size

    def paintEngine(self):
        return self.engine

    def metric(self, metric):
        if metric == QPaintDevice.PaintDeviceMetric.PdmWidth:
            return self._size.width()
        if metric == QPaintDevice.PaintDeviceMetric.PdmHeight:
            return self._size.height()
        return self._reference.metric(metric)


def capture_paint(paint, size=None):
    """Return the texts that `paint(painter)` draws, in painting order."""
    device = _TextDevice(size or QSize(4096, 4096))
    with QPainter(device) as painter:
        paint(painter)
    return [painted for painted in device.engine.texts if painted.text.strip()]


def capture_widget(widget):
    """Return the texts that `widget` and its children paint inside its rectangle."""
    texts = capture_paint(lambda painter: QWidget.render(widget, painter, QPoint()), widget.size())
    return [painted for painted in texts if QRectF(widget.rect()).contains(painted.rect.center())]


def capture_item(item):
    """Return the texts that a scene item paints at zoom 1, in view or not."""
    return capture_paint(lambda painter: item.paint(painter, None))


def capture_sheet(sheet):
    """Return the texts of a scrolling sheet, page by page, in its viewport's coordinates."""
    scroll_bar, viewport = sheet.verticalScrollBar(), sheet.viewport()
    original_value, texts, end = scroll_bar.value(), [], float("-inf")
    step = max(1, round(viewport.height() / sheet.zoom) - 2)
    for value in [*range(scroll_bar.minimum(), scroll_bar.maximum(), step), scroll_bar.maximum()]:
        scroll_bar.setValue(value)
        offset = (value - original_value) * sheet.zoom
        for painted in capture_widget(viewport):
            if painted.rect.center().y() + offset > end:
                texts.append(painted._replace(rect=painted.rect.translated(0, offset)))
        end = offset + viewport.height()
    scroll_bar.setValue(original_value)
    return texts


def select_texts(texts, rect):
    """Return the strings whose centres are in `rect`, in reading order."""
    inside = [painted for painted in texts if QRectF(rect).contains(painted.rect.center())]
    return [text for row in group_rows(inside) for text in row]


def group_rows(texts):
    """Return the strings as rows from the top, each from the left."""
    rows = []
    for painted in sorted(texts, key=lambda painted: painted.rect.center().y()):
        if rows and painted.rect.center().y() < rows[-1][0].rect.bottom():
            rows[-1].append(painted)
        else:
            rows.append([painted])
    return [[cell.text for cell in sorted(row, key=lambda cell: cell.rect.left())] for row in rows]


def is_rounded_from(text, probability):
    """Return whether `text`, in any notation, is a correct display of `probability`."""
    sign, number, decimals, percent = _PROBABILITY.fullmatch(text).groups()
    unit = Fraction(1, 100) if percent else 1
    shown = Fraction(number) * unit
    if sign == "<":
        return 0 <= probability < shown
    if sign == ">":
        return shown < probability <= 1 + 1e-12
    if decimals:
        tolerance = unit / 10 ** len(decimals) / 2
    elif sign and "/" in number:
        tolerance = Fraction(1, 200)  # the nearest fraction with a denominator up to 100
    else:
        tolerance = 0
    return abs(shown - probability) <= tolerance + 1e-9


def read_node_probabilities(item):
    """Return the (state label, probability text) pairs that a discrete node's item paints.

    A card's row, a histogram's caption and a circle's label each name a state before its number.
    """
    pairs = []
    if not item.face.states:
        return pairs
    for row in group_rows(capture_item(item)):
        if isinstance(item.outline, Card):
            candidates = [(row[0].removesuffix(" ▾"), text) for text in row[1:]]
        else:
            candidates = [tuple(text.rsplit(": ", 1)) for text in row if ": " in text]
        pairs += [pair for pair in candidates if _PROBABILITY.fullmatch(pair[1])]
    return pairs


def read_pieces(sheet):
    """Return each piece of a sheet with the text painted in it; wrapped lines are rejoined."""
    rects = {
        piece: QTransform.fromScale(sheet.zoom, sheet.zoom).mapRect(piece.rect.translated(0, top))
        for piece, top in sheet.placed()
    }
    pieces = sorted(rects, key=lambda piece: rects[piece].top())
    tops = [rects[piece].top() for piece in pieces]
    max_height = max((rect.height() for rect in rects.values()), default=0)
    lines = {piece: [] for piece in rects}
    for painted in capture_sheet(sheet):
        x, y = painted.rect.center().toTuple()
        nearby = pieces[bisect_left(tops, y - max_height) : bisect_right(tops, y)]
        # A heading's detail is painted to the right of the heading's rectangle.
        owners = [p for p in nearby if y <= rects[p].bottom() and rects[p].left() <= x]
        lines[max(owners, key=lambda piece: rects[piece].left())].append(painted.text)
    return [
        (piece, re.sub(r"(?<=\w-)\n", "", "\n".join(texts)).replace("\n", " "))
        for piece, texts in lines.items()
    ]
