"""The dialog that delays saving, exporting or closing until a background edit has ended."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from bneditor.ui.kit.widgets import label
from bneditor.ui.state.edit_runner import EditRunner

_MIN_WIDTH = 400


class EditWaitDialog(QDialog):
    """Calls `on_finished` once the edit of `runner` succeeds, or the user continues without it."""

    def __init__(
        self, window: QWidget, runner: EditRunner, on_finished: Callable[[], object]
    ) -> None:
        super().__init__(window)
        self._runner = runner
        self.setWindowTitle("Finishing the Edit")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._heading = label("")
        self._detail = label("", "muted", wrap=True)
        self._detail.setMinimumWidth(_MIN_WIDTH)
        buttons = QDialogButtonBox()
        back_button = buttons.addButton("&Back to the Editor", buttons.ButtonRole.RejectRole)
        buttons.addButton("&Continue Without It", buttons.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.setSpacing(12)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetFixedSize)
        for widget in (self._heading, self._detail, buttons):
            layout.addWidget(widget)
        back_button.setDefault(True)
        back_button.setFocus()
        self._show_running()
        runner.slot.changed.connect(self._show_running)  # a refused edit can be forced
        runner.failed.connect(self._show_failure)
        runner.succeeded.connect(self._accept_if_visible)
        self.accepted.connect(runner.slot.cancel)
        self.accepted.connect(lambda: on_finished())

    def _show_running(self) -> None:
        if self._runner.slot.busy:
            self._heading.setText(f"{self._runner.label} is still running.")
            self._detail.setText("Your command continues as soon as it is complete.")

    def _show_failure(self, cause: str) -> None:
        self._heading.setText(f"{self._runner.label} was not done.")
        self._detail.setText(cause)

    def _accept_if_visible(self) -> None:
        if self.isVisible():
            self.accept()
