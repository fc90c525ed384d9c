"""Painting a circle's signs and its label."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor

from bneditor.notation import format_value
from bneditor.teaching.curves import Plot
from bneditor.ui.canvas.legibility import are_chips_shown
from bneditor.ui.canvas.node_painter import FAR_NAME, NodePainter
from bneditor.ui.canvas.shapes import Disc
from bneditor.ui.kit.bars import draw_bar
from bneditor.ui.kit.plots import draw_plot
from bneditor.ui.kit.text import draw_pill


class DiscPainter(NodePainter[Disc]):
    def _content(self, disc: Disc) -> None:
        painter, face, colors = self._painter, self._face, self._colors
        sign = self._sign()
        if not disc.count:  # a double ring, as the books draw a continuous node
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(
                disc.body.adjusted(5, 5, -5, -5), disc.corner - 5, disc.corner - 5
            )
        if self._faded:
            self._separated_mark(QPointF(0, -9 if sign else 0))
        self._fonts.name.use(painter, colors.text)
        self._fonts.name.draw(painter, 0, 9 if self._faded else 0, sign, 0.5)
        if not self._near:
            FAR_NAME.use(painter, self._ink)
            name = FAR_NAME.elide(disc.name, disc.value_rect.width() + 24)
            FAR_NAME.draw(painter, disc.x, disc.name_rect.bottom(), name, disc.align)
            return
        self._backdrop(disc.name_rect)
        self._fonts.name.use(painter, self._ink)
        self._fonts.name.draw_lines(
            painter, disc.x, disc.name_rect.center().y(), disc.title, disc.align
        )
        self._caveat(self._fonts.tag.width(self._get_caveat_text()) / 2 + 7, disc.body.bottom() - 3)
        if face.observed is None:
            self._disc_value(disc)
        elif not are_chips_shown(face, self._style):
            return  # the graph alone is being taught, and there the state is beside the point
        elif face.value is not None:
            width = self._fonts.small.width(text := f"= {format_value(face.value)}") + 16
            chip = QRectF(
                disc.x - disc.align * width,
                disc.value_rect.top() + 1,
                width,
                disc.value_rect.height() - 2,
            )
            self._chip(chip, text, True, 0)
        elif disc.chips:
            for state, chip in enumerate(disc.chips):
                self._chip(chip, disc.labels[state], state == face.observed, state)
        else:
            text = (
                self._fonts.small.elide(face.states[face.observed], disc.value_rect.width() - 28)
                + " ▾"
            )
            self._chip(disc.value_rect.adjusted(0, 1, 0, -1), text, True, face.observed)

    def _backdrop(self, rect: QRectF) -> None:
        """Dims the arrows that pass behind a label."""
        veil = QColor(self._colors.canvas)
        veil.setAlpha(215)
        self._painter.fillRect(rect, veil)

    def _chip(self, rect: QRectF, text: str, chosen: bool, state: int) -> None:
        colors = self._colors
        fill = colors.accent_soft if state == self._touch.state else colors.control_hot
        fill, ink = (colors.observed_bar, colors.on_strong) if chosen else (fill, colors.text)
        draw_pill(self._painter, rect, text, self._fonts.small, fill, ink)

    def _disc_value(self, disc: Disc) -> None:
        face, state = self._face, self._face.told_state
        if face.plot and face.plot.density:
            self._disc_curve(disc, face.plot, face.plot.summary_of(face.plot.density))
        if not face.values or state is None:
            return
        small = self._fonts.small
        text = f"{small.elide(face.states[state], 4.7 * small.pixels)}: {self._texts()[state]}"
        left = disc.x - disc.align * (44 + self._fonts.small.width(text))
        middle = disc.value_rect.center().y()
        before = face.before[state] if face.before else None
        self._backdrop(QRectF(left, middle - 9, 44 + self._fonts.small.width(text), 18))
        bar = QRectF(left, middle - 4, 38, 8)
        draw_bar(self._painter, bar, self._colors, self._bar, face.values[state], before, 2)
        self._fonts.small.use(self._painter, self._ink)
        self._fonts.small.draw(self._painter, left + 44, middle, text)

    def _disc_curve(self, disc: Disc, plot: Plot, text: str) -> None:
        small, middle = self._fonts.small, disc.value_rect.center().y()
        left = disc.x - disc.align * (44 + small.width(text))
        self._backdrop(QRectF(left, middle - 9, 44 + small.width(text), 18))
        chart = QRectF(left, middle - 8, 38, 14)
        draw_plot(
            self._painter, chart, self._colors, plot._replace(before=None), self._faded, False
        )
        small.use(self._painter, self._ink)
        small.draw(self._painter, left + 44, middle, text)
