"""Painting what a card holds: bars, a histogram or a curve."""

from PySide6.QtCore import QPointF, QRectF, Qt

from bneditor.notation import format_value
from bneditor.ui.canvas.legibility import fit_histogram_label, fit_row_label
from bneditor.ui.canvas.node_painter import FAR_NAME, NodePainter
from bneditor.ui.canvas.shapes import Card
from bneditor.ui.kit.bars import draw_bar, draw_margin, draw_wide_bar, wide_bar_colors
from bneditor.ui.kit.plots import draw_ends, draw_moments, draw_plot
from bneditor.ui.kit.text import draw_number, draw_pill


class CardPainter(NodePainter[Card]):
    def _content(self, card: Card) -> None:
        painter, face, colors = self._painter, self._face, self._colors
        middle = card.name_rect.center().y()
        if self._near:
            self._fonts.name.use(painter, self._ink)
            self._fonts.name.draw_lines(painter, card.left, middle, card.title)
            if self._fonts.large and (sign := self._sign()):
                width = self._fonts.tag.width(sign) + 10
                pill = QRectF(card.right + 5 - width, middle - 11, width, 22)
                fill = colors.error if face.conflicting else colors.observed_bar
                draw_pill(painter, pill, sign, self._fonts.tag, fill, colors.on_strong)
            elif face.badge and not self._fonts.large:
                self._fonts.tag.use(painter, colors.text)
                badge = "conflict" if face.conflicting else face.badge
                self._fonts.tag.draw(painter, card.right, middle, badge, 1)
            elif self._faded:
                self._separated_mark(QPointF(card.right - 6, middle))
        else:
            FAR_NAME.use(painter, self._ink)
            name = FAR_NAME.elide(card.name, card.name_rect.width() + 8)
            FAR_NAME.draw(painter, card.left - 4, middle, name)
        if self._touch.state is not None and self._touch.state < card.count:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colors.accent_soft)
            painter.drawRoundedRect(card.state_rect(self._touch.state), 4, 4)
        if not card.count:
            self._curve(card)
        elif card.histogram:
            self._histogram(card)
        elif self._fonts.large:
            self._wide_rows(card)
        else:
            self._rows(card)
        if face.margins and face.values:
            for rect, value, margin in zip(card.bars, face.values, face.margins, strict=False):
                draw_margin(painter, rect, colors.text, value, margin)
        if self._near:
            self._caveat(card.right, card.body.bottom() + card.tag_height / 2 - 6.5)

    def _rows(self, card: Card) -> None:
        painter, face = self._painter, self._face
        radius = 3 if self._zoom > 0.7 else 0
        labels = list(card.labels)
        if self._near and (hovered := self._touch.state) is not None and hovered < card.count:
            labels[hovered] = fit_row_label(card, face, self._touch, self._style, hovered)
        for state, rect in enumerate(card.bars):
            if self._style.bars and labels[state] == card.labels[state]:
                value = face.values[state] if face.values else None
                before = face.before[state] if face.before else None
                draw_bar(painter, rect, self._colors, self._bar, value, before, radius)
        if not self._near:
            return
        self._fonts.body.use(painter, self._ink)
        texts = self._texts()
        for state, middle in enumerate(card.middles):
            self._fonts.body.draw(painter, card.left, middle, labels[state])
            if state in face.ruled_out:
                painter.fillRect(
                    QRectF(card.left - 2, middle, card.bars[state].right() - card.left + 2, 1.5),
                    self._ink,
                )
            if texts:
                draw_number(painter, card.right, middle, texts[state], card.value_width)
            elif state == face.observed:
                self._fonts.body.draw(painter, card.right, middle, "●", 1)

    def _curve(self, card: Card) -> None:
        painter, face, fonts = self._painter, self._face, self._fonts
        if face.plot:
            draw_plot(painter, card.chart, self._colors, face.plot, self._faded, fonts.large)
            if self._near:
                draw_ends(painter, card.chart, self._colors, face.plot, fonts)
        elif self._near:
            fonts.body.use(painter, self._colors.muted if face.observed is None else self._ink)
            fonts.body.draw(painter, card.left, card.chart.center().y(), "continuous")
        if self._near and face.value is not None:
            fonts.name.use(painter, self._ink)
            fonts.name.draw(
                painter, card.left, card.value_rect.center().y(), f"= {format_value(face.value)}"
            )
        elif self._near and face.plot:
            fonts.body.use(painter, self._ink)
            draw_moments(painter, card.value_rect, face.plot, fonts)

    def _wide_rows(self, card: Card) -> None:
        painter, face, body, texts = self._painter, self._face, self._fonts.body, self._texts()
        for state, rect in enumerate(card.bars):
            value = face.values[state] if face.values else float(state == face.observed)
            fill, ink = wide_bar_colors(self._colors, face.observed is not None, self._faded, value)
            if self._style.bars or value:
                before = face.before[state] if face.before else None
                draw_wide_bar(painter, rect, self._colors, fill, value, before)
            if self._near:
                middle, label = rect.center().y(), card.labels[state]
                body.use(painter, ink)
                body.draw(painter, card.left, middle, label)
                body.draw(painter, card.right, middle, texts[state] if texts else "", 1)
                if state in face.ruled_out:
                    painter.fillRect(QRectF(card.left - 2, middle, body.width(label) + 4, 2), ink)

    def _histogram(self, card: Card) -> None:
        painter, face, colors = self._painter, self._face, self._colors
        chart, step = card.chart, card.chart.width() / card.count
        painter.fillRect(QRectF(chart.left(), chart.bottom(), chart.width(), 1), colors.outline)
        width = step - min(1.5, step / 4)
        # Scaled to its tallest column: spread over many states, all would lie flat.
        tallest = max((face.values or (1,)) + (face.before or ()))
        for values, is_tick in ((face.values, False), (face.before, True)):
            for state, value in enumerate(values or ()):
                if value:
                    height = max(1, value / tallest * chart.height())
                    left, top = chart.left() + state * step, chart.bottom() - height
                    rect = QRectF(left, top, width, 1.2 if is_tick else height)
                    painter.fillRect(rect, colors.text if is_tick else self._bar)
        if not self._near:
            return
        pointed = self._touch.state
        told = pointed if pointed is not None and pointed < card.count else face.told_state
        text = self._texts()[told] if face.values and told is not None else ""
        name = f"{card.count} states"
        if told is not None:
            name = fit_histogram_label(card, face, self._style, told)
        self._fonts.body.use(painter, self._ink)
        self._fonts.body.draw(painter, card.left, chart.bottom() + 13, f"{name} ▾")
        self._fonts.body.draw(painter, card.right, chart.bottom() + 13, text, 1)
