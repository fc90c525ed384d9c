"""Fields for names, descriptions and captions."""

from collections.abc import Callable

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from bneditor.model import limits
from bneditor.ui.kit.text import TITLE, Type
from bneditor.ui.state.session import Session


class NameField(QLineEdit):
    """Enters its text when it is left, and shows the old one again if that is refused."""

    def __init__(
        self, session: Session, label: str, enter: Callable[[str], object], type_: Type = TITLE
    ) -> None:
        super().__init__(maxLength=limits.NAME_LENGTH, placeholderText=label)
        self._enter = enter
        self._shown = ""
        self.setAccessibleName(label)
        self.setFont(type_.font)
        self.editingFinished.connect(self._finish)
        session.finishing.connect(self._finish)

    def show_text(self, text: str) -> None:
        if text != self._shown:
            self._shown = text
            self._restore()

    def _restore(self) -> None:
        self.setText(self._shown)
        self.setCursorPosition(0)

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._enter(self.text())
            self._restore()


class DescriptionField(QPlainTextEdit):
    """Enters each change at once, so Undo and Redo are left to the document."""

    def __init__(
        self, enter: Callable[[str], object], label: str = "Description", lines: range = range(1, 4)
    ) -> None:
        super().__init__(placeholderText=label, tabChangesFocus=True)
        self._lines = lines
        self._enter = enter
        self._filling = False
        self.setAccessibleName(label)
        self.setUndoRedoEnabled(False)
        self.textChanged.connect(self._changed)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def show_text(self, text: str) -> None:
        if text != self.toPlainText():
            self._filling = True
            self.setPlainText(text)
            self._filling = False

    def _changed(self) -> None:
        if not self._filling:
            self._enter(self.toPlainText())

    def _fit(self) -> None:
        """It takes only the lines that it needs: what stands below wants the room."""
        lines = max(self._lines[0], min(round(self.document().size().height()), self._lines[-1]))
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 18)

    def event(self, event: QEvent) -> bool:
        history_keys = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
        if isinstance(event, QKeyEvent) and any(map(event.matches, history_keys)):
            event.ignore()
            return False
        return super().event(event)
