"""Drawings as pixels and as PDF."""

import math
from collections.abc import Generator, Iterable

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter

from bneditor.ui.figures.still import Drawing

# It yields between pages, so that a window can go on painting, and returns the file.
type Printing = Generator[None, None, bytes]

_MOST_PIXELS = 24e6
_LONGEST_SIDE = 19_200  # pixels at 96 an inch: PDF readers stop at 200 inches
_POINTS = 72 / 96
_DOTS_A_METRE = 96 / 0.0254


def finish(printing: Printing) -> bytes:
    while True:
        try:
            next(printing)
        except StopIteration as end:
            return bytes(end.value)


def _paint(drawing: Drawing, painter: QPainter, device: QRect) -> None:
    """Scaling by the viewport hides the scale from the painters, so they leave no detail out."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setViewport(device)
    painter.setWindow(0, 0, drawing.size.width(), drawing.size.height())
    drawing.paint(painter)
    painter.restore()


def image(drawing: Drawing, scale: float = 2) -> QImage:
    width, height = drawing.size.width(), drawing.size.height()
    scale = min(scale, math.sqrt(_MOST_PIXELS / width / height), _LONGEST_SIDE / max(width, height))
    size = (math.ceil(width * scale), math.ceil(height * scale))
    picture = QImage(*size, QImage.Format.Format_RGB32)
    picture.fill(Qt.GlobalColor.white)
    with QPainter(picture) as painter:
        _paint(drawing, painter, picture.rect())
    for state in (picture.setDotsPerMeterX, picture.setDotsPerMeterY):
        state(round(scale * _DOTS_A_METRE))  # so that a document shows it at its true size
    return picture


def png(picture: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    picture.save(buffer, "PNG")  # type: ignore[call-overload]  # the stub asks for bytes
    return bytes(buffer.data().data())


def pdf(pages: Iterable[Drawing], title: str = "", author: str = "") -> Printing:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer, painter = QPdfWriter(buffer), QPainter()
    writer.setTitle(title)
    writer.setAuthor(author)
    writer.setCreator("bneditor")
    try:
        for page in pages:
            size = QSizeF(page.size) * _POINTS
            size *= min(1, _LONGEST_SIDE / max(page.size.width(), page.size.height()))
            writer.setPageSize(QPageSize(size, QPageSize.Unit.Point))
            writer.setPageMargins(QMarginsF())
            if painter.isActive():
                writer.newPage()
            else:
                painter.begin(writer)
            _paint(page, painter, QRect(0, 0, writer.width(), writer.height()))
            yield
    finally:
        if painter.isActive():
            painter.end()
    return bytes(buffer.data().data())
