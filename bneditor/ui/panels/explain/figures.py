"""Tables, formulas and dots on the sheet."""

import math
import re
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from bneditor.errors import counted
from bneditor.teaching.report import Dots, Formula, Grid
from bneditor.ui.kit.text import draw_number
from bneditor.ui.panels.sheet.view import Piece
from bneditor.ui.panels.sheet.writer import LEFT, Writer

_GRID_ROW = 21
_FORMULA_LINE = 22
_INDENT = 14
_DOT_PITCH = 7
_DOTS_ACROSS = 10  # in one square of a hundred


def write_grid(writer: Writer, grid: Grid) -> None:
    colors, columns = writer.colors, list(zip(grid.header, *grid.rows, strict=True))
    widths = [
        max(writer.fonts.tag.width(column[0]), *map(writer.fonts.body.width, column)) + 12
        for column in columns
    ]
    room = writer.width - 16 * bool(grid.marked)
    # Labels give way before numbers do, the widest first.
    labels, numbers = widths[: grid.labels], [min(w, 104) for w in widths[grid.labels :]]
    cap = next(
        (c for c in range(400, 20, -4) if sum(min(c, w) for w in labels) + sum(numbers) <= room),
        20,
    )
    widths = [min(cap, width) for width in labels] + numbers
    spare = min((room - sum(widths)) / len(widths), 40)
    widths = [width + spare for width in widths]

    def paint(index: int, rect: QRectF, painter: QPainter, hot: bool) -> None:
        cells, middle, x = (
            grid.header if index < 0 else grid.rows[index],
            rect.center().y(),
            float(LEFT),
        )
        if index in grid.lit:
            painter.fillRect(rect, colors.accent_soft)
        if index in grid.marked:
            painter.fillRect(rect, colors.connected_soft)
            writer.fonts.body.use(painter, colors.connected_text)
            writer.fonts.body.draw(painter, rect.right() - 3, middle, "≠", 1)
        painter.fillRect(QRectF(rect.left(), rect.bottom() - 1, rect.width(), 1), colors.line)
        type_ = writer.fonts.tag if index < 0 else writer.fonts.body
        type_.use(painter, colors.muted if index < 0 else colors.text)
        for column, (cell, width) in enumerate(zip(cells, widths, strict=True)):
            if column < grid.labels:
                type_.draw(painter, x + 3, middle, type_.elide(cell, width - 8))
            elif index < 0:
                type_.draw(painter, x + width - 3, middle, type_.elide(cell, width - 6), 1)
            else:
                draw_number(painter, x + width - 3, middle, cell, width - 4)
            x += width

    if grid.over:
        _write_over(writer, grid.over, LEFT + sum(widths[: grid.labels]), LEFT + sum(widths))
    for index, cells in enumerate([grid.header, *grid.rows], -1):
        rect = QRectF(LEFT, writer.section.height, sum(widths) + writer.width - room, _GRID_ROW)
        said = partial(" · ".join, cells)
        writer.section.pieces.append(
            Piece(
                (id(grid), index),
                rect,
                partial(paint, index, rect),
                said,
                tip=True,
                leads=index < 0,
            )
        )
        writer.space(_GRID_ROW)
    writer.space(8)


def _write_over(writer: Writer, text: str, left: float, right: float) -> None:
    type_ = writer.fonts.tag
    rect = QRectF(left + 6, writer.section.height, right - left - 9, type_.line_height + 2)

    def paint(painter: QPainter, hot: bool) -> None:
        type_.use(painter, writer.colors.muted)
        type_.draw(
            painter, rect.center().x(), rect.center().y() - 1, type_.elide(text, rect.width()), 0.5
        )
        painter.fillRect(
            QRectF(rect.left(), rect.bottom() - 1, rect.width(), 1), writer.colors.line
        )

    writer.section.pieces.append(Piece((text, rect.top()), rect, paint, lambda: text, leads=True))
    writer.space(rect.height())


def write_formula(writer: Writer, formula: Formula) -> None:
    """Terms stay on one line where they can, and each is linked to its node."""
    x = float(LEFT)
    for index, term in enumerate(formula.terms):
        whole = "".join(text for text, _ in term.parts)
        if index and term.is_factor and formula.terms[index - 1].is_factor:
            term = term._replace(parts=[("× ", False), *term.parts])
        fits = (width := writer.fonts.body.width(whole) + 16) <= writer.width - _INDENT
        if x > LEFT and x + width > writer.right:
            x = LEFT + _INDENT
            writer.space(_FORMULA_LINE)
        for text, struck in term.parts:
            for word in [text] if fits else re.findall(r"\S+\s*|\s+", text):
                word = writer.fonts.body.elide(word, writer.width - 2 * _INDENT)
                if (
                    not fits
                    and x + writer.fonts.body.width(word.rstrip()) > writer.right
                    and word not in ", )"  # no line starts with punctuation
                ):
                    x = LEFT + 2 * _INDENT
                    writer.space(_FORMULA_LINE)
                rect = QRectF(
                    x, writer.section.height, writer.fonts.body.width(word), _FORMULA_LINE
                )
                go = (
                    None
                    if term.node is None
                    else partial(writer.session.reveal_requested.emit, term.node)
                )
                paint = partial(_paint_word, writer, word, struck, term.node, rect)
                writer.section.pieces.append(
                    Piece((whole, x), rect, paint, partial(str, whole), go, term.node, quiet=True)
                )
                x += rect.width()
        x += 5
    writer.space(_FORMULA_LINE + 6)


def _paint_word(
    writer: Writer,
    word: str,
    struck: bool,
    node: int | None,
    rect: QRectF,
    painter: QPainter,
    hot: bool,
) -> None:
    if writer.lit(node):
        painter.fillRect(rect.adjusted(0, 1, 0.5, -1), writer.colors.pointed)
    writer.fonts.body.use(painter, writer.colors.muted if struck else writer.colors.text)
    writer.fonts.body.draw(painter, rect.left(), rect.center().y(), word)
    if struck:
        painter.fillRect(
            QRectF(rect.left(), rect.center().y(), rect.width(), 1.5), writer.colors.error
        )


def write_dots(writer: Writer, dots: Dots) -> None:
    """In squares of a hundred, so that they can be counted."""
    # A projector's page must hold them all, or the shares would look wrong.
    scales, most = ((5, 10, 20, 50), 200) if writer.fonts.large else ((1, 10), 2500)
    per_dot = next((scale for scale in scales if dots.among <= most * scale), scales[-1])
    if dots.first:
        writer.text(f"A dot is {counted(per_dot, 'case')}.", writer.colors.muted)
    writer.text(f"{dots.label}: {dots.number:,}", writer.colors.text, writer.fonts.body, 2)
    writer.section.pieces[-1].leads = True
    total, square = round(dots.number / per_dot), _DOTS_ACROSS**2
    side = _DOTS_ACROSS * _DOT_PITCH + 5
    per_band = max(1, int((writer.width + 5) // side)) * square
    for start in range(0, max(total, bool(dots.number)), per_band):
        count, top = max(1, min(per_band, total - start)), writer.section.height
        points = QPolygonF(
            [
                QPointF(
                    LEFT + 3 + index // square * side + index % _DOTS_ACROSS * _DOT_PITCH,
                    top + 3 + index % square // _DOTS_ACROSS * _DOT_PITCH,
                )
                for index in range(count)
            ]
        )

        def paint(painter: QPainter, hot: bool, points: QPolygonF = points) -> None:
            color = writer.colors.accent if dots.chosen else writer.colors.faded_bar
            painter.setPen(QPen(color, 5, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
            painter.drawPoints(points)

        height = min(_DOTS_ACROSS, math.ceil(count / _DOTS_ACROSS)) * _DOT_PITCH + 5
        writer.section.pieces.append(
            Piece((dots.label, start), QRectF(LEFT, top, writer.width, height), paint, str)
        )
        writer.space(height)
    writer.space(4)
