"""Open the editor, or say what this machine lacks for it."""

import gc
import os
import sys
from pathlib import Path
from typing import NoReturn

from bneditor.bundled import RESOURCES
from bneditor.errors import Error

_NO_DISPLAY = (
    "The editor needs a display, and none was found. Start it from a desktop session, or "
    "connect with ssh -X. The commands in bneditor --help work without one."
)


def _libraries_advice() -> str:
    if sys.platform != "linux":
        return "Try reinstalling Qt: pip install --force-reinstall PySide6-Essentials"
    packages = " ".join((RESOURCES / "debian-packages.txt").read_text(encoding="utf-8").split())
    return f"On Debian or Ubuntu, install Qt's system libraries:\n  sudo apt-get install {packages}"


def _give_up(qt_messages: list[str]) -> NoReturn:
    """Qt is about to abort because it cannot open a window; leave with advice instead."""
    if any("could not connect to display" in message for message in qt_messages):
        advice = f"Cannot connect to the display {os.environ.get('DISPLAY', '')}. {_NO_DISPLAY}"
    else:
        advice = f"Qt cannot open a window: {qt_messages[0]}\n{_libraries_advice()}"
    print(f"bneditor: {advice}", file=sys.stderr, flush=True)
    os._exit(1)


def run(path: Path | None) -> int:
    if path is not None and not path.exists():
        raise Error(f"{path}: There is no such file or command. See bneditor --help.")
    settings = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, settings)):
        raise Error(_NO_DISPLAY)
    gc.disable()  # imports make no garbage, and the editor collects its own
    try:
        from bneditor.ui.app.start import run_editor
    except ImportError as error:
        raise Error(f"Qt cannot be loaded: {error}\n{_libraries_advice()}") from error
    return run_editor(path, _give_up)
