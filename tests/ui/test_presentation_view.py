"""Resuming a presentation, and steps whose view holds only a part of the network."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from bneditor.notation import Notation
from bneditor.teaching.playback import Projectionist
from bneditor.ui.figures.recording import Outline, record
from bneditor.ui.figures.slides import slides
from bneditor.ui.kit.theme import LIGHT, PROJECTED
from tests.painted_text import capture_paint, capture_widget
from tests.ui.legibility import faults


def read_position(stage):
    [text] = [painted.text for painted in capture_widget(stage.window) if " / " in painted.text]
    return text


def test_shift_f5_resumes_where_the_presentation_was_left(ui):
    ui.command("Lesson: Cascade")
    revision, stage = ui.session.document.revision, ui.present()
    stage.keys("Shift+Right", "Shift+Right")
    expected = [painted.text for painted in capture_widget(stage.window)]
    assert read_position(stage) == "3 / 5"
    leave_presentation(ui, stage)
    stage = ui.present("Shift+F5")
    assert [painted.text for painted in capture_widget(stage.window)] == expected
    assert ui.session.document.revision is revision
    leave_presentation(ui, stage)
    ui.keys("PgDown")  # the editor's own step takes over
    stage = ui.present("Shift+F5")
    assert read_position(stage) == "2 / 5"
    stage.keys("PgDown")
    leave_presentation(ui, stage)
    stage = ui.present("Shift+F5")
    assert not stage.programme.held_back
    leave_presentation(ui, stage)
    assert read_position(ui.present()) == "1 / 5"


def leave_presentation(ui, stage):
    QTest.keyClick(stage.window, Qt.Key.Key_Escape)
    ui.activate()


@pytest.fixture
def zoomed_step(asia):
    """Its view is Tuberculosis → TB or cancer ← Lung cancer, and cuts through their neighbours."""
    asia.canvas.look_at(asia.item("TB or cancer").pos() + QPointF(-40, -90), 1.7)
    asia.keys("Ctrl+Shift+A")
    view = asia.model.network.names(asia.model.lesson[0].view)
    assert view == ["Tuberculosis", "Lung cancer", "TB or cancer"]
    return asia


def test_a_slide_has_no_blank_card_and_no_arrow_to_a_node_that_is_left_out(zoomed_step):
    [slide] = slides(Projectionist(zoomed_step.model).lesson_frames(), Notation.PERCENT)
    outlines = [mark for mark in record(slide) if isinstance(mark, Outline)]
    arrowheads = [mark for mark in outlines if mark.fill and mark.path.elementCount() in (3, 4)]
    cards = [mark for mark in outlines if mark.fill == PROJECTED[LIGHT].card and mark.stroke]
    assert len(arrowheads) == 3  # two arrows, and the legend's sample
    assert sum(card.path.boundingRect().height() > 60 for card in cards) == 3
    texts = [painted.text for painted in capture_paint(slide.paint)]
    assert texts.count("+1 parent") == 2 and texts.count("+2 children") == 1


def test_the_stage_hides_a_cut_node_from_clicks_until_the_whole_network_is_fitted(zoomed_step):
    stage = zoomed_step.present(size=(1280, 720))
    stage.click(stage.state("Smoker", "no") + QPoint(0, 12))
    assert not stage.model.evidence
    stage.keys("F")
    texts = [painted.text for painted in capture_widget(stage.canvas)]
    assert set(stage.model.names) <= set(texts) and "+1 parent" not in texts
    assert all(arrow.isVisible() for arrow in stage.canvas.sheet.arrows.values())


def test_projected_circles_are_drawn_with_their_whole_labels_or_not_at_all(asia):
    asia.click(asia.button("Circles"))
    asia.canvas.look_at(asia.item("TB or cancer").pos() + QPointF(-40, -90), 1.7)
    asia.keys("Ctrl+Shift+A")
    stage = asia.present(size=(1280, 720))
    visible_names = {name for name in stage.model.names if stage.item(name).isVisible()}
    assert visible_names == {"Tuberculosis", "Lung cancer", "TB or cancer"}
    assert faults(stage.window) == []
