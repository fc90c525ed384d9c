"""The dialog that delays closing a window until its exports have ended."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QVBoxLayout, QWidget

from bneditor.ui.kit.widgets import label
from bneditor.ui.state.task_progress import WriteProgressLine
from bneditor.ui.state.tasks import TaskManager


class WriteWaitDialog(QDialog):
    """Calls `on_finished` once `tasks` has no writes, unless one fails or the user stays."""

    def __init__(
        self, window: QWidget, tasks: TaskManager, on_finished: Callable[[], object]
    ) -> None:
        super().__init__(window)
        self._window, self._tasks, self._on_finished = window, tasks, on_finished
        self.setWindowTitle("Finishing the Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        buttons = QDialogButtonBox()
        stay_button = buttons.addButton("&Keep Window Open", QDialogButtonBox.ButtonRole.RejectRole)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.setSpacing(12)
        layout.addWidget(label("The window will close when its exports are complete."))
        progress_line = WriteProgressLine(tasks)
        layout.addWidget(progress_line)
        progress_line.show()
        layout.addWidget(label("Cancelling an export leaves the older file unchanged.", "muted"))
        layout.addWidget(buttons)
        stay_button.setDefault(True)
        stay_button.setFocus()
        tasks.write_failed.connect(self.reject)
        tasks.writes_changed.connect(self._close_if_finished)

    def _close_if_finished(self) -> None:
        if self._tasks.writes or not self.isVisible():
            return
        self.accept()
        # An export's notes must be read before the window goes.
        messages = [box for box in self._window.findChildren(QMessageBox) if box.isVisible()]
        on_finished = self._on_finished
        if messages:
            messages[0].finished.connect(lambda: on_finished())
        else:
            on_finished()
