import gc
import os
import threading

import pytest

import bneditor
from bneditor.bundled import EXAMPLES

# Tests need no display, and must not open windows on one.
os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ.pop("QT_QPA_PLATFORMTHEME", None)


@pytest.fixture(scope="session")
def application(qapp):
    from bneditor.ui.app.start import prepare

    prepare(qapp)
    return qapp


@pytest.fixture
def open_window(application, qtbot, tmp_path):
    """Opens driven windows. `qtbot` fails the test on an exception in a slot or a Qt warning."""
    from PySide6.QtCore import QEvent

    from bneditor.ui.app.window import Window
    from tests.driver import Driver, scratch_preferences, wait_until

    def windows():
        return [each for each in application.topLevelWidgets() if isinstance(each, Window)]

    preferences = scratch_preferences(tmp_path)
    threads = threading.active_count()
    yield lambda: Driver(Window(preferences))
    while dialog := application.activePopupWidget() or application.activeModalWidget():
        dialog.close()
    for window in windows():
        if window.isVisible():
            window.close_without_asking()
    preferences.deleteLater()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    application.clipboard().clear()
    assert not windows()
    wait_until(lambda: threading.active_count() <= threads, 30)
    gc.collect()


@pytest.fixture
def ui(open_window):
    return open_window()


@pytest.fixture
def asia(ui):
    ui.show(bneditor.load(EXAMPLES["Asia"]))
    return ui
