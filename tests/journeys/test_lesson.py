"""A lecturer writes a lesson, saves it, gives it and hands it out."""

from dataclasses import replace

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

import bneditor
from bneditor.bundled import LESSONS
from bneditor.editing import arrows
from bneditor.model.diagram import Layer
from bneditor.ui.app.gallery import Gallery
from bneditor.ui.canvas.faces import Stroke
from tests.driver import LEFT, SHIFT, wait_until
from tests.networks import K, arrow, binary, layered
from tests.ui.legibility import faults, painted_text


def captions(ui):
    return [text.caption for text in ui.window.classroom.pane.wordings.texts]


def step_row(ui, index):
    steps = ui.window.classroom.pane.steps
    return ui.on(
        steps.viewport(), steps.visualItemRect(steps.item(index)).topLeft() + QPoint(40, 8)
    )


def export(ui, command, *paths):
    ui.command(command)
    for path in paths:
        ui.choose_file(path)
    ui.settle()


def test_author_save_present_and_export(open_window, tmp_path):
    ui = open_window()
    ui.click(ui.button("Burglar alarm"))
    ui.click(ui.button("Lesson"))
    ui.click(ui.state("Alarm", "true"))
    ui.click(ui.button("Add step"))
    ui.type("Burglary: ")
    ui.keys("Ctrl+I", "Return")
    ui.click(ui.state("Earthquake", "true"))
    ui.click(ui.button("Add step"))
    ui.type("And now?\tDown to {P(Burglary=true | evidence)}.")
    ui.command("explain why separated")
    ui.click(ui.name("Burglary"))
    ui.click(ui.name("Mary calls"), SHIFT)
    ui.click(ui.button("Add step"))
    ui.type("Paths")
    ui.settle()
    assert captions(ui) == ["Burglary: 37.4%", "And now?", "Paths"]

    ui.click(ui.button("↑"))
    ui.click(ui.button("↑"))
    assert captions(ui)[0] == "Paths"
    ui.keys("Ctrl+1", "Ctrl+Z", "Ctrl+Z")
    ui.click(step_row(ui, 0))
    assert ui.model.findings == {"Alarm": "true"} and ui.window.panel.live.isVisible()
    ui.click(ui.name("Burglary"))
    ui.keys("F2")
    ui.type("Break-in, {1}\n")
    ui.double_click(ui.name("Break-in, {1}"))
    ui.type("0.01\n")
    ui.settle()
    assert captions(ui) == ["Burglary: 85.7%", "And now?", "Paths"]  # .0094002 / .0109624
    ui.keys("Ctrl+S")
    ui.choose_file(path := tmp_path / "lecture.json")
    saved = path.read_bytes()

    ui = open_window()
    ui.open(path)
    stage, seen = ui.present(), []
    for _ in stage.play():
        seen.append(" ".join(each.text for each in painted_text(stage.window)))
        stage.click(stage.state("John calls", "true"))
    assert len(seen) == 4 and "Burglary: 85.7%" in seen[0] and "%" not in seen[1]
    assert "Down to 3.2%." in seen[2] and "The chain at Alarm blocks it" in seen[3]
    stage.window.close()
    ui.activate()
    assert path.read_bytes() == saved and not ui.session.document.modified

    export(ui, "export lesson as slides", tmp_path / "slides.pdf")
    assert len(PdfReader(tmp_path / "slides.pdf").pages) == 4
    export(ui, "export figure", tmp_path / "figure.svg")
    assert "Break-in, {1}" in (tmp_path / "figure.svg").read_text(encoding="utf-8")
    export(ui, "export web page", tmp_path / "page")
    ui.command("export quiz worksheet")
    QTest.mouseClick(ui.dialog(QDialog).go, LEFT)
    for name in ("sheet", "key"):
        ui.choose_file(tmp_path / f"{name}.pdf")
    ui.settle()
    assert PdfReader(tmp_path / "key.pdf").pages[0].extract_text().split()[:2] == ["Answer", "key"]

    student = open_window()
    student.open(tmp_path / "page.html")
    assert student.model == bneditor.load(path) and len(captions(student)) == 3


def test_a_student_reads_a_lesson_from_the_gallery(ui):
    ui.click(ui.button("Gallery"))
    gallery = ui.dialog(Gallery)
    shelf = gallery.shelves[0]

    def colours(row):
        image = shelf.item(row).icon().pixmap(200, 124).toImage()
        return len({image.pixel(x, y) for x in range(0, 200, 3) for y in range(0, 124, 3)})

    wait_until(lambda: colours(len(LESSONS) - 1) > 20)
    QTest.keyClicks(shelf, "Casc")
    QTest.keyClick(shelf, Qt.Key.Key_Return)
    ui.settle()
    ui.activate()
    ui.keys("PgDown")
    assert ui.model.findings == {"Oil fire": "yes"} and ui.posterior("Firefighters") is None
    ui.click(ui.button("Reveal"))
    assert ui.posterior("Firefighters")[0] == pytest.approx(0.574)
    ui.keys("PgUp")
    ui.click(ui.button("Lesson"))
    assert ui.session.layers == set(Layer) and not ui.session.document.modified


def test_a_step_keeps_the_view_and_the_layers(ui):
    ui.show(layered(4, 3))
    ui.canvas.look_at(ui.item("0.0").pos(), 2.5)
    ui.command("show bars")
    ui.keys("Ctrl+Shift+A", "Ctrl+1", "Ctrl+0")
    ui.command("show bars")
    stage = ui.present()
    in_view = [n for n in ui.model.names if stage.canvas.visible_rect.contains(stage.item(n).pos())]
    assert "0.0" in in_view and "3.2" not in in_view and stage.posterior("0.0") is None
    assert faults(stage.window) == []


def test_removing_every_step_and_undoing(ui):
    ui.show(start := bneditor.load(LESSONS["Cascade"]))
    ui.click(step_row(ui, 1))
    ui.keys("Shift+Down")
    assert ui.model.lesson[2] == start.lesson[1]
    ui.keys(*["Del"] * 5)
    assert ui.model.lesson == () and ui.session.layers == set(Layer)
    ui.keys("Ctrl+1", *["Ctrl+Z"] * 12)
    assert ui.model == start and len(captions(ui)) == 5


def test_a_model_travels_as_text_through_a_mail(open_window):
    first, clipboard = open_window(), QGuiApplication.clipboard()
    first.show(model := replace(bneditor.load(LESSONS["Cascade"]), author="Ada"))
    first.command("copy model as text")
    quoted = "".join(
        f"> {line}".replace("  ", "\xa0 ") for line in clipboard.text().splitlines(True)
    )
    clipboard.setText(f"Here it is {{at last}}:\n```json\n{quoted}```\nYours")
    second = open_window()
    second.keys("Ctrl+V")
    assert second.model == model and second.session.document.modified
    second.keys("Ctrl+V")
    assert len(second.model.names) == 6 and "Only the nodes" in second.messages[-1]
    second.command("open from clipboard")
    second.answer("Discard")
    assert second.model == model


def test_copying_a_figure(asia):
    clipboard = QGuiApplication.clipboard()
    asia.keys("Ctrl+Shift+C")
    assert clipboard.image().width() > 1000
    asia.command("copy figure as tikz")
    assert clipboard.text().startswith("\\begin{tikzpicture}")
    asia.command("copy figure as pdf")
    assert clipboard.mimeData().data("application/pdf").startsWith(b"%PDF")


def test_choosing_the_clickable_nodes_of_a_large_network(ui, tmp_path):
    ui.show(layered(4, 3))
    ui.command("export web page")
    form = ui.dialog(QDialog)
    assert form.go.isEnabled()
    wait_until(form.isActiveWindow)
    form.nodes.setFocus()
    ui.keys(*["Down"] * 11, "Space", "Up", "Space")
    assert not form.go.isEnabled() and "59,049 combinations" in form.size_note.text()
    ui.keys("Space", "Down", "Space")
    QTest.mouseClick(form.go, LEFT)
    ui.choose_file(tmp_path / "page.html")
    ui.settle()
    assert bneditor.load(tmp_path / "page.html") == ui.model


def test_a_students_answer_is_compared_on_the_canvas(ui, tmp_path):
    ui.show(binary(f"{K}; D|C=.8,.1"))
    answer = binary("A=.25; B|A=.7,.7; C|A=.9,.1; D|C=.8,.1")
    bneditor.save(arrows.flip_arrow(answer, arrow(answer, "C", "D")), tmp_path / "answer.json")
    export(ui, "compare with file", tmp_path / "answer.json")
    text, sheet = " ".join(ui.panel_text()), ui.canvas.sheet
    assert "not equivalent" in text and "is 0.2 here, but 0.25 in answer.json" in text
    assert ui.item("A").face.mark == "table differs" and [*sheet.links] == [
        arrow(ui.model, "A", "B")
    ]
    strokes = [sheet.arrows[arrow(ui.model, *ends)].shown[0] for ends in ("AC", "BC", "CD")]
    assert strokes == [Stroke.PLAIN, Stroke.OPEN, Stroke.BLOCKED]
    ui.drag(ui.handle("A"), ui.centre("B"))
    assert not sheet.links


def test_deleting_an_observed_node_breaks_the_figure_that_rested_on_it(asia):
    asia.click(asia.state("Abnormal X-ray", "yes"))
    asia.keys("Ctrl+Shift+A")
    asia.type("{P(Lung cancer=yes | evidence)}")
    asia.click(asia.name("Abnormal X-ray"))
    assert captions(asia) == ["48.9%"]
    asia.keys("Del")
    assert captions(asia) == ["[?]"] and "⚠" in asia.window.classroom.pane.steps.item(0).text()
    asia.keys("Ctrl+Z")
    assert captions(asia) == ["48.9%"]


def test_a_question_marks_its_nodes_and_a_step_added_after_it_is_not_left_bare(ui):
    ui.command("Lesson: Three building blocks")
    ui.keys("PgDown")
    assert [ui.item(name).face.mark for name in ("Fire", "Smoke", "Alarm")] == ["from", "", "to"]
    ui.keys("Ctrl+Shift+A")
    assert ui.model.lesson[2].layers == {"bars"} and ui.session.marks is None


def test_opening_the_pane_does_not_crop_the_first_step(asia):
    asia.keys("Ctrl+-", "Ctrl++", "Ctrl+5", "Ctrl+Shift+A")
    assert asia.model.lesson[0].view == ()
    asia.keys("Ctrl+1", *["Ctrl++"] * 4, "Ctrl+Shift+A")
    assert f"only {len(asia.model.lesson[1].view)} of the 8 nodes" in asia.messages[-1]


def test_going_off_script_is_marked_and_back_returns_to_the_step(ui):
    ui.show(bneditor.load(LESSONS["Explaining away"]))
    stage = ui.present()
    stage.keys("Shift+Right", "Shift+Right")
    stage.click(stage.state("Kitchen", "yes"))
    assert stage.programme.place == "off script"
    wait_until(lambda: any("Explained away" in text for text in stage.panel_text()), 10)
    stage.keys("PgUp")
    assert stage.programme.place == "3 / 7" and stage.model.findings == {"Fire": "yes"}


def test_a_whole_population_fits_one_page_of_the_projector(ui):
    ui.show(binary("A=.1; B|A=.8,.009"))
    ui.click(ui.state("B", "T"))
    ui.click(ui.name("A"))
    ui.command("count it in a population")
    stage = ui.present()
    stage.settle()
    text = " ".join(stage.panel_text())
    assert "A dot is 50 cases" in text and "A = T: 8,000" in text and "A = F: 810" in text
