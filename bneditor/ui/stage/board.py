"""The projected side panel. It turns pages and does not scroll, so no line is ever cut."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent

from bneditor.ui.figures.layout import PANEL_FONTS
from bneditor.ui.panels.sheet.paging import pages
from bneditor.ui.panels.sheet.view import Section, Sheet
from bneditor.ui.panels.sheet.writer import Chip, Writer
from bneditor.ui.state.session import Session

_WHEEL_NOTCH = 120


class Contents(NamedTuple):
    head: Section  # on every page
    body: Section


class Board(Sheet):
    def __init__(self, session: Session, write: Callable[[float], Contents]) -> None:
        """`write` is told the width."""
        super().__init__(session, "Side panel")
        self._write = write
        self._wheeled = 0
        self.page = 0
        self.page_count = 1
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.resized.connect(self.rebuild)

    def turn_page(self, by: int = 1) -> None:
        self.page = (self.page + by) % self.page_count
        self.rebuild()

    def rebuild(self) -> None:
        width, height = (side / self.zoom for side in (self.width(), self.height()))
        head, body = self._write(width)
        room = height - head.height - 2
        found, foot = pages(body, room), Section()
        if found[1:]:
            found = pages(body, room := room - 30)
        self.page, self.page_count = min(self.page, len(found) - 1), len(found)
        if found[1:]:
            writer, colors = Writer(self._session, round(width), PANEL_FONTS), self._session.colors
            text = f"More ({self.page + 1} of {len(found)}) ▸"
            writer.space(max(room - found[self.page].height, 0) + 4)
            writer.chips([Chip("more", text, colors.control, colors.text, self.turn_page, "M")])
            foot = writer.finish()
        self._hot = None
        self.show_sections([head, *found[self.page].sections(), foot])
        self.verticalScrollBar().setValue(0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), self._session.colors.panel)
        super().paintEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheeled -= event.angleDelta().y()
        if abs(self._wheeled) >= _WHEEL_NOTCH:
            by, self._wheeled = 1 if self._wheeled > 0 else -1, 0
            self.turn_page(by * (0 <= self.page + by < self.page_count))
