"""From counts and spreadsheets to a network, in the window."""

import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import bneditor
from bneditor import progress
from bneditor.bundled import LESSONS
from bneditor.editing.nodes import rename_node
from bneditor.ui.app.data import studies
from bneditor.ui.app.data.counts import CountsForm
from bneditor.ui.app.data.preview import PreviewForm
from bneditor.ui.app.data.proposal import ProposalForm
from bneditor.ui.app.data.sources import SampleForm
from bneditor.ui.panels.table.grid_model import Cell
from bneditor.ui.state.desk import Page
from tests.cases import SEASIDE, arrows, cells, parsed
from tests.driver import LEFT, PLAIN, wait_until
from tests.networks import binary

FRACTIONS = ["85/250 = 0.34", "31/50 = 0.62", "45/50", "27/30", "40/200", "4/20"]


def form(ui, kind):
    dialog = ui.dialog(kind)
    wait_until(dialog.isActiveWindow)
    return dialog


def accept(ui, dialog, button=None):
    QTest.mouseClick(button or dialog.go, LEFT)
    ui._back_from_dialog()


def pick(ui, chip, *answers):
    ui.click(ui.piece(chip))
    for answer in answers:
        ui.type(f"{answer}\n")


def sheet_text(ui):
    ui.window.resize(1280, 2000)
    return "\n".join(ui.panel_text())


def pasted(ui, text):
    QApplication.clipboard().setText(text)
    ui.keys("Ctrl+V")
    return form(ui, PreviewForm)


@pytest.fixture
def seaside(ui):
    accept(ui, pasted(ui, SEASIDE.replace(",", "\t")))
    return ui


def test_typed_counts_give_every_fraction_and_are_saved(ui, tmp_path):
    ui.command("type counts")
    dialog = form(ui, CountsForm)
    ui.keys("Ctrl+A")
    ui.type("Old\t\tSeaside\t\tBad hip\t\t\t\t")
    ui.type("many\n")
    assert "not a count" in dialog.problem.text()
    ui.keys("Left")
    ui.type("27\n3\n18\n2\n4\n16\n36\n144\n")
    assert dialog.table.item(4, 4).text() == "250"
    assert dialog.go.hasFocus()
    accept(ui, dialog)
    pick(ui, "X ▾", "Bad hip")
    pick(ui, "split", "Old")
    assert [fraction for fraction in FRACTIONS if fraction in sheet_text(ui)] == FRACTIONS
    assert "The association vanishes" in sheet_text(ui)
    ui.keys("Ctrl+S")
    ui.choose_file(path := tmp_path / "counts.json")
    saved = bneditor.load(path).data
    assert bneditor.contingency(saved, "Seaside", "Bad hip").tolist() == [[31, 19], [54, 146]]
    ui.click(ui.piece("keep"))
    ui.keys("Ctrl+S")
    assert bneditor.load(path).data is None


def test_a_block_is_pasted_into_the_counts(seaside):
    seaside.command("type counts")
    dialog = form(seaside, CountsForm)
    QApplication.clipboard().setText("1\t2\t3\n")
    seaside.keys("Ctrl+V")
    assert "does not fit" in dialog.problem.text()
    QApplication.clipboard().setText("1,000\t2\n3\t4\n")
    seaside.keys("Ctrl+V")
    dialog.fields[0][1].setFocus()
    seaside.keys("Ctrl+A")
    seaside.type("no, yes")
    accept(seaside, dialog)
    assert bneditor.contingency(seaside.model.data, "Old").tolist() == [200, 1009]


def test_a_node_takes_the_states_of_a_column_that_changed(seaside):
    seaside.command("add columns")
    accept(seaside, pasted(seaside, SEASIDE.replace("yes", "often")))
    seaside.click(seaside.piece("Give the nodes their columns' states…"))
    assert seaside.model.states("Old") == ("no", "often")


def test_a_letter_in_a_menu_is_not_a_shortcut(seaside):
    seaside.command("add columns")
    seaside.keys("Ctrl+1")
    QTest.keyClick(seaside.window.windowHandle(), Qt.Key.Key_D, Qt.KeyboardModifier.AltModifier)
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_N)
    assert (len(seaside.model.names), len(seaside.model.evidence)) == (3, 3)


def test_the_preview_bins_renames_and_leaves_out(ui, tmp_path):
    lines = (f"{n * 1.5 if n else -99},{['m', 'f', 'n/k'][n % 3]},s{n % 2}" for n in range(31))
    (path := tmp_path / "people.csv").write_text("Age,Sex,Secret\n" + "\n".join(lines))
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path))])
    ui.window.dropEvent(QDropEvent(QPointF(300, 300), Qt.DropAction.CopyAction, mime, LEFT, PLAIN))
    dialog = form(ui, PreviewForm)
    ui.keys("Alt+M")
    ui.type("-99")
    ui.keys("Alt+K", "Down")
    assert dialog.columns.topLevelItem(0).text(2) == "under 16 (10), 16 to 31 (10), 31 or more (10)"
    assert dialog.columns.topLevelItem(0).text(3) == "1"
    ui.keys("Alt+C", "Ctrl+A")
    ui.type("9; 3")
    assert not dialog.go.isEnabled()
    ui.type("0")
    dialog.columns.setFocus()
    ui.keys("Down")
    values = dialog.editor.values
    values.setFocus()
    values.setCurrentCell(2, 3)
    ui.keys("Space")
    values.setCurrentCell(1, 2)
    ui.type("male\t")
    dialog.columns.setFocus()
    ui.keys("Down", "Space")
    accept(ui, dialog)
    found = cells(ui.model.data)
    assert found.keys() == {"Age", "Sex"}
    assert found["Age"][:8:3] == [None, "under 9", "9 to 30"]
    assert found["Sex"][:3] == ["male", "f", None]
    ui.command("add columns")
    ui.session.edit("Rename", lambda model: rename_node(model, ui.id("Sex"), "Gender"))
    found["Gender"] = found.pop("Sex")
    ui.click(ui.piece("Columns…"))
    dialog = form(ui, PreviewForm)
    dialog.columns.setFocus()
    ui.keys("End", "Space")
    accept(ui, dialog)
    assert cells(ui.model.data) == found | {"Secret": [f"s{n % 2}" for n in range(31)]}


def test_a_bad_file_is_named_and_changes_nothing(seaside, tmp_path):
    before = seaside.model
    (path := tmp_path / "bad.csv").write_text("A,B\nx,y\nx,y,z\nx,y\n")
    seaside.keys("Ctrl+Shift+O")
    seaside.choose_file(path)
    assert "Row 3 has 3 cells" in seaside.answer("Ok")
    assert seaside.model is before


def test_draw_test_and_learn(seaside):
    ui = seaside
    ui.click(ui.piece(Page.FIT))
    ui.click(ui.piece("Add the columns as nodes"))
    assert "The data reject 3 of the 3" in sheet_text(ui)
    assert len(ui.session.marks.links) == 3
    ui.window.resize(1280, 720)
    ui.click(ui.piece("Bad hip ⊥ Seaside"))
    assert "31/50 = 0.62" in sheet_text(ui)
    assert ui.session.marks is None
    ui.keys("Ctrl+1", "Ctrl+0")
    for child in ("Seaside", "Bad hip"):
        ui.drag(ui.handle("Old"), ui.centre(child))
    ui.command("test graph")
    assert "do not reject" in sheet_text(ui)
    ui.click(ui.piece(Page.LEARN))
    ui.click(ui.piece("Learn tables"))
    assert ui.posterior("Bad hip") == pytest.approx([0.34, 0.66])
    ui.double_click(ui.name("Bad hip"))
    assert ui.grid.table.counts(Cell(0, 0)) == (45, 50)
    ui.keys("Ctrl+1", "Ctrl+Z")
    assert ui.model.network.named("Bad hip").distribution.has_unset


def test_a_proposal_is_discarded_or_accepted_in_one_step(seaside):
    ui, before = seaside, seaside.model
    ui.click(ui.piece(Page.LEARN))
    ui.click(ui.piece("Learn graph…"))
    dialog = form(ui, ProposalForm)
    assert len(dialog.session.marks.headless) == 2
    ui.keys("Esc")
    ui._back_from_dialog()
    assert ui.model is before
    pick(ui, ("forbidden", "add"), "(any", "Old")
    ui.click(ui.piece("Learn graph…"))
    dialog = form(ui, ProposalForm)
    assert not dialog.session.marks.headless
    accept(ui, dialog)
    assert arrows(ui.model) == {("Old", "Seaside"), ("Old", "Bad hip")}
    assert len(ui.canvas.sheet.nodes) == 3
    pick(ui, "Method ▾", "Naive")
    pick(ui, "Learn graph…", "Seaside")
    dialog = form(ui, ProposalForm)
    marks = dialog.session.marks
    assert [*map(len, (marks.lit, marks.blocked, marks.missing))] == [1, 1, 1]
    accept(ui, dialog)
    ui.keys("Ctrl+Z", "Ctrl+Z")
    assert ui.model is before


@pytest.mark.parametrize("by_edit", [False, True])
def test_long_learning_shows_progress_and_stops(seaside, monkeypatch, by_edit):
    ended = threading.Event()

    def endless(*_, **__):
        try:
            while not ended.wait(0.005):
                progress.advance(0.4)
        finally:
            ended.set()

    monkeypatch.setattr(studies, "propose", endless)
    seaside.window.commands.run("data:graph")
    line = seaside.window.studying
    wait_until(lambda: line.isVisible() and line.bar.value() == 40, 10)
    if by_edit:
        seaside.double_click(
            seaside.on(seaside.canvas, seaside.canvas.rect().topLeft())
            + seaside.canvas.rect().center() / 8
        )
        assert "was stopped" in seaside.messages[-1]
    else:
        seaside.click(seaside.button("Cancel"))
    assert ended.wait(10)
    assert not line.isVisible()


def test_sample_step_through_and_predict(ui, tmp_path):
    ui.show(model := binary("A=.5; B|A=.9,.2"))
    ui.keys("Ctrl+6")
    ui.click(ui.piece("Sample from the model…"))
    dialog = form(ui, SampleForm)
    wanted = bneditor.sample(model, 1000, dialog.seed.value())
    accept(ui, dialog)
    assert cells(ui.model.data) == cells(wanted)
    ui.click(ui.piece(Page.CASES))
    ui.keys("]", "]", "]", "[")
    assert ui.model.findings == {name: values[1] for name, values in cells(wanted).items()}
    pick(ui, "Hide ▾", "A")
    assert ui.model.findings.keys() == {"B"}
    ui.keys("Ctrl+Z")
    assert not ui.model.evidence
    ui.click(ui.piece(Page.PREDICT))
    pick(ui, "Predict every row", "A")
    right = sum(a == b for a, b in zip(*cells(wanted).values(), strict=True))
    assert f"right: {right} of 1,000 cases" in sheet_text(ui)
    ui.click(ui.piece("Export the predictions…"))
    ui.choose_file(path := tmp_path / "out.csv")
    assert cells(parsed(path.read_text()))["Predicted A"] == cells(wanted)["B"]


def test_the_lesson_teaches_from_its_counts(ui):
    ui.open(LESSONS["Seaside and hips"])
    stage, shown = ui.present(), []
    for _ in stage.play():
        report = stage.programme.explainer.report
        shown += (
            [block.value for block in report.blocks if hasattr(block, "value")] if report else []
        )
    assert all(fraction in " ".join(shown) for fraction in FRACTIONS)
    stage.keys("Esc")
    ui.activate()
    ui.window.classroom.player.go(3, revealed=True)
    ui.settle()
    assert "27/30 = 0.90" in sheet_text(ui)
    assert ui.window.classroom.scene().along == ui.model.lesson[3].along
    ui.keys("Ctrl+4")
    assert ui.window.panel.explain.explainer.report.blocks


def test_a_page_holds_data_only_for_a_lesson_that_shows_them(application, tmp_path):
    lesson = bneditor.load(LESSONS["Seaside and hips"])
    for model, wanted in ((lesson, lesson.data), (replace(lesson, lesson=()), None)):
        bneditor.render_page(model, path := tmp_path / "page.html")
        assert bneditor.load(path).data == wanted
