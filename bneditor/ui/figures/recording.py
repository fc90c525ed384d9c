"""A drawing as a list of paths and lines of text, for formats that set text themselves."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPaintEngineState,
    QPainterPath,
    QTransform,
)

from bneditor.model.diagram import Point
from bneditor.ui.figures.still import Drawing
from bneditor.ui.kit.text import Type, Typesetter


class Outline(NamedTuple):
    path: QPainterPath
    fill: QColor | None
    stroke: QColor | None = None
    width: float = 0
    dashes: tuple[float, ...] = ()


class Line(NamedTuple):
    text: str
    type_: Type
    anchor: QPointF  # on the baseline
    align: float
    scale: float
    color: QColor

    @property
    def pixels(self) -> float:
        return self.type_.pixels * self.scale

    def as_outline(self) -> Outline:
        path = QPainterPath()
        path.addText(-self.align * self.type_.width(self.text), 0, self.type_.font, self.text)
        placed = QTransform(self.scale, 0, 0, self.scale, self.anchor.x(), self.anchor.y())
        return Outline(placed.map(path), self.color)


type Mark = Outline | Line


def record(drawing: Drawing) -> list[Mark]:
    marks: list[Mark] = []
    device = _Device(drawing.size, marks)
    painter = _Recorder(device, marks)
    try:
        drawing.paint(painter)
    finally:
        painter.end()
    return marks


def segments(path: QPainterPath) -> Iterator[tuple[str, list[Point]]]:
    """SVG's commands: M moves, L draws a line, C a curve by two controls, and Z closes."""
    elements = iter([path.elementAt(index) for index in range(path.elementCount())])
    start = None
    for element in elements:
        points = [(element.x, element.y)]
        if element.isMoveTo():
            start = points[0]
            yield "M", points
            continue
        if element.isCurveTo():
            points += [(e.x, e.y) for e in (next(elements), next(elements))]
        yield "C" if element.isCurveTo() else "L", points
        if points[-1] == start:
            yield "Z", []


def short(number: float) -> str:
    return f"{round(number, 2) + 0.0:.2f}".rstrip("0").rstrip(".")


class _Recorder(Typesetter):
    def __init__(self, device: QPaintDevice, marks: list[Mark]) -> None:
        super().__init__(device)
        self._marks = marks

    def set_line(self, text: str, type_: Type, anchor: QPointF, align: float) -> None:
        if text.strip():
            placed = self.worldTransform()
            self._marks.append(
                Line(text, type_, placed.map(anchor), align, placed.m11(), self.pen().color())
            )


class _Engine(QPaintEngine):
    """Qt turns every other shape into a path for an engine that says it can draw those."""

    def __init__(self, marks: list[Mark]) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self._marks = marks

    def begin(self, device: QPaintDevice, /) -> bool:
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: QPaintEngineState, /) -> None:
        """The painter is asked when something is drawn."""

    def drawPath(self, path: QPainterPath, /) -> None:
        painter = self.painter()
        pen, brush, placed = painter.pen(), painter.brush(), painter.worldTransform()
        fill = None if brush.style() == Qt.BrushStyle.NoBrush else brush.color()
        stroke = None if pen.style() == Qt.PenStyle.NoPen else pen.color()
        width = pen.widthF() * placed.m11() or 1
        dashes = tuple(dash * width for dash in pen.dashPattern())
        if pen.capStyle() == Qt.PenCapStyle.SquareCap:  # which lengthens each dash
            dashes = tuple(dash + width * (-1) ** index for index, dash in enumerate(dashes))
        if not path.isEmpty() and (fill is not None or stroke is not None):
            self._marks.append(Outline(placed.map(path), fill, stroke, width, dashes))


class _Device(QPaintDevice):
    def __init__(self, size: QSize, marks: list[Mark]) -> None:
        super().__init__()
        self._engine = _Engine(marks)
        self._like = QImage(1, 1, QImage.Format.Format_RGB32)
        self._size = size

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric, /) -> int:
        kind = QPaintDevice.PaintDeviceMetric
        own = {kind.PdmWidth: self._size.width(), kind.PdmHeight: self._size.height()}
        return own.get(metric) or self._like.metric(metric)
