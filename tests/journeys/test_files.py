import json

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

import bneditor
from bneditor.ui.app.window import Window
from tests.driver import LEFT, PLAIN
from tests.networks import needs_shared, rows
from tests.shared import BNLEARN, SHARED, bnlearn_names

BIF = "variable A { type discrete [2] {x, y}; }\nprobability (A) { table 0.25, 0.75; }"


def test_an_empty_window_offers_examples_that_start_with_a_focus(ui):
    ui.click(ui.button("Sprinkler"))
    assert ui.window.windowTitle().startswith("Sprinkler")
    assert ui.session.selection.focus == ui.id("Rain")
    ui.click(ui.state("Wet grass", "true"))
    assert ui.posterior("Rain")[0] == pytest.approx(0.7079, abs=1e-4)
    assert not ui.window.isWindowModified()


def test_closing_asks_first_and_each_answer_does_what_it_says(ui, saved):
    ui.click(ui.state("A", "T"))
    ui.keys("Ctrl+W")
    assert "k.json" in ui.answer("Cancel")
    assert ui.window.isVisible() and ui.model.findings == {"A": "T"}
    ui.keys("Ctrl+N")
    ui.answer("Save")
    assert bneditor.load(saved).findings == {"A": "T"} and ui.model.names == []
    ui.open(saved)
    ui.click(ui.state("B", "T"))
    ui.keys("Ctrl+N")
    ui.answer("Discard")
    assert bneditor.load(saved).findings == {"A": "T"} and ui.model.names == []


def test_undoing_back_to_the_saved_state_needs_no_prompt(ui, saved):
    ui.click(ui.state("A", "T"))
    assert ui.window.isWindowModified()
    ui.keys("Ctrl+Z")
    assert not ui.window.isWindowModified()


def test_reopening_a_file_after_saving_at_the_prompt_shows_what_was_saved(ui, saved):
    ui.click(ui.state("A", "T"))
    ui.open(saved)
    ui.answer("Save")
    assert ui.model.findings == {"A": "T"}


def test_a_damaged_file_leaves_the_document_untouched(ui, saved, tmp_path):
    ui.click(ui.state("A", "T"))
    before = ui.model
    (tmp_path / "bad.bif").write_text(BIF.replace("0.75", "0.5"))
    ui.open(tmp_path / "bad.bif")
    assert 'Line 2: Node "A", row 1: the row sums to 0.75' in ui.answer("Ok")
    assert ui.model is before and ui.session.document.history.canUndo()


def test_a_failed_save_keeps_the_window_and_its_changes(ui, saved):
    ui.click(ui.state("A", "T"))
    saved.unlink()
    saved.mkdir()
    ui.keys("Ctrl+W")
    ui.answer("Save")
    assert "not saved" in ui.answer("Cancel")
    assert ui.window.isVisible() and ui.window.isWindowModified()


def test_saving_enters_what_is_being_typed(ui, saved):
    ui.double_click(ui.name("A"))
    ui.type("0.35")
    ui.keys("Ctrl+S")
    assert rows(bneditor.load(saved), "A").tolist() == [[0.35, 0.65]]


def test_a_draft_is_not_lost_by_saving_and_closing(ui, saved):
    ui.double_click(ui.name("A"))
    ui.type("0.5\n0.6\n")
    ui.keys("Ctrl+W")
    ui.answer("Save")
    assert ui.window not in Window.open_windows
    assert bneditor.load(saved).drafts.rows == {0: {0: (0.5, 0.6)}}


def test_a_dropped_bif_file_is_laid_out_and_never_overwritten(ui, tmp_path):
    (path := tmp_path / "a&b.bif").write_text(BIF)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    copy, point = Qt.DropAction.CopyAction, ui.at(0, 200)
    for event in (
        QDragEnterEvent(QPointF(point), copy, data, LEFT, PLAIN),
        QDropEvent(QPointF(point), copy, data, LEFT, PLAIN),
    ):
        QApplication.sendEvent(ui.window.windowHandle(), event)
    ui.settle()
    assert ui.posterior("A") == (0.25, 0.75) and "a&b.bif" in ui.window.windowTitle()
    ui.keys("Ctrl+S")
    ui.choose_file(tmp_path / "a.json")
    assert path.read_text() == BIF and bneditor.load(tmp_path / "a.json").diagram.positions

    recent = next(m for m in ui.window.findChildren(QMenu) if m.title() == "Open &Recent")
    recent.aboutToShow.emit()
    assert recent.actions()[1].text().endswith("a&&b.bif")
    recent.actions()[1].trigger()
    ui.settle()
    assert ui.session.document.origin.path == path


@needs_shared
@pytest.mark.parametrize("name", bnlearn_names())
def test_bnlearn_networks_open_and_answer_in_the_window(ui, name):
    case = json.loads((SHARED / "cases" / "posteriors" / f"{name}.json").read_text())[0]
    ui.open(BNLEARN / f"{name}.bif")
    assert f"{name}.bif" in ui.window.windowTitle()
    for node, state in case["evidence"].items():
        ui.canvas.look_at(ui.item(node).pos(), 2)
        ui.click(ui.state(node, state))
    assert ui.model.findings == case["evidence"]
    for node, expected in case["posteriors"].items():
        assert ui.posterior(node) == pytest.approx(expected, abs=1e-8)


def test_a_bif_file_named_json_is_not_overwritten_unasked(ui, tmp_path):
    (path := tmp_path / "really-bif.json").write_text(BIF)
    ui.open(path)
    ui.keys("Ctrl+S")
    assert QApplication.activeModalWidget() and path.read_text() == BIF


def test_quitting_asks_about_each_window_in_turn(open_window):
    drivers = []
    for _ in range(2):
        drivers.append(open_window())
        drivers[-1].keys("N", "Return")
    closed = []
    for driver in drivers:
        driver.window.destroyed.connect(lambda: closed.append(True))
    drivers[1].keys("Ctrl+Q")
    for _ in drivers:
        drivers[0].dialog(QMessageBox).button(QMessageBox.StandardButton.Discard).click()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert len(closed) == 2
