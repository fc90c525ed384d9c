"""Unsaved work outlasts a crash, a kill and a fault."""

import os
import re
import signal
import subprocess
import sys
import textwrap
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

import bneditor
from bneditor.formats import recovery
from bneditor.inference.engine import Engine
from bneditor.ui.app.window import Window
from tests.driver import wait_until
from tests.networks import K, binary

ROOT = Path(__file__).parents[2]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and XDG folders")


def copies(ui):
    return sorted(ui.session.preferences.folder.rglob("*.unsaved"))


def crash(ui):
    """Leave what a killed process would: the copy, and no lock on it."""
    ui.wait_for_autosave()
    [copy] = copies(ui)
    content = copy.read_bytes()
    ui.window.close_without_asking()
    copy.write_bytes(content)


def restarted(open_window):
    ui = open_window()
    ui.window.restoring.offer()
    return ui


@on_linux
def test_a_hundred_kills_leave_the_file_whole_and_the_work_offered_back():
    command = [sys.executable, "-m", "tests.killing", "100"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    kills, inside_a_save, with_a_copy = map(int, re.findall(r"\d+", done.stdout))
    assert kills == 100 and inside_a_save > 0 and with_a_copy > 0


def test_work_comes_back_with_its_drafts_and_saves_to_its_file(ui, saved, open_window):
    ui.click(ui.state("B", "T"))
    ui.double_click(ui.name("A"))
    ui.type("0.5\n0.6\n")
    crash(ui)
    ui = restarted(open_window)
    assert "k.json" in ui.answer("Restore")
    assert ui.model.findings == {"B": "T"} and ui.window.isWindowModified()
    assert ui.session.document.revision.drafts == {ui.id("A"): {0: (0.5, 0.6)}}
    assert bneditor.load(saved).findings == {} and len(copies(ui)) == 1
    ui.keys("Ctrl+S")
    assert bneditor.load(saved).findings == {"B": "T"}


@pytest.mark.parametrize(("answer", "left"), [("Later", 1), ("Delete It", 0)])
def test_an_offer_can_be_put_off_or_declined(ui, open_window, answer, left):
    ui.keys("N", "Return")
    crash(ui)
    ui = restarted(open_window)
    ui.answer(answer)
    assert len(copies(ui)) == left and not ui.model.names
    ui.command("restore unsaved")
    if left:
        ui.answer("Restore")
    assert len(ui.model.names) == left


def test_restoring_never_displaces_other_work(ui, open_window):
    ui.keys("N", "Return")
    crash(ui)
    ui = open_window()
    ui.keys("N", "Return", "N", "Return")
    ui.command("restore unsaved")
    ui.answer("Restore")
    assert [len(window.session.model.names) for window in Window.open_windows] == [2, 1]


def test_a_living_windows_work_is_not_offered(ui, open_window):
    ui.keys("N", "Return")
    ui.wait_for_autosave()
    os.utime(copies(ui)[0].with_suffix(".lock"), (10**9, 10**9))  # however long it has been open
    other = restarted(open_window)
    other.settle()
    assert len(copies(ui)) == 1 and not QApplication.activeModalWidget()


def test_work_left_by_another_computer_in_a_shared_home_is_offered(ui, open_window):
    ui.keys("N", "Return")
    crash(ui)
    (lock := copies(ui)[0].with_suffix(".lock")).write_text("1\npython\nlab-7\nother\nboot\n")
    os.utime(lock, (10**9, 10**9))
    assert "Untitled" in restarted(open_window).answer("Restore")


def test_a_note_that_is_still_being_typed_is_kept(ui, saved):
    ui.keys("T")
    ui.type("half a thought")
    ui.wait_for_autosave()
    [note] = recovery.read(*copies(ui))[1].diagram.notes.values()
    assert note.text == "half a thought" and not ui.model.diagram.notes


def test_a_damaged_copy_is_named_and_kept(ui, open_window):
    ui.keys("N", "Return")
    crash(ui)
    [copy] = copies(ui)
    copy.write_bytes(copy.read_bytes()[:-9])
    assert str(copy) in restarted(open_window).answer("Keep It") and copy.exists()


@pytest.mark.parametrize("keys", [["Ctrl+S"], ["Ctrl+Z"], ["Ctrl+N"], ["Ctrl+W"]])
def test_no_copy_outlasts_the_need_for_it(ui, saved, keys):
    ui.click(ui.state("A", "T"))
    ui.wait_for_autosave()
    assert recovery.read(*copies(ui))[1].findings == {"A": "T"}
    ui.keys(*keys)
    if QApplication.activeModalWidget():
        ui.answer("Discard")
    wait_until(lambda: not copies(ui), 10)


def test_private_data_stay_out_of_the_copy(ui, open_window):
    data = replace(bneditor.sample(binary(K), 5), source="patients.csv", private=True)
    ui.show(replace(binary(K), data=data))
    ui.click(ui.state("A", "T"))
    crash(ui)
    assert b'"rows"' not in copies(ui)[0].read_bytes()
    assert "patients.csv" in restarted(open_window).answer("Restore")


def test_a_fault_in_the_engine_takes_the_old_numbers_down(ui, saved, monkeypatch, qtbot):
    monkeypatch.setattr(Engine, "estimate", lambda *_: 1 / 0)
    with qtbot.captureExceptions() as raised:
        ui.click(ui.state("A", "T"))
    assert [kind for kind, *_ in raised] == [ZeroDivisionError]
    assert ui.posterior("B") is None and ui.model.findings == {"A": "T"}


def run_editor(tmp_path, steps):
    """In a process of its own, with no autosave but the one that the steps bring about."""
    script = """
        import os, signal
        from PySide6.QtWidgets import QApplication
        from bneditor.ui.app.start import open_first_window
        from bneditor.ui.canvas.operations import Operations
        from bneditor.ui.state import autosave
        from tests.driver import Driver, wait_until

        autosave.PAUSE_MS = autosave.LONGEST_MS = 10**6
        Operations.tidy = lambda _: 1 / 0
        ui = Driver(open_first_window(QApplication([]), None))
        ui.keys("N")
        ui.type("Rain\\n")
    """
    homes = {"XDG_DATA_HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    command = [sys.executable, "-c", textwrap.dedent(script) + "\n".join(steps)]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | homes, capture_output=True, text=True)
    assert recovery.read(*tmp_path.rglob("*.unsaved"))[1].names == ["Rain"], done.stderr
    return done


@on_linux
def test_an_unexpected_error_is_told_and_logged_and_the_work_is_kept(tmp_path):
    steps = [
        'ui.keys("Ctrl+L")',
        'print(ui.answer("OK"), ui.model.names)',
        "ui.wait_for_autosave()",
    ]
    said, log = run_editor(tmp_path, steps).stdout, tmp_path / "bneditor" / "bneditor.log"
    assert "still open" in said and str(log) in said and "['Rain']" in said
    assert "Traceback" in log.read_text() and "ZeroDivisionError" in log.read_text()


@on_linux
def test_being_told_to_end_keeps_the_very_last_edit(tmp_path):
    steps = ["os.kill(os.getpid(), signal.SIGTERM)", "QApplication.exec()"]
    assert run_editor(tmp_path, steps).returncode == -signal.SIGTERM
