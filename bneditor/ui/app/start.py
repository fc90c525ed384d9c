"""Starting the application."""

import gc
import logging
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from types import FrameType

from PySide6.QtCore import (
    QEvent,
    QMessageLogContext,
    QObject,
    QSettings,
    QTimer,
    QtMsgType,
    qInstallMessageHandler,
)
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from bneditor.bundled import RESOURCES
from bneditor.ui.app.faults import Faults
from bneditor.ui.app.window import Window
from bneditor.ui.kit.theme import apply_colors
from bneditor.ui.state.preferences import Preferences
from bneditor.ui.state.tasks import TaskManager

_COLLECT_MS = 1000


def run_editor(path: Path | None, cannot_start: Callable[[list[str]], None]) -> int:
    """`cannot_start` gets Qt's messages if it is about to abort for want of a window system."""
    messages: list[str] = []

    def listen(kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
        messages.append(text)
        if kind == QtMsgType.QtFatalMsg:
            cannot_start(messages)

    qInstallMessageHandler(listen)
    application = QApplication(["bneditor"])
    qInstallMessageHandler(None)
    open_first_window(application, path)
    return application.exec()


def open_first_window(application: QApplication, path: Path | None) -> Window:
    prepare(application)
    preferences = themed(application, Preferences(QSettings("bneditor", "bneditor")))
    Faults(preferences.folder, _keep_work).install()
    application.commitDataRequest.connect(lambda: _prepare_for_exit())  # on logging out
    application.aboutToQuit.connect(_prepare_for_exit)
    _keep_work_if_terminated()
    window = Window(preferences)
    if sys.platform == "darwin":
        application.installEventFilter(_FileOpener(application))
    window.show()
    if path:
        window.filing.open(path)
    window.restoring.offer()
    return window


def prepare(application: QApplication) -> None:
    application.setApplicationName("bneditor")
    application.setDesktopFileName("bneditor")
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    # Workers hand the interpreter back quickly, so that frames are not held up.
    sys.setswitchinterval(0.0001)
    # A collection on a worker would destroy Qt objects on the wrong thread.
    gc.disable()
    gc.freeze()  # nor need a collection look through the imported modules again
    timer = QTimer(application, interval=_COLLECT_MS)
    timer.timeout.connect(_collect_garbage)
    timer.start()


def themed(application: QApplication, preferences: Preferences) -> Preferences:
    apply_colors(application, preferences.colors)
    preferences.recolored.connect(lambda: apply_colors(application, preferences.colors))
    return preferences


def _collect_garbage() -> None:
    due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
    if due[0]:
        gc.collect(2 if due[2] else int(due[1]))


def _keep_work(at_once: bool = False) -> None:
    for window in Window.open_windows:
        if at_once:
            window.session.finishing.emit()  # the process is about to end
        window.autosave.keep(at_once)


def _prepare_for_exit() -> None:
    _keep_work(at_once=True)
    for window in Window.open_windows:
        window.session.tasks.write_failed.connect(_log_write_failure)
        window.session.tasks.finish_writes()


def _log_write_failure(heading: str, detail: str) -> None:
    """The process ends before a message box could be read."""
    logging.getLogger("bneditor").error("%s %s", heading, detail)


def _terminate_after_writes(signal_number: int) -> None:
    def terminate_if_idle() -> None:
        if not TaskManager.all_writes:
            try:
                _keep_work(at_once=True)
            finally:
                signal.raise_signal(signal_number)

    for window in Window.open_windows:
        window.session.tasks.write_failed.connect(_log_write_failure)
        window.session.tasks.writes_changed.connect(terminate_if_idle)
        window.session.tell("bneditor was told to quit, and will once its exports are complete.")
    terminate_if_idle()


def _keep_work_if_terminated() -> None:
    """Python handles a signal when it next runs, which the garbage timer makes sure of."""

    def end(number: int, frame: FrameType | None) -> None:
        signal.signal(number, signal.SIG_DFL)  # so that a second one ends it at once
        try:
            _keep_work(at_once=True)
        finally:
            if TaskManager.all_writes:  # deferred, as this handler may have interrupted one
                QTimer.singleShot(0, lambda: _terminate_after_writes(number))
            else:
                signal.raise_signal(number)

    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), end)


class _FileOpener(QObject):
    """macOS hands files over as events, not as arguments."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return False
        for window in Window.open_windows[-1:]:
            taken = window.session.model.network or window.filing.slot.busy
            (window.open_another() if taken else window).filing.open(Path(event.file()))
        return True
