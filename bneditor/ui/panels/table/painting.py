"""Painting the table's cells and its headers of parent states."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from bneditor.model.table import row_condition
from bneditor.notation import format_cases
from bneditor.ui.kit.bars import draw_bar
from bneditor.ui.kit.text import BODY, SMALL, TAG, Type, draw_number
from bneditor.ui.panels.table.grid_model import Cell, GridModel, Index
from bneditor.ui.state.preferences import Preferences

CELL_HEIGHT = 36
BAR_ZONE = 13  # the bottom of a cell, where a drag moves its bar
_BAND_HEIGHT = 24
_TWO_LINES = 38


def bar_rect(cell: QRect) -> QRectF:
    return QRectF(cell.left() + 8, cell.bottom() - 8, cell.width() - 16, 4)


def _row_tint(grid: GridModel, preferences: Preferences, row: int) -> QColor | None:
    colors = preferences.colors
    return (
        colors.warning_soft if row in grid.drafts else colors.observed if grid.is_lit(row) else None
    )


def _lines(grid: GridModel, heading: str) -> list[str]:
    """An equation's headings take two lines, so that all of its columns fit beside each other."""
    if grid.transposed or not (grid.node and grid.node.continuous):
        return [heading]
    words = heading.split(" ", 2)
    return [" ".join(words[:-1]), words[-1]] if words[1:] else words


class CellPainter(QStyledItemDelegate):
    def __init__(self, grid: GridModel, preferences: Preferences, viewport: QWidget) -> None:
        super().__init__(grid)
        self._viewport = viewport
        self._grid = grid
        self._preferences = preferences

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        grid, colors, rect = self._grid, self._preferences.colors, option.rect
        cell = grid.cell(index)
        value, unset = grid.row(cell.row)[cell.state], grid.is_unset(cell.row)
        draft, tint = cell.row in grid.drafts, _row_tint(grid, self._preferences, cell.row)
        if option.state & QStyle.StateFlag.State_Selected and not draft:
            tint = colors.accent_soft
        painter.save()
        painter.fillRect(rect, tint or colors.panel)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        bar = bar_rect(rect)
        fill = colors.warning if draft else colors.faded_bar if unset else colors.accent
        text, middle = grid.text(cell), rect.top() + 13
        if grid.chosen:
            text, middle, picked = "", rect.center().y(), value == 1 and not unset
            painter.setPen(QPen(colors.accent if picked else colors.outline, 1.5))
            painter.setBrush(colors.accent if picked else colors.panel)
            painter.drawEllipse(QPointF(bar.right() - 8, middle), 7, 7)
        elif grid.plain:
            middle = rect.center().y()
        else:
            draw_bar(painter, bar, colors, fill, value, radius=2)
            painter.setBrush(fill)
            knob = QPointF(bar.left() + value * bar.width(), bar.center().y())
            painter.drawEllipse(knob, *[0 if grid.full else 4] * 2)
        # A number cut by the edge of the view would read as another number.
        left, right = max(bar.left(), 2), min(bar.right(), self._viewport.width() - 3)
        if (left, right) != (bar.left(), bar.right()) and BODY.width(text) > right - left:
            text = "…"
        BODY.use(painter, colors.muted if unset else colors.text)
        draw_number(painter, right, middle, text, bar.width() + 8)
        if (counts := grid.counts(cell)) and not unset:
            room = bar.width() - BODY.width(text) - 6
            forms = ("/".join(map(format_cases, counts)), format_cases(counts[0]), "")
            SMALL.use(painter, colors.muted)
            SMALL.draw(
                painter,
                bar.left(),
                middle,
                next(f for f in forms if not f or SMALL.width(f) <= room),
            )
        if cell.state == 0 and (draft or unset):
            word, sign = ("draft", "!") if draft else ("no data" if counts else "not set", "?")
            fits = TAG.width(word) + (BODY.width(text) or 18) + 6 < bar.width()
            TAG.use(painter, colors.warning)
            TAG.draw(painter, bar.left() - (0 if fits else 5), middle, word if fits else sign)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QPen(colors.accent, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(rect.adjusted(1, 1, -1, -1))
        painter.restore()


class Header(QHeaderView):
    """Heads rows with one band for each parent, or states with their names."""

    def __init__(self, orientation: Qt.Orientation, grid: GridModel, preferences: Preferences):
        super().__init__(orientation)
        self._grid = grid
        self._preferences = preferences
        self._across = orientation == Qt.Orientation.Horizontal
        self._bands: list[int] = []
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(20)

    @property
    def thickness(self) -> int:
        return sum(self._bands)

    @property
    def names_height(self) -> int:
        """The height that the parents' names need: more if any must be turned on its side."""
        widths = [TAG.width(name) for name, _ in self._grid.headings]
        turned = any(width > band for width, band in zip(widths, self._bands, strict=False))
        return int(min(max(widths) + 12, 96)) if turned and min(self._bands) < 56 else 0

    def measure(self, most: int, least: int = 0) -> None:
        """Size the bands to their texts, within `most` in all."""
        grid = self._grid
        texts: Sequence[Sequence[str]] = [grid.columns] if grid.node else []
        if grid.heads_rows(self.orientation()):
            texts = [(name, *states) for name, states in grid.headings] or [[grid.lone_row]]
        if self._across:
            two_lines = any(_lines(grid, heading)[1:] for heading in grid.columns)
            wanted = [max(_TWO_LINES if two_lines else _BAND_HEIGHT, least)] * len(texts)
        else:
            names = [name for name, _ in grid.headings] if grid.transposed else []
            wanted = [int(min(max(map(TAG.width, [*band, *names])) + 14, 190)) for band in texts]
        # The widest bands give way first.
        cap = next(c for c in range(190, -1, -1) if sum(min(c, band) for band in wanted) <= most)
        self._bands = [min(cap, band) for band in wanted]

    def sizeHint(self) -> QSize:
        return QSize(self.thickness, self.thickness)

    def paintSection(self, painter: QPainter, rect: QRect, logicalIndex: int) -> None:
        grid, colors = self._grid, self._preferences.colors
        if not grid.node:
            return
        if grid.heads_rows(self.orientation()):
            texts = [state for _, state in row_condition(logicalIndex, grid.headings)]
            lit = grid.is_lit(logicalIndex)
            fill = _row_tint(grid, self._preferences, logicalIndex) or colors.canvas
            self.paint_bands(painter, rect, texts or [grid.lone_row], TAG if lit else SMALL, fill)
        elif len(lines := _lines(grid, grid.columns[logicalIndex])) == 1:
            self.paint_bands(painter, rect, lines, TAG, colors.accent_soft)
        else:
            self.paint_bands(painter, rect, [""], TAG, colors.accent_soft)
            middle = rect.center()
            for line, offset in zip(lines, (-7, 8), strict=True):
                text = TAG.elide(line, rect.width() - 5)
                TAG.draw(painter, middle.x() + 1, middle.y() + offset, text, 0.5)

    def paint_bands(
        self, painter: QPainter, rect: QRect, texts: Sequence[str], type_: Type, fill: QColor
    ) -> None:
        colors = self._preferences.colors
        painter.fillRect(rect, colors.line)
        type_.use(painter, colors.text)
        start = 0
        for text, size in zip(texts, self._bands, strict=False):
            band = (
                QRect(rect.left(), rect.top() + start, rect.width() - 1, size - 1)
                if self._across
                else QRect(rect.left() + start, rect.top(), size - 1, rect.height() - 1)
            )
            painter.fillRect(band, fill)
            painter.save()
            painter.translate(band.center().x() + 1, band.center().y() + 1)
            if (
                turned := band.height() > max(band.width(), CELL_HEIGHT)
                and type_.width(text) > band.width() - 4
            ):
                painter.rotate(-90)
            room = (band.height() if turned else band.width()) - 4
            # Where there is very little room, initials say more than an ellipsis.
            type_.draw(
                painter, 0, 0, type_.elide(text, room) if room > 36 else type_.clip(text, room), 0.5
            )
            painter.restore()
            start += size


class Corner(QWidget):
    """The parents' names, where the two headers meet."""

    def __init__(self, parent: QWidget, grid: GridModel, preferences: Preferences) -> None:
        super().__init__(parent)
        self._grid = grid
        self._preferences = preferences
        self.header: Header | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.header:
            names = [name for name, _ in self._grid.headings] or [""]
            with QPainter(self) as painter:
                self.header.paint_bands(
                    painter, self.rect(), names, TAG, self._preferences.colors.control
                )


def least_column_width(grid: GridModel) -> int:
    """Wide enough for the headings and for a sample of the numbers."""
    assert grid.node
    parents = [state for _, states in grid.headings for state in states]
    lines = [line for heading in grid.columns for line in _lines(grid, heading)]
    heading = max(map(TAG.width, parents if grid.transposed else lines), default=0)
    cells = grid.row_count * grid.state_count
    sample = [Cell(*divmod(n, grid.state_count)) for n in range(0, cells, cells // 100 + 1)]
    counts = max(
        SMALL.width(f"{format_cases(each[0])}  ") if (each := grid.counts(cell)) else 0
        for cell in sample
    )
    number = max(BODY.width(grid.text(cell)) for cell in sample)
    widest_heading = 84 if grid.node.continuous else 110
    return int(max(54, min(number, 84) + counts + 20, min(heading + 10, widest_heading)))
