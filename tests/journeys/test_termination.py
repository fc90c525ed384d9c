"""A signal that ends the program first enters the number that is being typed."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import bneditor
from bneditor.formats import recovery
from tests.networks import K, binary

SCRIPT = """
import os, signal, sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from bneditor.ui.app.start import open_first_window
from tests.driver import Driver

signal.signal(int(sys.argv[2]), signal.SIG_DFL)  # nohup ignores SIGHUP
ui = Driver(open_first_window(QApplication([]), Path(sys.argv[1])))
ui.settle()
ui.double_click(ui.name("A"))
ui.type("0.35")
assert not ui.window.isWindowModified()
os.kill(os.getpid(), int(sys.argv[2]))
QApplication.exec()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs POSIX signals and XDG directories")
@pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGHUP"])
def test_the_recovery_copy_holds_a_number_that_was_being_typed(tmp_path, signal_name):
    signal_number = getattr(signal, signal_name)
    bneditor.save(binary(K), path := tmp_path / "k.json")
    original = path.read_bytes()
    process = subprocess.run(
        [sys.executable, "-c", SCRIPT, path, str(int(signal_number))],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"XDG_DATA_HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)},
        timeout=120,
    )
    assert process.returncode == -signal_number and path.read_bytes() == original
    [copy] = tmp_path.rglob("*.unsaved")
    _, model = recovery.read(copy)
    assert model.network.named("A").distribution.rows.tolist() == [[0.35, 0.65]]
