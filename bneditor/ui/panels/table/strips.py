"""A node's states, or its parents, as a row of chips that are edited in place."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QListView, QListWidget, QListWidgetItem

from bneditor.ui.kit.inline import ENTER_KEYS, InlineEditor, typed_text
from bneditor.ui.kit.text import tooltip

_CHIP_HEIGHT = 26
_SPACING = 2
_MOST_LINES = 2
_SIDEWAYS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class Strip(QListWidget):
    """It only asks for changes; the names that it shows always come from the model."""

    reordered = Signal(int, int)
    removed = Signal(int)
    added = Signal()

    def __init__(self, name: str, rename: Callable[[int, str], bool] | None = None) -> None:
        super().__init__()
        self.setObjectName("strip")
        self._rename = rename
        self._grabbed: int | None = None
        self.setAccessibleName(name)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setSpacing(_SPACING)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.editor = InlineEditor(
            QLineEdit(self.viewport()), "New name", self, (*ENTER_KEYS, Qt.Key.Key_Tab)
        )
        # On to the next, so that all can be named without the mouse.
        self.editor.entered.connect(
            lambda: self.setCurrentRow(min(self.currentRow() + 1, self.count() - 1))
        )

    def show_names(self, names: Sequence[str]) -> None:
        if list(names) == [self.item(row).text() for row in range(self.count())]:
            return
        while self.count() > len(names):
            self.takeItem(self.count() - 1)
        for row, name in enumerate(names):
            item = self.item(row) or QListWidgetItem(self)
            item.setText(name)
            item.setToolTip(tooltip(name))
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            width = self.fontMetrics().horizontalAdvance(name) + 24
            item.setSizeHint(QSize(max(56, min(width, 190)), _CHIP_HEIGHT))
        self._fit_height()

    def rename_current(self, typed: str = "") -> None:
        if self._rename and (item := self.currentItem()):
            self.scrollToItem(item)
            rect = self.visualItemRect(item)
            rect.setWidth(max(rect.width(), 130))
            rect.moveRight(min(rect.right(), self.viewport().width() - 1))
            accept = partial(self._rename, self.currentRow())
            self.editor.open(rect, typed or item.text(), accept, typed=bool(typed))

    def _fit_height(self) -> None:
        self.doItemsLayout()
        line = _CHIP_HEIGHT + 2 * _SPACING
        tops = {self.rectForIndex(self.model().index(r, 0)).top() for r in range(self.count())}
        self.setFixedHeight(max(1, min(len(tops), _MOST_LINES)) * line + _SPACING)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_height()

    def shift(self, step: int) -> None:
        self._reorder(self.currentRow(), self.currentRow() + step)

    def remove_current(self) -> None:
        if self.currentRow() >= 0:
            self.removed.emit(self.currentRow())

    def _reorder(self, old: int, new: int) -> None:
        if old != new and min(old, new) >= 0 and new < self.count():
            self.reordered.emit(old, new)
            self.setCurrentRow(new)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() != Qt.FocusReason.MouseFocusReason and (item := self.currentItem()):
            item.setSelected(True)  # it is what typing would rename

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if self.editor.active:
            event.ignore()
        elif self._rename and (key == Qt.Key.Key_F2 or typed_text(event)):
            self.rename_current(typed_text(event))
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.remove_current()
        elif key == Qt.Key.Key_Insert:
            self.added.emit()
        elif key in _SIDEWAYS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.shift(_SIDEWAYS[Qt.Key(key)])
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._grabbed = self.indexAt(event.position().toPoint()).row()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._grabbed is not None:
            self._reorder(self._grabbed, self.indexAt(event.position().toPoint()).row())
        self._grabbed = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.itemAt(event.position().toPoint()):
            self.rename_current()
