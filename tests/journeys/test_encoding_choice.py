"""Choosing a file's text encoding in the window."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from bneditor.ui.app.data.preview import PreviewForm
from bneditor.ui.app.encoding_dialog import EncodingDialog
from tests.journeys.test_data import accept, form

DOS_LABEL = "Western European (DOS 850)"


def select_item(box, text):
    QTest.keyClick(box, Qt.Key.Key_Space)
    view = box.view()
    view.setCurrentIndex(box.model().index(box.findText(text), 0))
    QTest.keyClick(view, Qt.Key.Key_Return)


def test_model_is_reopened_and_reloaded_in_the_chosen_encoding(ui, tmp_path):
    text = 'net{}\nnode A{label="Größe"; states=("a" "b");}\npotential(A){data=(0.2 0.8);}\n'
    (path := tmp_path / "dos.net").write_bytes(text.encode("cp850"))
    ui.open(path)
    assert "encoding was guessed" in ui.dialog(QMessageBox).text()
    ui.answer("OK")
    assert ui.model.names != ["Größe"]
    ui.command("Reopen with Encoding")
    dialog = form(ui, EncodingDialog)
    select_item(dialog.encodings, DOS_LABEL)
    accept(ui, dialog)
    assert ui.model.names == ["Größe"]
    ui.command("Reload from Disk")
    assert ui.model.names == ["Größe"]


def test_preview_rereads_the_table_and_recovers_from_a_wrong_choice(ui, tmp_path):
    (path := tmp_path / "dos.csv").write_bytes("Größe,B\na,x\nb,y\n".encode("cp850"))
    ui.open(path)
    select_item(form(ui, PreviewForm).encodings, "Unicode (UTF-8)")
    ui.settle()
    assert "not valid utf-8" in ui.dialog(QMessageBox).text()
    ui.answer("Choose Encoding…")
    dialog = form(ui, EncodingDialog)
    select_item(dialog.encodings, DOS_LABEL)
    accept(ui, dialog)
    preview = form(ui, PreviewForm)
    assert preview.encodings.currentText() == DOS_LABEL
    accept(ui, preview)
    assert list(ui.model.data.names) == ["Größe", "B"]
