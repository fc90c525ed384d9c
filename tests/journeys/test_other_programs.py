"""Opening another program's file in the window, and handing a model back."""

import shutil
import threading

import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

import bneditor
from bneditor import progress
from bneditor.formats import files
from tests.driver import wait_until
from tests.formats.test_reading import SAMPLES, sample


def test_an_import_tells_what_changed_and_save_leaves_the_original(ui, tmp_path):
    original = shutil.copy(SAMPLES / "kinds.xdsl", tmp_path)
    ui.keys("Ctrl+O")
    ui.choose_file(original)
    assert '"Cost"' in ui.answer("Ok")
    ui.click(ui.state("Daily dose", "much"))
    assert ui.posterior("Rash") == pytest.approx((0.5, 0.32, 0.18))
    ui.keys("Ctrl+S")
    assert ui.dialog(QFileDialog).selectedFiles()[0].endswith("kinds.json")
    ui.choose_file(saved := tmp_path / "kinds.json")
    assert bneditor.load(saved).network.named("Dose").name == "Daily dose"
    assert (tmp_path / "kinds.xdsl").read_text() == sample("kinds.xdsl")


def test_an_export_tells_what_it_could_not_hold(asia, tmp_path):
    asia.click(asia.state("Smoker", "yes"))
    asia.command("export for another")
    asia.choose_file(path := tmp_path / "asia.net")
    assert "does not hold the evidence" in asia.answer("Ok")
    assert bneditor.compare(asia.model, bneditor.load(path)).same_joint
    assert asia.session.document.origin.path is None


def test_pasting_dagitty_text(ui):
    QApplication.clipboard().setText("dag { A -> C <- B\n A <-> B }")
    ui.keys("Ctrl+1", "Ctrl+V")
    assert "latent common cause" in ui.answer("Ok")
    assert ui.model.parents("C") == ["A", "B"] and ui.model.parents("A") == ["A ↔ B"]


def test_a_long_load_shows_its_progress_and_can_be_cancelled(asia, monkeypatch):
    before, ended = asia.model, threading.Event()

    def endless(*_):
        try:
            while not ended.wait(0.01):
                progress.advance(0.5)
        finally:
            ended.set()

    monkeypatch.setattr(files, "read", endless)
    opening = asia.window.opening
    asia.window.filing.open(SAMPLES / "k.bif")
    wait_until(lambda: opening.isVisible() and opening.bar.value() == 50, 10)
    asia.click(asia.button("Cancel"))
    assert ended.wait(10) and not opening.isVisible() and asia.model is before
