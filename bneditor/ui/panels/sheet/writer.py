"""Laying headings, sentences, chips and bars down a section of the sheet."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from bneditor.model.dag import NodeId
from bneditor.model.network import Node
from bneditor.ui.kit.text import NORMAL, Lettering, Type, draw_pill
from bneditor.ui.panels.sheet.bars import Bars, bars_height
from bneditor.ui.panels.sheet.view import Piece, Section
from bneditor.ui.state.session import Session

LEFT = 16
_CHIP_HEIGHT = 24


class Chip(NamedTuple):
    key: Hashable
    text: str
    fill: QColor
    ink: QColor
    click: Callable[[], object]
    tip: str
    node: NodeId | None = None
    dashed: bool = False
    steady: bool = False


class Writer:
    def __init__(self, session: Session, width: int, fonts: Lettering = NORMAL) -> None:
        self.fonts = fonts
        self.chip_padding = 20
        self.session = session
        self.colors = session.colors
        self.right = max(width - 6, 200)
        self.width = self.right - LEFT
        self.section = Section()

    def finish(self) -> Section:
        """Hand the section over. Its pieces refer to this writer, and a cycle would pile up."""
        section, self.section = self.section, Section()
        # Keys come from texts, which can repeat, and the keyboard cursor needs them to be unique.
        occurrences: Counter[Hashable] = Counter()
        for piece in section.pieces:
            occurrences[piece.key] += 1
            if occurrences[piece.key] > 1:
                piece.key = (piece.key, occurrences[piece.key])
        return section

    def space(self, height: float) -> None:
        self.section.height += height

    def heading(self, text: str, detail: str = "") -> None:
        self.space(14)
        rect = QRectF(LEFT, self.section.height, self.fonts.tag.width(text.upper()), 18)

        def paint(painter: QPainter, hot: bool) -> None:
            self.fonts.tag.use(painter, self.colors.muted)
            self.fonts.tag.draw(painter, LEFT, rect.center().y(), text.upper())
            self.fonts.small.use(painter, self.colors.text)
            self.fonts.small.draw(painter, rect.right() + 10, rect.center().y(), detail)

        self.section.pieces.append(
            Piece(text, rect, paint, lambda: f"{text} {detail}".strip(), leads=True)
        )
        self.space(22)

    def rule(self) -> None:
        rect = QRectF(LEFT, self.section.height + 2, self.width, 1)
        self.section.pieces.append(
            Piece(
                rect.top(), rect, lambda painter, _: painter.fillRect(rect, self.colors.line), str
            )
        )
        self.space(11)

    def link(self, text: str, tip: str, click: Callable[[], object]) -> None:
        """An action at the right end of the last heading."""
        width = self.fonts.tag.width(text) + 10
        rect = QRectF(self.right - width, self.section.height - 22, width, 18)

        def paint(painter: QPainter, hot: bool) -> None:
            fill = self.colors.accent_soft if hot else self.colors.panel
            draw_pill(painter, rect, text, self.fonts.tag, fill, self.colors.accent)

        self.section.pieces.append(Piece(text, rect, paint, lambda: tip, click))

    def text(self, text: str, color: QColor, type_: Type | None = None, most: int = 8) -> None:
        type_ = type_ or self.fonts.small
        lines = type_.wrap(text, self.width, most)
        height = len(lines) * type_.line_height
        rect = QRectF(LEFT, self.section.height, self.width, height)

        def paint(painter: QPainter, hot: bool) -> None:
            type_.use(painter, color)
            type_.draw_lines(painter, LEFT, rect.center().y(), lines)

        self.section.pieces.append(Piece(text, rect, paint, lambda: text))
        self.space(height + 5)

    def callout(self, text: str, fill: QColor, click: Callable[[], object] | None = None) -> None:
        lines = self.fonts.body.wrap(text, self.width - 20, 18)
        rect = QRectF(
            LEFT, self.section.height, self.width, len(lines) * self.fonts.body.line_height + 16
        )

        def paint(painter: QPainter, hot: bool) -> None:
            painter.setPen(QPen(self.colors.outline) if hot and click else Qt.PenStyle.NoPen)
            painter.setBrush(fill)
            painter.drawRoundedRect(rect, 7, 7)
            self.fonts.body.use(painter, self.colors.text)
            self.fonts.body.draw_lines(painter, LEFT + 10, rect.center().y(), lines)

        self.section.pieces.append(Piece(text, rect, paint, lambda: text, click, quiet=True))
        self.space(rect.height() + 8)

    def chips(self, chips: Sequence[Chip], caption: str = "", caption_width: int = 78) -> None:
        """Chips that wrap, after a caption in a column of its own."""
        start = x = LEFT + (caption_width if caption else 0)
        if caption:
            self._label(caption, QRectF(LEFT, self.section.height, caption_width - 4, _CHIP_HEIGHT))
        for chip in chips:
            text = self.fonts.small.elide(chip.text, self.right - start - self.chip_padding)
            width = self.fonts.small.width(text) + self.chip_padding
            if x + width > self.right + 1:
                x = start
                self.space(_CHIP_HEIGHT + 4)
            rect = QRectF(x, self.section.height, width, _CHIP_HEIGHT)
            paint = partial(self._paint_chip, chip, text, rect)
            self.section.pieces.append(
                Piece(
                    chip.key,
                    rect,
                    paint,
                    partial(str, chip.tip),
                    chip.click,
                    chip.node,
                    steady=chip.steady,
                )
            )
            x += round(width) + 5
        self.space(_CHIP_HEIGHT + 4)

    def _label(self, text: str, rect: QRectF) -> None:
        def paint(painter: QPainter, hot: bool) -> None:
            self.fonts.small.use(painter, self.colors.muted)
            self.fonts.small.draw(painter, LEFT, rect.center().y(), text)

        self.section.pieces.append(Piece(text, rect, paint, lambda: text))

    def lit(self, node: NodeId | None) -> bool:
        return node is not None and node == self.session.selection.pointed

    def _paint_chip(
        self, chip: Chip, text: str, rect: QRectF, painter: QPainter, hot: bool
    ) -> None:
        lit = self.lit(chip.node)
        fill, ink = (self.colors.pointed, self.colors.text) if lit else (chip.fill, chip.ink)
        draw_pill(painter, rect, text, self.fonts.small, fill, ink)
        if chip.dashed or lit or hot:
            style = Qt.PenStyle.DashLine if chip.dashed else Qt.PenStyle.SolidLine
            painter.setPen(QPen(self.colors.outline, 1, style))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), 11.5, 11.5)

    def bars(self, list_name: str, node: Node, name_width: float, label_width: float) -> None:
        """`list_name` tells a node's bars apart where a sheet has them twice."""
        room = QRectF(LEFT, self.section.height, self.width, bars_height(node, self.fonts))
        bars = Bars(self.session, self.fonts, list_name, node.id)
        self.section.pieces += bars.pieces(node, room, name_width, label_width)
        self.space(self.bars_height(node))

    def bars_height(self, node: Node) -> float:
        return bars_height(node, self.fonts) + 8
