import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

import bneditor
from bneditor.bundled import LESSONS
from bneditor.ui.canvas.faces import Standing, Stroke
from tests.driver import CTRL, SHIFT, StageDriver, wait_until
from tests.networks import brute_force
from tests.ui.legibility import faults, painted_text


def said(stage):
    return " ".join(each.text for each in painted_text(stage.window))


def color_at(stage, x, y):
    return stage.window.grab().toImage().pixelColor(x, y).name()


def test_one_key_fills_the_screen_and_escape_comes_back(asia):
    asia.click(asia.state("Smoker", "yes"))
    asia.keys("F5")
    stage = asia.window.classroom.stage
    assert stage.isFullScreen() and stage.geometry() == QGuiApplication.primaryScreen().geometry()
    driver = StageDriver(stage)
    assert driver.model.findings == {"Smoker": "yes"} and faults(stage) == []
    assert {"observed", "d-separated", "blanket"} <= {each.text for each in painted_text(stage)}
    QTest.keyClick(stage, Qt.Key.Key_Escape)
    assert asia.window.classroom.stage is None


def test_observing_focusing_paths_and_the_ball_leave_the_document_alone(asia):
    revision, stage = asia.session.document.revision, asia.present()
    stage.click(stage.state("TB or cancer", "yes"))
    stage.click(stage.state("Smoker", "yes"))
    assert stage.posterior("Tuberculosis")[0] == pytest.approx(0.0951, abs=1e-4)
    stage.click(stage.name("Bronchitis"))
    assert stage.item("Tuberculosis").face.standing is Standing.SEPARATED
    stage.click(stage.name("Lung cancer"), SHIFT)
    assert "The fork at Smoker blocks it" in " ".join(stage.panel_text())
    arrow = stage.canvas.sheet.arrows[stage.id("Smoker"), stage.id("Bronchitis")]
    assert arrow.shown[0] is Stroke.BLOCKED
    stage.keys("R", "PgDown")
    assert "reaches Smoker from its child Bronchitis" in " ".join(stage.panel_text())
    assert stage.canvas.ball.item.isVisible()
    stage.keys("L", "E")
    stage.click(stage.state("Lung cancer", "yes"), CTRL)
    assert stage.posterior("Smoker") == pytest.approx((0.5, 0.5))
    assert asia.session.document.revision is revision and not asia.session.document.modified


def test_no_drag_or_key_changes_the_network(asia):
    stage, rng = asia.present(), random.Random(0)
    start, view = stage.model, stage.canvas.visible_rect
    for name in start.names:
        for point in (stage.name(name), stage.handle(name), stage.state(name, "yes")):
            stage.drag(point, point + QPoint(90, 70))
    assert stage.model == start and stage.canvas.visible_rect == view
    keys = [*"NTCARLPHMEFSB12", "Del", "F2", "Tab", "PgDown", "PgUp", "Home", "Ctrl+Z", "Ctrl+S"]
    for _ in range(150):
        stage.keys(rng.choice(keys))
        stage.double_click(QPoint(rng.randrange(1024), rng.randrange(700)))
    assert (stage.model.network, stage.model.diagram) == (start.network, start.diagram)


def test_blank_and_spotlight(ui):
    ui.command("Lesson: Cascade")
    stage = ui.present()
    for key, color in (("B", "#000000"), (".", "#000000"), ("W", "#ffffff")):
        stage.keys(key)
        assert {color_at(stage, x, y) for x in range(0, 1024, 99) for y in (20, 400)} == {color}
        stage.keys("PgDown")  # brings the picture back, and does no more
        assert stage.state_of_play()[0] == 0 and color_at(stage, 1000, 600) != color
    stage.keys("S")
    stage.move(QPoint(120, 640))
    assert color_at(stage, 120, 640) == "#ffffff" != color_at(stage, 400, 160)
    stage.click(stage.state("Oil fire", "yes"))
    assert stage.model.findings == {"Oil fire": "yes"} and color_at(stage, 120, 640) != "#ffffff"


def test_going_back_shows_what_going_on_did(ui):
    ui.command("Lesson: Explaining away")
    stage, seen = ui.present(), []

    def picture():
        return said(stage), [item.face for item in stage.canvas.sheet.nodes.values()]

    for _ in stage.play():
        seen.append(picture())
    assert any("Explained away" in text for text, _ in seen)
    for expected in reversed(seen):
        assert picture() == expected
        stage.click(stage.control("◂"))


def test_a_long_panel_turns_pages_and_a_long_caption_is_never_cut(ui):
    model = bneditor.load(LESSONS["Seeing and doing"])
    ui.show(model)
    ui.keys("PgDown")
    ui.click(ui.button("Edit"))
    ui.window.classroom.pane.form.caption.insertPlainText("word " * 250 + "last ")
    stage = ui.present()
    assert said(stage).count("word") == 250 and not any(
        "clipped" in f for f in faults(stage.window)
    )
    stage.keys("End")
    first = said(stage)
    stage.click(stage.piece("more"))
    assert "83.3%" in said(stage) and said(stage) != first and faults(stage.window) == []


def test_a_quiz_by_mouse_and_keys(asia):
    asia.keys("F6")
    form = asia.dialog(QDialog)
    form.seed.setValue(5)
    QTest.mouseClick(form.go, Qt.MouseButton.LeftButton)
    wait_until(lambda: asia.window.classroom.stage)
    stage = StageDriver(asia.window.classroom.stage, (1280, 720))
    questions = bneditor.quiz(asia.model, 10, 5).questions
    assert len({question.kind for question in questions}) == 4
    for number, question in enumerate(questions):
        assert stage.programme.words.caption == question.text
        assert question.explanation.split("\n")[0] not in stage.panel_text()
        if question.kind == "blanket":
            for name in question.answer:
                stage.click(stage.name(name))
            stage.keys("Return")
        elif question.kind == "equivalence":
            stage.move(stage.piece(0))
            assert stage.model.network.dag.parents != asia.model.network.dag.parents
            stage.click(stage.piece(min(question.correct)))
        else:
            stage.keys(str((min(question.correct) + (number < 4)) % len(question.choices) + 1))
        assert question.explanation.split("\n")[0] in stage.panel_text()
        assert stage.session.marks.tags
        if question.kind == "direction":
            model = stage.model
            _, expected = brute_force(model, model.findings, model.interventions)
            assert all(stage.posterior(n) == pytest.approx(expected[n]) for n in model.names)
        stage.keys("PgDown")
    wrong = sum(question.kind in ("separation", "direction") for question in questions[:4])
    assert f"{10 - wrong} of 10 questions right" in said(stage) and wrong
    assert not asia.session.document.modified
