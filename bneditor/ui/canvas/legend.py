"""What the marks in a scene mean."""

from enum import Enum
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen, QPolygonF

from bneditor.inference.assumptions import find_latent_confounders
from bneditor.model.diagram import Layer, Look
from bneditor.ui.canvas.faces import Faces, Standing, Stroke, arrow_strokes
from bneditor.ui.canvas.items import stroke_pen
from bneditor.ui.kit.bars import draw_bar, draw_margin, draw_wide_bar
from bneditor.ui.kit.text import Type
from bneditor.ui.kit.theme import Colors
from bneditor.ui.state.session import Session

SAMPLE = QSize(22, 14)


class Fill(Enum):
    OBSERVED = "observed"
    CONFLICT = "impossible together"
    DOTS = "previous density"
    MARGIN = "approximate, with 95% whiskers"
    LINE = "no direction"
    NOTCH = "previous value"
    WARNING = "assumption"


type Sample = Layer | Stroke | Fill


_TOO_FEW = "approximate, from too few samples to trust"
_PLACEHOLDERS = "unset tables are placeholders"
_LATENT = "do() rests on a latent confounder"


class Entry(NamedTuple):
    sample: Sample
    text: str


def entries(session: Session) -> list[Entry]:
    """Only what is in the picture, the most needed first."""
    faces = [*map(Faces(session).__getitem__, session.model.network.nodes)]
    strokes, marks = set(arrow_strokes(session).values()), session.marks
    key = marks.key if marks else {}
    sampled = session.beliefs.sampled if Layer.BARS in session.layers else None
    standings = {face.standing for face in faces}
    notched = session.lettering.large and session.look is Look.CARDS
    network, has_numbers = session.model.network, Layer.BARS in session.layers
    has_unset = has_numbers and any(node.distribution.has_unset for node in network)
    confounders = find_latent_confounders(network, network.nodes, session.model.evidence)
    wanted: list[tuple[object, Sample, str]] = [
        (any(face.conflicting for face in faces), Fill.CONFLICT, Fill.CONFLICT.value),
        (sampled, Fill.MARGIN, Fill.MARGIN.value if sampled and sampled.reliable else _TOO_FEW),
        (has_unset, Fill.WARNING, _PLACEHOLDERS),
        (has_numbers and confounders, Fill.WARNING, _LATENT),
        (any(face.badge == "observed" for face in faces), Fill.OBSERVED, Fill.OBSERVED.value),
        (Stroke.CUT in strokes, Stroke.CUT, "cut by do"),
        (Standing.CONNECTED in standings, Layer.CONNECTED, Layer.CONNECTED.value),
        (Standing.SEPARATED in standings, Layer.SEPARATED, Layer.SEPARATED.value),
        (Stroke.OPEN in strokes, Stroke.OPEN, key.get("lit", "open path")),
        (Stroke.BLOCKED in strokes, Stroke.BLOCKED, key.get("blocked", "blocked path")),
        (marks and marks.dashed, Stroke.LINK, key.get("dashed", "")),
        (marks and marks.links, Stroke.LINK, key.get("links", "added link")),
        (marks and marks.headless and "headless" in key, Fill.LINE, key.get("headless", "")),
        (marks and marks.missing, Stroke.LINK, key.get("missing", "")),
        (any(face.before for face in faces), Fill.NOTCH if notched else Layer.TICKS, "before"),
        (
            any(face.plot and face.plot.before and face.value is None for face in faces),
            Fill.DOTS,
            "curve before",
        ),
        (any(face.role for face in faces), Layer.BLANKET, "blanket"),
    ]
    return [Entry(sample, text) for shown, sample, text in wanted if shown]


class Rows:
    """Entries set in lines of a given width."""

    def __init__(self, listed: list[Entry], type_: Type, width: float, most: int = 99) -> None:
        self._type = type_
        self._scale = type_.pixels / 13
        self.pitch = type_.line_height + 8
        self._placed: list[tuple[Entry, float, int]] = []
        x, line = 0.0, 0
        for entry in listed:
            needed = (SAMPLE.width() + 5) * self._scale + type_.width(entry.text)
            if x and x + needed > width:
                x, line = 0, line + 1
            if line < most:
                self._placed.append((entry, x, line))
            x += needed + type_.pixels * 0.8
        self.height = self.pitch * (self._placed[-1][2] + 1) if self._placed else 0

    def paint(self, painter: QPainter, corner: QPointF, colors: Colors) -> None:
        for (sample, text), x, line in self._placed:
            left, middle = corner.x() + x, corner.y() + (line + 0.5) * self.pitch
            painter.save()
            painter.translate(left, middle - SAMPLE.height() / 2 * self._scale)
            painter.scale(self._scale, self._scale)
            draw_sample(painter, sample, colors)
            painter.restore()
            self._type.use(painter, colors.text)
            self._type.draw(painter, left + (SAMPLE.width() + 5) * self._scale, middle, text)


def draw_sample(painter: QPainter, sample: Sample, colors: Colors) -> None:
    """In a box of the size `SAMPLE`."""
    box, bar = QRectF(2, 2, 18, 10), QRectF(1, 3, 20, 8)
    boxes = {
        Layer.CONNECTED: (QPen(colors.connected, 2), colors.card),
        Layer.SEPARATED: (QPen(colors.outline, 1.3, Qt.PenStyle.DotLine), colors.card),
        Layer.BLANKET: (QPen(colors.blanket_soft, 4), colors.blanket),
        Fill.OBSERVED: (QPen(colors.outline, 1), colors.observed),
        Fill.CONFLICT: (QPen(colors.error, 2.5), colors.observed),
    }
    if sample in boxes:
        painter.setPen(boxes[sample][0])
        painter.setBrush(boxes[sample][1])
        painter.drawRoundedRect(box, 3, 3)
    elif sample is Layer.BARS:
        draw_bar(painter, bar, colors, colors.accent, 0.65)
    elif sample is Layer.TICKS:
        draw_bar(painter, bar, colors, colors.faded_bar, 0.3, 0.7)
    elif sample is Fill.DOTS:
        hump = QPainterPath(QPointF(1, 12))
        hump.quadTo(11, -8, 21, 12)
        painter.strokePath(hump, QPen(colors.text, 1.3, Qt.PenStyle.DotLine))
    elif sample is Fill.MARGIN:
        draw_bar(painter, bar, colors, colors.accent, 0.55)
        draw_margin(painter, bar, colors.text, 0.55, 0.3)
    elif sample is Fill.WARNING:
        triangle = QPainterPath()
        triangle.addPolygon(QPolygonF([QPointF(11, 0), QPointF(19, 13.5), QPointF(3, 13.5)]))
        triangle.closeSubpath()
        for top, bottom in ((5, 8.5), (11, 11.2)):  # an exclamation mark
            triangle.moveTo(11, top)
            triangle.lineTo(11, bottom)
        painter.setPen(QPen(colors.text, 1.3))
        painter.setBrush(colors.warning_soft)
        painter.drawPath(triangle)
    elif sample is Fill.LINE:
        painter.setPen(stroke_pen(Stroke.PLAIN, colors, heavy=False))
        painter.drawLine(QPointF(0, 7), QPointF(22, 7))
    elif sample is Fill.NOTCH:
        draw_wide_bar(painter, QRectF(1, 3, 20, 10), colors, colors.wide_bar, 0.3, 0.65)
    else:
        _draw_arrow(painter, sample if isinstance(sample, Stroke) else Stroke.OPEN, colors)


def _draw_arrow(painter: QPainter, stroke: Stroke, colors: Colors) -> None:
    pen, line = stroke_pen(stroke, colors, heavy=False), QPainterPath(QPointF(0, 7))
    dashed = pen.style() != Qt.PenStyle.SolidLine
    line.lineTo(22 if dashed and stroke is not Stroke.CUT else 13, 7)
    painter.strokePath(line, pen)
    head = QPainterPath()
    if stroke is Stroke.CUT:
        for top, bottom in ((12, 21), (21, 12)):
            head.moveTo(top, 2.5)
            head.lineTo(bottom, 11.5)
        painter.strokePath(head, QPen(colors.error, 2))
    elif not dashed:
        head.addPolygon(QPolygonF([QPointF(12, 2), QPointF(22, 7), QPointF(12, 12)]))
        painter.fillPath(head, pen.color())
