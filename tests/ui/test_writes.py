"""No command cancels an export, and closing the window waits for it."""

import os
import signal
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import CancelledError
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel

import bneditor
from bneditor import progress
from bneditor.bundled import EXAMPLES, LESSONS
from bneditor.formats import disk
from bneditor.ui.app.window import Window
from bneditor.ui.app.write_wait_dialog import WriteWaitDialog
from bneditor.ui.state.tasks import Task, WriteTask, run_in_background
from tests.driver import LEFT, wait_until
from tests.networks import K, binary

OLD_CONTENT = b"the older file"
ROW_COUNT = 50


@pytest.fixture
def resume_writes(ui, monkeypatch):
    """An event that must be set before any background step of a write runs."""
    event = threading.Event()

    def run_when_resumed(task, work):
        def wait_and_run():
            while not event.wait(0.002):
                progress.check_cancelled()
            return work()

        return Task.run(task, wait_and_run)

    monkeypatch.setattr(WriteTask, "run", run_when_resumed)
    monkeypatch.setattr(ui, "settle", lambda: None)
    yield event
    event.set()


def create_old_file(path):
    path.write_bytes(OLD_CONTENT)
    return path


def start_csv_export(ui, directory):
    model = binary(K)
    ui.show(replace(model, data=bneditor.sample(model, ROW_COUNT)))
    path = create_old_file(directory / "cases.csv")
    ui.window.sources.export()
    ui.dialog(QFileDialog).setOption(QFileDialog.Option.DontConfirmOverwrite)
    ui.choose_file(path)
    assert ui.session.tasks.writes
    return path


def wait_for_writes(ui):
    wait_until(lambda: not ui.session.tasks.writes, 30)


def click_button(parent, text):
    [button] = [b for b in parent.findChildren(QAbstractButton) if b.text() == text]
    wait_until(button.isVisible, 10)
    QTest.mouseClick(button, LEFT)


COMMANDS = {
    "open": lambda ui, _: ui.window.filing.open(EXAMPLES["Asia"]),
    "new": lambda ui, _: ui.keys("Ctrl+N"),
    "learn tables": lambda ui, _: ui.window.studies.learn_tables(),
    "edit": lambda ui, _: ui.keys("N", "Return"),
    "second export": lambda ui, directory: ui.window.sharing.write_figure(directory / "f.svg"),
    "leave presentation": lambda ui, _: ui.present().keys("Esc"),
}


@pytest.mark.parametrize("command", COMMANDS)
def test_another_command_does_not_cancel_an_export(ui, resume_writes, tmp_path, command):
    path = start_csv_export(ui, tmp_path)
    COMMANDS[command](ui, tmp_path)
    wait_until(lambda: not (ui.window.filing.slot.busy or ui.desk.command_slot.busy), 30)
    resume_writes.set()
    wait_for_writes(ui)
    assert bneditor.read_data(path).rows == ROW_COUNT


EXPORTS = {
    "figure.png": lambda ui, path: ui.window.sharing.write_figure(path),
    "slides.pdf": lambda ui, path: ui.window.sharing.write_slides(path),
    "page.html": lambda ui, path: ui.window.sharing.write_page(ui.model.network.nodes, path),
    "model.bif": lambda ui, path: ui.window.sharing.write_model(path),
    "worksheet.pdf": lambda ui, path: ui.window.sharing.write_worksheet(
        bneditor.quiz(ui.model, 2, 1), path, path.with_name("key.pdf")
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_closing_waits_visibly_for_every_kind_of_export(ui, resume_writes, tmp_path, name):
    ui.show(bneditor.load(next(iter(LESSONS.values()))))
    EXPORTS[name](ui, path := create_old_file(tmp_path / name))
    ui.keys("Ctrl+W")
    dialog = ui.dialog(WriteWaitDialog)
    assert any(name in label.text() for label in dialog.findChildren(QLabel) if label.isVisible())
    assert path.read_bytes() == OLD_CONTENT
    resume_writes.set()
    wait_for_writes(ui)
    if name == "model.bif":
        assert "with these changes" in ui.answer("OK")
    assert ui.window not in Window.open_windows
    assert path.stat().st_size > 100


def test_quitting_waits_and_the_window_can_be_kept_open(ui, resume_writes, tmp_path):
    path = start_csv_export(ui, tmp_path)
    ui.keys("Ctrl+Q")
    click_button(ui.dialog(WriteWaitDialog), "&Keep Window Open")
    resume_writes.set()
    wait_for_writes(ui)
    assert ui.window in Window.open_windows and bneditor.read_data(path).rows == ROW_COUNT


def test_a_forced_close_finishes_the_export(ui, resume_writes, tmp_path):
    path = start_csv_export(ui, tmp_path)
    resume_writes.set()
    ui.window.close_without_asking()
    assert bneditor.read_data(path).rows == ROW_COUNT


@pytest.mark.parametrize("while_closing", [False, True])
def test_a_cancelled_export_is_reported(ui, resume_writes, tmp_path, while_closing):
    path = start_csv_export(ui, tmp_path)
    if while_closing:
        ui.keys("Ctrl+W")
    click_button(ui.dialog(WriteWaitDialog) if while_closing else ui.window, "Cancel Export")
    wait_for_writes(ui)
    assert ui.messages[-1] == "The export was cancelled. The older cases.csv is unchanged."
    assert path.read_bytes() == OLD_CONTENT
    assert (ui.window in Window.open_windows) != while_closing


def test_a_failed_key_keeps_the_older_worksheet_and_the_window(ui, resume_writes, tmp_path):
    ui.show(binary(K))
    path, key = create_old_file(tmp_path / "worksheet.pdf"), tmp_path / "absent" / "key.pdf"
    ui.window.sharing.write_worksheet(bneditor.quiz(ui.model, 2, 1), path, key)
    ui.keys("Ctrl+W")
    resume_writes.set()
    wait_for_writes(ui)
    message = ui.answer("OK")
    assert "does not exist" in message and "The older worksheet.pdf is unchanged" in message
    assert path.read_bytes() == OLD_CONTENT and not list(tmp_path.glob(".*.tmp"))
    assert ui.window in Window.open_windows and QApplication.activeModalWidget() is None


def test_writes_to_one_path_end_in_order_across_windows(open_window, tmp_path):
    first, second = open_window(), open_window()
    path, other_path, resume = tmp_path / "a.txt", tmp_path / "b.txt", threading.Event()

    def write_content(target, content, is_slow=False):
        if is_slow:
            yield from run_in_background(lambda: resume.wait(30))
        yield from run_in_background(lambda: disk.write_whole(target, content))

    first.session.tasks.start_write([path], write_content(path, b"first", is_slow=True))
    second.session.tasks.start_write(
        [tmp_path / "x" / ".." / "a.txt"], write_content(path, b"second")
    )
    second.session.tasks.start_write([other_path], write_content(other_path, b"other"))
    wait_until(other_path.exists, 30)
    assert not path.exists()
    resume.set()
    second.session.tasks.finish_writes()
    assert path.read_bytes() == b"second" and not first.session.tasks.writes


def test_cancelling_between_parts_leaves_the_older_file_alone(tmp_path):
    path, task = create_old_file(tmp_path / "a.csv"), Task("")

    def generate_parts():
        yield b"a"
        task.cancelled = True

    with pytest.raises(CancelledError):
        task.run(lambda: disk.write_whole(path, generate_parts()))
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == OLD_CONTENT


@pytest.mark.skipif(sys.platform != "linux", reason="needs SIGTERM and XDG directories")
def test_sigterm_waits_for_an_export(tmp_path):
    script = """
        import os, signal, sys
        from pathlib import Path
        from PySide6.QtWidgets import QApplication
        from bneditor.ui.app.start import open_first_window

        window = open_first_window(QApplication([]), None)
        window.operations.add_node()
        window.sharing.write_figure(Path(sys.argv[1]))
        os.kill(os.getpid(), signal.SIGTERM)
        QApplication.exec()
    """
    path = create_old_file(tmp_path / "figure.svg")
    process = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(script), path],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"XDG_DATA_HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)},
        timeout=120,
    )
    assert process.returncode == -signal.SIGTERM and b"<svg" in path.read_bytes()
