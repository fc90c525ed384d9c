"""A scrolling sheet of painted pieces.

Widgets would take seconds to lay out for a thousand nodes; a sheet paints only what is in view.
"""

import itertools
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from bneditor.model.dag import NodeId
from bneditor.teaching.report import Marks
from bneditor.ui.kit.text import tooltip
from bneditor.ui.state.session import Session
from bneditor.ui.state.sliding import Slider

_TALLEST_PIECE = 400  # pieces are only roughly in order, so a search looks this much further
_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Left: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_Right: 1}


@dataclass(slots=True, eq=False)
class Piece:
    key: Hashable  # finds the piece again after the sheet is rebuilt
    rect: QRectF
    paint: Callable[[QPainter, bool], None]  # told whether the pointer is on it
    tell: Callable[[], str]  # for the tooltip and screen readers
    click: Callable[[], object] | None = None
    node: NodeId | None = None
    marks: Marks | None = None  # shown on the canvas while it is pointed at
    steady: bool = False  # it stays under the pointer when clicked, so it can be clicked again
    quiet: bool = False  # it says all that it has to, and needs no tooltip
    tip: bool = False  # it has a tooltip though it cannot be clicked
    slide: Callable[[Qt.KeyboardModifier], Slider] | None = None  # what a press across it moves
    leads: bool = False  # it belongs on the same page as the next


@dataclass(slots=True)
class Section:
    """Pieces from the top down, placed relative to the section."""

    pieces: list[Piece] = field(default_factory=list)
    height: float = 0
    write: Callable[[], Section] | None = None  # gives the pieces, once they come into view


class _Slide(NamedTuple):
    slider: Slider
    rect: QRectF
    pressed_x: float


class Sheet(QAbstractScrollArea):
    resized = Signal()
    pointed = Signal(object)  # a piece, or None

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName(name)
        session.selection.pointed_changed.connect(self.viewport().update)
        self.zoom = 1.0
        self._sliding: _Slide | None = None
        session.document.revised.connect(self._stop_sliding)
        self._sections: Sequence[Section] = ()
        self._hot: Piece | None = None
        self._cursor: Hashable = None  # the key of the piece that the keyboard is on
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.verticalScrollBar().setSingleStep(22)
        self.viewport().setMouseTracking(True)

    def show_sections(self, sections: Sequence[Section]) -> None:
        """A steady piece stays under the pointer, so that a second click can undo the first."""
        held = self._hot.key if self._hot and self._hot.steady else None
        before = self.rect_of(held) if held else None
        scrolled = self.verticalScrollBar().value()
        self._sections = sections
        after = self.rect_of(held) if held else None
        if before is not None and after is not None:
            self._scroll_to(scrolled + round(after.top() - before.top()), stretch=True)
        else:
            self._hot = None
            self._scroll_to(scrolled)
        self.viewport().update()

    def _scroll_to(self, top: int, stretch: bool = False) -> None:
        bar, page = self.verticalScrollBar(), round(self.viewport().height() / self.zoom)
        end = max(0, round(sum(section.height for section in self._sections)) - page)
        bar.setRange(min(0, top) if stretch else 0, max(end, top) if stretch else end)
        bar.setPageStep(page)
        bar.setValue(top)
        bar.setEnabled(bar.maximum() > bar.minimum())

    def placed(self, low: float = -1e12, high: float = 1e12) -> Iterator[tuple[Piece, float]]:
        """Each piece between two heights of the viewport, with its section's offset."""
        top = float(-self.verticalScrollBar().value())
        for section in self._sections:
            if top > high or top + section.height < low:
                top += section.height
                continue
            if section.write:
                section.pieces, section.write = section.write().pieces, None
            pieces = section.pieces
            first = bisect_left(pieces, low - top - _TALLEST_PIECE, key=lambda p: p.rect.top())
            for index in range(first, len(pieces)):
                rect = pieces[index].rect
                if rect.top() + top > high + _TALLEST_PIECE:
                    break
                if rect.bottom() + top >= low and rect.top() + top <= high:
                    yield pieces[index], top
            top += section.height

    def rect_of(self, key: Hashable) -> QRectF | None:
        pieces = itertools.chain(self.placed(-self.height(), 2 * self.height()), self.placed())
        return next((p.rect.translated(0, top) for p, top in pieces if p.key == key), None)

    def _piece_at(self, at: QPointF) -> Piece | None:
        at = at / self.zoom
        near = self.placed(at.y(), at.y())
        return next((p for p, top in near if p.rect.contains(at.x(), at.y() - top)), None)

    def paintEvent(self, event: QPaintEvent) -> None:
        hot = self._hot.key if self._hot else None
        cursor = self._cursor if self.hasFocus() else None
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.zoom, self.zoom)
            offset, low, high = (
                0.0,
                event.rect().top() / self.zoom,
                event.rect().bottom() / self.zoom,
            )
            for piece, top in self.placed(low - 4, high + 4):
                if top != offset:
                    painter.translate(0, top - offset)
                    offset = top
                piece.paint(painter, hot is not None and piece.key == hot)
                if cursor is not None and piece.key == cursor:
                    painter.setPen(QPen(self.palette().text().color(), 1.5))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawRoundedRect(piece.rect, 5, 5)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def _point_at(self, piece: Piece | None) -> None:
        self._session.selection.point_at(piece.node if piece else None, on_canvas=False)
        self.pointed.emit(piece)

    def _hover(self, piece: Piece | None) -> None:
        if piece is not self._hot:
            self._hot = piece
            clickable = piece is not None and piece.click is not None
            self.viewport().setCursor(
                Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor
            )
            self.viewport().update()
            self._point_at(piece)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (slide := self._sliding) is None:
            self._hover(self._piece_at(event.position()))
        elif self._session.document.previewing or abs(event.position().x() - slide.pressed_x) > 4:
            slide.slider.move(self._share(event, slide.rect))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._sliding:
            (slider, rect, _), self._sliding = self._sliding, None
            finish = slider.drop if self._session.document.previewing else slider.click
            finish(self._share(event, rect))

    def _share(self, event: QMouseEvent, rect: QRectF) -> float:
        return (event.position().x() / self.zoom - rect.left()) / rect.width()

    def _stop_sliding(self) -> None:
        self._sliding = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._hover(piece := self._piece_at(event.position()))
        if event.button() == Qt.MouseButton.LeftButton and piece and piece.click:
            self._session.finishing.emit()
            if piece.slide:
                slider = piece.slide(event.modifiers())
                self._sliding = _Slide(slider, piece.rect, event.position().x())
            else:
                piece.click()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # After any other click, something else is under the pointer.
        if self._hot and self._hot.steady:
            self.mousePressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._hot = None
            self._scroll_to(self.verticalScrollBar().value())
            self.viewport().update()
            self._point_at(None)
        elif isinstance(event, QHelpEvent):
            piece = self._piece_at(QPointF(event.pos()))
            text = piece.tell() if piece and (piece.click or piece.tip) and not piece.quiet else ""
            QToolTip.showText(event.globalPos(), tooltip(text), self.viewport())
            return True
        return super().viewportEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.viewport().update()
        self._point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        stops = [(piece, top) for piece, top in self.placed() if piece.click]
        index = next((i for i, (piece, _) in enumerate(stops) if piece.key == self._cursor), None)
        key = Qt.Key(event.key())
        if key in _STEPS and stops:
            index = 0 if index is None else max(0, min(index + _STEPS[key], len(stops) - 1))
            piece, top = stops[index]
            self._cursor = piece.key
            rect, bar = piece.rect.translated(0, top), self.verticalScrollBar()
            beyond = min(rect.top() - 40, 0) or max(rect.bottom() + 20 - self.height(), 0)
            bar.setValue(bar.value() + round(beyond))
            self.setAccessibleDescription(piece.tell())
            self.viewport().update()
            self._point_at(piece)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and index is not None:
            if click := stops[index][0].click:
                click()
        else:
            super().keyPressEvent(event)


@dataclass(frozen=True, slots=True)
class BarKey:
    list_name: str
    node: NodeId
    state: int
