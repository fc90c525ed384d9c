"""Choosing from a list by typing: commands, nodes or states."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

_MOST_LISTED = 200
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Choice(NamedTuple):
    text: str
    run: Callable[[], object] | None  # None lists it as not available
    detail: str = ""
    also: str = ""  # another name that finds it


class Picker(QFrame):
    """A search box over a list. It lives inside the window, which Wayland can position."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("picker")
        self._host = parent
        self._choices: Sequence[Choice] = ()
        self._listed: list[Choice] = []
        self._return_to: QWidget | None = None
        self.search = QLineEdit()
        self.search.textChanged.connect(self._filter)
        self.search.installEventFilter(self)
        self.list = QTreeWidget(columnCount=2)
        self.list.setMinimumHeight(1)
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setAccessibleName("Matches")
        self.list.setHeaderHidden(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setFocusProxy(self.search)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.list.itemClicked.connect(self._choose)
        layout = QVBoxLayout(self)
        layout.addWidget(self.search)
        layout.addWidget(self.list)
        self.hide()

    def offer(self, prompt: str, choices: Sequence[Choice]) -> None:
        if not self.isVisible():
            self._return_to = self.window().focusWidget()
        self._choices = choices
        self.search.setPlaceholderText(prompt)
        self.search.setAccessibleName(prompt)
        self.search.clear()
        self._filter()
        wanted = (
            self.search.sizeHint().height()
            + 36
            + max(len(choices), 1) * self.list.sizeHintForRow(0)
        )
        width, height = (
            min(540, self._host.width() - 40),
            min(wanted, 380, self._host.height() - 100),
        )
        self.setGeometry((self._host.width() - width) // 2, 76, width, height)
        self.show()
        self.raise_()
        self.search.setFocus()

    def dismiss(self) -> None:
        if self.isVisible():
            if self._return_to is not None:
                self._return_to.setFocus()
            self.hide()

    def _filter(self) -> None:
        query = self.search.text().casefold().strip()
        words = query.split()

        def rank(choice: Choice) -> tuple[bool, bool, bool]:
            text = choice.text.casefold()
            return (
                choice.run is None,
                query not in (text, choice.also.casefold() or None),
                not text.startswith(query),
            )

        def fits(choice: Choice) -> bool:
            text = f"{choice.text} {choice.also}".casefold()
            return all(word in text for word in words)

        matches = [*filter(fits, self._choices)]
        self._listed = sorted(matches, key=rank)[:_MOST_LISTED]
        rows = list(self._listed)
        if len(matches) > len(rows):
            rows.append(Choice(f"{len(matches) - len(rows):,} more: type to narrow the list", None))
        self.list.clear()
        for choice in rows or [Choice("Nothing matches", None)]:
            item = QTreeWidgetItem(self.list, [choice.text, choice.detail])
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            item.setDisabled(choice.run is None)
        self.list.setCurrentIndex(self.list.model().index(0, 0))

    def _choose(self) -> None:
        row = self.list.currentIndex().row()
        if 0 <= row < len(self._listed) and (run := self._listed[row].run):
            self.dismiss()
            run()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut and not QApplication.activePopupWidget():
            self.hide()
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() in _LIST_KEYS:
            self.list.keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        elif event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        else:
            return False
        return True
