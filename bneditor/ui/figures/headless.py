"""Qt for a program that only writes files."""

import functools
import sys

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QApplication

from bneditor.errors import Error


@functools.cache  # which also keeps it alive
def application() -> QApplication:
    """The caller's application, or else one that needs no display."""
    running = QCoreApplication.instance()
    if running is None:
        # Elsewhere no display is needed, and the offscreen platform has none of the system's fonts.
        return QApplication(["bneditor", *["-platform", "offscreen"] * (sys.platform == "linux")])
    if not isinstance(running, QApplication):
        raise Error("Figures need a QApplication, but this program has started Qt without one.")
    return running
