"""A label, a bar and a Cancel button, which appear once work has taken a while."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from bneditor.ui.kit.text import shortened
from bneditor.ui.kit.widgets import label, row, small_button

_TICK_MS = 150


class ProgressLine(QWidget):
    def __init__(
        self, share: Callable[[], float], cancel: Callable[[], None], cancel_text: str = "Cancel"
    ) -> None:
        super().__init__()
        self._share = share
        self._label = label()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.bar.setFixedSize(150, 10)
        button = small_button(cancel_text, "Stop this work", cancel)
        button.setFixedHeight(self.fontMetrics().height() + 2)  # as high as the line's text
        button.setStyleSheet("padding: 0 8px")
        self.setLayout(layout := row(self._label, self.bar, button, spacing=8))
        layout.setContentsMargins(0, 0, 0, 0)
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)
        self.hide()

    def follow(self, text: str) -> None:
        """No text says that the work has ended."""
        self._label.setText(shortened(text))
        if text:
            self._timer.start()
        else:
            self._timer.stop()
            self.hide()

    def _tick(self) -> None:
        percent = round(100 * self._share())
        self.bar.setMaximum(100 if percent else 0)  # 0 makes it a busy indicator
        self.bar.setValue(percent)
        self.show()
