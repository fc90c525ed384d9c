"""Laying a report's blocks out on the sheet."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from bneditor.teaching.report import (
    Action,
    Block,
    Button,
    Dots,
    Formula,
    Grid,
    Heading,
    Item,
    Marks,
    Nodes,
    Span,
    Text,
    Tone,
)
from bneditor.ui.kit.text import NORMAL, Lettering, draw_pill
from bneditor.ui.panels.explain import figures
from bneditor.ui.panels.sheet.view import Piece
from bneditor.ui.panels.sheet.writer import LEFT, Chip, Writer
from bneditor.ui.state.session import Session

_MOST_CHIPS = 40


class BlockWriter(Writer):
    def __init__(
        self,
        session: Session,
        width: int,
        act: Callable[[Action], None],
        pin: Callable[[Marks], None],
        fonts: Lettering = NORMAL,
    ) -> None:
        super().__init__(session, width, fonts)
        self._act = act
        self._pin = pin

    def block(self, block: Block) -> None:
        match block:
            case Heading(text):
                self.title(text)
            case Text(text, Tone.VERDICT):
                self.space(4)
                self.callout(text, self.colors.accent_soft)
            case Text(text, tone):
                colors = {Tone.PLAIN: self.colors.text, Tone.PROBLEM: self.colors.error}
                self.text(
                    text,
                    colors.get(tone, self.colors.muted),
                    self.fonts.body if tone in colors else self.fonts.small,
                    20,
                )
            case Nodes(caption, nodes):
                self._nodes(caption, list(nodes))
            case Button(text, action):
                run = partial(self._act, action)
                self.chips(
                    [
                        Chip(
                            text,
                            text,
                            self.colors.accent,
                            self.colors.on_strong,
                            run,
                            text,
                        )
                    ]
                )
            case Item():
                self._item(block)
            case Grid():
                figures.write_grid(self, block)
            case Formula():
                figures.write_formula(self, block)
            case Dots():
                figures.write_dots(self, block)
            case Span():
                self._span(block)

    def title(self, text: str) -> None:
        self.space(10)
        self.text(text, self.colors.muted, self.fonts.tag)
        self.section.pieces[-1].leads = True

    def _nodes(self, caption: str, nodes: list[int]) -> None:
        self.title(f"{caption} ({len(nodes):,})")
        session, colors, shown = self.session, self.colors, nodes[:_MOST_CHIPS]
        reveal = session.reveal_requested.emit
        chips = [
            Chip(
                (caption, node),
                name,
                colors.control,
                colors.text,
                partial(reveal, node),
                name,
                node,
            )
            for node, name in zip(shown, session.model.network.names(shown), strict=True)
        ]
        if chips:
            self.chips(chips)
        if len(nodes) > len(shown):
            self.text(f"and {len(nodes) - len(shown):,} more, marked on the canvas", colors.muted)

    def _entry(
        self,
        block: Item | Span,
        height: float,
        paint: Callable[[QPainter, QRectF], None],
        said: str,
    ) -> None:
        """A row that lights the canvas when pointed at, and acts or keeps it lit when clicked."""
        rect = QRectF(LEFT - 6, self.section.height, self.width + 8, height)
        click = None
        if block.action is not None:
            click = partial(self._act, block.action)
        elif block.marks is not None:
            click = partial(self._pin, block.marks)

        def paint_row(painter: QPainter, hot: bool) -> None:
            if (hot and click) or (block.marks is not None and block.marks == self.session.marks):
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(self.colors.control)
                painter.drawRoundedRect(rect, 6, 6)
            paint(painter, rect)

        self.section.pieces.append(
            Piece(
                block.title or said,
                rect,
                paint_row,
                lambda: said,
                click,
                marks=block.marks,
                quiet=True,
            )
        )
        self.space(height + 2)

    def _item(self, item: Item) -> None:
        colors = self.colors
        badge_width = self.fonts.tag.width(item.badge) + 14 if item.badge else 0
        title = (
            self.fonts.body.wrap(item.title, self.width - badge_width - 8, 6) if item.title else ()
        )
        room = self.width - 4 - (0 if title else 44)
        detail = self.fonts.small.wrap(item.detail, room, 14) if item.detail else ()
        upper, lower = (
            len(title) * self.fonts.body.line_height,
            len(detail) * self.fonts.small.line_height,
        )
        loud = item.badge in ("open", "now", "explained away")

        def paint(painter: QPainter, rect: QRectF) -> None:
            self.fonts.body.use(painter, colors.text)
            self.fonts.body.draw_lines(painter, LEFT, rect.top() + 5 + upper / 2, title)
            self.fonts.small.use(painter, colors.text if loud else colors.muted)
            self.fonts.small.draw_lines(painter, LEFT, rect.bottom() - 5 - lower / 2, detail)
            if item.badge:
                fill, ink = (
                    (colors.connected_soft, colors.connected_text)
                    if loud
                    else (colors.control_hot, colors.text)
                )
                pill = QRectF(self.right - badge_width - 2, rect.top() + 5, badge_width, 17)
                draw_pill(painter, pill, item.badge, self.fonts.tag, fill, ink)

        said = ". ".join(filter(None, [item.title, item.badge, item.detail]))
        self._entry(item, upper + lower + 10 + 2 * bool(title and detail), paint, said)

    def _span(self, span: Span) -> None:
        colors = self.colors
        title = self.fonts.small.wrap(
            span.title, self.width - self.fonts.small.width(span.value) - 14, 4
        )
        upper = len(title) * self.fonts.small.line_height

        def x_of(value: float) -> float:
            return LEFT + (self.width - 4) * (value - span.low) / ((span.high - span.low) or 1)

        def paint(painter: QPainter, rect: QRectF) -> None:
            self.fonts.small.use(painter, colors.text)
            self.fonts.small.draw_lines(painter, LEFT, rect.top() + 4 + upper / 2, title)
            self.fonts.small.draw(
                painter,
                self.right - 4,
                rect.top() + 4 + self.fonts.small.line_height / 2,
                span.value,
                1,
            )
            top, (left, right) = rect.bottom() - 14, sorted([x_of(span.start), x_of(span.end)])
            painter.fillRect(QRectF(LEFT, top, self.width - 4, 9), colors.track)
            painter.fillRect(QRectF(left, top, max(right - left, 1), 9), colors.accent)
            if span.pivot is not None:
                painter.fillRect(QRectF(x_of(span.pivot) - 1, top - 2, 2, 13), colors.text)

        self._entry(span, upper + 21, paint, f"{span.title}: {span.value}")
