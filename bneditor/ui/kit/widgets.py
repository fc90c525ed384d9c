"""Small widgets with this program's defaults."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QToolButton, QVBoxLayout, QWidget

from bneditor.ui.kit.text import tooltip


def label(text: str = "", tone: str = "", *, wrap: bool = False) -> QLabel:
    """A label that never takes its text for markup. `tone` picks a rule of the style sheet."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("tone", tone)
    return widget


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def push_button(text: str, run: Callable[[], object]) -> QPushButton:
    button = QPushButton(text)
    button.clicked.connect(lambda: run())
    return button


def small_button(text: str, purpose: str, run: Callable[[], object]) -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setAccessibleName(purpose)
    button.setToolTip(tooltip(purpose))
    button.setProperty("small", True)
    # A click leaves the keyboard where it was, in the list or table that the button acts on.
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(lambda: run())
    return button


class Ticker(QWidget):
    """One line of text that changes often. Unlike a label, it never asks for a new layout."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.setFixedHeight(self.fontMetrics().height() + 4)

    def say(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setAccessibleDescription(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text, Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class Toast(QLabel):
    """A passing message at the top of its parent, which takes no click and needs none."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setAccessibleName("Message")
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setProperty("tone", "notice")  # its padding must be known before the first message
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._host = parent
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        # What one gesture has to say is shown together.
        self._same_turn = QTimer(self, singleShot=True, interval=0)
        parent.installEventFilter(self)
        self.hide()

    def say(self, text: str, is_error: bool) -> None:
        if self._same_turn.isActive() and self.isVisible() and text not in self.text():
            text, is_error = f"{self.text()} {text}", is_error or self.property("tone") == "error"
        self._same_turn.start()
        restyle(self, "tone", "error" if is_error else "notice")
        self.setText(text)
        self._place()
        self.show()
        self.raise_()
        self._timer.start(3000 + 60 * len(text))

    def _place(self) -> None:
        width = min(self.fontMetrics().horizontalAdvance(self.text()) + 44, self._host.width() - 32)
        self.setGeometry((self._host.width() - width) // 2, 12, width, self.heightForWidth(width))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False


def column(owner: QWidget, spacing: int) -> QVBoxLayout:
    layout = QVBoxLayout(owner)
    layout.setSpacing(spacing)
    layout.setContentsMargins(0, 0, 0, 0)
    return layout


def row(*widgets: QWidget | None, spacing: int = 4) -> QHBoxLayout:
    """Widgets side by side. None takes up the spare room."""
    layout = QHBoxLayout()
    layout.setSpacing(spacing)
    for widget in widgets:
        if widget is None:
            layout.addStretch()
        else:
            layout.addWidget(widget)
    return layout
