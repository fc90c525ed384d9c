"""Typing in place, the same on the canvas, in a cell and on a chip."""

from collections.abc import Callable, Collection

from PySide6.QtCore import QEvent, QObject, QRect, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from bneditor.ui.kit.widgets import restyle

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_NOT_LEAVING = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)


class InlineEditor(QObject):
    """Enter or a click elsewhere enters the text, and Esc drops it. Refused text stays open."""

    entered = Signal(object)  # the key event that did it
    abandoned = Signal()  # refused text was left, and is gone
    closed = Signal()

    def __init__(
        self,
        field: QLineEdit | QPlainTextEdit,
        name: str,
        owner: QWidget,
        keys: Collection[Qt.Key] = ENTER_KEYS,
    ) -> None:
        super().__init__(owner)
        self.field = field
        self._owner = owner
        self._keys = keys
        self._accept: Callable[[str], bool] | None = None
        self._untouched: str | None = None
        self._entering = False
        field.setAccessibleName(name)
        field.installEventFilter(self)
        field.hide()

    @property
    def active(self) -> bool:
        return self._accept is not None

    def open(
        self, rect: QRect, text: str, accept: Callable[[str], bool], typed: bool = False
    ) -> None:
        """Start with the present text selected, or else with what has been `typed` so far."""
        self._accept, self._untouched = accept, None if typed else text
        if isinstance(self.field, QLineEdit):
            self.field.setText(text)
        else:
            self.field.setPlainText(text)
        if not typed:
            self.field.selectAll()
        self.field.setGeometry(rect)
        self.field.show()
        self.field.raise_()
        self.field.setFocus()

    def finish(self) -> None:
        if not self._entering and not self._enter():
            self.abandoned.emit()
            self.close()

    def close(self) -> None:
        if self.active:
            self._accept = None
            if self._owner.window().focusWidget() is self.field:
                self._owner.setFocus()
            self.field.hide()
            restyle(self.field, "invalid", False)
            self.closed.emit()

    def _enter(self) -> bool:
        field = self.field
        text = field.text() if isinstance(field, QLineEdit) else field.toPlainText()
        if self._accept and text != self._untouched:
            self._entering = True  # the edit asks every editor to finish, this one included
            try:
                if not self._accept(text):
                    return False
            finally:
                self._entering = False
        self.close()
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.lostFocus():
            if event.reason() not in _NOT_LEAVING:
                self.finish()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            prose = isinstance(watched, QPlainTextEdit)
            if event.key() == Qt.Key.Key_Escape:
                (self.finish if prose else self.close)()  # a paragraph is too much to drop
            elif event.key() not in self._keys or (shifted and prose):
                return False
            elif self._enter():
                self.entered.emit(event)
            else:
                restyle(self.field, "invalid", True)
                self.field.selectAll()
            return True
        return False


def typed_text(event: QKeyEvent) -> str:
    """The character of a key that starts typing, and nothing for any other key."""
    held = event.modifiers()
    # AltGr reports itself as Ctrl and Alt together.
    commanding = (
        held & Qt.KeyboardModifier.ControlModifier and not held & Qt.KeyboardModifier.AltModifier
    )
    return event.text().strip() if event.text().isprintable() and not commanding else ""
