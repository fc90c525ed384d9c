"""A deletion that runs in the background is not lost by saving, exporting or closing."""

import threading

import pytest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

import bneditor
from bneditor.editing import nodes
from bneditor.errors import ModelError
from bneditor.formats import native
from bneditor.ui.app.data.counts import CountsForm
from bneditor.ui.app.edit_wait_dialog import EditWaitDialog
from bneditor.ui.app.window import Window
from tests.driver import wait_until
from tests.networks import K, binary
from tests.ui.test_inexact_edits import read_painted_text
from tests.ui.test_writes import click_button


class BlockedDeletion:
    """The deletion of A from a saved model, which runs until `resume_deletion` is called."""

    def __init__(self, ui, path, monkeypatch):
        self.ui, self.path, self.error = ui, path, None
        self.resume, remove_nodes = threading.Event(), nodes.remove_nodes

        def remove_when_resumed(*arguments):
            self.resume.wait()
            if self.error:
                raise self.error
            return remove_nodes(*arguments)

        bneditor.save(binary(K), path)
        ui.open(path)
        ui.click(ui.name("A"))
        monkeypatch.setattr(nodes, "remove_nodes", remove_when_resumed)
        monkeypatch.setattr(ui, "settle", QApplication.processEvents)
        ui.keys("Del")
        assert ui.session.edit_runner.slot.busy

    def resume_deletion(self, error=None):
        self.error = error
        self.resume.set()
        wait_until(lambda: not self.ui.busy, 30)

    def load_names(self):
        return bneditor.load(self.path).names


@pytest.fixture
def deletion(ui, tmp_path, monkeypatch):
    deletion = BlockedDeletion(ui, tmp_path / "k.json", monkeypatch)
    yield deletion
    deletion.resume.set()


def test_saving_waits_for_the_deletion(ui, deletion):
    ui.keys("Ctrl+S")
    assert "Delete is still running." in read_painted_text(ui.dialog(EditWaitDialog))
    deletion.resume_deletion()
    assert deletion.load_names() == ["B", "C"] and not ui.window.isWindowModified()


@pytest.mark.parametrize("key", ["Ctrl+W", "Ctrl+Q", "Ctrl+N"])
def test_closing_waits_for_the_deletion_and_offers_to_save_it(ui, deletion, key):
    ui.keys(key)
    ui.dialog(EditWaitDialog)
    deletion.resume_deletion()
    click_button(ui.dialog(QMessageBox), "Save")
    assert deletion.load_names() == ["B", "C"]
    assert (ui.window in Window.open_windows) == (key == "Ctrl+N")


def test_closing_can_cancel_the_deletion(ui, deletion):
    ui.window.close()
    click_button(ui.dialog(EditWaitDialog), "&Continue Without It")
    assert ui.window not in Window.open_windows and deletion.load_names() == ["A", "B", "C"]


def test_returning_to_the_editor_keeps_the_deletion_and_the_window(ui, deletion):
    ui.window.close()
    click_button(ui.dialog(EditWaitDialog), "&Back to the Editor")
    deletion.resume_deletion()
    assert ui.model.names == ["B", "C"] and QApplication.activeModalWidget() is None


def test_a_refused_deletion_is_shown_before_the_window_closes(ui, deletion):
    ui.window.close()
    deletion.resume_deletion(ModelError("The table is too large."))
    text = read_painted_text(ui.dialog(EditWaitDialog))
    assert "Delete was not done. The table is too large." in text
    assert ui.window in Window.open_windows


def test_an_export_lacks_the_node_that_was_being_deleted(ui, deletion, tmp_path):
    ui.window.commands.run("export:model")
    ui.dialog(EditWaitDialog)
    deletion.resume_deletion()
    ui.dialog(QFileDialog)
    ui.choose_file(path := tmp_path / "k.xdsl")
    deletion.resume_deletion()
    assert bneditor.load(path).names == ["B", "C"]


def test_copied_text_lacks_the_node_that_was_being_deleted(ui, deletion):
    ui.window.sharing.copy_model()
    deletion.resume_deletion()
    assert native.read(QApplication.clipboard().text()).names == ["B", "C"]


def test_undo_cancels_the_deletion_and_keeps_the_earlier_step(ui, deletion):
    ui.click(ui.state("B", "F"))
    ui.keys("Ctrl+Z")
    deletion.resume_deletion()
    assert ui.model.names == ["A", "B", "C"] and ui.model.findings == {"B": "F"}
    assert "Delete was cancelled." in read_painted_text(ui.window.toast)


def test_a_number_that_is_being_typed_survives_the_deletion(ui, deletion):
    ui.double_click(ui.name("C"))
    ui.type("0.35")
    deletion.resume_deletion()
    assert ui.model.names == ["B", "C"]
    expected = 0.2 * 0.35 + 0.8 * 0.3  # the typed row and the other row for B = T, averaged over A
    assert ui.model.network.named("C").distribution.rows[0, 0] == pytest.approx(expected)


def test_quitting_from_another_window_keeps_an_open_form(ui, open_window):
    other = open_window()
    other.command("type counts")
    form = other.dialog(CountsForm)
    ui.window.quit()
    assert other.window in Window.open_windows and form.isVisible()
