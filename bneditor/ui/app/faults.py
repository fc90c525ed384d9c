"""What happens when bneditor itself goes wrong: a log, a message, and the work kept."""

import faulthandler
import logging
import platform
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler, qVersion
from PySide6.QtWidgets import QApplication, QMessageBox

from bneditor.bundled import VERSION
from bneditor.ui.app.dialogs import message_box

_LOG_BYTES = 2**20
_QUIET_SECONDS = 2  # closing the message repaints the window, which may be what fails


def log_path(folder: Path) -> Path:
    return folder / "bneditor.log"


class Faults:
    """An exception in a slot ends up here, and the application carries on."""

    def __init__(self, folder: Path, keep_work: Callable[[], None]) -> None:
        self._path = log_path(folder)
        self._keep_work = keep_work
        self._box: QMessageBox | None = None  # without a parent, nothing else holds it
        self._told = -float(_QUIET_SECONDS)
        self._log = logging.getLogger("bneditor")
        self._logged = False

    def install(self) -> None:
        if sys.stderr:  # an application without a console has none
            self._log.addHandler(logging.StreamHandler())
        with suppress(OSError):  # the editor is of use without a log
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            handler = RotatingFileHandler(self._path, "a", _LOG_BYTES, 1, "utf-8", True, "replace")
            versions = f"{VERSION}, Python {platform.python_version()}, Qt {qVersion()}"
            heading = f"%(asctime)s bneditor {versions}, {sys.platform}"
            handler.setFormatter(logging.Formatter(f"{heading}\n%(message)s"))
            self._log.addHandler(handler)
            # Rotation would close the log under it, so it has a file of its own.
            faulthandler.enable(self._path.with_name("crash.log").open("ab"))
            self._logged = True
        sys.excepthook = self._report
        qInstallMessageHandler(self._hear_qt)

    def _hear_qt(self, kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
        self._log.warning("Qt: %s", text)

    def _report(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if isinstance(error, KeyboardInterrupt):
            QApplication.closeAllWindows()
            return
        self._log.error("Unexpected error", exc_info=error)
        if self._box is not None or time.monotonic() < self._told + _QUIET_SECONDS:
            return
        where = f"\n\nThe details are in {self._path}." * self._logged
        box = message_box(
            QApplication.activeWindow(),
            QMessageBox.Icon.Critical,
            "bneditor met a fault of its own. Your model is still open: save it under a new name.",
            f"{kind.__name__}: {error!s:.300}{where}",
        )
        box.setDetailedText("".join(traceback.format_exception(error)))
        box.destroyed.connect(self._dismissed)
        self._box = box
        box.open()
        self._keep_work()

    def _dismissed(self) -> None:
        self._box, self._told = None, time.monotonic()
